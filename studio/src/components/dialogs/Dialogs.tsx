import { offeredPicture } from "../../store/pictures";
import { type Question, question } from "../../store/questions";
import { type DialogName, dialog } from "../../store/selection";
import { Dialog } from "../common/Dialog";
import { CopyDie } from "./CopyDie";
import { Gallery } from "./Gallery";
import { HelpSheet } from "./HelpSheet";
import { JobText } from "./JobText";
import { New } from "./New";
import { Open } from "./Open";
import { PictureCheck } from "./PictureCheck";
import { SaveAs, Share } from "./saving";

const DIALOGS = {
  new: { title: "Start something new", Content: New, isWide: true },
  gallery: { title: "Add a die", Content: Gallery, isWide: true },
  open: { title: "Open", Content: Open, isWide: true },
  save: { title: "Save the set", Content: SaveAs, isWide: false },
  share: { title: "Share the set", Content: Share, isWide: false },
  text: { title: "The job file", Content: JobText, isWide: true },
  copy: { title: "Copy a die from your hand", Content: CopyDie, isWide: true },
  help: { title: "Help", Content: HelpSheet, isWide: true },
} satisfies Record<DialogName, unknown>;

export function Dialogs() {
  const shown = dialog.value && DIALOGS[dialog.value];
  return (
    <>
      {offeredPicture.value ? (
        <PictureCheck {...offeredPicture.value} />
      ) : (
        shown && (
          <Dialog
            key={shown.title}
            title={shown.title}
            isWide={shown.isWide}
            onClose={() => (dialog.value = null)}
          >
            <shown.Content />
          </Dialog>
        )
      )}
      {question.value && <Asked {...question.value} />}
    </>
  );
}

function Asked({ title, text, answers, settle }: Question) {
  return (
    <Dialog title={title} onClose={() => settle(null)}>
      <p>{text}</p>
      <div class="buttons">
        {answers.map((answer, place) => (
          <button key={answer} type="button" class={place ? "" : "primary"} onClick={() => settle(answer)}>
            {answer}
          </button>
        ))}
        <button type="button" class="quiet" onClick={() => settle(null)}>
          Cancel
        </button>
      </div>
    </Dialog>
  );
}

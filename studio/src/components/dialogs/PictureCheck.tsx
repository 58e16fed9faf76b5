import { useEffect, useState } from "preact/hooks";
import { get, messageOf } from "../../api/client";
import type { PictureSample, Value } from "../../api/types";
import { telling } from "../../store/notices";
import { acceptPicture, fileName, offeredPicture } from "../../store/pictures";
import { die } from "../../store/selection";
import { colourOf, optionOf } from "../../store/settings";
import { chosenFaceWords } from "../../store/sharedFaces";
import { askSoon } from "../../store/watching";
import { Dialog } from "../common/Dialog";
import { Notes } from "../common/Notes";
import { YesOrNo } from "../fields/choices";

/** A picture as it would be cut, in the die's colours, with how it was read. */
export function PictureCheck({ art, invert }: { art: string; invert: Value }) {
  const question = `${art} ${invert}`;
  const [answer, setAnswer] = useState<{ question: string; read: PictureSample | string } | null>(null);
  useEffect(() => {
    const asked = { name: art, invert: typeof invert === "boolean" ? invert : null };
    return askSoon(
      () => get("picture-sample", asked).catch(messageOf),
      (read) => setAnswer({ question, read }),
    );
  }, [question, art, invert]);
  if (!die.value) return null;
  const reading = typeof answer?.read === "object" ? answer.read : null;
  const isCurrent = answer?.question === question;
  const close = () => (offeredPicture.value = null);
  return (
    <Dialog title="What will be cut" onClose={close}>
      <svg
        class="proof"
        role="img"
        aria-label={`${fileName(art)}, as it will be cut`}
        aria-busy={!isCurrent}
        viewBox={reading?.sketch.box.join(" ")}
        style={{ background: colourOf("colour", die.value), fill: colourOf("ink", die.value) }}
      >
        <path d={reading?.sketch.path} fill-rule="evenodd" />
      </svg>
      <p class="help">
        {fileName(art)}, for {chosenFaceWords()}. The inked parts are cut.
      </p>
      <div class="field">
        <h3>Parts to cut</h3>
        <YesOrNo
          option={optionOf("invert", "face")}
          value={invert}
          onChange={(next) => (offeredPicture.value = { art, invert: next })}
        />
      </div>
      {typeof answer?.read === "string" && <p class="note error">{answer.read}</p>}
      <Notes notes={reading?.notes.map((note) => ({ ...note, remedies: [] })) ?? []} />
      <div class="buttons">
        <button
          type="button"
          class="primary"
          disabled={!reading || !isCurrent}
          onClick={() => telling(acceptPicture(art, invert))}
        >
          Use this picture
        </button>
        <button type="button" class="quiet" onClick={close}>
          Cancel
        </button>
      </div>
    </Dialog>
  );
}

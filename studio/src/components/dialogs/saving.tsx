import { useState } from "preact/hooks";
import { download, refusalOf } from "../../api/client";
import { tell, telling } from "../../store/notices";
import { dialog } from "../../store/selection";
import { act, queue, studio } from "../../store/state";
import { Refused } from "../common/Refused";

function close(): void {
  dialog.value = null;
}

export function SaveAs() {
  const [refusal, setRefusal] = useState("");
  const save = async (event: SubmitEvent) => {
    event.preventDefault();
    const name = `${new FormData(event.currentTarget as HTMLFormElement).get("name")}`;
    const refused = await refusalOf(act({ action: "save", name }));
    if (refused) return setRefusal(refused);
    close();
    tell(`Saved ${studio.value?.file}.`);
  };
  return (
    <form onSubmit={save}>
      <label>
        Name
        <input type="text" name="name" placeholder="my-dice" required />
      </label>
      <p class="help">It goes into the folder {studio.value?.folder}, with its fonts and pictures.</p>
      <Refused why={refusal} />
      <button type="submit" class="primary">
        Save
      </button>
    </form>
  );
}

export function Share() {
  const share = async () => {
    await queue.settled();
    if (await telling(download("bundle"))) close();
  };
  return (
    <>
      <p>
        One ZIP file holds the job, and each font, picture, shape and numbering that you added to it. Whoever
        gets it drops it on their own studio.
      </p>
      <p class="help">
        A font chosen from this computer goes by name only. To send it too, drop its file on the page first,
        if its licence allows.
      </p>
      <button type="button" class="primary" onClick={share}>
        Download the set as one file
      </button>
      <button type="button" onClick={() => (dialog.value = "save")}>
        Save under another name
      </button>
    </>
  );
}

import { useState } from "preact/hooks";
import { refusalOf } from "../../api/client";
import { ask } from "../../store/questions";
import { dialog } from "../../store/selection";
import { act, design, dice, edit, studio } from "../../store/state";
import { Unsent } from "../../store/unsent";
import { Refused } from "../common/Refused";

const unsent = new Unsent<{ text: string | null }>();

function keepTyped(text: string | null): void {
  unsent.keep({ text }, act({ action: "typedText", text }, "typedText"));
}

/** The job's text. Typing is kept until it is applied, and any text is taken, even one that cannot be read. */
export function JobText() {
  const [refusal, setRefusal] = useState("");
  const entry = unsent.entry.value;
  const typed = entry ? entry.text : (studio.value?.typedText ?? null);
  const text = typed ?? studio.value?.text ?? "";
  const isStale = typed !== null && studio.value?.isTypedTextStale;
  const apply = async (event: SubmitEvent) => {
    event.preventDefault();
    const lost = "What you typed is from before your later changes to the set, and would take their place.";
    if (isStale && !(await ask("Replace your later changes?", lost, ["Replace them"]))) return;
    const refused = await refusalOf(edit({ edit: "text", text }));
    setRefusal(refused);
    if (!refused && dice.value.length) dialog.value = null;
  };
  return (
    <form onSubmit={apply}>
      {isStale && (
        <p class="note warning">
          This is what you typed here earlier, and the set has changed since. Discard it to see the file as it
          is now.
        </p>
      )}
      <textarea
        class="code"
        aria-label="The job's text"
        rows={16}
        spellcheck={false}
        value={text}
        onInput={(event) => keepTyped(event.currentTarget.value)}
      />
      <Refused why={refusal || (dice.value.length ? "" : design.value.problems[0]?.message)} />
      <div class="buttons">
        <button type="submit" class="primary">
          Apply
        </button>
        {typed !== null && (
          <button type="button" class="quiet" onClick={() => keepTyped(null)}>
            Discard what I typed
          </button>
        )}
      </div>
    </form>
  );
}

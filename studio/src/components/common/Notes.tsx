import type { Note } from "../../api/types";
import { byCause, commonRemedies, diceOf, linesOf } from "../../logic/notes";
import { applyRemedy } from "../../store/edits";
import { telling } from "../../store/notices";
import { dialog } from "../../store/selection";
import { faceTitle, RANKS, valuesOf } from "../../store/sharedFaces";
import { dice, edit, idOf } from "../../store/state";
import { Explained } from "./Explained";

const FEW_LINES = 3;

/** Problems and findings, gravest first. A cause that several dice share stands once, as in the report. */
export function Notes({ notes, isNamed = false }: { notes: Note[]; isNamed?: boolean }) {
  return byCause(notes, isNamed).map((group) => {
    const [note] = group as [Note];
    const isAlike = group.every((each) => each.message === note.message);
    const names = diceOf(group);
    const lines = isAlike ? [] : linesOf(group);
    const remedies = commonRemedies(group);
    return (
      <div key={`${note.message} ${note.lostFace && note.die}`} class={`note ${note.severity}`}>
        <Explained text={isAlike ? note.message : (note.cause ?? "")}>
          {isNamed && names.length > 0 && <b>{names.join(", ")}: </b>}
        </Explained>
        {lines.length > 0 && (
          <details open={lines.length <= FEW_LINES}>
            <summary>Die by die</summary>
            {lines.map(([detail, members]) => (
              <div key={detail} class="detail">
                <p>
                  <b>{diceOf(members).join(", ")}: </b>
                  {detail}
                </p>
                {!remedies.length && <Remedies remedies={commonRemedies(members)} names={diceOf(members)} />}
              </div>
            ))}
          </details>
        )}
        <Remedies remedies={remedies} names={names} isEntry={note.isEntry && dice.value.length > 0} />
        {note.lostFace && <LostFace face={note.lostFace} name={note.die} />}
      </div>
    );
  });
}

/** With no `names`, a remedy is for every die. */
function Remedies(props: { remedies: Note["remedies"]; names: string[]; isEntry?: boolean }) {
  const { remedies, names, isEntry } = props;
  if (!remedies.length && !isEntry) return null;
  return (
    <div class="buttons">
      {remedies.map(({ label, changes }) => (
        <button key={label} type="button" onClick={() => applyRemedy(names.map(idOf), changes)}>
          {label}
        </button>
      ))}
      {isEntry && (
        <button type="button" onClick={() => (dialog.value = "text")}>
          Edit the job file
        </button>
      )}
    </div>
  );
}

/** Moves or removes the settings of a face that the die called `name`, or else every die, has lost. */
function LostFace({ face, name }: { face: string; name?: string | null }) {
  const values = valuesOf(dice.value.filter((state) => !name || state.name === name));
  const move = (to: string | null) => telling(edit({ edit: "moveFace", die: name && idOf(name), face, to }));
  return (
    <div class="row">
      <select
        aria-label={`Move the settings of face ${face} to`}
        value=""
        onChange={(event) => move(event.currentTarget.value)}
      >
        <option value="">Move to…</option>
        {[...RANKS, ...values].map((value) => (
          <option key={value} value={value}>
            {faceTitle(value)}
          </option>
        ))}
      </select>
      <button type="button" onClick={() => move(null)}>
        Remove
      </button>
    </div>
  );
}

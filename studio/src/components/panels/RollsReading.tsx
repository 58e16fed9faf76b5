// How a doubtful log is to be read: the question, a button for each answer, and the settings themselves.

import type { Judged, LogAnswer } from "../../api/types";
import { changeRolls, log, ofKind, USUAL_READING } from "../../store/rolls";
import { Refused } from "../common/Refused";

function give({ key, value }: LogAnswer) {
  if (key === "die") changeRolls(ofKind(value));
  else if (key === "each" || key === "one_die")
    changeRolls({ each: key === "each", oneDie: key === "one_die" });
  else changeRolls({ [key === "read_as" ? "readAs" : key]: value });
}

export function RollsQuestion({ answer }: { answer: Judged }) {
  return (
    <>
      <Refused why={answer.refusal} />
      {!!answer.answers?.length && (
        <div class="buttons">
          {answer.answers.map((each) => (
            <button key={each.label} type="button" onClick={() => give(each)}>
              {each.label}
            </button>
          ))}
        </div>
      )}
    </>
  );
}

export function RollsReading() {
  const how = log.value;
  const isSet = (Object.keys(USUAL_READING) as (keyof typeof USUAL_READING)[]).some((key) => how[key]);
  return (
    <details class="reading" open={isSet || undefined}>
      <summary>How to read the log</summary>
      <div class="row">
        <label>
          They are
          <select value={how.readAs} onChange={(event) => changeRolls({ readAs: event.currentTarget.value })}>
            <option value="">Either</option>
            <option value="list">Rolls</option>
            <option value="counts">Counts</option>
          </select>
        </label>
        {(["column", "sheet"] as const).map((key) => (
          <label key={key}>
            {key === "column" ? "Column" : "Sheet"}
            <input
              type="text"
              value={how[key]}
              onChange={(event) => changeRolls({ [key]: event.currentTarget.value })}
            />
          </label>
        ))}
      </div>
      <label class="each">
        <input
          type="checkbox"
          checked={how.each}
          onChange={() => changeRolls({ each: !how.each, oneDie: false })}
        />
        Each column, name or sheet is a die
      </label>
      <label class="each">
        <input
          type="checkbox"
          checked={how.oneDie}
          onChange={() => changeRolls({ each: false, oneDie: !how.oneDie })}
        />
        All are of one die
      </label>
    </details>
  );
}

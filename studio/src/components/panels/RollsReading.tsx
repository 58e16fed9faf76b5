// How a doubtful log is to be read: the question, a button for each answer, and the settings themselves.

import { howToRead, type Judged, PLAINLY, rolled } from "../../store/rolls";
import { Refused } from "../common/Refused";

type Answer = Judged["answers"][number];

const change = (changes: Partial<typeof PLAINLY>) => (howToRead.value = { ...howToRead.value, ...changes });

function give({ key, value }: Answer) {
  if (key === "die") rolled.value = { die: value, only: [] };
  else if (key === "each" || key === "one_die") change({ each: key === "each", one_die: key === "one_die" });
  else change({ [key]: value });
}

export function RollsQuestion({ answer }: { answer: Judged }) {
  return (
    <>
      <Refused why={answer.refusal} />
      {answer.answers.length > 0 && (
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
  const how = howToRead.value;
  return (
    <details class="reading" open={how !== PLAINLY}>
      <summary>How to read the log</summary>
      <div class="row">
        <label>
          Read as
          <select value={how.read_as} onChange={(event) => change({ read_as: event.currentTarget.value })}>
            <option value="">either</option>
            <option>list</option>
            <option>counts</option>
          </select>
        </label>
        {(["column", "sheet"] as const).map((key) => (
          <label key={key}>
            {key === "column" ? "Column" : "Sheet"}
            <input
              type="text"
              value={how[key]}
              onChange={(event) => change({ [key]: event.currentTarget.value })}
            />
          </label>
        ))}
      </div>
      <label class="each">
        <input
          type="checkbox"
          checked={how.each}
          onChange={() => change({ each: !how.each, one_die: false })}
        />
        Each column, label or sheet is a die
      </label>
      <label class="each">
        <input
          type="checkbox"
          checked={how.one_die}
          onChange={() => change({ each: false, one_die: !how.one_die })}
        />
        All are of one die
      </label>
    </details>
  );
}

import { signal } from "@preact/signals";
import type { SichermanDie } from "../../api/types";
import { addDice } from "../../store/edits";
import { Task } from "../../store/tasks";
import { Arrival } from "../common/Arrival";
import { Entry } from "../common/Entry";
import { Progress } from "../common/Progress";
import { Segments } from "../common/Segments";

const finding = new Task<"sicherman">();
const form = signal({ like: "roll", roll: "2d6", target: "", sides: "" });

export function Sicherman() {
  const [{ like, roll, target, sides }, found] = [form.value, finding.result.value];
  const entry = (key: keyof typeof form.value) => ({
    value: form.value[key],
    onInput: (value: string) => (form.value = { ...form.value, [key]: value }),
  });
  const find = (event: SubmitEvent) => {
    event.preventDefault();
    finding.start({ task: "sicherman", sides, ...(like === "roll" ? { roll } : { target }) });
  };
  return (
    <details open={finding.state.value.status !== "idle" || undefined}>
      <summary>Add Sicherman dice</summary>
      <p class="help">
        Oddly numbered dice whose total rolls exactly like that of ordinary ones, or as you say.
      </p>
      <form onSubmit={find}>
        <Segments
          label="Their total rolls like"
          choices={[
            ["roll", "Like ordinary dice"],
            ["target", "With my own odds"],
          ]}
          chosen={like}
          onChoose={entry("like").onInput}
        />
        {like === "roll" ? (
          <Entry
            label="The roll to match"
            hint="2d6 is two six-sided dice; d4+d6 works too."
            {...entry("roll")}
          />
        ) : (
          <Entry
            label="Odds of each total"
            placeholder="2:1, 3:2, 4:1"
            hint="Each total, and in how many ways it comes up."
            {...entry("target")}
          />
        )}
        <Entry
          label="Sides of each die"
          placeholder="Such as 4, 9"
          hint="Leave it empty for the usual ones."
          {...entry("sides")}
        />
        <button type="submit">Find</button>
      </form>
      <Progress task={finding} />
      {found && (
        <Arrival>
          {!found.sets.length && <p class="help">No oddly numbered dice with those sides roll like that.</p>}
          {found.sets.map((set) => {
            const values = set.map((each) => `${each.die}: ${each.values.join(" ")}`).join("\n");
            return (
              <div key={values} class="inset row">
                <p class="values">{values}</p>
                <button type="button" onClick={() => add(set)}>
                  Add to the set
                </button>
              </div>
            );
          })}
          {found.more > 0 && <p class="help">{found.more} more are not shown.</p>}
        </Arrival>
      )}
    </details>
  );
}

function add(set: SichermanDie[]): void {
  const tables = set.map(({ die, values, shape }) => ({
    die,
    name: "sicherman",
    values,
    ...(shape && { shape }),
  }));
  addDice(tables, `Added ${set.length} dice to the set.`);
}

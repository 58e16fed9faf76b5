import { signal } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";
import type { DieState, Search, Solved, SolverRules } from "../../api/types";
import { telling } from "../../store/notices";
import { edit, jobId, refresh } from "../../store/state";
import { Task } from "../../store/tasks";
import { Arrival } from "../common/Arrival";
import { Entry, Pick } from "../common/Entry";
import { Progress } from "../common/Progress";
import { EvennessCells, EvennessHeadings } from "./Evenness";
import { flaws, protectionWords } from "./Protection";

const OPPOSITES: Record<string, string> = {
  any: "May be anything",
  sum: "Add up alike",
  close: "Are next in value",
  "within:2": "Differ by 2 at most",
  equal: "Are equal",
  extremes: "Pair highest with lowest",
};
const GOALS: Record<string, string> = {
  "vertices,faces": "Corners, then neighbours",
  "halves,vertices": "Halves, then corners",
  "dipole,vertices": "The average roll, then corners",
  "shift,vertices": "The average roll against a bubble, then corners",
  "squash,vertices": "The average roll against a squash, then corners",
  "shift-values": "Each repeated number against a bubble",
  "squash-values": "Each repeated number against a squash",
  spread: "The spread of high and low values",
};
const REQUIRED = { "": "None", vertices: "Corners", faces: "Neighbours", halves: "Halves" };
const GROUPS =
  "Name groups, with commas between: vertices (corners), faces (neighbours), full-faces, halves, vertex-halves, bands, opposites or dipole (the average roll).";
const OUTCOMES: Record<Solved["status"], string> = {
  optimal: "This numbering is proved the best among those that obey all your rules.",
  "best-found": "This is the best found in the time. A better one may exist.",
  infeasible: "It is proved that no numbering meets those rules. Ease one of them.",
  unknown: "None was found in the time. Allow longer, or ease a rule.",
};
const USUAL = {
  opposite: "any",
  minimise: "vertices,faces",
  require: "",
  minGap: "0",
  apart: "",
  seed: "1",
  timeLimit: "30",
};

// By job and die, so that both outlive a change of panel.
const forms = signal<Record<string, typeof USUAL>>({});
const tasks = new Map<string, Task<"solve">>();

/** The server keeps each result with the job, and a search goes on when the maker looks elsewhere. */
export function Solver({ state }: { state: DieState }) {
  const owner = `${jobId.value} ${state.id}`;
  const task = tasks.get(owner) ?? new Task<"solve">();
  tasks.set(owner, task);
  const [isOpen, setOpen] = useState(!!state.solving || state.searches.length > 0);
  const isRunning = task.state.value.status === "running";
  const { solving } = state;
  useEffect(() => {
    if (solving && solving !== task.name && !isRunning) task.follow(async () => solving).then(refresh);
  }, [solving]);
  const form = forms.value[owner] ?? formOf(state.searches[0]?.solved.rules);
  const entry = (key: keyof typeof USUAL) => ({
    value: form[key],
    onInput: (value: string) => (forms.value = { ...forms.value, [owner]: { ...form, [key]: value } }),
  });
  const search = (event: SubmitEvent) => {
    event.preventDefault();
    const apart = form.apart.split(";").filter((pair) => pair.trim());
    task
      .start({
        task: "solve",
        die: state.id,
        rules: { ...form, ...flaws.value, apart, seed: Number(form.seed) },
      })
      .then(refresh);
  };
  return (
    <details open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>Search for your own numbering</summary>
      <form onSubmit={search}>
        <Pick
          label="Opposite faces"
          choices={OPPOSITES}
          ownHint="within:3 lets them differ by 3 at most."
          {...entry("opposite")}
        />
        <Pick
          label="Even out"
          choices={GOALS}
          ownHint={`${GROUPS} The first counts most. vertices+faces*2 weighs one sum against another, and shift and squash guard against those flaws.`}
          {...entry("minimise")}
        />
        <Pick
          label="Sums that must be even"
          choices={REQUIRED}
          ownHint={`${GROUPS} faces=2 lets a sum miss by 2.`}
          {...entry("require")}
        />
        <div class="row">
          <Entry label="Least gap" hint="At 3, faces that touch differ by 3 or more." {...entry("minGap")} />
          <Entry
            label="Keep apart"
            placeholder="6,9; 1,2"
            hint="Numbers that must not share an edge. The word reroll parts the roll-again faces."
            {...entry("apart")}
          />
        </div>
        <div class="row">
          <Entry label="Seconds" least={1} hint="The longest it may take." {...entry("timeLimit")} />
          <Entry label="Seed" least={0} hint="Change it to search along another path." {...entry("seed")} />
        </div>
        {!isRunning && <button type="submit">Search</button>}
      </form>
      <Progress task={task}>
        <button type="button" onClick={() => task.keepBest()}>
          Stop, and keep the best
        </button>
      </Progress>
      {state.searches.map((found, place) => (
        <Found key={JSON.stringify(found.solved)} state={state} search={found} isNewest={!place} />
      ))}
    </details>
  );
}

function formOf(rules?: SolverRules): typeof USUAL {
  return { ...USUAL, ...rules, apart: rules?.apart?.join("; ") ?? "", seed: `${rules?.seed ?? USUAL.seed}` };
}

function Found({
  state,
  search: { solved, fits },
  isNewest,
}: {
  state: DieState;
  search: Search;
  isNewest: boolean;
}) {
  const { opposite = "", minimise = "" } = solved.rules;
  const adopt = () =>
    telling(
      edit({ edit: "number", die: state.id, faces: solved.faces }),
      `${state.name} has its new numbering.`,
    );
  const note = (
    <div class="note info">
      <p>
        <b>{GOALS[minimise] ?? minimise}</b>
        {opposite !== "any" && `, and opposite faces ${OPPOSITES[opposite]?.toLowerCase() ?? opposite}`}.{" "}
        {OUTCOMES[solved.status]}
      </p>
      {solved.faces.length > 0 && (
        <>
          <table>
            <thead>
              <tr>
                <EvennessHeadings />
              </tr>
            </thead>
            <tbody>
              <tr>
                <EvennessCells evenness={solved.evenness} />
              </tr>
            </tbody>
          </table>
          {solved.protection && <p class="help">{protectionWords(solved.protection)}</p>}
          {fits ? (
            <button type="button" class={isNewest ? "primary" : ""} onClick={adopt}>
              Use it
            </button>
          ) : (
            <p class="help">It was found for another shape or other values.</p>
          )}
        </>
      )}
    </div>
  );
  return isNewest ? <Arrival>{note}</Arrival> : note;
}

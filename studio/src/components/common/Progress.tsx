import type { ComponentChildren } from "preact";
import { errorNote } from "../../logic/notes";
import type { Task } from "../../store/tasks";
import { Arrival } from "./Arrival";
import { Notes } from "./Notes";

/** A task's bar while it runs, and its problems if it fails. `children` replace the Cancel button. */
export function Progress({
  task,
  children,
}: {
  task: Pick<Task, "state" | "cancel">;
  children?: ComponentChildren;
}) {
  const state = task.state.value;
  if (state.status === "failed") {
    const mendable = state.problems.filter((problem) => problem.die || problem.remedies.length);
    return (
      <Arrival>
        <Notes notes={mendable.length ? mendable : [errorNote(state.error)]} isNamed />
      </Arrival>
    );
  }
  if (state.status !== "running") return null;
  return (
    <div class="progress">
      <div>
        {state.activity}…
        {state.share ? (
          <progress aria-label="Progress" value={state.share} />
        ) : (
          <progress key="unknown" aria-label="Progress" />
        )}
      </div>
      {children ?? (
        <button type="button" onClick={() => task.cancel()}>
          Cancel
        </button>
      )}
    </div>
  );
}

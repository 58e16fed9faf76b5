import { useMemo, useState } from "preact/hooks";
import { Quaternion, Vector3 } from "three";
import type { DieState, Face, Outcome } from "../../api/types";
import { blankOf, furthest, readCopy, tippedTo } from "../../logic/copying";
import { telling } from "../../store/notices";
import { dieStatus } from "../../store/previews";
import { ask } from "../../store/questions";
import { dialog, die } from "../../store/selection";
import { act, edit } from "../../store/state";
import { TurnedBlank } from "./TurnedBlank";

const ARROWS: Record<string, Vector3> = {
  ArrowLeft: new Vector3(-1, 0, 0),
  ArrowRight: new Vector3(1, 0, 0),
  ArrowUp: new Vector3(0, 1, 0),
  ArrowDown: new Vector3(0, -1, 0),
};
const MOST_NAMED = 12;

export function CopyDie() {
  const [state, scene] = [die.value, dieStatus.value?.preview?.scene];
  if (!state || !scene || !dieStatus.value?.isCurrent) return <p>This waits until the die can be shown.</p>;
  return <Copying key={state.key} state={state} faces={scene.faces} outcomes={scene.outcomes} />;
}

function Copying({ state, faces, outcomes }: { state: DieState; faces: Face[]; outcomes: Outcome[] }) {
  const blank = useMemo(() => blankOf(faces, outcomes), []);
  // Numbers that were typed for another shape stay, in case the maker goes back to it.
  const shapeKey = `${outcomes.length} ${faces[0]?.corners.length}`;
  const [typed, setTyped] = useState(state.copied[shapeKey] ?? []);
  const [{ pose, top }, setHeld] = useState({ pose: tippedTo(blank, new Quaternion(), 0), top: 0 });
  const { faces: values, wrong, faults, left } = readCopy(typed, outcomes);

  const keep = (next: string[]) => {
    setTyped(next);
    const copied = { ...state.copied, [shapeKey]: next };
    telling(act({ action: "copied", die: state.id, copied }, `copied ${state.id} ${shapeKey}`));
  };
  const turn = (from: Quaternion, outcome: number) =>
    setHeld({ pose: tippedTo(blank, from, outcome), top: outcome });
  const spin = (degrees: number) =>
    turn(
      new Quaternion().setFromAxisAngle(new Vector3(0, 0, 1), (degrees * Math.PI) / 180).multiply(pose),
      top,
    );
  const tip = (event: KeyboardEvent) => {
    const way = ARROWS[event.key];
    if (!way) return;
    event.preventDefault();
    turn(pose, furthest(blank, pose, blank.neighbours[top] ?? [top], way));
  };
  const adopt = async () => {
    const done = `${state.name} is numbered as your die is.`;
    if (await telling(edit({ edit: "number", die: state.id, faces: values }), done)) dialog.value = null;
  };
  const startAgain = async () => {
    if (await ask("Start again?", "This clears the numbers that you have typed here.", ["Clear them"]))
      keep([]);
  };

  return (
    <div class="copying">
      <TurnedBlank blank={blank} pose={pose} top={top} texts={typed} wrong={wrong} onTurn={turn} />
      <div>
        <p>
          Put your die down with any number up, and turn it until it looks like this one from above. Type the
          number that it shows. Then choose a face beside that one, tip your die the same way, and go on.
        </p>
        <label class="entry">
          <span>Number on top</span>
          <input
            type="text"
            autocomplete="off"
            value={typed[top] ?? ""}
            onInput={({ currentTarget }) =>
              keep(outcomes.map((_, at) => (at === top ? currentTarget.value : (typed[at] ?? ""))))
            }
            onKeyDown={tip}
          />
          <span class="help">Click a face, drag the die, or press an arrow key to tip it.</span>
        </label>
        <div class="buttons">
          <button type="button" onClick={() => spin(15)}>
            Spin left
          </button>
          <button type="button" onClick={() => spin(-15)}>
            Spin right
          </button>
        </div>
        <div aria-live="polite">
          {faults.map((fault) => (
            <p key={fault} class="note error">
              {fault}
            </p>
          ))}
          {left.length > 0 && (
            <p class="help">
              Still to find: {left.slice(0, MOST_NAMED).join(", ")}
              {left.length > MOST_NAMED && ` and ${left.length - MOST_NAMED} more`}.
            </p>
          )}
        </div>
        <div class="buttons">
          <button type="button" class="primary" disabled={left.length > 0} onClick={adopt}>
            Use this numbering
          </button>
          <button type="button" class="quiet" disabled={!typed.some(Boolean)} onClick={startAgain}>
            Start again
          </button>
        </div>
      </div>
    </div>
  );
}

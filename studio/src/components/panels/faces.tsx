import { useState } from "preact/hooks";
import type { Value } from "../../api/types";
import { counted } from "../../logic/words";
import { outcomeKeys, pickFace, pickOutcome } from "../../store/labels";
import { telling } from "../../store/notices";
import { dieStatus } from "../../store/previews";
import { die, faces, isAddingFaces, swapping } from "../../store/selection";
import { change, inheritedBy, placeOf, settingOf } from "../../store/settings";
import { ButtonGroup } from "../common/ButtonGroup";

const COPIED = ["scale", "turn", "offset"];

/** The die's values, which can be chosen even while it cannot be made. */
export function FaceChips() {
  const { values = [], own = {}, shared = {} } = die.value?.faces ?? {};
  const wordsOn = (key: string) => {
    const label =
      dieStatus.value?.preview?.scene.outcomes.find((outcome) => outcome.key === key)?.label ?? "";
    return label !== key && /[a-z]/i.test(label) && label.slice(0, 18);
  };
  const failing = dieStatus.value?.problems.map(({ face }) => face) ?? [];
  return (
    <ButtonGroup class="chips" label="Faces">
      {values.map((key) => (
        <button
          key={key}
          type="button"
          class={failing.includes(key) ? "changed failing" : own[key] || shared[key] ? "changed" : ""}
          aria-pressed={faces.value.includes(key)}
          aria-label={key}
          title="Hold Shift to choose several"
          onClick={(event) => pickFace(key, event.shiftKey)}
        >
          {key}
          {wordsOn(key) && <small>{wordsOn(key)}</small>}
        </button>
      ))}
      <button
        type="button"
        class="several"
        aria-pressed={isAddingFaces.value}
        onClick={() => (isAddingFaces.value = !isAddingFaces.value)}
      >
        Choose several
      </button>
    </ButtonGroup>
  );
}

/** Every face of the model in view, lowest first, for a swap. A value on several faces comes once for each. */
export function SwapChips() {
  const order = die.value?.faces.values ?? [];
  const outcomes = [...outcomeKeys().entries()].sort(
    ([, one], [, other]) => order.indexOf(one) - order.indexOf(other),
  );
  return (
    <ButtonGroup class="chips" label="Faces">
      {outcomes.map(([outcome, key]) => (
        <button
          key={outcome}
          type="button"
          aria-pressed={swapping.value?.includes(outcome)}
          onClick={() => pickOutcome(outcome)}
        >
          {key}
        </button>
      ))}
    </ButtonGroup>
  );
}

/** What the targets must set to match the source: nothing, if they would all inherit its value anyway. */
function copiedValue(key: string, source: string, targets: string[]): Value | null {
  const { value } = settingOf(key, "face", die.value, source);
  const inherits = (face: string) => `${inheritedBy(key, "face", die.value, face).value}` === `${value}`;
  return targets.every(inherits) ? null : value;
}

/** Gives other faces the chosen one's size, turn and place. */
export function CopyFace() {
  const [targets, setTargets] = useState<string[] | null>(null);
  const [source = ""] = faces.value;
  const others = die.value?.faces.values.filter((key) => key !== source) ?? [];
  if (!targets)
    return (
      <button type="button" onClick={() => setTargets([])}>
        Copy size, turn and place to other faces…
      </button>
    );
  const copy = async (keys: string[]) => {
    const changes = Object.fromEntries(COPIED.map((name) => [name, copiedValue(name, source, keys)]));
    const done = `Copied to ${counted(keys.length, "face")}.`;
    if (await telling(change(changes, { ...placeOf("die"), faces: keys }), done)) setTargets(null);
  };
  const toggle = (key: string) =>
    setTargets(others.filter((each) => targets.includes(each) !== (each === key)));
  return (
    <section class="inset">
      <h3>Copy from face {source} to</h3>
      <ButtonGroup class="chips" label="Copy to">
        {others.map((key) => (
          <button key={key} type="button" aria-pressed={targets.includes(key)} onClick={() => toggle(key)}>
            {key}
          </button>
        ))}
      </ButtonGroup>
      <div class="buttons">
        <button type="button" class="primary" disabled={!targets.length} onClick={() => copy(targets)}>
          Copy
        </button>
        <button type="button" onClick={() => copy(others)}>
          Copy to all
        </button>
        <button type="button" class="quiet" onClick={() => setTargets(null)}>
          Cancel
        </button>
      </div>
    </section>
  );
}

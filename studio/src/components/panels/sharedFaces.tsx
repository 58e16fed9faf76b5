import { useLayoutEffect, useRef } from "preact/hooks";
import { capitalised, inAList } from "../../logic/words";
import { telling } from "../../store/notices";
import { die, faces, sharedFace } from "../../store/selection";
import { change, optionOf, placeOf } from "../../store/settings";
import {
  editOnEveryDie,
  faceTitle,
  RANKS,
  reachedFaces,
  sharedWords,
  valuesOf,
} from "../../store/sharedFaces";
import { catalogue, design, dice, edit } from "../../store/state";
import { IconButton } from "../common/Icon";
import { Segments } from "../common/Segments";

/** For the set: the way to a face on every die, and those that are set already. */
export function SharedFaces() {
  const values = valuesOf(dice.value);
  return (
    <section aria-label="One face on every die" class="inset">
      <h3>One face on every die</h3>
      <div class="row">
        {RANKS.map((rank) => (
          <button key={rank} type="button" onClick={() => editOnEveryDie(rank)}>
            {capitalised(rank)}
          </button>
        ))}
        <select aria-label="A value" value="" onChange={(event) => editOnEveryDie(event.currentTarget.value)}>
          <option value="">A value…</option>
          {values.map((value) => (
            <option key={value}>{value}</option>
          ))}
        </select>
      </div>
      {Object.entries(design.value.faces).map(([name, settings]) => {
        const keys = Object.keys(settings).filter((key) => catalogue.value?.options[key]);
        return (
          <div key={name} class="row">
            <button type="button" class="link" onClick={() => editOnEveryDie(name)}>
              {faceTitle(name)}
            </button>
            <span class="origin">{keys.map((key) => optionOf(key, "face").title).join(", ")}</span>
            <IconButton
              name="remove"
              label={`Reset ${sharedWords(name)}`}
              onClick={() => telling(edit({ edit: "moveFace", face: name }))}
            />
          </div>
        );
      })}
    </section>
  );
}

/** For a face: whether a change is for this die alone, or for its like on every die. */
export function FaceReach() {
  const element = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    // The buttons that lead here are far down the set's settings, so the panel goes back to its top.
    if (sharedFace.value)
      element.current?.parentElement?.firstElementChild?.scrollIntoView({ block: "nearest" });
  }, []);
  const [state, [face, another]] = [die.value, faces.value];
  if (!state || !face || another) return null;
  const tables = (state.faces.shared[face] ?? []).filter((table) => table.scope === "set");
  const isLeftOut = state.faces.own[face]?.from_set === false;
  if (dice.value.length < 2 && !tables.length && !isLeftOut && !sharedFace.value) return null;
  const value = tables.find((table) => !RANKS.includes(table.name))?.name ?? face;
  const choices = [...RANKS.filter((rank) => state.faces.ranks[rank] === face), value].map(
    (name): [string, string] => [name, `Every ${name}`],
  );
  const leaveOut = (isOut: boolean) =>
    telling(change({ from_set: isOut ? false : null }, { ...placeOf("die"), faces: [face] }));
  const reached = reachedFaces().map(([each]) => each.name);
  return (
    <div ref={element} class="field">
      <Segments
        label="Change it on"
        choices={[["", "This die only"], ...choices]}
        chosen={sharedFace.value ?? ""}
        onChoose={(name) => (sharedFace.value = name || null)}
      />
      {sharedFace.value && (
        <p class="help">
          {RANKS.includes(sharedFace.value)
            ? `Changes go to ${sharedWords(sharedFace.value)}.`
            : `Changes go to face ${sharedFace.value} of ${inAList(reached)}.`}
        </p>
      )}
      {(tables.length > 0 || isLeftOut) && (
        <label class="tick">
          <input
            type="checkbox"
            checked={isLeftOut}
            onChange={(event) => leaveOut(event.currentTarget.checked)}
          />
          Leave {state.name} out of what is set for this face on every die
        </label>
      )}
    </div>
  );
}

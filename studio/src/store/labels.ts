// Choosing faces, and moving their labels. The page shows a change at once, and the engine confirms it.
import { signal } from "@preact/signals";
import type { Adjustment, Point, Scene } from "../api/types";
import { telling } from "./notices";
import { dieStatus } from "./previews";
import { chooseFaces, die, faces, facing, isAddingFaces, sharedFace, swapping, tab } from "./selection";
import { change, inheritedBy, placeOf, settingOf } from "./settings";
import { edit } from "./state";
import { whenChanged } from "./watching";

/** What the pointer or the keys have asked of the chosen faces, until the job has it. */
export const pendingAdjustment = signal<Partial<Adjustment> | null>(null);

export function adjustmentOf(face: string): Adjustment {
  const [offset, turn, scale] = ["offset", "turn", "scale"].map(
    (key) => settingOf(key, "face", die.value, face).value,
  );
  const saved = {
    offset: Array.isArray(offset) ? (offset.map(Number) as Point) : ([0, 0] as Point),
    turn: Number(turn) || 0,
    scale: Number(scale) || 1,
  };
  return faces.value.includes(face) ? { ...saved, ...pendingAdjustment.value } : saved;
}

/** Shows the change at once. `saveAdjustment` then sends it. */
export function adjustLabel({ offset, turn, scale }: Partial<Adjustment>): void {
  const round = (number: number) => Math.round(number * 100) / 100;
  pendingAdjustment.value = {
    ...pendingAdjustment.value,
    ...(offset && { offset: offset.map(round) as Point }),
    ...(turn !== undefined && { turn: Math.round((((turn % 360) + 540) % 360) - 180) }),
    ...(scale !== undefined && { scale: round(Math.min(Math.max(scale, 0.05), 20)) }),
  };
}

/** A value that the faces would inherit anyway is removed from the job, not written to it. */
export async function saveAdjustment(gesture = ""): Promise<void> {
  const pending = pendingAdjustment.value;
  if (!pending) return;
  const state = sharedFace.value ? null : die.value;
  const isInherited = (key: string, value: unknown) =>
    faces.value.every((face) => `${value}` === `${inheritedBy(key, "face", state, face).value}`);
  const entries = Object.entries(pending).map(([key, value]) => [
    key,
    isInherited(key, value) ? null : value,
  ]);
  await telling(change(Object.fromEntries(entries), placeOf("face"), { gesture }));
  if (pendingAdjustment.value === pending) pendingAdjustment.value = null;
}

/** A click on a face, on the die or the net. Shift keeps those chosen before. */
export function pickOutcome(outcome: number, withShift = false, site?: number): void {
  const keys = outcomeKeys();
  const key = keys[outcome];
  if (key === undefined) return;
  if (swapping.value || tab.value === "numbers") facing.value = { outcome, site };
  if (swapping.value) pickToSwap(outcome, keys);
  else if (tab.value !== "numbers") pickFace(key, withShift, { outcome, site });
}

/** Chooses a face by its value, which needs no model. If there is one, it turns to the face. */
export function pickFace(key: string, withShift = false, turnTo = outcomeShowing(key)): void {
  if (!die.value?.faces.values.includes(key)) return; // the model in view may be an earlier one
  const adding = withShift || isAddingFaces.value;
  const others = faces.value.filter((each) => each !== key);
  if (adding) {
    chooseFaces(faces.value.includes(key) ? others : [...others, key]);
  } else {
    facing.value = turnTo;
    chooseFaces([key]);
  }
  tab.value = "design";
}

export function pickHighest(): void {
  pickFace(die.value?.faces.ranks.highest ?? "");
}

/** The value on each face of the model in view. */
export function outcomeKeys(): string[] {
  return dieStatus.value?.preview?.scene.outcomes.map((each) => each.key) ?? [];
}

/** Whether a face of the model is shown as picked: for a swap if one is under way, and else to be changed. */
export function isPicked(scene: Scene, outcome: number): boolean {
  return swapping.value?.includes(outcome) ?? faces.value.includes(scene.outcomes[outcome]?.key ?? "");
}

function outcomeShowing(key: string): typeof facing.value {
  const outcome = outcomeKeys().indexOf(key);
  return outcome < 0 ? null : { outcome };
}

function pickToSwap(outcome: number, keys: string[]): void {
  const [first] = swapping.value ?? [];
  if (first === undefined || first === outcome) {
    swapping.value = first === undefined ? [outcome] : [];
    return;
  }
  swapping.value = null;
  const swapped = keys.with(first, keys[outcome] as string).with(outcome, keys[first] as string);
  telling(
    edit({ edit: "number", die: die.value?.id ?? "", faces: swapped }),
    `Swapped ${keys[first]} and ${keys[outcome]}.`,
  );
}

// A new label can move the faces, since equal ones go opposite each other. The view then follows the chosen one.
whenChanged(outcomeKeys, () => {
  const [key] = faces.value;
  const faced = outcomeKeys()[facing.value?.outcome ?? -1];
  if (tab.value === "design" && key && faced && !faces.value.includes(faced))
    facing.value = outcomeShowing(key);
});

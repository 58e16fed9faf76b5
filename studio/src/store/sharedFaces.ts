// Faces that are set for every die at once: each one's highest, its lowest, or a value.
import { batch } from "@preact/signals";
import type { DieState } from "../api/types";
import { capitalised } from "../logic/words";
import { pickFace } from "./labels";
import { chooseDie, die, faces, sharedFace, view } from "./selection";
import { dice } from "./state";

export const RANKS = ["highest", "lowest"];

/** Every value that any of these dice has, lowest first. */
export function valuesOf(states: DieState[]): string[] {
  const values = new Set(states.flatMap((state) => state.faces.values));
  return [...values].sort((one, other) => Number(one) - Number(other));
}

/** The value that `name` means on that die, if it has one. */
function faceCalled(name: string, state: DieState): string | undefined {
  const reached = Object.entries(state.faces.shared).find(([, tables]) =>
    tables.some((table) => table.scope === "set" && table.name === name),
  );
  return state.faces.ranks[name] ?? reached?.[0] ?? state.faces.values.find((value) => value === name);
}

/** The dice that a change to the chosen faces goes to, each with those faces. */
export function reachedFaces(): [DieState, string[]][] {
  const name = sharedFace.value;
  if (!name) return die.value ? [[die.value, faces.value]] : [];
  return dice.value.flatMap((state): [DieState, string[]][] => {
    const face = faceCalled(name, state);
    return face ? [[state, [face]]] : [];
  });
}

/** Chooses that face on a die that has it. The set shows its highest faces, so it stays in view for those. */
export function editOnEveryDie(name: string): void {
  const state = [die.value, ...dice.value].find((each) => each && faceCalled(name, each));
  if (!state) return;
  const shown = name === "highest" && view.value === "set" ? "set" : "die";
  batch(() => {
    chooseDie(state.id);
    pickFace(faceCalled(name, state) ?? "");
    view.value = shown;
    sharedFace.value = name;
  });
}

export function faceTitle(name: string): string {
  return RANKS.includes(name) ? `${capitalised(name)} face` : `Face ${name}`;
}

export function sharedWords(name: string): string {
  return RANKS.includes(name) ? `every die’s ${name} face` : `every die’s face ${name}`;
}

export function chosenFaceWords(): string {
  return sharedFace.value
    ? sharedWords(sharedFace.value)
    : `face ${faces.value.join(", ")} of ${die.value?.name}`;
}

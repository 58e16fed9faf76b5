// What the maker is looking at. It belongs to this tab alone.
import { batch, computed, effect, signal, untracked } from "@preact/signals";
import type { Scope } from "../api/types";
import { dice, jobId } from "./state";

export type View = "die" | "set" | "net" | "printer" | "mould" | "inside";
export type Tab = "design" | "fairness" | "numbers" | "export" | "check";
type CheckKind = "model" | "callipers" | "rolls" | "throws";
export type DialogName = "new" | "gallery" | "open" | "save" | "share" | "text" | "help" | "copy";

const chosenId = signal<string | null>(null);

export const view = signal<View>("set");
export const tab = signal<Tab>("design");
export const checkKind = signal<CheckKind>("model");
export const dialog = signal<DialogName | null>(null);
export const scope = signal<Scope>("set");
/** By value, as a job file names them. */
export const faces = signal<string[]>([]);
/** Set while the chosen face stands for one on every die: "highest", "lowest" or a value. */
export const sharedFace = signal<string | null>(null);
/** While it is on, a click adds a face as with Shift, which a touch screen lacks. */
export const isAddingFaces = signal(false);
/** Asks the view to turn to a site, or else to an outcome. */
export const facing = signal<{ outcome: number; site?: number } | null>(null);
/** The family of sums that the Numbers tab draws on the die, or "" for none. */
export const shownSums = signal("vertices");
/** The outcomes picked so far for a swap; null unless one is under way. */
export const swapping = signal<number[] | null>(null);

export const die = computed(
  () => dice.value.find((each) => each.id === chosenId.value) ?? dice.value.at(-1) ?? null,
);
/** What the Check tab shows, or null while another tab is open. */
export const shownCheck = computed(() => (tab.value === "check" ? checkKind.value : null));
export const isMeasuring = computed(() => shownCheck.value === "callipers");

export function chooseSet(): void {
  batch(() => {
    view.value = "set";
    scope.value = "set";
    faces.value = [];
  });
}

export function chooseDie(id: string): void {
  batch(() => {
    chosenId.value = id;
    faces.value = [];
    facing.value = null;
    swapping.value = null;
    scope.value = "die";
    if (view.value === "set") view.value = "die";
  });
}

export function chooseFaces(keys: string[]): void {
  batch(() => {
    if (`${keys}` !== `${faces.value}`) sharedFace.value = null;
    chosenId.value = die.value?.id ?? null;
    faces.value = keys;
    scope.value = keys.length ? "face" : "die";
  });
}

export function check(kind: CheckKind): void {
  batch(() => {
    tab.value = "check";
    checkKind.value = kind;
  });
}

effect(() => {
  if (faces.value.length) return;
  isAddingFaces.value = false;
  sharedFace.value = null;
});

// A face is no longer chosen once its die has lost it, or has been removed.
effect(() => {
  const [state, held] = [die.value, faces.peek()];
  if (state?.key && !state.faces.values.length) return; // its model is still being read
  const kept = held.filter((face) => state?.id === chosenId.peek() && state.faces.values.includes(face));
  if (kept.length < held.length) untracked(() => chooseFaces(kept));
});

// Another job starts with all of it in view.
effect(() => {
  if (!jobId.value) return;
  chosenId.value = null;
  chooseSet();
  const [only, another] = dice.peek();
  if (!only || another) return;
  view.value = "die";
  // The set's settings would seem to do nothing where the one die overrides them.
  if (Object.keys(only.settings).length) scope.value = "die";
});

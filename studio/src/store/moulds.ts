// The set's mould boxes. They are made only while the page shows them, and after the dice.
import { computed, effect, signal } from "@preact/signals";
import { getMeshes, isLasting, pause } from "../api/client";
import type { Mesh, MouldBoxes } from "../api/types";
import { statusOf } from "./previews";
import { die, tab, view } from "./selection";
import { inEffect } from "./settings";
import { catalogue, dice, jobId } from "./state";
import { whenChanged } from "./watching";

type Moulds = MouldBoxes & { meshes: Mesh[] };

const RETRY_MS = 400;

const answer = signal<{ question: string; moulds: Moulds | null; refusal: string } | null>(null);
const isAsking = signal(false);
/** The last moulds that left no die out. */
let lastComplete: Moulds | null = null;

export const mouldKind = computed(() => (catalogue.value ? `${inEffect("mould")}` : "none"));
const jobAndKind = computed(() => `${jobId.value} ${mouldKind.value}`);
const question = computed(() => JSON.stringify(dice.value.map((state) => [state.name, state.key])));

/** The last that were made, so they may be older than the settings. */
export const moulds = computed(() => answer.value?.moulds ?? null);
export const areMouldsCurrent = computed(() => answer.value?.question === question.value);
export const mouldRefusal = computed(() => (areMouldsCurrent.value && answer.value?.refusal) || "");

/** The one that holds the chosen die; while that cannot be made, the last that did. */
export const boxInView = computed(() => {
  const name = die.value?.name ?? "";
  const made = moulds.value?.leftOut.includes(name) ? lastComplete : moulds.value;
  const box = made?.boxes.find((each) => each.masters.some((master) => master.die === name));
  return (
    made && box && { ...box, meshes: made.meshes, place: made.boxes.indexOf(box), of: made.boxes.length }
  );
});

async function loadMoulds(asked: string): Promise<void> {
  const askedAbout = jobAndKind.value;
  try {
    const [boxes, meshes] = await getMeshes("moulds");
    const made = { ...boxes, meshes };
    if (askedAbout === jobAndKind.value) {
      if (!made.leftOut.length) lastComplete = made;
      answer.value = { question: asked, moulds: made, refusal: "" };
    }
  } catch (error) {
    if (isLasting(error)) answer.value = { question: asked, moulds: null, refusal: error.message };
    else await pause(RETRY_MS);
  }
  isAsking.value = false;
}

// Another job's boxes, or those of another kind, never stand in for the ones to come.
whenChanged(
  () => jobAndKind.value,
  () => {
    lastComplete = null;
    answer.value = null;
  },
);

effect(() => {
  const isShown = mouldKind.value !== "none" && (view.value === "mould" || tab.value === "export");
  if (!isShown || isAsking.value || areMouldsCurrent.value) return;
  if (!dice.value.every((state) => statusOf(state).isCurrent)) return;
  isAsking.value = true;
  loadMoulds(question.value);
});

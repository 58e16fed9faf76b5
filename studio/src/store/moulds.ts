// The set's mould boxes. They are made only while the page shows them, and after the dice.
import { computed, effect, signal } from "@preact/signals";
import { getMeshes, messageOf, pause, Refusal } from "../api/client";
import type { Mesh, MouldBoxes } from "../api/types";
import { statusOf } from "./previews";
import { die, tab, view } from "./selection";
import { inEffect } from "./settings";
import { catalogue, dice, jobId } from "./state";

type Moulds = MouldBoxes & { meshes: Mesh[] };

const RETRY_MS = 400;

const answer = signal<{ question: string; moulds: Moulds | null; refusal: string } | null>(null);
const isAsking = signal(false);
let lastComplete: Moulds | null = null;

export const mouldKind = computed(() => (catalogue.value ? `${inEffect("mould")}` : "none"));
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

async function ask(asked: string): Promise<void> {
  const askedAbout = subject.value;
  try {
    const [boxes, meshes] = await getMeshes("moulds");
    const made = { ...boxes, meshes };
    if (askedAbout === subject.value) {
      if (!made.leftOut.length) lastComplete = made;
      answer.value = { question: asked, moulds: made, refusal: "" };
    }
  } catch (error) {
    if (error instanceof Refusal && [422, 500].includes(error.status))
      answer.value = { question: asked, moulds: null, refusal: messageOf(error) };
    else await pause(RETRY_MS);
  }
  isAsking.value = false;
}

// Another job's boxes, or those of another kind, never stand in for the ones to come.
const subject = computed(() => `${jobId.value} ${mouldKind.value}`);
effect(() => {
  if (!subject.value) return;
  lastComplete = null;
  answer.value = null;
});

effect(() => {
  const isShown = mouldKind.value !== "none" && (view.value === "mould" || tab.value === "export");
  if (!isShown || isAsking.value || areMouldsCurrent.value) return;
  if (!dice.value.every((state) => statusOf(state).isCurrent)) return;
  isAsking.value = true;
  ask(question.value);
});

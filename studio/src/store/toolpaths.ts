// The chosen die's toolpaths. They are planned only while the page shows them, and after the dice.
import { computed, effect, signal } from "@preact/signals";
import { get, isLasting, pause } from "../api/client";
import type { Toolpaths } from "../api/types";
import { errorNote } from "../logic/notes";
import { statusOf } from "./previews";
import { die, tab } from "./selection";
import { inEffect } from "./settings";
import { catalogue, dice, jobId } from "./state";

const RETRY_MS = 400;

/** The last answer for each die of this job, so that going back to one costs nothing. */
const answers = signal(new Map<string, Toolpaths>());
const isAsking = signal(false);

/** The last that were planned for this die, so they may be older than the settings. */
export const toolpaths = computed(() => answers.value.get(die.value?.id ?? "") ?? null);
export const areToolpathsCurrent = computed(
  () => !!toolpaths.value && toolpaths.value.key === die.value?.key,
);

export const isMilled = computed(() => !!catalogue.value && inEffect("tool") !== "none");

async function loadToolpaths(id: string, key: string): Promise<void> {
  const askedAbout = jobId.value;
  let answer: Toolpaths | null = null;
  try {
    answer = await get("toolpaths", { die: id });
  } catch (error) {
    if (isLasting(error)) answer = { key, plan: null, problems: [errorNote(error.message)] };
  }
  if (answer && askedAbout === jobId.value) {
    const kept = [...answers.value].filter(([each]) => dice.value.some((own) => own.id === each));
    answers.value = new Map([...kept, [id, answer]]);
  }
  // With another key, the server's job is ahead of the page's, which will soon be told.
  if (answer?.key !== key) await pause(RETRY_MS);
  isAsking.value = false;
}

effect(() => {
  if (jobId.value) answers.value = new Map();
});

effect(() => {
  const state = die.value;
  if (tab.value !== "export" || !isMilled.value) return;
  if (!state?.key || isAsking.value || areToolpathsCurrent.value) return;
  if (statusOf(state).problems.length || !dice.value.every((each) => statusOf(each).isCurrent)) return;
  isAsking.value = true;
  loadToolpaths(state.id, state.key);
});

// Calliper readings of the job's dice, and what the server makes of the chosen one's.
import { computed, effect, signal } from "@preact/signals";
import { get, messageOf } from "../api/client";
import type { Gauge, Measured, Readings } from "../api/types";
import { die, facing, isMeasuring, view } from "./selection";
import { act, jobId } from "./state";
import { Unsent } from "./unsent";
import { askSoon } from "./watching";

const PAUSE_MS = 200;

export const chosenGauge = signal<Gauge | null>(null);
export const measureRefusal = signal("");

/** The job and the die that the readings in view are of. */
const owner = computed(() => `${jobId.value} ${die.value?.id}`);
const unsent = new Unsent<{ owner: string; readings: Readings }>();
const answer = signal<{ owner: string; measured: Measured } | null>(null);
/** All that the answer depends on; nothing if the die cannot be made. */
const question = computed(
  () => die.value?.key && JSON.stringify([owner.value, die.value.key, die.value.readings]),
);

export const readings = computed(() => {
  const typed = unsent.entry.value;
  return (typed?.owner === owner.value ? typed.readings : (die.value?.readings ?? {})) as Required<Readings>;
});
export const measured = computed(() => (answer.value?.owner === owner.value ? answer.value.measured : null));

/** Quick changes of one `gesture`, as when a reading is typed, are undone together. */
export function changeReadings(changes: Readings, gesture = ""): void {
  if (!die.value) return;
  const asked = { die: die.value.id, readings: { ...readings.value, ...changes }, gesture };
  const sending = act({ action: "readings", ...asked }, gesture && `${owner.value} ${gesture}`);
  unsent.keep({ owner: owner.value, readings: asked.readings }, sending);
}

export function chooseGauge(gauge: Gauge): void {
  chosenGauge.value = gauge;
  facing.value = { outcome: gauge.outcome };
}

effect(() => {
  if (!owner.value || !isMeasuring.value) return;
  view.value = "die";
  chosenGauge.value = null;
});

effect(() => {
  if (!isMeasuring.value || !question.value) return;
  const asked = owner.peek();
  const id = die.peek()?.id ?? "";
  return askSoon(
    () => get("measured", { die: id }).catch(messageOf),
    (found) => showAnswer(asked, found),
    measured.peek() ? PAUSE_MS : 0,
  );
});

/** After a refusal, the gauges of the last answer stay, so that the readings can be corrected. */
function showAnswer(asked: string, found: Measured | string): void {
  if (typeof found === "string") {
    measureRefusal.value = found;
    answer.value = measured.value && {
      owner: asked,
      measured: { ...measured.value, problems: [], result: null },
    };
  } else {
    measureRefusal.value = "";
    answer.value = { owner: asked, measured: found };
  }
}

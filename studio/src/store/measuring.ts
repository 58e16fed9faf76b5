// Calliper readings of the job's dice, and what the server makes of the chosen one's.
import { computed, effect, signal } from "@preact/signals";
import { get, messageOf } from "../api/client";
import type { Gauge, Measured, Readings } from "../api/types";
import { die, facing, isMeasuring, view } from "./selection";
import { act, jobId } from "./state";
import { Unsent } from "./unsent";

const PAUSE_MS = 200;

export const chosenGauge = signal<Gauge | null>(null);
export const measureRefusal = signal("");

const owner = computed(() => `${jobId.value} ${die.value?.id}`);
const unsent = new Unsent<{ owner: string; readings: Readings }>();
const answer = signal<{ owner: string; measured: Measured } | null>(null);
const subject = computed(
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
  if (!isMeasuring.value || !subject.value) return;
  const [asked, id] = [owner.peek(), die.peek()?.id ?? ""];
  let isWanted = true;
  const ask = async () => {
    const found = await get("measured", { die: id }).catch(messageOf);
    if (!isWanted) return;
    measureRefusal.value = typeof found === "string" ? found : "";
    const known = measured.value && { ...measured.value, problems: [], result: null };
    const shown = typeof found === "string" ? known : found;
    answer.value = shown && { owner: asked, measured: shown };
  };
  const timer = setTimeout(ask, measured.peek() ? PAUSE_MS : 0);
  return () => {
    isWanted = false;
    clearTimeout(timer);
  };
});

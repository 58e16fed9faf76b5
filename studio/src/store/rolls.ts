// The verdict on real rolls, which the panel asks for and the large view shows.
import { computed, effect, signal } from "@preact/signals";
import type { Note } from "../api/types";

export interface JudgedDie {
  name: string;
  n: number;
  verdict: "biased" | "suspect" | "even" | "too-few";
  badge: string;
  headline: string;
  evidence: string;
  cause: string;
  nextStep: string;
  /** `luck` is the least and the greatest share that a fair die would give. */
  values: { label: string; share: number; fair: number; luck: [number, number] }[];
}

export interface Judged {
  faces: string[];
  dice: JudgedDie[];
  overall?: string;
  findings: Note[];
  refusal?: string;
  /** The settings that would answer the refusal. */
  answers: { key: "die" | keyof typeof PLAINLY; value: string; label: string }[];
}

/** `only` names dice of the open job, and wins over `die`. With neither, the log decides. */
export interface Rolled {
  die: string;
  only: string[];
}

export const PLAINLY = { read_as: "", column: "", sheet: "", each: false, one_die: false };

export const howToRead = signal(PLAINLY);
export const rollsAnswer = signal<Judged | null>(null);
export const judgedRolls = computed(() => (rollsAnswer.value?.dice.length ? rollsAnswer.value : null));

/** Null until the maker chooses, taps or types. */
export const rolled = signal<Rolled | null>(JSON.parse(sessionStorage.getItem("rolledDice") ?? "null"));
effect(() => sessionStorage.setItem("rolledDice", JSON.stringify(rolled.value)));

export const chartedName = signal<string | null>(null);
export const chartedDie = computed(() => {
  const dice = judgedRolls.value?.dice ?? [];
  const graveness = ["biased", "suspect", "even", "too-few"];
  return (
    dice.find(({ name }) => name === chartedName.value) ??
    dice.toSorted((one, other) => graveness.indexOf(one.verdict) - graveness.indexOf(other.verdict))[0]
  );
});

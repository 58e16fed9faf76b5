// Real rolls, and the verdict on them, which the panel and the large view show.
import { computed, effect, signal } from "@preact/signals";
import { get, messageOf } from "../api/client";
import type { DieState, Judged, RollLog } from "../api/types";
import { listedRolls } from "../logic/rollText";
import { tell, telling } from "./notices";
import { ask } from "./questions";
import { shownCheck } from "./selection";
import { act, dice, jobId, studio } from "./state";
import { Unsent } from "./unsent";
import { askSoon } from "./watching";

const PAUSE_MS = 200;
const GRAVEST_FIRST = ["biased", "suspect", "even", "too-few"];

/** How a log is read unless the maker says otherwise. */
export const USUAL_READING = { readAs: "", column: "", sheet: "", each: false, oneDie: false };
export const NO_ROLLS: Required<RollLog> = { text: "", die: "", job: "", ownDice: [], ...USUAL_READING };

const unsent = new Unsent<{ id?: string; rolls: RollLog }>();
const logId = computed(() => unsent.entry.value?.id ?? studio.value?.log);

export const log = computed(() => ({ ...NO_ROLLS, ...(unsent.entry.value?.rolls ?? studio.value?.rolls) }));
/** The open job's dice that the rolls are of. If it no longer has them all, the log goes by their kind. */
export const ownDice = computed(() => {
  const found = log.value.ownDice.flatMap((id) => dice.value.find((each) => each.id === id) ?? []);
  return log.value.job === jobId.value && found.length === log.value.ownDice.length ? found : [];
});
export const rollsAnswer = signal<Judged | null>(null);
export const chartedName = signal<string | null>(null);
export const chartedDie = computed(() => {
  const judged = rollsAnswer.value?.dice ?? [];
  const gravity = ({ verdict }: { verdict: string }) => GRAVEST_FIRST.indexOf(verdict);
  return (
    judged.find(({ name }) => name === chartedName.value) ??
    judged.toSorted((one, other) => gravity(one) - gravity(other))[0]
  );
});

/** Quick changes of one `gesture`, as when rolls are typed, are undone together. */
export function changeRolls(changes: RollLog, gesture = ""): void {
  send(logId.value, { ...log.value, ...changes }, gesture);
}

/** The log in view is kept among the others. */
export function startLog(rolls: RollLog = {}): void {
  send(crypto.randomUUID(), { ...NO_ROLLS, ...rolls });
}

export function showLog(id: string): void {
  telling(act({ action: "log", log: id }));
}

function send(id: string | undefined, rolls: RollLog, gesture = ""): void {
  unsent.keep(
    { id, rolls },
    act({ action: "rolls", log: id, rolls, gesture }, gesture && `${id} ${gesture}`),
  );
}

/** `kind` is written as in a game, or is "" if the log must say. */
export function ofKind(kind: string): RollLog {
  return { die: kind, job: "", ownDice: [] };
}

export function ofOwnDice(states: DieState[]): RollLog {
  const [only, another] = states;
  return { die: only && !another ? only.die : "", job: jobId.value, ownDice: states.map(({ id }) => id) };
}

function namesDie(rolls: RollLog): boolean {
  return !!(rolls.die || rolls.ownDice?.length);
}

/** Turns to the die called `name`. If there are rolls of another die, it asks which of the two they are of. */
export async function chooseRolled(of: RollLog, name: string): Promise<void> {
  if (!log.value.text || !namesDie(log.value) || !namesDie(of)) return changeRolls(of);
  const [other, same] = [`Go on to ${name}`, `These are of ${name}`];
  const answer = await ask("Another die?", "If you go on to another die, these rolls are kept with theirs.", [
    other,
    same,
  ]);
  const known = studio.value?.otherLogs.find(
    (each) => each.die === of.die && `${each.ownDice}` === `${of.ownDice}`,
  );
  if (answer === same) changeRolls(of);
  else if (answer && known) showLog(known.id);
  else if (answer) startLog(of);
}

/** Takes the text of a dropped log. Rolls that are there already always stay. */
export async function takeRolls(name: string, text: string): Promise<void> {
  if (!log.value.text.trim()) return changeRolls({ text, ...USUAL_READING });
  const [mine, theirs] = [
    log.value.readAs === "counts" ? null : listedRolls(log.value.text),
    listedRolls(text),
  ];
  // Only two plain lists can be joined.
  const answer =
    mine && theirs
      ? await ask("You have rolls here already", `Are the rolls in ${name} of the same die?`, [
          "Add them to mine",
          "Keep them apart",
        ])
      : "Keep them apart";
  if (answer === "Add them to mine") changeRolls({ text: [mine, theirs].flat().join(" ") });
  if (answer === "Keep them apart") {
    startLog({ text });
    tell("Your earlier rolls are kept under Other rolls.");
  }
}

/** All that the verdict depends on. */
const question = computed(() => JSON.stringify([studio.value?.rolls, ownDice.value.map(({ key }) => key)]));

effect(() => {
  if (shownCheck.value !== "rolls" || !question.value) return;
  return askSoon(
    () => get("rolls").catch((error): Judged => ({ faces: [], refusal: messageOf(error) })),
    (judged) => (rollsAnswer.value = judged),
    log.peek().text ? PAUSE_MS : 0,
  );
});

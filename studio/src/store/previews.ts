// Keeps each die built. One request is in flight, the chosen die goes first, and the newest settings win.
import { computed, effect, signal } from "@preact/signals";
import { getMeshes, pause, Refusal } from "../api/client";
import type { DieState, Note, Preview } from "../api/types";
import { about, errorNote } from "../logic/notes";
import { die } from "./selection";
import { dice, jobId } from "./state";

const MOST_UNUSED_BUILDS = 24;
const RETRY_MS = 400;

interface Build {
  preview: Preview | null;
  problems: Note[];
}

/** `preview` is the last that could be made, so it may be older than `problems`. */
export interface Status extends Build {
  isCurrent: boolean;
}

const builds = signal(new Map<string, Build>());
const lastGood = new Map<string, Preview>();
let isBusy = false;

/** The status of the chosen die. */
export const dieStatus = computed(() => (die.value ? statusOf(die.value) : null));

export function statusOf(state: DieState): Status {
  const build = state.key ? builds.value.get(state.key) : undefined;
  if (build?.preview) lastGood.set(jobAndDie(state), build.preview);
  return {
    preview: lastGood.get(jobAndDie(state)) ?? null,
    problems: [...state.problems, ...(build?.problems ?? [])],
    isCurrent: !state.key || !!build,
  };
}

/** What stops a die being made, with its name on each note. */
export function problemsOf(state: DieState): Note[] {
  return about(state.name, statusOf(state).problems);
}

/** What there is to know about a die that can be made, with its name on each note. */
export function findingsOf(state: DieState): Note[] {
  return about(state.name, [...(statusOf(state).preview?.findings ?? []), ...state.findings]);
}

function jobAndDie(state: DieState): string {
  return `${jobId.value} ${state.id}`;
}

function nextToBuild(): DieState | undefined {
  return [die.value, ...dice.value].find(
    (each): each is DieState => !!each?.key && !builds.value.has(each.key),
  );
}

async function catchUp(): Promise<void> {
  isBusy = true;
  for (let state = nextToBuild(); state?.key; state = nextToBuild()) {
    const name = jobAndDie(state);
    try {
      const [built, meshes] = await getMeshes("preview", { die: state.id });
      const { key, problems } = built;
      const preview = built.preview && ({ ...built.preview, meshes } as Preview);
      if (preview && name === jobAndDie(state)) lastGood.set(name, preview);
      keep(key, { preview, problems });
      // With another key, the server's job is ahead of the page's, which will soon be told.
      if (key !== state.key && state.key === nextToBuild()?.key) await pause(20);
    } catch (error) {
      if (error instanceof Refusal && error.status === 500) {
        keep(state.key, { preview: null, problems: [errorNote(error.message)] });
      } else {
        await pause(RETRY_MS);
      }
    }
  }
  isBusy = false;
}

function keep(key: string, build: Build): void {
  const inUse = new Set(dice.value.map((each) => each.key));
  const all = [...builds.value, [key, build] as const];
  builds.value = new Map(
    all.filter(([each], at) => inUse.has(each) || at >= all.length - MOST_UNUSED_BUILDS),
  );
}

effect(() => {
  if (nextToBuild() && !isBusy) queueMicrotask(() => isBusy || catchUp());
});

// The maker's work. The server holds it, so that a reload or a second tab sees the same.
import { batch, computed, signal } from "@preact/signals";
import { get, pause, post, Refusal } from "../api/client";
import { RequestQueue } from "../api/queue";
import type { Action, Catalogue, DesignState, Edit, State } from "../api/types";

const POLL_MS = 800;
const NO_DESIGN: DesignState = { settings: {}, onRoute: [], faces: {}, route: null, problems: [], dice: [] };

export const catalogue = signal<Catalogue | null>(null);
export const studio = signal<State | null>(null);
export const isCutOff = signal(false);
export const queue = new RequestQueue();

export const design = computed(() => studio.value?.design ?? NO_DESIGN);
export const dice = computed(() => design.value.dice);
export const jobId = computed(() => studio.value?.job);

let revision = 0;

/** Keeps the state up to date, for as long as the page is open. */
export async function poll(): Promise<void> {
  for (;;) {
    try {
      [catalogue.value] = await Promise.all([catalogue.value ?? get("catalogue"), refresh()]);
    } catch {
      isCutOff.value = true;
    }
    await pause(POLL_MS);
  }
}

export async function refresh(): Promise<void> {
  accept(await get("state"));
}

/** Runs a request that answers with the state, after all those before it. */
export function inTurn(send: () => Promise<State>, gesture = ""): Promise<void> {
  const run = () =>
    send().then(accept, (error) => {
      isCutOff.value = !(error instanceof Refusal) || error.status === 403;
      throw error;
    });
  return queue.add(run, gesture);
}

/** Changes the design of the job that is in view now, whatever is open by the time that it is sent. */
export function edit(asked: Edit): Promise<void> {
  const message = { job: jobId.value, ...asked };
  return inTurn(() => post("edit", message), asked.gesture);
}

/** As `edit`, this acts on the job that is in view now, unless it names another. */
export function act(asked: Action, gesture = ""): Promise<void> {
  const message = { job: jobId.value, ...asked };
  return inTurn(() => post("action", message), gesture);
}

export function idOf(name: string): string {
  return dice.value.find((each) => each.name === name)?.id ?? name;
}

/** Takes a state unless a later one has overtaken it. One that is no different redraws nothing. */
export function accept(next: State): void {
  if (next.revision < revision) return;
  revision = next.revision;
  const text = (state: State | null) => JSON.stringify({ ...state, revision: 0 });
  batch(() => {
    isCutOff.value = false;
    if (text(next) !== text(studio.value)) studio.value = next;
  });
}

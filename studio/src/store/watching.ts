// Keeping up with the state: acting when a part of it changes, and asking the server about it.
import { computed, effect, untracked } from "@preact/signals";

/** Runs `react` now, and whenever `key` gives another value. */
export function whenChanged(key: () => unknown, react: () => void): void {
  const current = computed(key);
  effect(() => {
    current.value; // subscribes to it
    untracked(react);
  });
}

/** Asks after a delay, and uses the answer. The function that it returns calls both off, as an effect needs. */
export function askSoon<Answer>(
  ask: () => Promise<Answer>,
  use: (answer: Answer) => void,
  delayMs = 0,
): () => void {
  let isWanted = true;
  const timer = setTimeout(async () => {
    const answer = await ask();
    if (isWanted) use(answer);
  }, delayMs);
  return () => {
    isWanted = false;
    clearTimeout(timer);
  };
}

// Undo and redo, which act on what the maker is looking at.
import { computed } from "@preact/signals";
import type { Step, Steps } from "../api/types";
import { telling } from "./notices";
import { die, shownCheck } from "./selection";
import { act, studio } from "./state";

/** Null while the page shows someone else's model or a simulation, which have nothing to undo. */
export const historyInView = computed((): { of: Step["of"]; steps?: Steps } | null => {
  if (shownCheck.value === "rolls") return { of: "rolls", steps: studio.value?.rollsSteps };
  if (shownCheck.value === "callipers") return { of: "readings", steps: die.value?.readingsSteps };
  return shownCheck.value ? null : { of: "design", steps: studio.value?.steps };
});

export function step(by: Step["by"]): void {
  if (historyInView.value)
    telling(
      act({ action: "step", by, of: historyInView.value.of, die: die.value?.id, log: studio.value?.log }),
    );
}

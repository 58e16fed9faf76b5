// Simulated throws of the chosen die's blank, or of the model that was checked.
import { signal } from "@preact/signals";
import { upload } from "../api/client";
import { checkedFile, checkedIndex, checking, checkOptions } from "./checking";
import { die } from "./selection";
import { Task } from "./tasks";

export const throwing = new Task<"throw">();
export const throwForm = signal({
  subject: "die",
  throws: "20000",
  surface: "wood",
  seed: "0",
  shift: "",
  squash: "",
});
/** What the result is of, since the maker may have chosen another die meanwhile. */
export const thrownName = signal("");

export function startThrowing(): void {
  const { subject, surface, shift, squash, ...counts } = throwForm.value;
  const common = { throws: Number(counts.throws), seed: Number(counts.seed), surface };
  const file = checkedFile.value;
  if (subject === "model" && file) {
    const { units, material, fill, isOfJob } = checkOptions.value;
    const solid = (checking.result.value?.dice.length ?? 0) > 1 ? checkedIndex.value + 1 : null;
    thrownName.value = file.name;
    throwing.follow(() =>
      upload("throw", { ...common, name: file.name, units, material, fill, isOfJob, solid }, file),
    );
  } else if (die.value) {
    thrownName.value = die.value.name;
    throwing.start({ task: "throw", ...common, die: die.value.id, shift, squash });
  }
}

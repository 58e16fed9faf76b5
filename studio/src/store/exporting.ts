// The export. Its files are always those of the dice as they are shown.
import { computed } from "@preact/signals";
import { download } from "../api/client";
import { tell, telling } from "./notices";
import { dice, jobId, queue } from "./state";
import { Task } from "./tasks";
import { whenChanged } from "./watching";

export const exporting = new Task<"export">();
export const exportedDice = computed(() => dice.value.filter((state) => state.isExported));

export async function makeFiles(): Promise<void> {
  // An edit that is answered after the export has started would cancel it.
  if ((await queue.settled()) && (await exporting.start({ task: "export" }))) await downloadFiles();
}

export async function downloadFiles(): Promise<void> {
  await queue.settled();
  if (exporting.result.value) await telling(download("task-file", { task: exporting.name }));
}

// Files of an earlier design must never pass for this one's.
whenChanged(
  () => JSON.stringify([jobId.value, dice.value.map(({ name, key }) => [name, key])]),
  () => {
    if (exporting.state.value.status === "running") tell("The export was stopped, because the set changed.");
    exporting.cancel();
  },
);

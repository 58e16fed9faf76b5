// Showing a folder in the file manager, and quitting.
import { signal } from "@preact/signals";
import { post } from "../api/client";
import { tell } from "./notices";
import { ask } from "./questions";
import { dialog } from "./selection";
import { queue } from "./state";
import { sendTyping } from "./typing";

export const hasQuit = signal(false);

/** Shows the files of the export that has this task, or else the studio's own folder. */
export async function showFolder(task?: string): Promise<void> {
  const path = await post("show-folder", { export: task });
  dialog.value = null; // or it would hide the notice
  tell(`${task ? "The files are" : "Your work is saved"} in ${path}`);
}

export async function quit(): Promise<void> {
  sendTyping();
  if (!(await queue.settled())) return; // a change was refused, and the maker should see why
  const text = "An export or a search is still running, and would be stopped. All else is kept.";
  hasQuit.value = await post("quit", { evenIfBusy: false });
  if (!hasQuit.value && (await ask("Quit now?", text, ["Quit anyway"]))) {
    hasQuit.value = await post("quit", { evenIfBusy: true });
  }
}

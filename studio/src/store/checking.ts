// Someone else's model, as the Check tab shows it.
import { computed, signal } from "@preact/signals";
import { download, getMeshes, upload } from "../api/client";
import type { CheckModel, Mesh } from "../api/types";
import { telling } from "./notices";
import { check, shownCheck } from "./selection";
import { Task } from "./tasks";

export type CheckOptions = Omit<CheckModel, "name" | "hasPage">;

export const checking = new Task<"check">();
export const writingPage = new Task<"check">();
export const checkedFile = signal<File | null>(null);
/** Which of the file's dice is shown. */
export const checkedIndex = signal(0);
export const checkOptions = signal<CheckOptions>({});
const meshes = signal<Mesh[]>([]);

/** What the view shows in place of the job's dice. */
export const checkedDie = computed(() => {
  const die = shownCheck.value === "model" ? checking.result.value?.dice[checkedIndex.value] : undefined;
  return die ? { die, mesh: meshes.value[die.mesh ?? -1] } : null;
});

export async function checkModel(file: File, options: CheckOptions = {}): Promise<void> {
  check("model");
  checkedFile.value = file;
  checkOptions.value = options;
  checkedIndex.value = 0;
  meshes.value = [];
  if (await checking.follow(() => upload("check", { ...options, name: file.name }, file))) {
    const task = checking.name;
    await telling(
      getMeshes("task-meshes", { task }).then(([, found]) => {
        if (checking.name === task) meshes.value = found; // or another model has been dropped since
      }),
    );
  }
}

export async function downloadCheckPage(file: File): Promise<void> {
  const asked = { ...checkOptions.value, name: file.name, hasPage: true };
  if (await writingPage.follow(() => upload("check", asked, file))) {
    await telling(download("task-file", { task: writingPage.name }));
  }
}

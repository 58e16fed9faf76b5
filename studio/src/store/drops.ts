// A file dropped on the page, or picked, goes where its kind belongs.
import { signal } from "@preact/signals";
import { Refusal, upload } from "../api/client";
import type { Upload } from "../api/types";
import { checkModel } from "./checking";
import { pickHighest } from "./labels";
import { changeReadings, readings } from "./measuring";
import { tell, telling } from "./notices";
import { openJob } from "./opening";
import { offeredPicture } from "./pictures";
import { ask } from "./questions";
import { takeRolls } from "./rolls";
import { check, chooseDie, dialog, die, faces, isMeasuring, scope, shownCheck, tab } from "./selection";
import { change, placeOf } from "./settings";
import { chosenFaceWords } from "./sharedFaces";
import { catalogue, inTurn, jobId, studio } from "./state";
import { sendTyping } from "./typing";

export const FONTS = ".ttf,.otf,.ttc,.otc,.woff,.woff2";
export const PICTURES = ".svg,.png,.jpg,.jpeg,.webp";
export const MODELS = ".stl,.3mf,.obj,.step,.stp,.glb,.gltf,.ply,.off";
export const JOBS = ".toml,.zip";
export const SHEETS = ".csv,.tsv,.xlsx,.xlsm,.ods";
export const LOGS = `.txt,.log,${SHEETS}`;

export const isDropping = signal(false);

export function listenForDrops(): void {
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    isDropping.value = true;
  });
  addEventListener("dragleave", (event) => {
    if (!event.relatedTarget) isDropping.value = false;
  });
  addEventListener("drop", (event) => {
    const [file, ...others] = event.dataTransfer?.files ?? [];
    isDropping.value = false;
    if (!file) return;
    event.preventDefault();
    if (others.length) tell("Drop one file at a time.", true);
    else take(file);
  });
}

export function take(file: File): Promise<boolean> {
  const taker = takerOf(file);
  sendTyping();
  return telling(withinLimit(file).then(taker));
}

function takerOf(file: File): (file: File) => Promise<void> {
  const isOneOf = (suffixes: string) =>
    suffixes.split(",").some((suffix) => file.name.toLowerCase().endsWith(suffix));
  if (isMissing(file)) return takeMissing;
  if (isOneOf(FONTS)) return takeFont;
  if (isOneOf(PICTURES)) return takePicture;
  if (isOneOf(MODELS)) return checkModel;
  if (isOneOf(JOBS)) return takeJob;
  if (!isOneOf(LOGS)) return refuse;
  if (isMeasuring.value) return takeReadings;
  return isOneOf(SHEETS) && shownCheck.value !== "rolls" ? takeSheet : takeLog;
}

/** Has the server keep a font, a picture or a shape, and gives the name by which the job can use it. */
export async function keepFile(kind: "asset" | "shape", file: File): Promise<string> {
  return forDieInView(file, async (asked) => upload(kind, asked, await withinLimit(file)));
}

/** Sends a file for the job and the die that are in view. It is refused if the maker leaves them meanwhile. */
async function forDieInView<Answer>(file: File, send: (asked: Upload) => Promise<Answer>): Promise<Answer> {
  const asked = { name: file.name, job: jobId.value, die: die.value?.id };
  const answer = await send(asked);
  if (asked.job === jobId.value && asked.die === die.value?.id) return answer;
  throw new Refusal(`You went on to another die while ${file.name} was being read. Drop it again to use it.`);
}

async function withinLimit(file: File): Promise<File> {
  const most = catalogue.value?.maxUpload ?? Infinity;
  if (file.size > most) throw new Refusal(`${file.name} is larger than the limit of ${most / 1e6} MB.`);
  return file;
}

/** Whether the job names a file like this and lacks it, as when its sheet was dropped without it. */
function isMissing({ name }: File): boolean {
  return !!studio.value?.awaitedFiles.some((awaited) => awaited.toLowerCase() === name.toLowerCase());
}

async function takeMissing(file: File): Promise<void> {
  await inTurn(() => upload("missing", { name: file.name, job: jobId.value }, file));
  tell(`The job now has ${file.name}.`);
}

async function takeFont(file: File): Promise<void> {
  const place = placeOf(scope.value);
  const where = { set: "the whole set", die: die.value?.name, face: chosenFaceWords() }[scope.value];
  await change({ font: await keepFile("asset", file), font_axes: null }, place);
  tell(`${file.name} is now the font of ${where}.`);
}

async function takePicture(file: File): Promise<void> {
  const art = await keepFile("asset", file);
  tab.value = "design";
  if (!faces.value.length && die.value) {
    chooseDie(die.value.id);
    pickHighest();
  }
  if (!faces.value.length) throw new Refusal("Choose a face first, then drop the picture again.");
  dialog.value = null;
  offeredPicture.value = { art, invert: "auto" };
}

/** A layout file has the same suffix as a job. The server gives it to the chosen die, and opens nothing. */
async function takeJob(file: File): Promise<void> {
  const [before, state] = [jobId.value, die.value];
  await openJob(
    () => inTurn(() => upload("job", { name: file.name, job: before, die: state?.id }, file)),
    `a copy of ${file.name}`,
  );
  if (jobId.value === before) tell(`${file.name} is now the numbering of ${state?.name}.`);
}

/** A spreadsheet holds either dice or rolls. */
async function takeSheet(file: File): Promise<void> {
  const holdsDice = await upload("is-sheet", { name: file.name }, file).catch(() => false);
  await (holdsDice ? takeJob(file) : takeLog(file));
}

/** Opens a file that was picked as a job, whatever else it might be. */
export function takeAsJob(file: File): Promise<boolean> {
  sendTyping();
  return telling(withinLimit(file).then(takeJob));
}

async function takeLog(file: File): Promise<void> {
  const text = await upload("rolls", { name: file.name }, file);
  check("rolls");
  await takeRolls(file.name, text);
}

async function takeReadings(file: File): Promise<void> {
  const across = await forDieInView(file, (asked) => upload("readings", asked, file));
  const hasOwn = Object.values(readings.value.across).some(Boolean);
  const text = `Use those in ${file.name} instead? Undo brings yours back.`;
  if (hasOwn && !(await ask("You have readings here already", text, ["Replace mine"]))) return;
  changeReadings({ across, units: "mm" });
}

async function refuse(file: File): Promise<void> {
  throw new Refusal(
    `${file.name} is not a font, a picture, a 3D model, a log of rolls, a sheet of dice or a job.`,
  );
}

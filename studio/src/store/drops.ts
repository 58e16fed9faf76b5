// A file dropped on the page, or picked, goes where its kind belongs.
import { signal } from "@preact/signals";
import { Refusal, request } from "../api/client";
import { checkKind, checkModel } from "./checking";
import { catalogue, desk, inTurn } from "./desk";
import { pickHighest } from "./labels";
import { isMeasuring, setReadings, typed } from "./measuring";
import { tell, telling } from "./notices";
import { offeredPicture } from "./pictures";
import { howToRead, PLAINLY } from "./rolls";
import { chooseDie, dialog, die, faces, scope, tab } from "./selection";
import { change } from "./settings";
import { chosenFaceWords } from "./sharedFaces";

export const FONTS = ".ttf,.otf,.ttc,.otc,.woff,.woff2";
export const PICTURES = ".svg,.png,.jpg,.jpeg,.webp";
export const MODELS = ".stl,.3mf,.obj,.step,.stp,.glb,.gltf,.ply,.off";
export const JOBS = ".toml,.zip";
export const LOGS = ".txt,.csv,.tsv,.log,.xlsx,.xlsm,.ods";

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
  const isOneOf = (suffixes: string) =>
    suffixes.split(",").some((suffix) => file.name.toLowerCase().endsWith(suffix));
  const takers = {
    [FONTS]: takeFont,
    [PICTURES]: takePicture,
    [MODELS]: takeModel,
    [JOBS]: takeJob,
    [LOGS]: isMeasuring.value ? takeReadings : takeLog,
  };
  const taker = Object.entries(takers).find(([suffixes]) => isOneOf(suffixes))?.[1] ?? refuse;
  return telling(taker(file));
}

/** The name by which the job can use the file. */
export async function uploadAsset(file: File): Promise<string> {
  return (await upload("asset", file)).json();
}

/** Opening another job would leave unsaved work one Undo away, which is easy to miss. */
export function mayLeave(): boolean {
  const state = desk.value;
  return (
    !state ||
    !!state.file ||
    !state.isEdited ||
    confirm("This set has not been saved. Open another in its place?")
  );
}

async function upload(kind: string, file: File): Promise<Response> {
  checkSize(file);
  return request(`uploads/${kind}`, { name: file.name }, file);
}

function checkSize(file: File): void {
  const most = catalogue.value?.maxUpload ?? Infinity;
  if (file.size > most) throw new Refusal(`${file.name} is larger than the limit of ${most / 1e6} MB.`, 413);
}

async function takeFont(file: File): Promise<void> {
  await change({ font: await uploadAsset(file), font_axes: null }, scope.value);
  const where = { set: "the whole set", die: die.value?.name, face: chosenFaceWords() };
  tell(`${file.name} is now the font of ${where[scope.value]}.`);
}

async function takePicture(file: File): Promise<void> {
  const art = await uploadAsset(file);
  tab.value = "design";
  if (!faces.value.length && die.value) {
    chooseDie(die.value.name);
    pickHighest();
  }
  if (!faces.value.length) throw new Refusal("Choose a face first, then drop the picture again.", 422);
  dialog.value = null;
  offeredPicture.value = { art, invert: "auto" };
}

async function takeModel(file: File): Promise<void> {
  checkSize(file);
  await checkModel(file);
}

async function takeJob(file: File): Promise<void> {
  if (!mayLeave()) return;
  await inTurn(async () => (await upload("job", file)).json());
  dialog.value = null;
  tell(`Opened a copy of ${file.name}.`);
}

async function takeLog(file: File): Promise<void> {
  await inTurn(async () => (await upload("rolls", file)).json());
  howToRead.value = PLAINLY;
  tab.value = "check";
  checkKind.value = "rolls";
}

async function takeReadings(file: File): Promise<void> {
  checkSize(file);
  const response = await request("uploads/readings", { name: file.name, die: die.value?.name ?? "" }, file);
  setReadings(await response.json());
  typed.value = { ...typed.value, units: "mm" };
}

async function refuse(file: File): Promise<void> {
  throw new Refusal(`${file.name} is not a font, a picture, a 3D model, a log of rolls or a job.`, 422);
}

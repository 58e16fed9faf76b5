// One function for each way of asking the server. The types of the question and the answer follow from the name.
import { withMeshes } from "./meshes";
import type { Api, Mesh } from "./types";

type Way = Exclude<keyof Api, "refused">;
type Asked<W extends Way, Name extends keyof Api[W]> = Api[W][Name] extends { asked: infer It } ? It : never;
type Answer<W extends Way, Name extends keyof Api[W]> = Api[W][Name] extends { answer: infer It }
  ? It
  : never;
type Query<W extends Way, Name extends keyof Api[W]> = Asked<W, Name> extends null ? [] : [Asked<W, Name>];

// A browser finishes a request of up to 64 kB even after its tab has closed. A character takes up to 4 bytes.
const KEEPALIVE_MAX_CHARACTERS = 15_000;

/** The server answered, and said no. */
export class Refusal extends Error {
  constructor(
    message: string,
    readonly status = 422,
  ) {
    super(message);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Refusal ? error.message : "The studio does not answer. Is it still running?";
}

/** Waits for a request, and gives why it failed, or "" if it did not. */
export function refusalOf(work: Promise<unknown>): Promise<string> {
  return work.then(() => "", messageOf);
}

/** Whether asking the same again would fail in the same way. */
export function isLasting(error: unknown): error is Refusal {
  return error instanceof Refusal && [422, 500].includes(error.status);
}

export function pause(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

export async function get<Name extends keyof Api["get"]>(
  name: Name,
  ...[asked]: Query<"get", Name>
): Promise<Answer<"get", Name>> {
  return (await request(name, asked)).json();
}

export async function post<Name extends keyof Api["post"]>(
  name: Name,
  asked: Asked<"post", Name>,
): Promise<Answer<"post", Name>> {
  return (await request(name, {}, JSON.stringify(asked))).json();
}

export async function upload<Name extends keyof Api["upload"]>(
  name: Name,
  asked: Asked<"upload", Name>,
  file: File,
): Promise<Answer<"upload", Name>> {
  return (await request(`uploads/${name}`, asked, file)).json();
}

export async function getMeshes<Name extends keyof Api["meshes"]>(
  name: Name,
  ...[asked]: Query<"meshes", Name>
): Promise<[Answer<"meshes", Name>, Mesh[]]> {
  return withMeshes(await (await request(name, asked)).arrayBuffer());
}

/** Has the browser save the answer, under the name that the server gives it. */
export async function download<Name extends keyof Api["download"]>(
  name: Name,
  ...[asked]: Query<"download", Name>
): Promise<void> {
  const response = await request(name, asked);
  const link = document.createElement("a");
  link.download = decodeURIComponent(response.headers.get("content-disposition")?.split("''")[1] ?? "");
  link.href = URL.createObjectURL(await response.blob());
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

async function request(path: string, asked: unknown, body?: string | File): Promise<Response> {
  const given = Object.entries(asked ?? {}).filter(([, value]) => value !== null && value !== undefined);
  const response = await fetch(`/api/${path}?${new URLSearchParams(given as string[][])}`, {
    method: body === undefined ? "GET" : "POST",
    headers: { "x-dicefab-token": new URLSearchParams(location.search).get("token") ?? "" },
    body,
    keepalive: typeof body === "string" && body.length < KEEPALIVE_MAX_CHARACTERS,
  });
  if (!response.ok) {
    const refused: Api["refused"] = await response.json();
    throw new Refusal(refused.error, response.status);
  }
  return response;
}

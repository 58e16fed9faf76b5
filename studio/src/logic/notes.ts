// How problems and findings are grouped, so that a cause that several dice share stands once.
import type { Note } from "../api/types";

const GRAVITY = { error: 0, warning: 1, info: 2 };

export function errorNote(message: string): Note {
  return { severity: "error", message, remedies: [] };
}

/** The notes, marked as being about the die of that name. */
export function about(die: string, notes: Note[]): Note[] {
  return notes.map((note) => ({ ...note, die }));
}

/** Gravest first. One die's own messages say more than their cause, so those are kept apart. */
export function byCause(notes: Note[], isOfSeveral: boolean): Note[][] {
  const sorted = withWidestPotOnly(notes).toSorted(
    (one, other) => GRAVITY[one.severity] - GRAVITY[other.severity],
  );
  // Settings that have lost their face are moved die by die.
  const key = (note: Note) =>
    note.lostFace ? `${note.die} ${note.lostFace}` : (isOfSeveral && note.cause) || note.message;
  return grouped(sorted, key).map(([, group]) => group);
}

export function diceOf(notes: Note[]): string[] {
  return [...new Set(notes.flatMap((note) => note.die ?? []))];
}

/** Each die's details, with the findings of all the dice that have just those. */
export function linesOf(group: Note[]): [string, Note[]][] {
  const detailsOf = ({ die }: Note) =>
    [...new Set(group.filter((note) => note.die === die).map((note) => note.detail))].join("; ");
  return grouped(group, detailsOf).filter(([details]) => details);
}

export function commonRemedies(notes: Note[]): Note["remedies"] {
  return (notes[0]?.remedies ?? []).filter(({ label }) =>
    notes.every((note) => note.remedies.some((remedy) => remedy.label === label)),
  );
}

/** The pot that takes the widest box takes them all, so the other dice need not say so. */
function withWidestPotOnly(notes: Note[]): Note[] {
  const needed = (note: Note) => (note.option === "pot" && Number(note.remedies[0]?.changes.pot)) || 0;
  const widest = Math.max(...notes.map(needed));
  return notes.filter((note) => [0, widest].includes(needed(note)));
}

function grouped(notes: Note[], keyOf: (note: Note) => string): [string, Note[]][] {
  return [...new Set(notes.map(keyOf))].map((key) => [key, notes.filter((note) => keyOf(note) === key)]);
}

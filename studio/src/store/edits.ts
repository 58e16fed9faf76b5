// Edits that several parts of the page make. A refusal is shown as a notice.
import type { Changes, Values } from "../api/types";
import { telling } from "./notices";
import { chooseDie } from "./selection";
import { dice, edit } from "./state";

/** Adds a die for each table, and chooses the last. Says whether that worked. */
export async function addDice(tables: Values[], done?: string): Promise<boolean> {
  const isAdded = await telling(edit({ edit: "add", dice: tables }), done);
  if (isAdded) chooseDie(dice.value.at(-1)?.id ?? "");
  return isAdded;
}

/** With no `ids`, the remedy is for every die. */
export function applyRemedy(ids: string[], changes: Changes): void {
  telling(edit({ edit: "remedy", dice: ids, changes }));
}

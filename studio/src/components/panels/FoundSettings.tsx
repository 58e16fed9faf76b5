import type { Scope } from "../../api/types";
import { optionOf } from "../../store/settings";
import { catalogue } from "../../store/state";
import { Field } from "../fields/Field";

const PLACES: Record<Scope, string> = { set: "the set", die: "a die", face: "a face" };

/** The settings that match a search. If there is none at this level, it points to a level that has one. */
export function FoundSettings(props: { search: string; level: Scope; onMove: (level: Scope) => void }) {
  const { search, level } = props;
  const found = matching(search, level);
  const elsewhere = (Object.keys(PLACES) as Scope[]).find((other) => matching(search, other).length);
  return (
    <>
      {found.map((name) => (
        <Field key={name} name={name} level={level} isExplained />
      ))}
      {!found.length && <p class="help">No setting for {PLACES[level]} matches that.</p>}
      {!found.length && elsewhere && (
        <button type="button" onClick={() => props.onMove(elsewhere)}>
          Show those for {PLACES[elsewhere]}
        </button>
      )}
    </>
  );
}

/** Those that match by their title come first. A flag such as --no-vent finds its setting too. */
function matching(search: string, level: Scope): string[] {
  const words = search
    .toLowerCase()
    .replace(/^\s*(--no[- ]|no-)/, "")
    .split(/[\s-]+/);
  const holds = (text: string) => words.every((word) => text.toLowerCase().includes(word));
  const byTitle = (name: string) => Number(holds(optionOf(name, level).title));
  return Object.keys(catalogue.value?.options ?? {})
    .filter((name) => {
      const { title, help, scopes, choiceWords } = optionOf(name, level);
      return scopes.includes(level) && holds(`${name} ${title} ${help} ${Object.values(choiceWords)}`);
    })
    .sort((one, other) => byTitle(other) - byTitle(one));
}

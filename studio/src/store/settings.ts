// Which value holds where, and changing it there.
import { computed } from "@preact/signals";
import type { Changes, DieState, FaceTable, Option, Scope, Value } from "../api/types";
import { die, faces, sharedFace } from "./selection";
import { catalogue, design, edit, jobId } from "./state";

export interface Setting {
  value: Value;
  /** Where it was set; null if it is the default. */
  from: Scope | null;
  /** The table that a face takes it from, if it does. */
  table?: FaceTable;
  /** Whether it comes from the style, for want of any other. */
  isStyled?: boolean;
}

/** Where a change goes: to a job's set or one `die`, or to some `faces` of either. */
interface Place {
  job?: string;
  die: string | null;
  faces: string[] | null;
}

export const route = computed(() => catalogue.value?.routes[design.value.route ?? ""] ?? null);

/** An option as it is on the chosen route, which may have its own default and fewer kinds of file. */
export function optionOf(key: string, level: Scope): Option {
  const option = catalogue.value?.options[key] as Option;
  const usual = route.value?.usual[key];
  return {
    ...option,
    ...(usual !== undefined && { default: usual, defaultText: `${usual}` }),
    ...(key === "format" && route.value && { choices: route.value.formats }),
    ...(level === "face" && option.onFace),
  };
}

/** Whether the chosen route has no use for this option. */
export function isSetAside(key: string): boolean {
  const name = design.value.route;
  return !!name && !catalogue.value?.options[key]?.routes.includes(name);
}

export function settingOf(
  key: string,
  level: Scope,
  state: DieState | null = die.value,
  face = faces.value[0],
): Setting {
  const own = level === "face" ? state?.faces.own[face ?? ""]?.[key] : undefined;
  return own === undefined ? inheritedBy(key, level, state, face) : { value: own, from: "face" };
}

/** The value that the set is made with: the default, if the route sets the option aside. */
export function inEffect(key: string): Value {
  return isSetAside(key) ? optionOf(key, "set").default : settingOf(key, "set").value;
}

/** As `settingOf`, whatever the face itself sets. */
export function inheritedBy(key: string, level: Scope, state: DieState | null, face = ""): Setting {
  const option = optionOf(key, level);
  const reaching = level === "face" ? state?.faces.shared[face] : undefined;
  const table = reaching?.findLast((each) => key in each.settings);
  if (table) return { value: table.settings[key] as Value, from: table.scope, table };
  // On a face, such an option has a meaning of its own: a die's scale is not the size of its numerals.
  if (level === "face" && option.onFace) return { value: option.default, from: null };
  const given = nearestSetting(key, level, state);
  if (given) return given;
  const style = catalogue.value?.styles[`${nearestSetting("style", level, state)?.value}`];
  const styled = isSetAside(key) ? undefined : style?.settings[key];
  return styled === undefined
    ? { value: option.default, from: null }
    : { value: styled, from: null, isStyled: true };
}

/** What the die sets, or else the set. At the level of the set, the die does not count. */
function nearestSetting(key: string, level: Scope, state: DieState | null): Setting | null {
  const ofDie = level === "set" ? undefined : state?.settings[key];
  if (ofDie !== undefined) return { value: ofDie, from: "die" };
  const ofSet = design.value.settings[key];
  return ofSet === undefined ? null : { value: ofSet, from: "set" };
}

/** What a field shows. For a face on every die, that leaves out whatever the chosen die sets. */
export function editedSetting(key: string, level: Scope): Setting {
  if (level !== "face" || !sharedFace.value) return settingOf(key, level);
  const own = design.value.faces[sharedFace.value]?.[key];
  return own === undefined ? inheritedBy(key, level, null) : { value: own, from: "face" };
}

/** The place that is chosen now. A field takes it as it is drawn, so that a late change still goes there. */
export function placeOf(level: Scope): Place {
  if (level === "face" && sharedFace.value) return { job: jobId.value, die: null, faces: [sharedFace.value] };
  return {
    job: jobId.value,
    die: level === "set" ? null : (die.value?.id ?? null),
    faces: level === "face" ? faces.value : null,
  };
}

/** With `forRoute`, even a setting of the design changes for the chosen route alone. */
export function change(
  changes: Changes,
  place: Place,
  { gesture = "", forRoute = false } = {},
): Promise<void> {
  return edit({
    edit: "set",
    ...place,
    changes,
    forRoute,
    inView: die.value?.id,
    gesture: gesture && `${gesture} ${JSON.stringify(place)}`,
  });
}

export function colourOf(key: "colour" | "ink", state: DieState): string {
  return asHex(key, settingOf(key, "die", state, "").value);
}

export function asHex(key: string, value: Value): string {
  const { colours, default: usual } = optionOf(key, "set");
  return /^#[0-9a-f]{6}$/.test(`${value}`)
    ? `${value}`
    : (colours[`${value}`] ?? colours[`${usual}`] ?? "#888888");
}

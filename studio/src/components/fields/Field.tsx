import type { ComponentType } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { refusalOf } from "../../api/client";
import type { Changes, DieState, Note, Scope, Value } from "../../api/types";
import { capitalised, inAList } from "../../logic/words";
import { applyRemedy } from "../../store/edits";
import { tell } from "../../store/notices";
import { dieStatus, problemsOf, statusOf } from "../../store/previews";
import { die, sharedFace } from "../../store/selection";
import {
  change,
  editedSetting,
  isSetAside,
  optionOf,
  placeOf,
  route,
  type Setting,
  settingOf,
} from "../../store/settings";
import { reachedFaces } from "../../store/sharedFaces";
import { catalogue, design, dice } from "../../store/state";
import { Arrival } from "../common/Arrival";
import { Help } from "../common/Explained";
import { Icon, IconButton } from "../common/Icon";
import { Notes } from "../common/Notes";
import { Refused } from "../common/Refused";
import { ChoiceControl, ChoicesControl, ColourControl, DiceControl, SwitchControl, YesOrNo } from "./choices";
import type { ControlProps } from "./control";
import { CutterControl } from "./cutter";
import { FontControl, PictureControl } from "./files";
import { LabelControl } from "./label";
import { NumberControl, PairControl, SizedControl } from "./numbers";
import { OrnamentControl, StyleControl } from "./ornament";
import { ProportionsControl, ShapeControl } from "./shapes";
import { ListControl, TextControl } from "./texts";

// An option of a kind that is not here gets a plain text box.
const CONTROLS: Record<string, ComponentType<ControlProps>> = {
  switch: SwitchControl,
  choice: ChoiceControl,
  choices: ChoicesControl,
  colour: ColourControl,
  number: NumberControl,
  pair: PairControl,
  sized: SizedControl,
  font: FontControl,
  picture: PictureControl,
  ornament: OrnamentControl,
  label: LabelControl,
  list: ListControl,
  shape: ShapeControl,
  proportions: ProportionsControl,
};
const OWN_CONTROLS: typeof CONTROLS = {
  style: StyleControl,
  tool: CutterControl,
  rough: CutterControl,
  only: DiceControl,
  invert: YesOrNo,
  emboss: YesOrNo,
};

/** One option, for the set, the chosen die or its chosen faces. */
export function Field({
  name,
  level,
  isExplained = false,
  forRoute = false,
}: {
  name: string;
  level: Scope;
  isExplained?: boolean;
  /** Whether it changes the setting for the chosen route alone, and never the design. */
  forRoute?: boolean;
}) {
  const id = useId();
  const [refusal, setRefusal] = useState({ text: "", situation: "" });
  const [wantsHelp, setWantsHelp] = useState(false);
  const option = optionOf(name, level);
  const setting = editedSetting(name, level);
  const { from } = setting;
  const value = shownValue(name, level, setting);
  const Control = OWN_CONTROLS[name] ?? CONTROLS[option.kind] ?? TextControl;
  const place = placeOf(level);
  const alsoReset = resetAlongWith(name);
  const placeKey = JSON.stringify(place);
  // A refusal is shown only while the field has the place and the value that it had then.
  const situation = placeKey + JSON.stringify(value);
  const shownPlace = useRef("");
  useLayoutEffect(() => {
    shownPlace.current = placeKey;
    return () => (shownPlace.current = "");
  }, [placeKey]);
  const onChange = async (next: Value | null, isLive = false) => {
    const changes = { [name]: next, ...(next === null && alsoReset) };
    const text = await refusalOf(change(changes, place, { gesture: isLive ? name : "", forRoute }));
    if (shownPlace.current === placeKey) setRefusal({ text, situation });
    else if (text) tell(`“${option.title}” was not changed. ${text}`, true);
  };
  const isOnRoute = level !== "face" && !!(level === "set" ? design : die).value?.onRoute.includes(name);
  const isOfDesign = forRoute && !!route.value && option.isDesign && from === level && !isOnRoute;
  const hasRouteDefault = level !== "face" && name in (route.value?.usual ?? {});
  const isForRouteOnly = !forRoute && (isOnRoute || hasRouteDefault);
  const isForSeveral = level === "set" || (level === "face" && !!sharedFace.value);
  const problems = reached(level).flatMap(([state, keys]) =>
    problemsOf(state).filter(
      (problem) =>
        problem.option === name && !problem.isEntry && (keys?.includes(problem.face ?? "") ?? true),
    ),
  );
  return (
    <div class={`field ${Control === SwitchControl ? "of-switch" : ""}`} data-option={name}>
      <div class="heading">
        <label for={id}>{option.title}</label>
        {!isExplained && (
          <button
            type="button"
            class="icon explain"
            tabIndex={-1}
            aria-hidden="true"
            title={`${capitalised(option.help)}.`}
            onClick={() => setWantsHelp(!wantsHelp)}
          >
            <Icon name="help" />
          </button>
        )}
        <span class="origin">
          {isOfDesign ? "from the design" : routeNote(name, isForRouteOnly) || origin(name, level, setting)}
        </span>
        {from === level && !isOfDesign && (
          <IconButton name="reset" label={`Reset ${option.title}`} onClick={() => onChange(null)} />
        )}
      </div>
      <Control
        key={placeKey}
        id={id}
        name={name}
        option={option}
        level={level}
        value={value}
        onChange={onChange}
      />
      {(isExplained || wantsHelp) && option.kind !== "choices" && (
        <Help text={`${capitalised(option.help)}.`} />
      )}
      {refusal.situation === situation && <Refused why={refusal.text} />}
      {level === "set" && from && option.scopes.includes("die") && <UnsuitedDice name={name} />}
      <Notes notes={problems} isNamed={isForSeveral} />
    </div>
  );
}

/** A depth that is not set follows from other settings, as raised numerals follow their panel. It is then read
 * from the preview, unless the field is the set's and the die in view has a depth of its own. */
function shownValue(name: string, level: Scope, { value, from }: Setting): Value {
  if (from || (level === "set" && die.value?.settings[name] !== undefined)) return value;
  const figures = dieStatus.value?.preview?.figures;
  return { depth: figures?.depth, ornament_depth: figures?.ornamentDepth }[name] ?? value;
}

/** Where a setting of the set rules out only some of its dice: which it suits, and a way to spare the rest. */
function UnsuitedDice({ name }: { name: string }) {
  const { group, isDesign } = optionOf(name, "set");
  // A way of making brings its group's defaults with it, as a hollow brings its drains.
  const isCausedByIt = ({ option }: Note) =>
    option === name ||
    (!!option &&
      !isDesign &&
      catalogue.value?.options[option]?.group === group &&
      !settingOf(option, "set").from);
  const inheriting = dice.value.filter((state) => !(name in state.settings));
  const unsuited = inheriting.filter((state) => statusOf(state).problems.some(isCausedByIt));
  const suited = inheriting.filter((state) => !statusOf(state).problems.length);
  if (!unsuited.length || !suited.length || !inheriting.every((state) => statusOf(state).isCurrent))
    return null;
  const names = (states: DieState[]) => inAList(states.map((state) => state.name));
  const unsuitedIds = unsuited.map((state) => state.id);
  return (
    <Arrival>
      <div class="note warning">
        <p>
          This suits {names(suited)}, but not {names(unsuited)}.
        </p>
        <div class="buttons">
          <button type="button" onClick={() => applyRemedy(unsuitedIds, { [name]: null })}>
            Use it only where it suits
          </button>
        </div>
      </div>
    </Arrival>
  );
}

/** The settings that go when a face's picture or label is reset, since they would be refused without it. */
function resetAlongWith(name: string): Changes {
  const other = { art: "label", art_above: "label", label: "art" }[name];
  if (!other) return {};
  return {
    ...(name !== "label" && { invert: null }),
    ...(!editedSetting(other, "face").from && { across: null }),
  };
}

/** The dice that a change at this level is for; for a face, with their faces. */
function reached(level: Scope): [DieState, string[]?][] {
  if (level === "face") return reachedFaces();
  return dice.value.filter((state) => level === "set" || state === die.value).map((state) => [state]);
}

function routeNote(name: string, isForRouteOnly: boolean): string {
  if (isSetAside(name)) return `not for ${route.value?.title}`;
  return isForRouteOnly ? `for ${route.value?.title} only` : "";
}

/** Where the value comes from, or which dice do not follow it. */
function origin(name: string, level: Scope, { from, table, isStyled }: Setting): string {
  if (table) return `from ${table.scope === "set" ? `every ${table.name}` : `its ${table.name} face`}`;
  if (from && from !== level) return `from the ${from}`;
  const overrules = ([state, keys]: [DieState, string[]?]) => {
    if (!keys) return level === "set" && name in state.settings;
    const held = settingOf(name, level, state, keys[0]);
    const isShared = held.table?.scope === "set" && held.table.name === sharedFace.value;
    return !!sharedFace.value && !isShared && (held.from === "face" || (!!from && !!held.table));
  };
  const others = reached(level)
    .filter(overrules)
    .map(([state]) => state);
  if (others.length > 2) return `${others.length} dice have their own`;
  if (others.length) return `not for ${others.map((state) => state.name).join(", ")}`;
  return isStyled ? "from the style" : "";
}

import type { Value } from "../../api/types";
import { capitalised } from "../../logic/words";
import { asHex } from "../../store/settings";
import { dice } from "../../store/state";
import { ButtonGroup } from "../common/ButtonGroup";
import { Segments } from "../common/Segments";
import { type ControlProps, choiceWords } from "./control";

const SHORT_ROW = 18; // letters

export function SwitchControl({ id, value, onChange }: ControlProps) {
  return (
    <input
      id={id}
      class="switch"
      type="checkbox"
      checked={value === true}
      onChange={(event) => onChange(event.currentTarget.checked)}
    />
  );
}

/** A switch whose two ways each have a name, and which may also be left to dicefab. */
export function YesOrNo(
  props: Pick<ControlProps, "option" | "value"> & { onChange: (value: Value) => void },
) {
  return (
    <Segments
      label={props.option.title}
      choices={Object.entries(props.option.choiceWords)}
      chosen={`${props.value}`}
      onChoose={(next) => props.onChange(next === "auto" ? next : next === "true")}
    />
  );
}

export function ChoiceControl({ id, option, value, onChange }: ControlProps) {
  const choices = option.choices.map((choice): [string, string] => [choice, choiceWords(option, choice)]);
  if (choices.length <= 3 || choices.map(([, words]) => words).join("").length <= SHORT_ROW)
    return (
      <Segments
        label={option.title}
        choices={choices}
        chosen={`${value}`}
        onChoose={(next) => onChange(next)}
      />
    );
  return (
    <select id={id} value={`${value}`} onChange={(event) => onChange(event.currentTarget.value)}>
      {choices.map(([choice, words]) => (
        <option key={choice} value={choice}>
          {words}
        </option>
      ))}
    </select>
  );
}

/** Each choice has a line of its own, since these are kinds of file, whose names tell a maker nothing. */
export function ChoicesControl({ option, value, onChange }: ControlProps) {
  const picked: unknown[] = Array.isArray(value) ? value : [value];
  const toggle = (choice: string) =>
    onChange(option.choices.filter((each) => picked.includes(each) !== (each === choice)));
  const usual = [option.default].flat();
  return (
    <ButtonGroup class="ticks" label={option.title}>
      {option.choices
        .toSorted((one, other) => Number(usual.includes(other)) - Number(usual.includes(one)))
        .map((choice) => {
          const words = option.choiceWords[choice] ?? choice.toUpperCase();
          return (
            <button
              key={choice}
              type="button"
              aria-label={words}
              aria-pressed={picked.includes(choice)}
              onClick={() => toggle(choice)}
            >
              <b>{words}</b>
              <span>{capitalised(option.choiceHints[choice] ?? "")}</span>
            </button>
          );
        })}
    </ButtonGroup>
  );
}

/** Some of the set's dice, by name; with none picked, all of them. */
export function DiceControl({ option, value, onChange }: ControlProps) {
  const isForAll = !Array.isArray(value);
  const toggle = (id: string) => {
    const next = dice.value.filter((state) => (!isForAll && state.isExported) !== (state.id === id));
    onChange(next.length ? next.map((state) => state.name) : null);
  };
  return (
    <ButtonGroup class="chips" label={option.title}>
      <button type="button" aria-pressed={isForAll} onClick={() => onChange(null)}>
        All
      </button>
      {dice.value.map(({ id, name, isExported }) => (
        <button key={id} type="button" aria-pressed={!isForAll && isExported} onClick={() => toggle(id)}>
          {name}
        </button>
      ))}
    </ButtonGroup>
  );
}

export function ColourControl({ id, name, option, value, onChange }: ControlProps) {
  const hex = value === option.word ? "" : asHex(name, value);
  return (
    <ButtonGroup class="swatches" label={`${option.title}: by name`}>
      <input
        id={id}
        type="color"
        value={hex || "#888888"}
        title="Any colour"
        onInput={(event) => onChange(event.currentTarget.value, true)}
      />
      {option.word && (
        <button
          type="button"
          class="usual"
          aria-label={`${option.title}: ${option.defaultText}`}
          title={capitalised(option.defaultText)}
          aria-pressed={!hex}
          onClick={() => onChange(option.word)}
        />
      )}
      {Object.entries(option.colours).map(([word, colour]) => (
        <button
          key={word}
          type="button"
          aria-label={`${option.title}: ${word}`}
          title={capitalised(word)}
          aria-pressed={colour === hex}
          style={{ background: colour }}
          onClick={() => onChange(word)}
        />
      ))}
    </ButtonGroup>
  );
}

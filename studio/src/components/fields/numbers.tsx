import { useState } from "preact/hooks";
import { typedValue } from "../../logic/words";
import { dieStatus } from "../../store/previews";
import { Segments } from "../common/Segments";
import { type ControlProps, choiceWords } from "./control";
import { TextBox } from "./texts";

type Span = [least: number, most: number, step: number];

// What makers really use. The box beside a slider takes the option's whole range.
const SLIDERS: Record<string, Span> = {
  size: [10, 40, 0.5],
  depth: [0.2, 2, 0.05],
  text_height: [2, 12, 0.1],
  scale: [0.4, 1.6, 0.01],
  weight: [-0.15, 0.25, 0.01],
  turn: [-180, 180, 1],
  spacing: [-15, 30, 1],
  stretch: [0.7, 1.6, 0.01],
  panel: [0, 1, 0.05],
  edge: [0.1, 2.5, 0.05],
};

/** It shows where it was dragged to, until the job has that value. */
export function Slider(props: {
  label: string;
  span: Span;
  value: number;
  onSlide: (value: number) => void;
}) {
  const [held, setHeld] = useState<number | null>(null);
  const [min, max, step] = props.span;
  const slide = (value: number) => {
    setHeld(value);
    props.onSlide(value);
  };
  if (held === props.value) setHeld(null);
  return (
    <input
      type="range"
      aria-label={`${props.label} slider`}
      min={min}
      max={max}
      step={step}
      value={held ?? props.value}
      onInput={(event) => slide(event.currentTarget.valueAsNumber)}
      onBlur={() => setHeld(null)}
    />
  );
}

export function NumberControl({ id, name, option, level, value, onChange }: ControlProps) {
  const figures = dieStatus.value?.preview?.figures;
  const computedValue = { size: figures?.size, text_height: figures?.textHeight }[name] ?? undefined;
  const [span, isWord] = [SLIDERS[name], value === option.word];
  const automatic = computedValue && level !== "set" ? `${Number(computedValue.toFixed(1))}` : "auto";
  const unit = option.unit.replace("degrees", "°");
  return (
    <div class={`row ${span ? "sliding" : ""} ${isWord ? "automatic" : ""}`}>
      {span && (
        <Slider
          label={option.title}
          span={span}
          value={isWord ? (computedValue ?? span[0]) : Number(value)}
          onSlide={(next) => onChange(next, true)}
        />
      )}
      <TextBox
        id={id}
        text={isWord ? "" : `${value}`}
        placeholder={span ? automatic : option.defaultText}
        unit={unit}
        onEnter={(typed) => onChange(typedValue(typed))}
      />
    </div>
  );
}

export function PairControl({ id, name, option, value, onChange }: ControlProps) {
  const parts = Array.isArray(value) ? value : `${value}`.split("x");
  const sides = name === "offset" ? ["Right", "Up"] : ["Width", "Depth"];
  const enter = (place: number, typed: string) =>
    onChange(sides.map((_, at) => typedValue(at === place ? typed : `${parts[at]}`) ?? 0));
  return (
    <div class="row">
      {sides.map((side, place) => (
        <span key={side} class="part">
          {side}
          <TextBox
            id={place ? undefined : id}
            label={`${option.title}: ${side}`}
            text={`${parts[place] ?? ""}`}
            unit={option.unit}
            onEnter={(typed) => enter(place, typed)}
          />
        </span>
      ))}
    </div>
  );
}

/** A kind, and for some kinds a length: `round:0.5`. */
export function SizedControl({ id, name, option, value, onChange }: ControlProps) {
  const kinds = option.lengths;
  const [kind = "", length] = `${value}`.split(":");
  const span = SLIDERS[name];
  const choose = (next: string) => {
    // Pressing the one that is down must not lose its length.
    if (next !== kind) onChange(kinds[next] === 0 ? next : `${next}:${kinds[next] ?? length ?? 0.5}`);
  };
  return (
    <>
      <Segments
        label={option.title}
        choices={Object.keys(kinds).map((each) => [each, choiceWords(option, each)])}
        chosen={kind}
        onChoose={choose}
      />
      {length && (
        <div class={`row ${span ? "sliding" : ""}`}>
          {span ? (
            <Slider
              label={option.title}
              span={span}
              value={Number(length)}
              onSlide={(next) => onChange(`${kind}:${next}`, true)}
            />
          ) : (
            <span class="part">{kind === "fdm" ? "Nozzle" : "Size"}</span>
          )}
          <TextBox id={id} text={length} unit="mm" onEnter={(typed) => onChange(`${kind}:${typed}`)} />
        </div>
      )}
    </>
  );
}

import { useState } from "preact/hooks";
import type { ShapeOffer, Value, Values } from "../../api/types";
import { capitalised, typedValue } from "../../logic/words";
import { keepFile, MODELS } from "../../store/drops";
import { telling } from "../../store/notices";
import { dieStatus } from "../../store/previews";
import { die } from "../../store/selection";
import { change, placeOf } from "../../store/settings";
import { allOffers } from "../../store/shapes";
import { Dialog } from "../common/Dialog";
import { FileButton } from "../common/FileButton";
import { ShapeCard } from "../common/ShapePicture";
import type { ControlProps } from "./control";
import { Slider } from "./numbers";
import { TextBox, TextControl } from "./texts";

// A slider runs from half the usual measure to twice it. The box beside it takes the whole range.
const REACH = 2;

export function ShapeControl(props: ControlProps) {
  const [isOpen, setOpen] = useState(false);
  if (props.level === "set") return <TextControl {...props} />;
  const status = dieStatus.value;
  // The last die that could be made may be of another shape.
  const made = status?.problems.length ? null : status?.preview?.figures;
  const isUsual = props.value === props.option.word;
  const typed = isUsual ? "Usual" : capitalised(`${props.value}`.split(":")[0] ?? "");
  const usual = isOpen && allOffers()?.find((offer) => offer.isUsual && offer.die === die.value?.die);
  const current = made?.shape ?? (isUsual && usual ? usual.shape : `${props.value}`);
  return (
    <>
      <button id={props.id} type="button" class="shape-choice" onClick={() => setOpen(true)}>
        <b>{made?.shapeTitle ?? typed}</b>
        <span>Change…</span>
      </button>
      {isOpen && <ShapePicker current={current} onClose={() => setOpen(false)} />}
    </>
  );
}

function ShapePicker({ current, onClose }: { current: string; onClose: () => void }) {
  const kind = die.value?.die;
  const offers = allOffers();
  const count = kind === "d00" ? 10 : Number(kind?.slice(1));
  const own = offers?.filter((offer) => offer.die === `d${count}`);
  const repeating = (offers ?? []).filter(
    (offer) =>
      offer.isUsual &&
      offer.die === `d${offer.sides}` &&
      offer.sides > count &&
      offer.sides % count === 0 &&
      !own?.some((other) => other.shape === offer.shape),
  );
  const choose = async (shape: string) => {
    // One shape's measures mean nothing on another.
    if (shape !== current) await change({ shape, proportions: null, stretch: null }, placeOf("die"));
    onClose();
  };
  const upload = async (file: File) => choose(await keepFile("shape", file));
  const cards = (shown: ShapeOffer[]) => (
    <div class="gallery">
      {shown.map((offer) => (
        <ShapeCard
          key={offer.shape}
          offer={offer}
          isChosen={offer.shape === current}
          isForOneDie
          onChoose={() => telling(choose(offer.shape))}
        />
      ))}
    </div>
  );
  return (
    <Dialog title={`Choose a shape for ${die.value?.name}`} onClose={onClose} isWide>
      {!offers && <p class="help">Drawing the shapes…</p>}
      {cards(own ?? [])}
      {repeating.length > 0 && (
        <section>
          <h3>With each value on several faces</h3>
          {cards(repeating.toSorted((one, other) => one.sides - other.sides))}
        </section>
      )}
      <div class="buttons">
        <FileButton accept={MODELS} onFile={(file) => telling(upload(file))}>
          Use my own model
        </FileButton>
      </div>
    </Dialog>
  );
}

export function ProportionsControl({ id, option, level, value, onChange }: ControlProps) {
  const given = typeof value === "object" && !Array.isArray(value) ? (value as Values) : {};
  const proportions = level === "set" ? undefined : dieStatus.value?.preview?.figures.proportions;
  if (!proportions?.length) {
    const pairs = Object.entries(given).map(([key, number]) => `${key}=${number}`);
    const text = typeof value === "string" ? value : pairs.join(",");
    return <TextControl {...{ id, option, level, onChange }} name="proportions" value={text} />;
  }
  const enter = (key: string, next: Value | null, isLive = false) => {
    const all = Object.entries({ ...given, [key]: next }).filter(([, number]) => number !== null);
    onChange(all.length ? (Object.fromEntries(all) as Values) : null, isLive);
  };
  return (
    <>
      {proportions.map(({ key, title, unit, least, most, default: usual }, place) => {
        const [low, high] = usual > 0 ? [usual / REACH, usual * REACH] : [least, most];
        const step = unit ? 0.1 : 0.01;
        const rounded = (number: number) => Number((Math.round(number / step) * step).toFixed(2));
        return (
          <div key={key} class="proportion">
            <span>{capitalised(title)}</span>
            <div class="row sliding">
              <Slider
                label={capitalised(title)}
                span={[rounded(Math.max(low, least)), rounded(Math.min(high, most)), step]}
                value={Number(given[key] ?? usual)}
                onSlide={(next) => enter(key, next, true)}
              />
              <TextBox
                id={place ? undefined : id}
                label={capitalised(title)}
                text={`${given[key] ?? ""}`}
                placeholder={`${Number(usual.toFixed(2))}`}
                unit={unit}
                onEnter={(typed) => enter(key, typedValue(typed))}
              />
            </div>
          </div>
        );
      })}
    </>
  );
}

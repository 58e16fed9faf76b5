import { useEffect, useState } from "preact/hooks";
import { get, messageOf } from "../../api/client";
import type { Sketch, Symbols, Value } from "../../api/types";
import { asText, capitalised } from "../../logic/words";
import { dieStatus } from "../../store/previews";
import { die, faces, sharedFace } from "../../store/selection";
import { editedSetting, settingOf } from "../../store/settings";
import { askSoon } from "../../store/watching";
import { Dialog } from "../common/Dialog";
import { Segments } from "../common/Segments";
import type { ControlProps } from "./control";
import { TextBox } from "./texts";

const TYPING_MS = 150;
const COUNTS = [..."123456"].map((count): [string, string] => [count, count]);

export function LabelControl({ id, name, value, onChange }: ControlProps) {
  const [isPicking, setPicking] = useState(false);
  const [isTyping, setTyping] = useState(false);
  const [face = ""] = faces.value;
  const { from } = editedSetting(name, "face");
  const usual = sharedFace.value
    ? "each die’s own"
    : (dieStatus.value?.preview?.scene.outcomes.find((outcome) => outcome.key === face)?.label ?? face);
  const listed = settingOf("labels", "die").value;
  const shown = !sharedFace.value && Array.isArray(listed) ? listedLabel(listed, face) : undefined;
  const isBlank = from === "face" && value === "";
  // The browser would draw a symbol in its own way, or not at all.
  const found = useSymbols(!isTyping && /^\p{So}\uFE0F?$/u.test(`${value}`) ? `${value}` : null);
  const symbol =
    typeof found === "object" && found?.symbols.find((each) => `${value}`.startsWith(each.symbol));
  const choose = (symbol: string) => {
    setPicking(false);
    setTyping(false);
    onChange(symbol);
  };
  return (
    <div class="row">
      {symbol ? (
        <>
          <button id={id} type="button" class="picture-choice" onClick={() => setPicking(true)}>
            <Outline {...symbol.sketch} />
            <span class="file-name">{capitalised(symbol.name)}</span>
          </button>
          <button type="button" onClick={() => setTyping(true)}>
            Text
          </button>
        </>
      ) : (
        <>
          <TextBox
            id={id}
            text={from ? asText(value) : (shown ?? "")}
            placeholder={from || editedSetting("art", "face").from ? "no text" : usual}
            onEnter={(typed) => onChange(typed || null)}
          />
          <button type="button" onClick={() => setPicking(true)}>
            Symbol…
          </button>
        </>
      )}
      <button type="button" aria-pressed={isBlank} onClick={() => onChange(isBlank ? null : "")}>
        Blank
      </button>
      {isPicking && (
        <SymbolPicker
          current={from ? `${value}` : (shown ?? "")}
          onChoose={choose}
          onClose={() => setPicking(false)}
        />
      )}
    </div>
  );
}

/** What the die's own list of labels has for a face, if its values are the usual ones. */
function listedLabel(labels: Value[], face: string): string | undefined {
  const label = labels[die.value?.faces.values.indexOf(face) ?? -1];
  return settingOf("values", "die").from || label === undefined ? undefined : `${label}`;
}

/** What the search finds for the chosen face, or why it cannot. Null asks nothing. */
function useSymbols(search: string | null): Symbols | string | null {
  const [found, setFound] = useState<Symbols | string | null>(null);
  const font = editedSetting("font", "face").value;
  useEffect(() => {
    if (search === null || !font) return setFound(null);
    const ask = () =>
      get("symbols", { search, die: die.value?.id ?? "", face: faces.value[0] ?? "" }).catch(messageOf);
    return askSoon(ask, setFound, /\w/.test(search) ? TYPING_MS : 0);
  }, [search, font]);
  return found;
}

function Outline({ box, path }: Sketch) {
  return (
    <svg class="sample of-picture" viewBox={box.join(" ")} aria-hidden="true">
      <path d={path} fill-rule="evenodd" />
    </svg>
  );
}

function SymbolPicker(props: { current: string; onChoose: (symbol: string) => void; onClose: () => void }) {
  const [search, setSearch] = useState("");
  const [count, setCount] = useState("1");
  const [isAdding, setAdding] = useState(false);
  const found = useSymbols(search) ?? "Drawing the symbols…";
  // Between colons, an emoji is arranged with the others, as an icon is.
  const marked = (text: string) => text.replace(/^(\p{So})\uFE0F?$/u, ":$1:");
  const labelWith = (symbol: string) =>
    count === "1" && !isAdding
      ? symbol
      : [...(isAdding ? [props.current] : []), ...Array(Number(count)).fill(symbol)].map(marked).join(" ");
  return (
    <Dialog title="Choose a symbol" onClose={props.onClose} isWide>
      <input
        type="search"
        placeholder="Search by name: cat, moon, sword…"
        aria-label="Search the symbols"
        onInput={(event) => setSearch(event.currentTarget.value)}
      />
      <div class="row wrapping">
        <span>How many</span>
        <Segments label="How many" choices={COUNTS} chosen={count} onChoose={setCount} />
        {props.current && (
          <label class="tick">
            <input type="checkbox" checked={isAdding} onChange={() => setAdding(!isAdding)} />
            Add it to what the face shows
          </label>
        )}
      </div>
      <div class="gallery symbols">
        {typeof found !== "string" &&
          found.symbols.map(({ symbol, name, sketch }) => (
            <button
              key={symbol}
              type="button"
              class="card"
              aria-pressed={symbol === props.current}
              onClick={() => props.onChoose(labelWith(symbol))}
            >
              <Outline {...sketch} />
              <span>{capitalised(name)}</span>
            </button>
          ))}
      </div>
      <p class="help">{typeof found === "string" ? found : footnote(found, search)}</p>
    </Dialog>
  );
}

function footnote({ symbols, more }: Symbols, search: string): string {
  if (!symbols.length)
    return "No symbol has that in its name. Try another word, or use a picture of your own.";
  if (more) return `${more} more. Add a word to find them.`;
  return `Each is drawn as it will be cut.${search.trim() ? "" : " Search to find many more."}`;
}

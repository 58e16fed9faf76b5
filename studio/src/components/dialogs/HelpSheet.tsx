import { capitalised } from "../../logic/words";
import { quit } from "../../store/application";
import { telling } from "../../store/notices";
import { catalogue } from "../../store/state";
import { switchTheme } from "../../store/theme";
import { Facts } from "../common/Facts";

const KEYS: [string, string][] = [
  ["Drag, or the arrow keys", "Turn the die"],
  ["Wheel, pinch, or + and −", "Zoom"],
  ["Click, or Page Up and Down", "Choose a face"],
  ["Shift and click", "Choose several faces"],
  ["Arrow keys, with a face chosen", "Move its numeral; with Shift, further"],
  ["[ and ]", "Turn its numeral"],
  ["+ and −", "Make its numeral larger or smaller"],
  ["Esc", "Let go of the face"],
  ["Arrow keys, in a row of buttons", "Go from one to the next"],
  ["Ctrl or ⌘ with Z, Y or S", "Undo, redo, save"],
  ["Drop a file anywhere", "Use a font or a picture, check a model or rolls, open a job"],
];

export function HelpSheet() {
  const terms = Object.entries(catalogue.value?.terms ?? {}).map(([term, meaning]): [string, string] => [
    capitalised(term),
    meaning,
  ]);
  return (
    <>
      <Facts title="Pointer and keys" rows={KEYS} />
      <Facts title="Words" rows={terms.sort(([one], [other]) => one.localeCompare(other))} />
      <div class="buttons">
        <button type="button" onClick={switchTheme}>
          Switch between light and dark
        </button>
        <button type="button" onClick={() => telling(quit())}>
          Quit dicefab
        </button>
      </div>
    </>
  );
}

import { inAList } from "../../logic/words";
import { keepFile, PICTURES } from "../../store/drops";
import { telling } from "../../store/notices";
import { fileName } from "../../store/pictures";
import { change, optionOf, placeOf, settingOf } from "../../store/settings";
import { catalogue } from "../../store/state";
import { ButtonGroup } from "../common/ButtonGroup";
import { FileButton } from "../common/FileButton";
import { type ControlProps, choiceWords } from "./control";

/** The gallery of styles, and a way to drop those of the maker's own settings that overrule the chosen one. */
export function StyleControl({ option, level, value, onChange }: ControlProps) {
  const styles = catalogue.value?.styles ?? {};
  const own = Object.keys(styles[`${value}`]?.settings ?? {}).filter(
    (key) => settingOf(key, level).from === level,
  );
  const dropOwn = () => telling(change(Object.fromEntries(own.map((key) => [key, null])), placeOf(level)));
  return (
    <>
      <ButtonGroup class="styles" label={option.title}>
        {Object.entries(styles).map(([name, { summary, picture }]) => (
          <button
            key={name}
            type="button"
            title={summary}
            aria-pressed={name === value}
            onClick={() => onChange(name)}
          >
            <img src={picture} alt="" />
            {choiceWords(option, name)}
          </button>
        ))}
      </ButtonGroup>
      {own.length > 0 && (
        <p class="help">
          You have your own setting for {inAList(own.map((key) => `“${optionOf(key, level).title}”`))}.{" "}
          <button type="button" class="link" onClick={dropOwn}>
            Use the style's
          </button>
        </p>
      )}
    </>
  );
}

/** A border or a pattern: one of ours by its name, or the maker's picture of one repeat. */
export function OrnamentControl({ id, option, value, onChange }: ControlProps) {
  const names = [`${option.word}`, ...option.examples];
  return (
    <div class="row">
      <select id={id} value={`${value}`} onChange={(event) => onChange(event.currentTarget.value)}>
        {names.map((name) => (
          <option key={name} value={name}>
            {choiceWords(option, name)}
          </option>
        ))}
        {!names.includes(`${value}`) && <option value={`${value}`}>{fileName(`${value}`)}</option>}
      </select>
      <FileButton accept={PICTURES} onFile={(file) => telling(keepFile("asset", file).then(onChange))}>
        Your own
      </FileButton>
    </div>
  );
}

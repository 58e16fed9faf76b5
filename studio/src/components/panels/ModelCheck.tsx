import { useState } from "preact/hooks";
import {
  type CheckOptions,
  checkedFile,
  checkedIndex,
  checking,
  checkModel,
  checkOptions,
  downloadCheckPage,
  writingPage,
} from "../../store/checking";
import { MODELS, take } from "../../store/drops";
import { optionOf } from "../../store/settings";
import { OddsChart } from "../common/charts";
import { Entry, Pick } from "../common/Entry";
import { FileButton } from "../common/FileButton";
import { Notes } from "../common/Notes";
import { Progress } from "../common/Progress";
import { Segments } from "../common/Segments";
import { choiceWords } from "../fields/control";

const UNITS = { mm: "Millimetres", in: "Inches", cm: "Centimetres", m: "Metres" };
const DENSITY = "Give its density in g/cm³.";

export function ModelCheck() {
  const { dice = [], findings = [] } = checking.result.value ?? {};
  const [die, file] = [dice[checkedIndex.value], checkedFile.value];
  return (
    <>
      <FileButton class={file ? "" : "drop-zone"} accept={MODELS} onFile={take}>
        {file ? (
          "Check another model"
        ) : (
          <>
            <b>Drop anyone's die here, or choose its file</b>
            <span>
              Any usual 3D file will do: STL, 3MF, OBJ, STEP, GLB or PLY. It stays on this computer.
            </span>
          </>
        )}
      </FileButton>
      <Progress task={checking} />
      {dice.length > 1 && (
        <Segments
          class="chips"
          label="Dice in the file"
          choices={dice.map(({ name }, at) => [`${at}`, name])}
          chosen={`${checkedIndex.value}`}
          onChoose={(at) => (checkedIndex.value = Number(at))}
        />
      )}
      {die && (
        <>
          <Notes notes={[...findings, ...die.findings].map((note) => ({ ...note, remedies: [] }))} />
          {file && die.findings.some((note) => note.code === "units") && (
            <div class="buttons">
              {Object.entries(UNITS).map(([units, words]) => (
                <button
                  key={units}
                  type="button"
                  onClick={() => checkModel(file, { ...checkOptions.value, units })}
                >
                  Read as {words.toLowerCase()}
                </button>
              ))}
            </div>
          )}
          <section>
            <h2>
              {die.size.toFixed(1)} mm {die.shape.split(":")[0]?.replaceAll("-", " ")}, {die.grams.toFixed(1)}{" "}
              g in {die.material}
            </h2>
            <OddsChart
              odds={die.odds}
              faces={die.hasValues ? undefined : die.faces.map(({ letter }) => letter)}
            />
            <p class="help">
              {die.hasValues
                ? `How often each number comes up, simulated. Its numerals were matched to those of your ${die.name}.`
                : "How often each face comes up, simulated. The numerals are not read, so each face has a letter, which is shown on the model."}
            </p>
          </section>
        </>
      )}
      {file && (
        <label class="tick">
          <input
            type="checkbox"
            checked={!!checkOptions.value.isOfJob}
            onChange={(event) =>
              checkModel(file, { ...checkOptions.value, isOfJob: event.currentTarget.checked })
            }
          />
          It was made from this set: judge it by its numbers
        </label>
      )}
      {file && <Options key={JSON.stringify(checkOptions.value)} file={file} />}
      {file && die && (
        <>
          <Progress task={writingPage} />
          <button type="button" onClick={() => downloadCheckPage(file)}>
            Download this as a page
          </button>
        </>
      )}
    </>
  );
}

function Options({ file }: { file: File }) {
  const [options, setOptions] = useState(checkOptions.value);
  const entry = (key: Exclude<keyof CheckOptions, "isOfJob">) => ({
    value: options[key] ?? "",
    onInput: (value: string) => setOptions({ ...options, [key]: value }),
  });
  const named = (key: string) => {
    const option = optionOf(key, "set");
    return Object.fromEntries(option.examples.map((name) => [name, choiceWords(option, name)]));
  };
  const again = (event: SubmitEvent) => {
    event.preventDefault();
    checkModel(file, options);
  };
  return (
    <div class="groups">
      <details open={Object.values(checkOptions.value).some((given) => typeof given === "string" && given)}>
        <summary>Its material, and the limits</summary>
        <form onSubmit={again}>
          <Pick
            label="Material"
            choices={{ "": "The usual resin", ...named("material") }}
            ownHint={DENSITY}
            {...entry("material")}
          />
          <Pick
            label="Numeral filling"
            choices={{ "": "None", ...named("fill") }}
            ownHint={DENSITY}
            {...entry("fill")}
          />
          <Pick
            label="The file is drawn in"
            choices={{ "": "Its own units", ...UNITS }}
            {...entry("units")}
          />
          <div class="row">
            <Entry label="Warn above, %" placeholder="1" {...entry("warnAbove")} />
            <Entry label="Fail above, %" placeholder="5" {...entry("failAbove")} />
          </div>
          <Entry
            label="Size tolerance, mm"
            placeholder="0.05"
            hint="How far out of size your dice may come."
            {...entry("sizeTolerance")}
          />
          <button type="submit">Check it again</button>
        </form>
      </details>
    </div>
  );
}

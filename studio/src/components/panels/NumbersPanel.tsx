import { Fragment } from "preact";
import { useEffect } from "preact/hooks";
import { download } from "../../api/client";
import type { DieState, GroupSum } from "../../api/types";
import { about } from "../../logic/notes";
import { capitalised, counted } from "../../logic/words";
import { telling } from "../../store/notices";
import { dieStatus } from "../../store/previews";
import { dialog, die, shownSums, swapping } from "../../store/selection";
import { change, optionOf, placeOf, settingOf } from "../../store/settings";
import { design, jobId } from "../../store/state";
import { Task } from "../../store/tasks";
import { Notes } from "../common/Notes";
import { Progress } from "../common/Progress";
import { Segments } from "../common/Segments";
import { choiceWords } from "../fields/control";
import { EvennessCells, EvennessHeadings, SUMS } from "./Evenness";
import { SwapChips } from "./faces";
import { GoFirst } from "./GoFirst";
import { flaws, ProtectionCharts } from "./Protection";
import { Sicherman } from "./Sicherman";
import { Solver } from "./Solver";

const comparing = new Task<"compare">();
let comparedFor = "";

export function NumbersPanel() {
  const state = die.value;
  useEffect(() => () => (swapping.value = null), []);
  if (!state) return null;
  const save = (suffix: ".svg" | ".toml") => telling(download("numbering", { die: state.id, suffix }));
  return (
    <>
      {state.key ? (
        <>
          <Presets state={state} />
          <section>
            <h2>Swap two faces</h2>
            {swapping.value && <SwapChips />}
            <button type="button" onClick={() => (swapping.value = swapping.value ? null : [])}>
              {swapping.value ? "Cancel the swap" : "Choose two faces"}
            </button>
          </section>
          <section>
            <h2>Copy a die that you own</h2>
            <p class="help">Turn a blank die as you turn yours, and type each number that comes up.</p>
            <button type="button" onClick={() => (dialog.value = "copy")}>
              Copy it from your hand
            </button>
          </section>
        </>
      ) : (
        <Notes notes={about(state.name, state.problems)} isNamed />
      )}
      <div class="groups">
        <Solver key={`${jobId.value} ${state.id}`} state={state} />
        <Sicherman />
        <GoFirst />
        <details>
          <summary>Download this numbering</summary>
          <div class="buttons">
            <button type="button" onClick={() => save(".svg")}>
              As a drawing
            </button>
            <button type="button" onClick={() => save(".toml")}>
              As a file to drop on another die
            </button>
          </div>
        </details>
      </div>
    </>
  );
}

function Presets({ state }: { state: DieState }) {
  const [option, given] = [optionOf("layout", "die"), settingOf("layout", "die")];
  // Unless one is given, the engine picks the numbering that suits the faces.
  const layout = given.from ? given.value : (dieStatus.value?.preview?.figures.layout ?? given.value);
  const own = option.examples.includes(`${layout}`) ? null : layout;
  // The numbering for this font depends on all that the numerals look like.
  const question = JSON.stringify([
    jobId.value,
    state.die,
    { ...design.value.settings, ...state.settings, layout: own },
    state.faces,
    flaws.value,
  ]);
  const compare = () => comparing.start({ task: "compare", die: state.id, ...flaws.value });
  useEffect(() => {
    if (question !== comparedFor) compare();
    comparedFor = question;
  }, [question]);
  const numberings = comparing.result.value?.numberings;
  const nameOf = (preset: string | null) => (preset ? choiceWords(option, preset) : "Your own");
  const isChosen = (preset: string | null) => !preset || preset === layout;
  const choose = (preset: string | null) =>
    telling(
      change({ layout: preset }, placeOf("die")),
      own ? "That replaces your own numbering. Undo brings it back." : undefined,
    );
  const protections = (numberings ?? []).map(({ preset, protection }) => ({
    name: nameOf(preset),
    protection,
    isChosen: isChosen(preset),
  }));
  return (
    <>
      <section>
        <h2>Numbering of {state.name}</h2>
        <p class="help">When high and low numbers are mixed evenly, a flaw in the die favours neither.</p>
        <Progress task={comparing} />
        {comparing.state.value.status === "idle" && (
          <button type="button" onClick={compare}>
            Compare the numberings
          </button>
        )}
        {numberings && (
          <>
            <table class="numberings">
              <thead>
                <tr>
                  <th>How even</th>
                  <EvennessHeadings />
                </tr>
              </thead>
              <tbody>
                {numberings.map(({ preset, evenness, ...touching }) => (
                  <Fragment key={preset}>
                    <tr>
                      <td>
                        <label class="tick">
                          <input
                            type="radio"
                            name="preset"
                            checked={isChosen(preset)}
                            onChange={() => choose(preset)}
                          />
                          {nameOf(preset)}
                        </label>
                      </td>
                      <EvennessCells evenness={evenness} />
                    </tr>
                    <tr class="hinted">
                      <td colSpan={4}>
                        {preset && `${capitalised(option.choiceHints[preset] ?? "")}. `}
                        {touching.sixTouchesNine && "6 touches 9. "}
                        {!!touching.touchingRerolls &&
                          `Re-rolls touch along ${counted(touching.touchingRerolls, "edge")}.`}
                      </td>
                    </tr>
                  </Fragment>
                ))}
              </tbody>
            </table>
            <p class="help">
              Best is as even as is possible. At 0 %, it is no better than numbering at random, and Uneven is
              worse than that. A die with few faces or odd values cannot be even in all three ways.
            </p>
          </>
        )}
      </section>
      <Sums />
      <ProtectionCharts numberings={protections} />
    </>
  );
}

function Sums() {
  const shown = dieStatus.value?.preview?.scene.sums[shownSums.value] ?? [];
  const choices = Object.entries(SUMS).map(([name, [words]]): [string, string] => [name, words]);
  const sizes = [...new Set(shown.map(({ faces }) => faces))].sort((one, other) => one - other);
  return (
    <section>
      <h2>Sums on the die</h2>
      <Segments
        label="Sums on the die"
        choices={[...choices, ["", "None"]]}
        chosen={shownSums.value}
        onChoose={(next) => (shownSums.value = next)}
      />
      {shown.length > 0 && (
        <p class="help">
          This adds up {SUMS[shownSums.value]?.[1]}.{" "}
          {sizes.map((size) => spreadOf(shown.filter(({ faces }) => faces === size))).join(" ")} Green is as
          near as can be, and orange is far off.
        </p>
      )}
    </section>
  );
}

/** How the sums of some groups of one size lie about their ideal. */
function spreadOf(groups: GroupSum[]): string {
  const figure = (number: number) => Number(number.toFixed(1));
  const all = groups.map(({ sum }) => figure(sum));
  const span = [...new Set([Math.min(...all), Math.max(...all)])].join(" to ");
  const [{ faces, ideal }] = groups as [GroupSum];
  if (span === `${ideal}`) return `Groups of ${faces} all come to ${ideal}.`;
  return `Groups of ${faces} come to ${span}, where ${figure(ideal)} would be perfectly even.`;
}

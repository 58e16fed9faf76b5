import type { DieState, Odds, Preview } from "../../api/types";
import { capitalised, isNearlyPerfect } from "../../logic/words";
import { findingsOf, statusOf } from "../../store/previews";
import { chooseDie, chooseSet, die, view } from "../../store/selection";
import { settingOf } from "../../store/settings";
import { dice } from "../../store/state";
import { Badge, standingOf } from "../common/Badge";
import { OddsChart } from "../common/charts";
import { Facts } from "../common/Facts";
import { Notes } from "../common/Notes";
import { Field } from "../fields/Field";
import { Contests } from "./Contests";

const LEAST_SHIFT_MM = 0.0005; // less would read as 0.000

export function FairnessPanel() {
  const isSet = view.value === "set";
  const states = isSet ? dice.value : die.value ? [die.value] : [];
  const level = isSet ? "set" : "die";
  const preview = !isSet && die.value ? statusOf(die.value).preview : null;
  const findings = states.flatMap(findingsOf);
  return (
    <>
      {isSet && <SetTable states={states} />}
      {preview && (
        <section>
          <h2>
            How often each {preview.odds.values.some(({ name }) => /[a-z]/i.test(name)) ? "face" : "number"}{" "}
            of {die.value?.name} comes up
          </h2>
          <OddsChart odds={preview.odds} />
          <p class="help">
            Inside the green band, a die counts as fair. The pale end of a bar is for the worst kind of table.
          </p>
        </section>
      )}
      <Field name="compensate" level={level} />
      {settingOf("compensate", level).value !== "none" && <Field name="vary" level={level} />}
      <p class="help">
        As needed leaves a fair die alone, and changes the depth of some numerals on any other until it is
        fair. The other choices go on until no side is heavier at all, which may show and is not always
        fairer.
      </p>
      <Notes notes={findings} isNamed={isSet} />
      {preview && <Figures preview={preview} />}
      <p class="help">
        The odds are simulated, for a die of exact shape. Bubbles and uneven sanding can matter more.
      </p>
      {isSet ? (
        <Contests />
      ) : (
        <button type="button" onClick={chooseSet}>
          See the odds of the dice together
        </button>
      )}
    </>
  );
}

function SetTable({ states }: { states: DieState[] }) {
  return (
    <section>
      <table>
        <thead>
          <tr>
            <th>Die</th>
            <th>Verdict</th>
            <th class="figure">Odds are off by</th>
          </tr>
        </thead>
        <tbody>
          {states.map((state) => {
            const status = statusOf(state);
            const odds = status.problems.length ? null : status.preview?.odds;
            return (
              <tr key={state.id}>
                <td>
                  <button type="button" class="link" onClick={() => chooseDie(state.id)}>
                    {state.name}
                  </button>
                </td>
                <td>
                  <Badge standing={standingOf(status)} />
                </td>
                <td class="figure">{odds && (isNearlyPerfect(odds) ? "under 0.01 %" : odds.worstText)}</td>
              </tr>
            );
          })}
        </tbody>
      </table>
      <p class="help">
        Odds that are off by 1 % mean that some number comes up 101 or 99 times where it should come up 100. A
        die counts as fair under {`${settingOf("warn_above", "set").value}`} %. The two figures are for the
        kindest table and the harshest.
      </p>
    </section>
  );
}

function Figures({ preview: { figures, odds, shift, heavyLabel } }: { preview: Preview }) {
  const offCentre = Math.hypot(...shift) / 1000;
  const towards = heavyLabel ? `, towards the ${heavyLabel}` : "";
  return (
    <Facts
      title="In figures"
      rows={[
        ["Weight", `${figures.grams.toFixed(2)} g in ${figures.material}`],
        [
          "Its centre of weight",
          offCentre < LEAST_SHIFT_MM
            ? "is in the very middle."
            : `is ${offCentre.toFixed(3)} mm from the middle${towards}. A hair is about 0.07 mm thick.`,
        ],
        ["To prove any bias", proofWords(odds)],
        ["Balancing changed", capitalised(figures.balancing)],
        [
          "For comparison",
          `sanding one side ${odds.sizeTolerance} mm too far would put a chance off by ${odds.sizeToleranceText}.`,
        ],
      ]}
    />
  );
}

function proofWords(odds: Odds): string {
  if (isNearlyPerfect(odds)) return "would take more rolls than anyone will make.";
  return odds.rollsToNotice ? `would take ${odds.rollsToNotice} rolls.` : "";
}

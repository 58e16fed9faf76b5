import { useState } from "preact/hooks";
import type { Gauge } from "../../api/types";
import { about } from "../../logic/notes";
import { capitalised } from "../../logic/words";
import { changeReadings, chooseGauge, measured, measureRefusal, readings } from "../../store/measuring";
import { tell } from "../../store/notices";
import { die } from "../../store/selection";
import { OddsChart } from "../common/charts";
import { Help } from "../common/Explained";
import { Notes } from "../common/Notes";
import { Refused } from "../common/Refused";
import { Segments } from "../common/Segments";

export function Callipers() {
  const { method = "", gauges = [], result } = measured.value ?? {};
  const [heading, ...rows] = result?.rows ?? [];
  const unused = Object.entries(readings.value.across).filter(
    ([key, length]) => length && gauges.length && !gauges.some((gauge) => gauge.key === key),
  );
  const clear = () => {
    changeReadings({ across: {} });
    tell("The readings are cleared. Undo brings them back.");
  };
  if (!die.value?.key) {
    return (
      <>
        <p class="help">
          Readings are compared with the design, so that must be put right first. Yours are kept.
        </p>
        <Notes notes={about(die.value?.name ?? "", die.value?.problems ?? [])} isNamed />
      </>
    );
  }
  return (
    <>
      <section>
        <h2>Measure the {die.value?.name} that you made</h2>
        <Help text={`Use callipers. ${method} Type each reading, or drop a file of them.`} />
        <div class="readings">
          {gauges.map((gauge) => (
            <ReadingField key={`${die.value?.id} ${gauge.key}`} gauge={gauge} />
          ))}
        </div>
        <div class="row callipers">
          <Segments
            label="Units of the readings"
            choices={[
              ["mm", "mm"],
              ["in", "inches"],
            ]}
            chosen={readings.value.units}
            onChoose={(units) => changeReadings({ units })}
          />
          <label>
            Callipers true to, mm
            <input
              type="text"
              inputMode="decimal"
              data-settled=""
              value={readings.value.error}
              onInput={(event) => changeReadings({ error: event.currentTarget.value }, "error")}
            />
          </label>
        </div>
        <Refused why={measureRefusal.value} />
        {unused.length > 0 && (
          <p class="note warning">
            The design has changed since you measured{" "}
            {unused.map(([key, length]) => `${key} (${length})`).join(", ")}. It has no such pair now, so that
            is kept but not used.
          </p>
        )}
      </section>
      {result && heading && (
        <section>
          <h2>What to sand</h2>
          <Help text={result.advice} />
          <table aria-label="What to sand">
            <thead>
              <tr>
                {heading.map((title) => (
                  <th key={title}>{capitalised(title)}</th>
                ))}
              </tr>
            </thead>
            <tbody>
              {rows.map((row) => (
                <tr key={`${row}`}>
                  {row.map((cell, at) => (
                    <td key={heading[at]}>{cell}</td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        </section>
      )}
      {result && <Notes notes={result.findings} />}
      {result && (
        <section>
          <h2>Its odds now</h2>
          <p>{result.reason}</p>
          <OddsChart odds={result.odds} />
        </section>
      )}
      {Object.values(readings.value.across).some(Boolean) && (
        <div class="buttons">
          <button type="button" class="quiet" onClick={clear}>
            Clear the readings
          </button>
        </div>
      )}
    </>
  );
}

function ReadingField({ gauge }: { gauge: Gauge }) {
  const [name] = gauge.names as [string];
  const [isTyping, setTyping] = useState(false);
  // Half of a reading is always wrong, so the complaint waits until the maker has moved on.
  const problem = isTyping ? undefined : measured.value?.problems.find((each) => each.face === name);
  const next = (event: KeyboardEvent) => {
    if (event.key !== "Enter") return;
    const field = event.currentTarget as HTMLInputElement;
    const fields = [...(field.closest(".readings")?.querySelectorAll("input") ?? [])];
    field.blur();
    fields[fields.indexOf(field) + 1]?.focus();
  };
  return (
    <>
      <label>
        <span>{gauge.names.length > 1 ? gauge.key : `Showing ${name}`}</span>
        <input
          type="text"
          inputMode="decimal"
          enterKeyHint="next"
          placeholder={readings.value.units === "in" ? (gauge.mm / 25.4).toFixed(4) : gauge.mm.toFixed(2)}
          data-settled=""
          value={readings.value.across[gauge.key] ?? ""}
          aria-invalid={!!problem}
          onFocus={() => chooseGauge(gauge)}
          onBlur={() => setTyping(false)}
          onKeyDown={next}
          onInput={(event) => {
            setTyping(true);
            changeReadings(
              { across: { ...readings.value.across, [gauge.key]: event.currentTarget.value } },
              `face ${name}`,
            );
          }}
        />
      </label>
      {problem && (
        <p class="refusal" role="alert">
          {gauge.key}: {problem.message}
        </p>
      )}
    </>
  );
}

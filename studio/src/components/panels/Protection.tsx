import { signal } from "@preact/signals";
import { useState } from "preact/hooks";
import type { Protection } from "../../api/types";
import { Entry } from "../common/Entry";

/** The flaws that numberings are compared by, and searched against, as typed. An empty one is the usual. */
export const flaws = signal({ shift: "", squash: "" });

const figure = (number: number) => `${Number(Number(number.toFixed(5)).toPrecision(2))}`;
const percent = (share: number) => `${figure(100 * share)} %`;
const CHARTS = [
  ["shiftMean", "A bubble moves the average roll by", figure],
  ["shiftValue", "A bubble puts one number off by", percent],
  ["squashMean", "A squash moves the average roll by", figure],
  ["squashValue", "A squash puts one number off by", percent],
] as const;

interface NamedProtection {
  name: string;
  protection: Protection;
  isChosen: boolean;
}

/** A chart for each flaw and figure, with a bar for each numbering; and the sizes of the flaws. */
export function ProtectionCharts({ numberings }: { numberings: NamedProtection[] }) {
  const first = numberings[0]?.protection;
  return (
    <section>
      <h2>What a flaw would do</h2>
      {first &&
        CHARTS.map(([key, title, words]) => {
          const longest = Math.max(...numberings.map(({ protection }) => protection[key]), 1e-5);
          if (numberings.every(({ protection }) => words(protection[key]) === words(first[key])))
            return (
              <p key={key} class="protection">
                <b>
                  {title} {words(first[key])},
                </b>{" "}
                with any of these.
              </p>
            );
          return (
            <table key={key} class="protection">
              <caption>{title}</caption>
              <tbody>
                {numberings.map(({ name, protection, isChosen }) => (
                  <tr key={name} class={isChosen ? "chosen" : ""}>
                    <th scope="row">{name}</th>
                    <td>
                      <i style={{ width: `${(100 * protection[key]) / longest}%` }} />
                    </td>
                    <td class="figure">{words(protection[key])}</td>
                  </tr>
                ))}
              </tbody>
            </table>
          );
        })}
      {first && (
        <p class="help">
          Shorter is better. The bubble moves the weight of this {first.size} mm die by {first.shift} mm, and
          the squash makes it {first.squash} % short one way. Each is where it does most harm, on a simulated
          table.
          {first.isThrown && " So large a flaw had to be thrown, so allow for luck."}
        </p>
      )}
      <FlawSizes usual={first} />
    </section>
  );
}

function FlawSizes({ usual }: { usual?: Protection }) {
  const [typed, setTyped] = useState(flaws.value);
  const entry = (key: keyof typeof typed) => ({
    value: typed[key],
    placeholder: flaws.value[key] ? "" : `${usual?.[key] ?? ""}`,
    onInput: (value: string) => setTyped({ ...typed, [key]: value }),
  });
  const apply = (event: SubmitEvent) => {
    event.preventDefault();
    flaws.value = typed;
  };
  return (
    <form onSubmit={apply}>
      <div class="row">
        <Entry label="Off centre by, mm" {...entry("shift")} />
        <Entry label="Squashed by, %" {...entry("squash")} />
      </div>
      <button type="submit">Compare with these flaws</button>
    </form>
  );
}

/** One numbering's protection, as a sentence. */
export function protectionWords({ shift, squash, ...moves }: Protection): string {
  const effect = (mean: number, value: number) =>
    `moves the average roll by ${figure(mean)} and one number's chance by ${percent(value)}`;
  return `A shift of ${shift} mm ${effect(moves.shiftMean, moves.shiftValue)}. A squash of ${squash} % ${effect(moves.squashMean, moves.squashValue)}.`;
}

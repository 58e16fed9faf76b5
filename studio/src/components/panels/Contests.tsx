import { signal } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";
import { get, messageOf } from "../../api/client";
import type { Contests as Answer, Distribution } from "../../api/types";
import { dice } from "../../store/state";
import { askSoon } from "../../store/watching";
import { Notes } from "../common/Notes";

const MOST_DICE = 40;
const MOST_OF_EACH = 20;
const [WIDTH, HEIGHT, LEFT, TOP, FOOT] = [340, 110, 44, 7, 18];

/** How many of each die are rolled, by its id. It is not saved with the job. */
const counts = signal<Record<string, number>>({});

/** The odds of the set's dice against each other, and of their sum. */
export function Contests() {
  const sound = dice.value.filter((state) => state.key);
  const countOf = (id: string, place: number) => counts.value[id] ?? (place < MOST_DICE ? 1 : 0);
  const rolled = sound.map((state, place) => ({ ...state, count: countOf(state.id, place) }));
  const taken = rolled.filter(({ count }) => count).slice(0, MOST_DICE);
  const answer = useContests(taken);
  const setCount = (id: string, typed: number) => {
    if (Number.isInteger(typed))
      counts.value = { ...counts.value, [id]: Math.min(Math.max(typed, 0), MOST_OF_EACH) };
  };
  return (
    <section class="contests" aria-label="The dice together">
      <h2>The dice together</h2>
      <details>
        <summary>Choose how many of each to roll</summary>
        <div class="counts">
          {rolled.map(({ id, name, count }) => (
            <label key={id}>
              <input
                type="number"
                min={0}
                max={MOST_OF_EACH}
                value={count}
                aria-label={`How many of ${name}`}
                onInput={(event) => setCount(id, event.currentTarget.valueAsNumber)}
              />
              {name}
            </label>
          ))}
        </div>
        <p class="help">Give 0 to leave a die out. Up to {MOST_DICE} kinds are compared.</p>
      </details>
      {typeof answer === "string" && <p class="help">{answer}</p>}
      {typeof answer === "object" && (
        <>
          {answer.names.length > 1 && <Wins {...answer} />}
          {answer.distributions.map((each) => (
            <Sums key={each.title} {...each} />
          ))}
          <Notes notes={answer.findings} />
          <p class="help">{answer.counting}</p>
        </>
      )}
    </section>
  );
}

/** The odds for these dice, or else words that say why there are none. */
function useContests(
  taken: { id: string; name: string; key: string | null; count: number }[],
): Answer | string {
  const [answer, setAnswer] = useState<Answer | string>("Working out the odds…");
  useEffect(() => {
    if (!taken.length) return setAnswer("Choose at least one die.");
    const asked = { dice: taken.map(({ id }) => id).join(), counts: taken.map(({ count }) => count).join() };
    return askSoon(() => get("contests", asked).catch(messageOf), setAnswer);
  }, [JSON.stringify(taken.map(({ id, name, key, count }) => [id, name, key, count]))]);
  return answer;
}

function Wins({ names, means, wins }: Answer) {
  const standing = (one: number, other: number) => {
    const lead = (wins[one]?.[other]?.share ?? 0) - (wins[other]?.[one]?.share ?? 0);
    if (lead === 0) return "";
    return lead > 0 ? "ahead" : "behind";
  };
  return (
    <>
      <h3>How often the die on the left rolls higher</h3>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a wide table is scrolled with the keys */}
      <section class="scrolling" aria-label="Each die against each other one" tabIndex={0}>
        <table>
          <thead>
            <tr>
              <td />
              <th>Mean</th>
              {names.map((name) => (
                <th key={name}>{name}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {names.map((name, one) => (
              <tr key={name}>
                <th scope="row">{name}</th>
                <td>{means[one]?.toFixed(2)}</td>
                {wins[one]?.map(({ text, exact }, other) => (
                  <td key={names[other]} class={standing(one, other)} title={`Exactly ${exact}`}>
                    {one !== other && text}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </section>
      <p class="help">Blue is ahead: it wins more often than it loses. Orange is behind.</p>
    </>
  );
}

function Sums({ title, sums }: Distribution) {
  const likeliest = sums.reduce((best, each) => (each.share > best.share ? each : best));
  const [step, foot] = [(WIDTH - LEFT) / sums.length, HEIGHT - FOOT];
  const every = Math.ceil((7 * Math.max(...sums.map(({ sum }) => sum.length)) + 6) / step);
  return (
    <>
      <h3>{title}</h3>
      <svg class="chart" viewBox={`0 0 ${WIDTH} ${HEIGHT}`} role="img" aria-label={title}>
        <line class="rule" x1={LEFT} x2={WIDTH} y1={TOP} y2={TOP} />
        <line class="axis" x1={LEFT} x2={WIDTH} y1={foot} y2={foot} />
        <text x={LEFT - 6} y={TOP + 3.5} text-anchor="end">
          {likeliest.exactly}
        </text>
        {sums.map(({ sum, share, exactly, atLeast }, place) => {
          const [middle, width] = [LEFT + (place + 0.5) * step, Math.min(0.8 * step, 34)];
          const height = ((foot - TOP) * share) / likeliest.share;
          return (
            <g key={sum} class="bar less">
              <title>{`${sum}: ${exactly}; at least that, ${atLeast}`}</title>
              <rect x={middle - width / 2} y={foot - height} width={width} height={height} />
              {place % every === 0 && (
                <text x={middle} y={HEIGHT - 3} text-anchor="middle">
                  {sum}
                </text>
              )}
            </g>
          );
        })}
      </svg>
      <details>
        <summary>In figures</summary>
        <table>
          <thead>
            <tr>
              <td />
              <th>Exactly</th>
              <th>At least</th>
            </tr>
          </thead>
          <tbody>
            {sums.map(({ sum, exactly, atLeast }) => (
              <tr key={sum}>
                <th scope="row">{sum}</th>
                <td>{exactly}</td>
                <td>{atLeast}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </details>
    </>
  );
}

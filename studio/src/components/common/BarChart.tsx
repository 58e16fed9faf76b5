export interface Bar {
  label: string;
  /** The share by which it comes up more often than it should: the low and the high estimate. */
  change: [number, number];
  /** The changes, from least to greatest, that are no cause for worry. */
  band: [number, number];
}

const [LEFT, FOOT, LINE] = [48, 18, 11];

/** Bars about a fair chance. Its text is 10 high, in the units of `size`. */
export function BarChart(props: { bars: Bar[]; title: string; size?: [number, number] }) {
  const { bars, title, size: [across, tall] = [340, 140] } = props;
  const narrowest = Math.min(...bars.map((bar) => bar.band[1]));
  const most = roundUp(Math.max(1.2 * narrowest, 1e-4, ...bars.flatMap((bar) => bar.change.map(Math.abs))));
  const least = -Math.min(most, 1); // nothing comes up less often than never
  const y = (change: number) => 7 + ((most - change) * (tall - FOOT - 14)) / (most - least);
  const step = (across - LEFT) / bars.length;
  // Numbers can be skipped and still be followed. Words cannot, so they are cut short.
  const room = Math.max(Math.floor(step / 5.5), 4);
  const short = (label: string) =>
    label.length > room && /[a-z]/i.test(label) ? `${label.slice(0, room - 1)}…` : label;
  const every = Math.ceil(
    Math.max(...bars.map(({ label }) => (/[a-z]/i.test(label) ? 5.5 : 7) * short(label).length)) / step,
  );
  const band = bars.map(({ band }, place) => {
    const [bottom, top] = [y(Math.max(band[0], least)), y(Math.min(band[1], most))];
    return `M${LEFT + place * step} ${top}h${step}V${bottom}h${-step}z`;
  });
  return (
    <svg class="chart" viewBox={`0 0 ${across} ${tall}`} role="img" aria-label={title}>
      <path class="band" d={band.join("")} />
      {[most, 0, least].map((level) => (
        <g key={level}>
          <line class={level ? "rule" : "axis"} x1={LEFT} x2={across} y1={y(level)} y2={y(level)} />
          {(!level || Math.abs(y(level) - y(0)) > LINE) && (
            <text x={LEFT - 6} y={y(level) + 3.5} text-anchor="end">
              {levelWords(level)}
            </text>
          )}
        </g>
      ))}
      {bars.map(({ label, change }, place) => {
        const [low, high] = change;
        const [near, far] = Math.abs(low) <= Math.abs(high) ? [low, high] : [high, low];
        const [middle, width] = [LEFT + (place + 0.5) * step, Math.min(0.66 * step, 26)];
        const reach = (to: number) => ({
          x: middle - width / 2,
          width,
          y: y(Math.max(to, 0)),
          height: Math.abs(y(to) - y(0)),
        });
        return (
          <g key={place} class={`bar ${far > 0 ? "more" : "less"}`}>
            <title>{`${label}: ${[...new Set([percent(near), percent(far)])].join(" to ")}`}</title>
            <rect class="far" {...reach(far)} />
            <rect {...reach(near)} />
            <circle cx={middle} cy={y(0)} r={Math.min(2, step / 4)} />
            {place % every === 0 && (
              <text class={step < 18 ? "tight" : ""} x={middle} y={tall - 3} text-anchor="middle">
                {short(label)}
              </text>
            )}
          </g>
        );
      })}
    </svg>
  );
}

function levelWords(change: number): string {
  if (change > 1) return `${change + 1} times`;
  return change ? percent(change) : "fair";
}

function percent(share: number): string {
  return `${share < 0 ? "−" : "+"}${Number((100 * Math.abs(share)).toPrecision(2))} %`;
}

function roundUp(number: number): number {
  const power = 10 ** Math.floor(Math.log10(number));
  return power * ([1, 1.5, 2, 3, 5, 7.5].find((step) => step * power >= number) ?? 10);
}

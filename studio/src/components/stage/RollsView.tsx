import { signal } from "@preact/signals";
import { chartedDie, type Judged, type JudgedDie, rollsAnswer } from "../../store/rolls";
import { Badge, type Standing } from "../common/Badge";
import { type Bar, BarChart } from "../common/BarChart";

const STANDINGS: Record<JudgedDie["verdict"], Standing> = {
  biased: "fail",
  suspect: "warn",
  even: "pass",
  "too-few": "waiting",
};

const narrow = matchMedia("(width < 800px)");
const isNarrow = signal(narrow.matches);
narrow.addEventListener("change", () => (isNarrow.value = narrow.matches));

export function RollsBadge({ die }: { die: JudgedDie }) {
  return <Badge standing={STANDINGS[die.verdict]} words={die.badge} />;
}

export function RollsChart() {
  const die = chartedDie.value;
  const refusal = rollsAnswer.value?.refusal;
  if (refusal)
    return <p class="empty">These rolls are not judged yet. The reason is below the box that holds them.</p>;
  if (!die) return <p class="empty">Roll your die, and enter what it shows. The chart grows here.</p>;
  // One throw of a very rare total would dwarf every other bar.
  const rare = Math.min(1 / die.n, Math.max(...die.values.map(({ fair }) => fair)) / 10);
  const bars = die.values
    .filter(({ fair }) => fair >= rare)
    .map(
      ({ label, share, fair, luck }): Bar => ({
        label,
        change: [share / fair - 1, share / fair - 1],
        band: [luck[0] / fair - 1, luck[1] / fair - 1],
      }),
    );
  const title = [
    die.name && `${die.name}: `,
    "How much more or less often each value was rolled",
    bars.length < die.values.length ? ", but for the rarest" : "",
  ].join("");
  return (
    <figure class="rolled">
      <BarChart bars={bars} title={title} size={isNarrow.value ? [270, 150] : [540, 300]} />
      <figcaption class="help">{title}. Luck alone explains a bar within the green band.</figcaption>
    </figure>
  );
}

export function RollsVerdict({ judged }: { judged: Judged }) {
  const die = chartedDie.value ?? judged.dice[0];
  if (!die) return null;
  return (
    <section class="verdict pinned of-rolls" aria-label="Verdict" aria-live="polite">
      <RollsBadge die={die} />
      <p>
        <b>{die.headline}</b> {die.cause || die.evidence}
        <small>{die.nextStep}</small>
      </p>
    </section>
  );
}

// The large view of real rolls, and of simulated ones.
import type { JudgedDie } from "../../api/types";
import { counted } from "../../logic/words";
import { chartedDie, rollsAnswer } from "../../store/rolls";
import { throwing, thrownName } from "../../store/throws";
import { Badge, type Standing } from "../common/Badge";
import { CountsChart } from "../common/charts";

const STANDINGS: Record<JudgedDie["verdict"], Standing> = {
  biased: "fail",
  suspect: "warn",
  even: "pass",
  "too-few": "waiting",
};
const UNLIKELY = 0.01;

export function RollsBadge({ die }: { die: JudgedDie }) {
  return <Badge standing={STANDINGS[die.verdict]} words={die.badge} />;
}

export function RollsChart() {
  const die = chartedDie.value;
  if (rollsAnswer.value?.refusal)
    return <p class="empty">These rolls are not judged yet. The reason is below the box that holds them.</p>;
  if (!die) return <p class="empty">Roll your die, and enter what it shows. The chart grows here.</p>;
  return <CountsChart values={die.values} rolls={die.n} name={die.name} />;
}

/** It is there from the start, so that the pad's buttons stay put when the first roll is judged. */
export function RollsVerdict() {
  const die = chartedDie.value;
  const whyNone = rollsAnswer.value?.refusal ? "The rolls cannot be read yet." : "There are no rolls yet.";
  return (
    <section class="verdict pinned" aria-label="Verdict" aria-live="polite">
      {die ? <RollsBadge die={die} /> : <Badge standing="waiting" words="No verdict" />}
      <p>{die ? `${die.headline} ${counted(die.n, "roll")}.` : whyNone}</p>
    </section>
  );
}

export function ThrowsChart() {
  const thrown = throwing.result.value;
  if (thrown) return <CountsChart values={thrown.values} rolls={thrown.throws} name={thrownName.value} />;
  return (
    <p class="empty">
      {throwing.state.value.status === "running" ? "Throwing…" : "How the throws fall is shown here."}
    </p>
  );
}

export function ThrowsVerdict() {
  const thrown = throwing.result.value;
  if (!thrown) return null;
  const isUneven = (thrown.chance ?? 1) < UNLIKELY;
  return (
    <section class="verdict pinned" aria-label="Verdict" aria-live="polite">
      <Badge standing={isUneven ? "warn" : "pass"} words={isUneven ? "Uneven" : "Even"} />
      <p>
        A fair die {isUneven ? "would seldom" : "could"} roll like these {thrown.throws.toLocaleString("en")}{" "}
        simulated throws.
        {thrown.mean !== null &&
          ` Their average is ${thrown.mean.toFixed(2)}, where ${thrown.fairMean.toFixed(2)} is fair.`}
      </p>
    </section>
  );
}

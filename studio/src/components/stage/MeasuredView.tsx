import { VERDICTS } from "../../logic/words";
import { chosenGauge, measured, readings } from "../../store/measuring";
import { die } from "../../store/selection";
import { Badge } from "../common/Badge";

export function MeasuredVerdict() {
  const { result, gauges = [] } = measured.value ?? {};
  const left = gauges.filter((gauge) => !readings.value.across?.[gauge.key]?.trim()).length;
  const waiting = left
    ? `${left} of ${gauges.length} readings to go.`
    : "It needs a sound reading of each size.";
  return (
    <section class="verdict pinned" aria-label="Verdict" aria-live="polite">
      {result ? <Badge standing={result.odds.verdict} /> : <Badge standing="waiting" words="Measuring" />}
      {result ? (
        <p>
          As measured, this {die.value?.name} {VERDICTS[result.odds.verdict]}.
        </p>
      ) : (
        <p>{waiting}</p>
      )}
    </section>
  );
}

export function measuringHint(): string {
  const [one, other] = chosenGauge.value?.names ?? [];
  if (!one) return "Choose a reading, and the die turns to it.";
  return other ? `One jaw on ${one}, the other on ${other} underneath.` : `Its height when it shows ${one}.`;
}

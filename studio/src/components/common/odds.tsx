import type { Odds } from "../../api/types";
import { type Bar, BarChart } from "./BarChart";

export const VERDICTS = {
  pass: "should roll fairly",
  unknown: "could not be shown to be fair",
  warn: "may be slightly biased",
  fail: "will probably be biased",
};

export function isNearlyPerfect(odds: Odds): boolean {
  return odds.verdict !== "unknown" && odds.worst < 0.00005;
}

/** `noun` is what a roll shows: a value or, where the numbering is unknown, a face. */
export function verdictSentence(name: string, odds: Odds, noun = "value"): string {
  if (odds.straysText)
    return `${name} has even ${noun}s, but ${odds.straysText.replace(" %", "\u00a0%")} of throws show none of them.`;
  const verdict = VERDICTS[odds.verdict];
  if (odds.verdict === "unknown") return `${name} ${verdict}.`;
  if (isNearlyPerfect(odds)) return `${name} ${verdict}: no ${noun} is off by even 0.01\u00a0%.`;
  return `${name} ${verdict}: its worst ${noun} is off by ${odds.worstText.replace(" %", "\u00a0%")}.`;
}

/** `faces` names the bars, where the numbering is unknown. */
export function OddsChart({ odds, faces }: { odds: Odds; faces?: string[] }) {
  const bars = odds.values.map(
    ({ value, change }, place): Bar => ({
      label: faces?.[place] ?? `${Number(value.toFixed(2))}`,
      change,
      band: [-odds.warnAbove, odds.warnAbove],
    }),
  );
  return (
    <BarChart bars={bars} title={`How much more or less often each ${faces ? "face" : "value"} comes up`} />
  );
}

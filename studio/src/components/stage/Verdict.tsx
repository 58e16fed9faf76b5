import type { CheckedDie, DieState, Note } from "../../api/types";
import { byCause } from "../../logic/notes";
import { counted, inAList, VERDICTS, verdictSentence } from "../../logic/words";
import { checkedDie } from "../../store/checking";
import { applyRemedy } from "../../store/edits";
import { exportedDice } from "../../store/exporting";
import { mouldKind } from "../../store/moulds";
import { problemsOf, statusOf } from "../../store/previews";
import { die, tab, view } from "../../store/selection";
import { settingOf } from "../../store/settings";
import { dice as allDice, design } from "../../store/state";
import { Badge, type Standing, standingOf, worstStanding } from "../common/Badge";
import { Notes } from "../common/Notes";
import { hasHeavySide } from "./HeavySide";

/** How the dice in view stand, in one sentence; or else what stops them being made. */
export function Verdict() {
  if (checkedDie.value) return <CheckedVerdict checked={checkedDie.value.die} />;
  if (tab.value === "check") return null;
  const dice = diceInView();
  const problems: Note[] = [...design.value.problems, ...dice.flatMap(problemsOf)];
  const isBusy = dice.some((state) => !statusOf(state).isCurrent);
  const standing = worstStanding(dice);
  const findings = dice.flatMap((state) => statusOf(state).preview?.findings ?? []);
  const warnings = byCause(
    findings.filter((note) => note.severity !== "info" && !note.code?.startsWith("bias")),
    dice.length > 1,
  ).length;
  return (
    <section
      class={`verdict ${problems.length ? "problems" : ""}`}
      aria-label="Verdict"
      aria-live="polite"
      aria-busy={isBusy}
    >
      {problems.length ? (
        <Notes notes={problems} isNamed />
      ) : (
        <>
          <Badge standing={standing} />
          <p>{sentence(dice, standing)}</p>
          <RimButton dice={dice} />
          <BalanceButton dice={dice} />
          {tab.value !== "fairness" && (
            <button
              type="button"
              class={`quiet ${warnings ? "warns" : "wide-only"}`}
              onClick={() => (tab.value = "fairness")}
            >
              {warnings ? counted(warnings, "warning") : "See the odds"}
            </button>
          )}
        </>
      )}
    </section>
  );
}

function CheckedVerdict({ checked }: { checked: CheckedDie }) {
  const isMismatch = checked.findings.some(({ code }) => code === "job-mismatch");
  return (
    <section class="verdict pinned" aria-label="Verdict">
      {isMismatch ? (
        <>
          <Badge standing="problem" words="Not of this set" />
          <p>This {checked.name} is not like any die of this set.</p>
        </>
      ) : (
        <>
          <Badge standing={checked.odds.verdict} />
          <p>{verdictSentence(`This ${checked.name}`, checked.odds)}</p>
        </>
      )}
    </section>
  );
}

/** On a phone the verdict scrolls away while the picture stays, so the picture carries its badge. */
export function CornerBadge() {
  return (
    <span class="corner" aria-hidden="true">
      <Badge standing={design.value.problems.length ? "problem" : worstStanding(diceInView())} />
    </span>
  );
}

function diceInView(): DieState[] {
  const isSet = view.value === "set" || (view.value === "mould" && mouldKind.value === "slab");
  if (!isSet) return die.value ? [die.value] : [];
  return tab.value === "export" ? exportedDice.value : allDice.value;
}

/** The rim that would keep a die's raised labels off the table, if it rests on them. */
function rimFor(state: DieState): number {
  const note = statusOf(state).preview?.findings.find(({ code }) => code === "rests-on-numerals");
  return Number(note?.remedies[0]?.changes.bumpers ?? 0);
}

function RimButton({ dice }: { dice: DieState[] }) {
  const leaning = dice.filter(rimFor);
  const ids = leaning.map((state) => state.id);
  const addRim = () => applyRemedy(ids, { bumpers: Math.max(...leaning.map(rimFor)) });
  return leaning.length ? (
    <button type="button" class="primary" onClick={addRim}>
      Add a rim
    </button>
  ) : null;
}

/** Only for dice whose balancing is off. Any other goal is the maker's choice, and a further one can be worse. */
function BalanceButton({ dice }: { dice: DieState[] }) {
  const unbalanced = dice.filter((state) => settingOf("compensate", "die", state).value === "none");
  const canGain = unbalanced.some((state) => {
    const preview = statusOf(state).preview;
    return !!preview && hasHeavySide(preview.shift) && preview.odds.worst > preview.odds.warnAbove;
  });
  const ids = unbalanced.map((state) => state.id);
  const balance = () => applyRemedy(ids, { compensate: "auto" });
  return canGain && !dice.some(rimFor) ? (
    <button type="button" class="primary" onClick={balance}>
      {dice.length > 1 ? "Balance them" : "Balance it"}
    </button>
  ) : null;
}

function sentence(dice: DieState[], standing: Standing): string {
  if (standing === "waiting") return "Weighing the dice…";
  const worst = dice.filter((state) => standingOf(statusOf(state)) === standing);
  const odds = worst[0] && statusOf(worst[0]).preview?.odds;
  if (worst.length === 1 && worst[0] && odds) return verdictSentence(worst[0].name, odds);
  if (standing === "pass")
    return `${dice.length === 2 ? "Both" : `All ${dice.length}`} dice should roll fairly.`;
  const names = worst.length > 4 ? `${worst.length} of the dice` : inAList(worst.map((state) => state.name));
  return `${names} ${VERDICTS[standing === "problem" ? "fail" : standing]}.`;
}

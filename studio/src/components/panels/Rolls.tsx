import type { Judged } from "../../api/types";
import { listedRolls, withoutLastRoll, withRoll } from "../../logic/rollText";
import { LOGS, take } from "../../store/drops";
import { tell } from "../../store/notices";
import {
  changeRolls,
  chartedDie,
  chartedName,
  log,
  NO_ROLLS,
  ownDice,
  rollsAnswer,
  showLog,
  startLog,
} from "../../store/rolls";
import { dice, studio } from "../../store/state";
import { ButtonGroup } from "../common/ButtonGroup";
import { Help } from "../common/Explained";
import { FileButton } from "../common/FileButton";
import { Notes } from "../common/Notes";
import { RollsBadge } from "../stage/RollsView";
import { RolledDie } from "./RolledDie";
import { RollsQuestion, RollsReading } from "./RollsReading";

const MOST_TAPPED = 120;

export function Rolls() {
  const [{ text, die, readAs }, answer, charted] = [log.value, rollsAnswer.value, chartedDie.value];
  const faces = die || ownDice.value.length ? (answer?.faces ?? []) : [];
  const isList = !!listedRolls(text) && readAs !== "counts";
  const clear = () => {
    changeRolls(NO_ROLLS);
    tell("The rolls are cleared. Undo brings them back.");
  };
  return (
    <>
      <RolledDie />
      {isList && faces.length > 0 && faces.length <= MOST_TAPPED && (
        <ButtonGroup class={`chips pad ${padColumns(faces.length)}`} label="Tap each roll">
          {faces.map(({ value, word }) => (
            <button
              key={value}
              type="button"
              onClick={() => changeRolls({ text: withRoll(log.value.text, value) })}
            >
              {value}
              {word && <small>{word}</small>}
            </button>
          ))}
        </ButtonGroup>
      )}
      <textarea
        rows={3}
        aria-label="The rolls"
        placeholder="Or type them here, or paste a list, a table or a dice bot's chat."
        data-settled=""
        value={text}
        onInput={(event) =>
          changeRolls(
            { text: event.currentTarget.value },
            event.inputType === "insertFromPaste" ? "" : event.inputType,
          )
        }
      />
      {answer?.refusal && <RollsQuestion answer={answer} />}
      <div class="buttons">
        {text && isList && (
          <button type="button" onClick={() => changeRolls({ text: withoutLastRoll(log.value.text) })}>
            Take back the last
          </button>
        )}
        <FileButton accept={LOGS} onFile={take}>
          Open a log or a spreadsheet
        </FileButton>
        {text && (
          <button type="button" onClick={() => startLog()}>
            Roll another die
          </button>
        )}
        {text && (
          <button type="button" class="quiet" onClick={clear}>
            Clear
          </button>
        )}
      </div>
      {answer?.overall && <EachDie judged={answer} />}
      {charted && (
        <section aria-label="What the rolls show" class="inset">
          <p>
            {charted.evidence} {charted.cause}
          </p>
          <Help text={charted.nextStep} />
        </section>
      )}
      {text && <RollsReading />}
      <Notes notes={answer?.findings ?? []} isNamed />
      <OtherLogs />
    </>
  );
}

/** The class that fills the pad's rows best. With none, it has five columns. */
function padColumns(count: number): string {
  if (count % 5 === 0) return "";
  return count % 6 === 0 ? "in-sixes" : "in-fours";
}

function EachDie({ judged }: { judged: Judged }) {
  return (
    <fieldset class="rolled-dice">
      <legend>{judged.overall}</legend>
      {judged.dice?.map((each) => (
        <button
          key={each.name}
          type="button"
          aria-pressed={each === chartedDie.value}
          onClick={() => (chartedName.value = each.name)}
        >
          <span>{each.name}</span>
          <small>{each.n} rolls</small>
          <RollsBadge die={each} />
        </button>
      ))}
    </fieldset>
  );
}

function OtherLogs() {
  const logs = studio.value?.otherLogs ?? [];
  const names = (ids: string[]) =>
    dice.value
      .filter(({ id }) => ids.includes(id))
      .map(({ name }) => name)
      .join(" and ");
  return logs.length ? (
    <section aria-label="Other rolls">
      <h3>Other rolls</h3>
      {logs.map(({ id, die, ownDice, start }) => (
        <button key={id} type="button" class="other-log" onClick={() => showLog(id)}>
          <b>{names(ownDice) || die || "A log"}</b>
          <span class="origin">{start || "Cleared. Undo brings the rolls back."}</span>
        </button>
      ))}
    </section>
  ) : null;
}

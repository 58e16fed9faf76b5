import { Fragment } from "preact";
import type { Exported } from "../../api/types";
import { counted, inAList } from "../../logic/words";
import { showFolder } from "../../store/application";
import { downloadFiles, exportedDice, exporting, makeFiles } from "../../store/exporting";
import { mouldKind } from "../../store/moulds";
import { telling } from "../../store/notices";
import { findingsOf, problemsOf, statusOf } from "../../store/previews";
import { view } from "../../store/selection";
import { change, placeOf, route, settingOf } from "../../store/settings";
import { catalogue, design, dice } from "../../store/state";
import { isMilled } from "../../store/toolpaths";
import { Arrival } from "../common/Arrival";
import { Badge, worstStanding } from "../common/Badge";
import { ButtonGroup } from "../common/ButtonGroup";
import { Help } from "../common/Explained";
import { Notes } from "../common/Notes";
import { Progress } from "../common/Progress";
import { Field } from "../fields/Field";
import { BlankSizes } from "./BlankSizes";
import { CastingAmounts } from "./CastingAmounts";
import { Toolpaths } from "./Toolpaths";

export function ExportPanel() {
  const chosen = route.value;
  const choose = async (name: string) => {
    if ((await telling(change({ route: name }, placeOf("set")))) && name === "casting") view.value = "mould";
  };
  return (
    <>
      <h2>How will you make the dice?</h2>
      <ButtonGroup class={chosen ? "routes" : "jobs"} label="Route">
        {Object.entries(catalogue.value?.routes ?? {}).map(([name, { title, summary }]) => (
          <button
            key={name}
            type="button"
            class="card"
            aria-label={title}
            aria-pressed={name === design.value.route}
            onClick={() => choose(name)}
          >
            <b>{title}</b>
            {!chosen && <span>{summary}</span>}
          </button>
        ))}
      </ButtonGroup>
      <Help text={chosen?.summary ?? "Each keeps its own settings, and none of them changes your design."} />
      {(chosen || settingOf("format", "set").from) && (
        <>
          {mouldKind.value !== "none" && <CastingAmounts />}
          {chosen?.fields.map((name) => (
            <Fragment key={name}>
              {name === "blank_size" ? (
                <BlankSizes />
              ) : (
                <Field name={name} level="set" isExplained forRoute />
              )}
              {/* Right under the cutters, so that a change of one is seen. */}
              {name === "rough" && <Toolpaths />}
            </Fragment>
          ))}
          {!chosen && isMilled.value && <Toolpaths />}
          <Field name="format" level="set" isExplained forRoute />
          {(dice.value.length > 1 || design.value.settings.only) && (
            <Field name="only" level="set" forRoute />
          )}
          <Outcome />
          <Finish />
        </>
      )}
    </>
  );
}

/** What stands in the export's way, or what to know about its files. */
function Outcome() {
  const made = exporting.result.value;
  // A problem with one of the route's fields is shown beside that field.
  const unplaced = exportedDice.value
    .flatMap(problemsOf)
    .filter(({ option }) => !route.value?.fields.includes(option ?? ""));
  const warnings = exportedDice.value
    .flatMap(findingsOf)
    .filter((note) => note.code === "set-aside" || note.severity !== "info");
  return (
    <>
      <Notes notes={[...design.value.problems, ...unplaced, ...(made?.findings ?? warnings)]} isNamed />
      {exporting.state.value.status === "failed" && <Progress task={exporting} />}
    </>
  );
}

/** The verdict and the weight of the dice to be made, and the button that makes them. */
function Finish() {
  const [states, made] = [exportedDice.value, exporting.result.value];
  const blocked = states.filter((state) => statusOf(state).problems.length);
  const others = states.filter((state) => !blocked.includes(state));
  const figures = others.flatMap((state) => statusOf(state).preview?.figures ?? []);
  const grams = figures.reduce((sum, each) => sum + each.copies * each.grams, 0);
  const copies = figures.reduce((sum, each) => sum + each.copies, 0);
  const materials = inAList([...new Set(figures.map(({ material }) => material))]);
  const names = inAList(blocked.map(({ name }) => name));
  const leaveOut = () =>
    telling(change({ only: others.map(({ name }) => name) }, placeOf("set"), { forRoute: true }));
  const isCurrent = states.every((state) => statusOf(state).isCurrent);
  const isSetBlocked = design.value.problems.length > 0;
  const summary = () => {
    if (isSetBlocked) return "The problem above must be put right first.";
    if (blocked.length) return `${names} must be put right or left out.`;
    if (!isCurrent) return counted(states.length, "die", "dice");
    return `${counted(copies, "die", "dice")}, ${grams.toFixed(1)} g of ${materials} when finished.`;
  };
  return (
    <section class="finish" aria-label="The export">
      <p class="row">
        <Badge standing={isSetBlocked ? "problem" : isCurrent ? worstStanding(states) : "waiting"} />
        <span>{summary()}</span>
      </p>
      {made ? (
        <Arrival>
          <p>
            <b>{counted(made.files.length, "file is", "files are")} ready</b>, in one ZIP of{" "}
            {(made.size / 1e6).toFixed(1)} MB.
            {copies > states.length && made.plates > 0 && ` The dice fill ${counted(made.plates, "plate")}.`}
            {whereToStart(made)}
          </p>
          <div class="buttons">
            <button type="button" class="primary" onClick={() => telling(showFolder(exporting.name))}>
              Show the files
            </button>
            <button type="button" onClick={downloadFiles}>
              Download again
            </button>
          </div>
        </Arrival>
      ) : exporting.state.value.status === "running" ? (
        <Progress task={exporting} />
      ) : blocked.length && others.length ? (
        <button type="button" class="large" onClick={leaveOut}>
          Leave {blocked.length > 2 ? "them" : names} out of the export
        </button>
      ) : (
        <button type="button" class="primary large" disabled={isSetBlocked} onClick={makeFiles}>
          Make the files and download
        </button>
      )}
    </section>
  );
}

function whereToStart({ files }: Exported): string {
  if (files.includes("start.html")) return " Open start.html first.";
  if (files.includes("moulds/casting.html")) return " The steps are in casting.html, in its moulds folder.";
  return files.includes("report.html") ? " Open report.html in it first." : "";
}

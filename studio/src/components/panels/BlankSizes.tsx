import { useState } from "preact/hooks";
import { refusalOf } from "../../api/client";
import type { DieState } from "../../api/types";
import { capitalised, typedValue } from "../../logic/words";
import { exportedDice } from "../../store/exporting";
import { problemsOf, statusOf } from "../../store/previews";
import { change, optionOf, settingOf } from "../../store/settings";
import { jobId } from "../../store/state";
import { Help } from "../common/Explained";
import { Notes } from "../common/Notes";
import { Refused } from "../common/Refused";
import { TextBox } from "../fields/texts";

const KEY = "blank_size";

/** Each die has its own, since a d4's blank is not the size of a d20's. */
export function BlankSizes() {
  const [refusal, setRefusal] = useState("");
  const [option, job] = [optionOf(KEY, "die"), jobId.value];
  const enter = async ({ id, name }: DieState, typed: string) => {
    const place = { job, die: id, faces: null };
    const refused = await refusalOf(change({ [KEY]: typedValue(typed) }, place, { forRoute: true }));
    setRefusal(refused && `${name}: ${refused}`);
  };
  const problems = exportedDice.value.flatMap(problemsOf);
  return (
    <div class="field" data-option={KEY}>
      <div class="heading">
        <b>{option.title}</b>
      </div>
      <div class="by-die">
        {exportedDice.value.map((state) => {
          const { value } = settingOf(KEY, "die", state);
          return (
            <span key={state.id} class="part">
              <span>{state.name}</span>
              <TextBox
                label={`Blank for ${state.name}`}
                text={value === option.word ? "" : `${value}`}
                placeholder={`${Number(statusOf(state).preview?.figures.size.toFixed(2)) || ""}`}
                unit="mm"
                onEnter={(typed) => enter(state, typed)}
              />
            </span>
          );
        })}
      </div>
      <Help text={`${capitalised(option.help)}, so that the fixture or the jig fits it.`} />
      <Refused why={refusal} />
      <Notes notes={problems.filter((problem) => problem.option === KEY)} isNamed />
    </div>
  );
}

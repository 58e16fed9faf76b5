import { useState } from "preact/hooks";
import { refusalOf } from "../../api/client";
import type { DieState } from "../../api/types";
import { telling } from "../../store/notices";
import { chooseDie, chooseSet } from "../../store/selection";
import { dice, edit } from "../../store/state";
import { IconButton } from "../common/Icon";
import { Refused } from "../common/Refused";
import { TextBox } from "../fields/texts";

export function DieHeader({ state: { id, name } }: { state: DieState }) {
  const [refusal, setRefusal] = useState("");
  const rename = (typed: string) =>
    refusalOf(edit({ edit: "rename", die: id, name: typed })).then(setRefusal);
  const duplicate = async () => {
    if (!(await telling(edit({ edit: "duplicate", die: id })))) return;
    chooseDie(dice.value[dice.value.findIndex((each) => each.id === id) + 1]?.id ?? id);
  };
  // The set is chosen next, not another die, which the second half of a double click would remove too.
  const remove = async () => {
    if (await telling(edit({ edit: "remove", die: id }), `Removed ${name}. Undo brings it back.`))
      chooseSet();
  };
  return (
    <>
      <div class="row">
        <span class="part">Name</span>
        <TextBox label="Name" text={name} onEnter={rename} />
        <IconButton name="copy" label="Duplicate this die" onClick={duplicate} />
        <IconButton name="remove" label="Remove this die" onClick={(click) => click.detail < 2 && remove()} />
      </div>
      <Refused why={refusal} />
    </>
  );
}

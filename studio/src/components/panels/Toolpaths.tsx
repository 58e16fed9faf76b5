import { useEffect, useState } from "preact/hooks";
import type { Plan } from "../../api/types";
import { about } from "../../logic/notes";
import { dieStatus } from "../../store/previews";
import { die, faces } from "../../store/selection";
import { areToolpathsCurrent, toolpaths } from "../../store/toolpaths";
import { ButtonGroup } from "../common/ButtonGroup";
import { Notes } from "../common/Notes";
import { ToolpathPicture } from "./ToolpathPicture";

/** What the mill does to the chosen die, and how long it takes. */
export function Toolpaths() {
  if (!die.value) return null;
  const { name } = die.value;
  const isCurrent = areToolpathsCurrent.value;
  const { plan = null, problems = [] } = toolpaths.value ?? {};
  // The die's own problems already stand by their fields, and over the view.
  const isBlocked = !!dieStatus.value?.problems.length;
  return (
    <section class="toolpaths" aria-label="Toolpaths" aria-busy={!isCurrent && !isBlocked}>
      <h3>The cutter's path on {name}</h3>
      {isBlocked ? (
        <p class="help">There are none, since {name} cannot be made as the settings stand.</p>
      ) : (
        <>
          {plan && <FaceByFace key={name} plan={plan} />}
          {!plan && !isCurrent && <p class="help">Planning…</p>}
          {isCurrent && <Notes notes={about(name, plan?.findings ?? problems)} />}
        </>
      )}
    </section>
  );
}

function FaceByFace({ plan }: { plan: Plan }) {
  const [place, setPlace] = useState(0);
  const inView = plan.faces.findIndex((each) => each.key === faces.value.at(-1));
  useEffect(() => {
    if (inView >= 0) setPlace(inView);
  }, [inView]);
  const face = plan.faces[place] ?? plan.faces[0];
  return (
    <>
      <div class="amounts">
        <p>
          <b>{plan.time}</b> for the whole die
        </p>
      </div>
      {face && <ToolpathPicture face={face} plan={plan} />}
      <ButtonGroup class="turns" label="Faces, in the order of turning">
        {plan.faces.map((each, at) => (
          <button key={at} type="button" aria-pressed={each === face} onClick={() => setPlace(at)}>
            <b>{each.name}</b> <span>{each.time ?? "no cut"}</span>
          </button>
        ))}
      </ButtonGroup>
      <p class="help">
        Times are by the programs' own speeds, with moves through the air at {plan.rapidRate} mm/min;
        acceleration and turning the die by hand add to them. No machine has run these programs.
        {!plan.isByFace && " Each face is shown as if cut alone; the total has the moves between faces too."}
      </p>
    </>
  );
}

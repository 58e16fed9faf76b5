// Keeps the stage showing what is chosen, and redraws only when that has changed.
import { effect, untracked } from "@preact/signals";
import { checkedDie } from "../store/checking";
import { facing, isMeasuring, view } from "../store/selection";
import { jobId } from "../store/state";
import { adjustedSite, cutPose, facingPose, gaugedPose, highestSite, tablePose } from "./poses";
import type { Stage } from "./stage";
import { subjectsOf } from "./subjects";

const UNKNOWN_COLOUR = "#8e97a6";
const UNKNOWN_INK = "#22262e";

export function follow(stage: Stage): () => void {
  let shown: unknown[] = [];
  let turnedFor = "";
  let turnedFace: number | undefined;
  let turnedTo: unknown = null;
  return effect(() => {
    const checked = checkedDie.value;
    const mode = checked || view.value === "net" || view.value === "inside" ? "die" : view.value;
    const subjects = checked
      ? [
          checked.mesh
            ? {
                name: "checked model",
                mesh: checked.mesh,
                scene: null,
                body: UNKNOWN_COLOUR,
                ink: UNKNOWN_INK,
              }
            : null,
        ]
      : subjectsOf(view.value);
    const now = [
      mode,
      ...subjects.flatMap((subject) => [subject?.name, subject?.mesh, subject?.body, subject?.ink]),
    ];
    if (now.length !== shown.length || now.some((part, at) => part !== shown[at])) {
      untracked(() => stage.show(mode, subjects));
    }
    shown = now;

    const [subject, wanted] = [mode === "die" ? subjects[0] : null, facing.value];
    const identity = subject ? `${jobId.value} ${subject.name} ${subject.scene?.faces.length}` : "";
    const scene = subject?.scene;
    const asked = scene?.sites[wanted?.site ?? -1];
    const site =
      scene &&
      adjustedSite(
        scene,
        asked?.outcome === wanted?.outcome
          ? asked
          : scene.sites.find((each) => each.outcome === wanted?.outcome),
      );
    if (subject && (identity !== turnedFor || wanted !== turnedTo || site?.face !== turnedFace)) {
      const pose =
        scene && site && isMeasuring.value
          ? gaugedPose(scene, site)
          : scene
            ? facingPose(scene, site ?? highestSite(scene), site ? 0.25 : 1)
            : checked
              ? tablePose(0.4, 0.9)
              : cutPose();
      stage.turnTo(pose, identity !== turnedFor);
    }
    turnedFor = identity;
    turnedFace = site?.face;
    turnedTo = wanted;
  });
}

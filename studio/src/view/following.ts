// Keeps the stage showing what is chosen, and redraws only when that has changed.
import { effect, untracked } from "@preact/signals";
import type { Quaternion } from "three";
import type { Mesh, Scene, Site } from "../api/types";
import { checkedDie } from "../store/checking";
import { facing, isMeasuring, view } from "../store/selection";
import { jobId } from "../store/state";
import type { Subject } from "./model";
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
    const subjects = checked ? [checkedSubject(checked.mesh)] : subjectsOf(view.value);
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
    const site = subject?.scene ? wantedSite(subject.scene) : undefined;
    if (subject && (identity !== turnedFor || wanted !== turnedTo || site?.face !== turnedFace)) {
      stage.turnTo(poseFor(subject, site), identity !== turnedFor);
    }
    turnedFor = identity;
    turnedFace = site?.face;
    turnedTo = wanted;
  });
}

function checkedSubject(mesh: Mesh | undefined): Subject | null {
  return mesh ? { name: "checked model", mesh, scene: null, body: UNKNOWN_COLOUR, ink: UNKNOWN_INK } : null;
}

/** The site that `facing` names, if it still has that outcome, or else the outcome's first. */
function wantedSite(scene: Scene): Site | undefined {
  const { outcome, site = -1 } = facing.value ?? {};
  const found = [scene.sites[site], ...scene.sites].find((each) => each && each.outcome === outcome);
  return adjustedSite(scene, found);
}

function poseFor({ scene }: Subject, site: Site | undefined): Quaternion {
  if (!scene) return checkedDie.value ? tablePose(0.4, 0.9) : cutPose();
  if (!site) return facingPose(scene, highestSite(scene), 1);
  return isMeasuring.value ? gaugedPose(scene, site) : facingPose(scene, site, 0.25);
}

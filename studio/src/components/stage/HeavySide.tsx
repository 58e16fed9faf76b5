import { useLayoutEffect } from "preact/hooks";
import { Quaternion, Vector3 } from "three";
import type { Vector } from "../../api/types";
import { checkedDie } from "../../store/checking";
import { dieStatus } from "../../store/previews";
import { faces, tab } from "../../store/selection";
import { vector } from "../../view/poses";
import type { Stage } from "../../view/stage";

const LEAST_SHIFT_UM = 0.2;

export function hasHeavySide(shift: Vector): boolean {
  return Math.hypot(...shift) >= LEAST_SHIFT_UM;
}

/** A ring on the die, which passes under its labels, and a key to it that turns the die there. */
export function HeavySide({ stage }: { stage: Stage }) {
  stage.frames.value; // subscribes to every frame, to follow the die as it turns
  const model = stage.first;
  const shift = checkedDie.value?.die.shift ?? dieStatus.value?.preview?.shift;
  const isOtherwiseMarked =
    !checkedDie.value && (tab.value === "numbers" || tab.value === "check" || faces.value.length > 0);
  const heavy = shift && !isOtherwiseMarked && hasHeavySide(shift) ? shift : null;
  useLayoutEffect(() => {
    if (!heavy || !model) return;
    model.solid.material.markHeavySide(heavy);
    stage.redraw();
    return () => {
      model.solid.material.markHeavySide(null);
      stage.redraw();
    };
  }, [stage, model, heavy]);
  if (!heavy || !model) return null;
  const towards = vector(heavy).normalize();
  const isBehind = stage.project(towards.clone().multiplyScalar(0.75 * model.radius)).facing <= 0;
  const turn = () => {
    const seen = towards.clone().applyQuaternion(stage.pose);
    stage.turnTo(new Quaternion().setFromUnitVectors(seen, new Vector3(0, 0, 1)).multiply(stage.pose), false);
  };
  return (
    <button type="button" class={`heavy ${isBehind ? "behind" : ""}`} title="Turn to it" onClick={turn}>
      {isBehind ? "Heavy side, behind" : "Heavy side"}
    </button>
  );
}

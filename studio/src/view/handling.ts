// What the pointer and the keys do in the 3D view.
import type { Vector3 } from "three";
import type { Adjustment, Point, Scene, Site } from "../api/types";
import { adjustLabel, adjustmentOf, pendingAdjustment, pickOutcome, saveAdjustment } from "../store/labels";
import { dieStatus } from "../store/previews";
import {
  chooseDie,
  chooseFaces,
  faces,
  facing,
  isAddingFaces,
  swapping,
  tab,
  view,
} from "../store/selection";
import { isPinching } from "./pinching";
import { adjustedSite, normalOf, vector } from "./poses";
import type { Stage } from "./stage";

const CLICK_PIXELS = 4;
const TAP_PIXELS = 9;
const NUDGES: Record<string, Point> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};

/** The label that has handles: the one turned to, if it is among those chosen. */
export function siteWithHandles(scene: Scene): Site | undefined {
  const isChosen = (site?: Site) => !!site && faces.value.includes(scene.outcomes[site.outcome]?.key ?? "");
  const { site = -1, outcome } = facing.value ?? {};
  const likely = [scene.sites[site], scene.sites.find((each) => each.outcome === outcome), ...scene.sites];
  return adjustedSite(scene, likely.find(isChosen));
}

/** Takes a point about the label as it was built, along its site's axes, to where it is wanted now. */
export function labelTransform(site: Site, built: Adjustment, wanted: Adjustment): (point: Point) => Vector3 {
  const [angle, scale] = [((wanted.turn - built.turn) * Math.PI) / 180, wanted.scale / built.scale];
  const [cos, sin] = [scale * Math.cos(angle), scale * Math.sin(angle)];
  return ([x, y]) =>
    vector(site.centre)
      .addScaledVector(vector(site.right), cos * x - sin * y + wanted.offset[0] - built.offset[0])
      .addScaledVector(vector(site.up), sin * x + cos * y + wanted.offset[1] - built.offset[1]);
}

export function onPointerDown(stage: Stage, down: PointerEvent): void {
  if (down.button || !down.isPrimary || (down.target as Element).closest("button")) return;
  const surface = down.currentTarget as HTMLElement;
  const { left, top } = surface.getBoundingClientRect();
  const place = (event: PointerEvent): Point => [event.clientX - left, event.clientY - top];
  const { dataset } = down.target as SVGElement;
  const grip = down.shiftKey || isAddingFaces.value ? undefined : (dataset.grip ?? dataset.reach);
  const start = place(down);
  const adjust = grip ? adjuster(stage, grip, start) : null;
  let [last, hasMoved] = [start, false];
  const slack = down.pointerType === "touch" ? TAP_PIXELS : CLICK_PIXELS;
  const ending = new AbortController();

  const move = (event: PointerEvent) => {
    if (!event.isPrimary) return;
    const at = place(event);
    hasMoved ||= Math.hypot(at[0] - start[0], at[1] - start[1]) > slack || isPinching();
    if (!hasMoved) return;
    if (adjust) adjust(at);
    else if (!isPinching()) stage.spin(at[0] - last[0], at[1] - last[1]);
    last = at;
  };
  const end = (event: PointerEvent) => {
    if (!event.isPrimary) return;
    ending.abort();
    if (event.type === "pointercancel") pendingAdjustment.value = null;
    else if (hasMoved) saveAdjustment();
    else if (!grip) click(stage, start, event.shiftKey);
  };
  surface.setPointerCapture(down.pointerId);
  surface.addEventListener("pointermove", move, { signal: ending.signal });
  surface.addEventListener("pointerup", end, { signal: ending.signal });
  surface.addEventListener("pointercancel", end, { signal: ending.signal });
}

export function onKeyDown(stage: Stage, event: KeyboardEvent): void {
  if (event.ctrlKey || event.metaKey) return;
  const [face] = view.value === "die" ? faces.value : [];
  const [nudge, step] = [NUDGES[event.key], event.shiftKey ? 0.25 : 0.05];
  const turn = { "[": 5, "]": -5 }[event.key];
  const grow = { "+": 1, "=": 1, "-": -1 }[event.key];
  const onward = { PageDown: 1, PageUp: -1 }[event.key];
  if (face !== undefined && (nudge || turn || grow)) {
    const now = adjustmentOf(face);
    if (nudge) adjustLabel({ offset: [now.offset[0] + step * nudge[0], now.offset[1] + step * nudge[1]] });
    else adjustLabel(turn ? { turn: now.turn + turn } : { scale: now.scale + 0.02 * (grow ?? 0) });
    saveAdjustment("keys");
  } else if (nudge) {
    stage.spin(30 * nudge[0], -30 * nudge[1]);
  } else if (grow) {
    stage.zoomBy(1.15 ** grow);
  } else if (onward && view.value === "die") {
    stepThroughFaces(onward);
  } else if (event.key === "Escape" && face !== undefined) {
    chooseFaces([]);
  } else {
    return;
  }
  event.preventDefault();
}

function stepThroughFaces(onward: number): void {
  const outcomes = [...(dieStatus.value?.preview?.scene.outcomes.entries() ?? [])];
  const order = outcomes
    .sort(([, one], [, other]) => Number(one.key) - Number(other.key))
    .map(([index]) => index);
  const at = order.indexOf(facing.value?.outcome ?? -1);
  pickOutcome(order.at(at < 0 ? Math.min(onward, 0) : (at + onward) % order.length) ?? 0);
}

function click(stage: Stage, at: Point, adding: boolean): void {
  if (tab.value === "check") return;
  const hit = stage.pick(at);
  const sites = dieStatus.value?.preview?.scene.sites ?? [];
  if (view.value !== "die") {
    if (hit && view.value === "set") chooseDie(hit.name);
    return;
  }
  const away = (site: Site) => hit?.point.distanceTo(vector(site.centre)) ?? 0;
  const [site] = sites
    .filter((each) => each.face === hit?.face)
    .sort((one, other) => away(one) - away(other));
  if (site) pickOutcome(site.outcome, adding, sites.indexOf(site));
  else if (faces.value.length && !swapping.value) chooseFaces([]);
}

/** Follows a drag of the label itself, or of its `turn` or `scale` handle. */
function adjuster(stage: Stage, grip: string, start: Point): ((at: Point) => void) | null {
  const preview = dieStatus.value?.preview;
  const site = preview && siteWithHandles(preview.scene);
  const key = site && preview.scene.outcomes[site.outcome]?.key;
  const built = preview?.adjustments[key ?? ""];
  if (!preview || !site || !key || !built) return null;
  const before = adjustmentOf(key);
  const centre = labelTransform(site, built, before)([0, 0]);
  const onFace = (at: Point): Point | null => {
    const point = stage.onPlane(at, normalOf(preview.scene, site), centre)?.sub(centre);
    return point ? [point.dot(vector(site.right)), point.dot(vector(site.up))] : null;
  };
  const from = onFace(start);
  return (at) => {
    const to = onFace(at);
    if (!from || !to) return;
    if (grip === "turn") {
      const turn = before.turn + ((Math.atan2(to[1], to[0]) - Math.atan2(from[1], from[0])) * 180) / Math.PI;
      adjustLabel({ turn: snapped(turn, 15 * Math.round(turn / 15), 2.5) });
    } else if (grip === "scale") {
      adjustLabel({ scale: snapped((before.scale * Math.hypot(...to)) / Math.hypot(...from), 1, 0.015) });
    } else {
      const [right, up] = before.offset;
      adjustLabel({
        offset: [snapped(right + to[0] - from[0], 0, 0.06), snapped(up + to[1] - from[1], 0, 0.06)],
      });
    }
  };
}

function snapped(number: number, mark: number, within: number): number {
  return Math.abs(number - mark) < within ? mark : number;
}

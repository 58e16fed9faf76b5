import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import type { Point, Preview } from "../../api/types";
import { adjustmentOf, pendingAdjustment } from "../../store/labels";
import { dieStatus } from "../../store/previews";
import { die } from "../../store/selection";
import { colourOf } from "../../store/settings";
import { labelTransform, siteWithHandles } from "../../view/handling";
import { normalOf } from "../../view/poses";
import type { Stage } from "../../view/stage";

const ROOM = 0.25; // mm between a label and its frame
const LATE_MS = 150;

/** A frame round the chosen label. Until the engine has caught up, the label itself is drawn here too. */
export function LabelHandles({ stage, preview }: { stage: Stage; preview: Preview; frames: number }) {
  const { scene } = preview;
  const site = siteWithHandles(scene);
  const key = scene.outcomes[site?.outcome ?? -1]?.key ?? "";
  const [built, wanted] = [preview.adjustments[key], adjustmentOf(key)];
  const differs =
    !!built &&
    `${[built.offset, built.turn, built.scale]}` !== `${[wanted.offset, wanted.turn, wanted.scale]}`;
  const hasGhost = useGhost(differs);
  const hiddenSite = site && hasGhost ? scene.sites.indexOf(site) : -1;
  useLayoutEffect(() => {
    if (hiddenSite < 0) return;
    const material = stage.first?.solid.material;
    material?.hideLabel(hiddenSite, scene.faces[scene.sites[hiddenSite]?.face ?? 0]?.normal);
    stage.redraw();
    return () => {
      material?.hideLabel(-1);
      stage.redraw();
    };
  }, [stage, scene, hiddenSite]);
  if (!site?.parts.length || !built || !die.value) return null;

  const moved = labelTransform(site, built, wanted);
  if (stage.project(moved([0, 0]), normalOf(scene, site)).facing < 0.25) return null;
  const framed = labelTransform(site, { ...built, turn: 0 }, wanted);
  const [right, up] = site.size.map((side) => side / 2 + ROOM) as Point;
  const corners: Point[] = [
    [-right, -up],
    [right, -up],
    [right, up],
    [-right, up],
  ];
  const seen = (point: Point) => stage.project(framed(point)).at;
  const [[topX, topY], [turnX, turnY], [scaleX, scaleY]] = [
    seen([0, up]),
    seen([0, 1.22 * up + 0.5]),
    seen([right, -up]),
  ];
  const isRefused = dieStatus.value?.problems.some((problem) => problem.face === key);
  const ghost = hasGhost && site.parts.flat().map((ring) => stage.outline(ring.map(moved)));
  return (
    <g class={`handles ${isRefused ? "refused" : ""}`}>
      {ghost && <path class="ghost" fill={colourOf("ink", die.value)} d={ghost.join("")} />}
      <path class="frame" data-grip="move" d={stage.outline(corners.map(framed))} />
      <line x1={topX} y1={topY} x2={turnX} y2={turnY} />
      <circle class="reach" data-reach="turn" cx={turnX} cy={turnY} r={18} />
      <circle class="reach" data-reach="scale" cx={scaleX + 4} cy={scaleY + 4} r={18} />
      <circle class="grip" data-grip="turn" cx={turnX} cy={turnY} r={8} />
      <rect class="grip" data-grip="scale" x={scaleX - 7} y={scaleY - 7} width={14} height={14} rx={3} />
    </g>
  );
}

/** Whether to draw a ghost: a flat copy of the label, where it is wanted. A drag gets one at once. A typed
 * change gets one only if its preview is late, since drawing it would hold the preview up. */
function useGhost(differs: boolean): boolean {
  const [isShown, setShown] = useState(false);
  const isDragged = !!pendingAdjustment.value;
  if (isShown !== differs && (isDragged || !differs)) setShown(differs);
  useEffect(() => {
    const timer = differs ? setTimeout(() => setShown(true), LATE_MS) : undefined;
    return () => clearTimeout(timer);
  }, [differs]);
  return differs && (isShown || isDragged);
}

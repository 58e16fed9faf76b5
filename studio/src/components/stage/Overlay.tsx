import type { LetteredFace, Point, Scene, Site } from "../../api/types";
import { checkedDie } from "../../store/checking";
import { isPicked } from "../../store/labels";
import { chosenGauge } from "../../store/measuring";
import { dieStatus } from "../../store/previews";
import { isMeasuring, shownSums, tab } from "../../store/selection";
import { vector } from "../../view/poses";
import type { Stage } from "../../view/stage";
import { LabelHandles } from "./LabelHandles";

const ROOM_FOR_A_SUM = 64; // pixels

/** `frames` makes a mark follow the die as it turns. */
interface Placed {
  stage: Stage;
  frames: number;
}

/** Marks that are drawn flat over the 3D view, so that they stay sharp and cost no redraw. */
export function Overlay({ stage }: { stage: Stage }) {
  const placed = { stage, frames: stage.frames.value };
  const preview = checkedDie.value ? null : dieStatus.value?.preview;
  const isInView = !!preview && stage.first?.subject?.scene === preview.scene;
  const Sums = shownSums.value === "vertices" ? CornerSums : FaceSums;
  return (
    <svg class="overlay" aria-hidden="true">
      {checkedDie.value?.mesh && <Letters {...placed} faces={checkedDie.value.die.faces} />}
      {isInView && <FaceMarks {...placed} scene={preview.scene} />}
      {isInView && tab.value === "numbers" && <Sums {...placed} scene={preview.scene} />}
      {isInView && tab.value !== "numbers" && !isMeasuring.value && (
        <LabelHandles {...placed} preview={preview} />
      )}
    </svg>
  );
}

function FaceMarks({ stage, scene }: Placed & { scene: Scene }) {
  const isMarked = ({ outcome, face }: Site) =>
    isMeasuring.value ? outcome === chosenGauge.value?.outcome && face === outcome : isPicked(scene, outcome);
  const marked = new Set(scene.sites.filter(isMarked).map((site) => site.face));
  return scene.faces.map((face, index) => {
    const kind = marked.has(index) ? "chosen" : face.isStray ? "stray" : null;
    const corners = kind ? face.corners.map(vector) : [];
    const isSeen = corners[0] && stage.project(corners[0], vector(face.normal)).facing > 0;
    return isSeen ? <path key={`${face.normal}`} class={`face ${kind}`} d={stage.outline(corners)} /> : null;
  });
}

/** A corner's sum stands on it, or a dot where sums would crowd. Those that face the maker come first. */
function CornerSums({ stage, scene }: Placed & { scene: Scene }) {
  const corners = (scene.sums.vertices ?? [])
    .map((group) => ({ ...group, seen: stage.project(vector(group.at)) }))
    .filter(({ seen }) => seen.facing > -0.2)
    .sort((one, other) => other.seen.facing - one.seen.facing);
  const taken: Point[] = [];
  return corners.map(({ sum, nearness, at, seen }) => {
    const [x, y] = seen.at;
    if (taken.some(([otherX, otherY]) => Math.hypot(x - otherX, y - otherY) < ROOM_FOR_A_SUM))
      return <circle key={`${at}`} class={`dot ${nearness}`} cx={x} cy={y} r={3} />;
    taken.push(seen.at);
    return <Pill key={`${at}`} at={seen.at} class={`sum ${nearness}`} text={`${Number(sum.toFixed(1))}`} />;
  });
}

/** A face's sum would cover its numeral, so the face is tinted instead. */
function FaceSums({ stage, scene }: Placed & { scene: Scene }) {
  return (scene.sums[shownSums.value] ?? []).map(({ nearness, at }, index) => {
    const face = scene.faces[index];
    const isSeen = face && stage.project(vector(at), vector(face.normal)).facing > 0;
    return (
      isSeen && (
        <path key={`${at}`} class={`face sum ${nearness}`} d={stage.outline(face.corners.map(vector))} />
      )
    );
  });
}

/** The letters by which the chart names a checked model's faces. */
function Letters({ stage, faces }: Placed & { faces: LetteredFace[] }) {
  return faces.map(({ letter, at }, face) => {
    const seen = stage.project(vector(at));
    return seen.facing > 0.15 && <Pill key={face} at={seen.at} class="letter" text={letter} />;
  });
}

function Pill(props: { at: number[]; text: string; class: string }) {
  const width = 12 + 7.5 * props.text.length;
  return (
    <g class={props.class} transform={`translate(${props.at})`}>
      <rect x={-width / 2} y={-10} width={width} height={20} rx={10} />
      <text y={4.5}>{props.text}</text>
    </g>
  );
}

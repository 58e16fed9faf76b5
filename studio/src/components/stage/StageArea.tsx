import { useSignalEffect } from "@preact/signals";
import { checkedDie, checkedFile, checking } from "../../store/checking";
import { boxInView, mouldKind } from "../../store/moulds";
import { dieStatus } from "../../store/previews";
import {
  chooseSet,
  die,
  faces,
  facing,
  isAddingFaces,
  isMeasuring,
  shownCheck,
  shownSums,
  swapping,
  tab,
  type View,
  view,
} from "../../store/selection";
import { settingOf } from "../../store/settings";
import { Segments } from "../common/Segments";
import { MeasuredVerdict, measuringHint } from "./MeasuredView";
import { Net } from "./Net";
import { RollsChart, RollsVerdict, ThrowsChart, ThrowsVerdict } from "./RollsView";
import { CornerBadge, Verdict } from "./Verdict";
import { hasNoWebGl, Viewport } from "./Viewport";

const CAPTIONS = {
  model: "Check a model",
  callipers: "Callipers",
  rolls: "Real rolls",
  throws: "Simulated throws",
};
const VERDICT_OF_CHECK = {
  model: Verdict,
  callipers: MeasuredVerdict,
  rolls: RollsVerdict,
  throws: ThrowsVerdict,
};
const VIEWS: [View, string][] = [
  ["die", "Die"],
  ["set", "Set"],
  ["net", "Flat"],
  ["printer", "On the printer"],
  ["mould", "Mould"],
  ["inside", "Inside"],
];

function isOffered(name: View): boolean {
  if (name === "mould") return mouldKind.value !== "none";
  return name !== "inside" || settingOf("hollow", "die").value !== "none";
}

export function StageArea() {
  const kind = shownCheck.value;
  const isChecking = !!kind && kind !== "callipers";
  const ShownVerdict = kind ? VERDICT_OF_CHECK[kind] : Verdict;
  const preview = dieStatus.value?.preview;
  useSignalEffect(() => {
    if (!isOffered(view.value)) view.value = "die";
  });
  const show = (next: View) => {
    if (next === "set") chooseSet();
    else view.value = next;
  };
  return (
    <main class="stage">
      <div class="views">
        {kind ? (
          <p class="caption">{(kind === "model" && checkedFile.value?.name) || CAPTIONS[kind]}</p>
        ) : (
          <Segments
            label="View"
            choices={VIEWS.filter(([name]) => isOffered(name))}
            chosen={view.value}
            onChoose={show}
          />
        )}
      </div>
      <div class="picture">
        <Viewport isHidden={isChecking ? !checkedDie.value : view.value === "net"} />
        {view.value === "net" && !isChecking && preview && die.value && (
          <Net scene={preview.scene} state={die.value} />
        )}
        {tab.value !== "check" && <CornerBadge />}
        <ChartOrHint />
      </div>
      <div class="verdict-place">
        <ShownVerdict />
      </div>
    </main>
  );
}

function ChartOrHint() {
  const kind = shownCheck.value;
  if (kind === "rolls") return <RollsChart />;
  if (kind === "throws") return <ThrowsChart />;
  if (kind === "model" && !checkedDie.value) {
    return (
      <p class="empty">
        {checking.state.value.status === "running"
          ? "Measuring it…"
          : "The die that you check shows here, with its verdict and its heavy side."}
      </p>
    );
  }
  return <p class="hint">{hint()}</p>;
}

function hint(): string {
  const isTouch = matchMedia("(pointer: coarse)").matches;
  const click = isTouch ? "Tap" : "Click";
  if (hasNoWebGl.value && view.value !== "net") return "";
  if (checkedDie.value) return "Drag to turn it.";
  if (isMeasuring.value) return measuringHint();
  if (view.value === "set") return `${click} a die to work on it. Drag to look around.`;
  if (!dieStatus.value?.preview) return "";
  if (view.value === "printer") return "As it stands on the printer's plate. The squares are 5 mm.";
  if (view.value === "mould") return mouldHint();
  if (view.value === "inside") return "Cut open to show the hollow. The files hold the whole die.";
  if (swapping.value)
    return swapping.value.length
      ? `Now ${click.toLowerCase()} the face to swap it with.`
      : `${click} the first of the two faces.`;
  if (tab.value === "numbers")
    return view.value === "net" ? "The sums show in the Die view." : sumsHint(click);
  if (isAddingFaces.value) return `${click} each face to change.`;
  if (dieStatus.value.preview.scene.faces.some((face) => face.isStray) && !faces.value.length)
    return "It can stop on the red faces, which show no value.";
  if (view.value === "net") return `${click} a face to change it.`;
  if (!faces.value.length) return `Drag to turn it. ${click} a face to change it.`;
  return isTouch
    ? "Drag the numeral or its handles."
    : "Drag the numeral or its handles, or use the arrow keys.";
}

function sumsHint(click: string): string {
  const [scene, outcome] = [dieStatus.value?.preview?.scene, facing.value?.outcome ?? -1];
  if (!scene?.sums[shownSums.value] || shownSums.value === "vertices") return "Drag to turn it.";
  const [group, key] = [scene.sums[shownSums.value]?.[outcome], scene.outcomes[outcome]?.key];
  if (!group) return `${click} a face for its sum.`;
  return `The ${shownSums.value === "faces" ? `neighbours of ${key} add` : `half around ${key} adds`} up to ${Number(group.sum.toFixed(1))}.`;
}

function mouldHint(): string {
  const box = boxInView.value;
  if (!box) return "";
  const slab = box.of > 1 ? `Slab ${box.place + 1} of ${box.of}` : "The slab";
  const name = mouldKind.value === "slab" ? slab : `The box for ${die.value?.name}`;
  return `${name} is ${Math.ceil(box.width)} mm across, and takes ${Math.ceil(box.silicone)} ml of silicone.`;
}

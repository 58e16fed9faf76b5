import { signal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { checkedDie } from "../../store/checking";
import { areMouldsCurrent, mouldRefusal } from "../../store/moulds";
import { dieStatus } from "../../store/previews";
import { die, view } from "../../store/selection";
import { follow } from "../../view/following";
import { onKeyDown, onPointerDown } from "../../view/handling";
import { onTouches } from "../../view/pinching";
import { Stage } from "../../view/stage";
import { subjectsOf } from "../../view/subjects";
import { Callouts } from "./Callouts";
import { HeavySide } from "./HeavySide";
import { Overlay } from "./Overlay";

const stage = signal<Stage | null>(null);
export const hasNoWebGl = signal(false);

export function Viewport({ isHidden }: { isHidden: boolean }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    try {
      stage.value = new Stage(canvas.current as HTMLCanvasElement);
      return follow(stage.value);
    } catch {
      hasNoWebGl.value = true;
    }
  }, []);
  const shown = stage.value;
  const isOneDie = view.value === "die" || !!checkedDie.value;
  const isEmpty =
    !checkedDie.value && !subjectsOf(view.value).some((subject) => subject || view.value === "set");
  return (
    <>
      <div
        class={`viewport ${shown && isOneDie && !isEmpty ? "floating" : ""}`}
        hidden={isHidden}
        role="application"
        aria-label="The dice in 3D. Arrow keys turn them; Page Up and Page Down choose a face."
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it takes the keys that its label names
        tabIndex={0}
        onPointerDown={(event) => shown && onPointerDown(shown, event)}
        onKeyDown={(event) => shown && onKeyDown(shown, event)}
        onTouchStart={(event) => shown && onTouches(shown, event)}
        onTouchMove={(event) => shown && onTouches(shown, event)}
        onTouchEnd={(event) => shown && onTouches(shown, event)}
        onWheel={(event) => shown?.zoomBy(Math.exp(-event.deltaY / 800))}
      >
        <canvas ref={canvas} />
        {shown && isOneDie && <Overlay stage={shown} />}
        {shown && !isOneDie && <Callouts stage={shown} />}
        {hasNoWebGl.value && (
          <div class="empty">
            <p>This browser has 3D drawing (WebGL) turned off. Everything else works without it.</p>
            {!checkedDie.value && (
              <button type="button" onClick={() => (view.value = "net")}>
                Show the die flat
              </button>
            )}
          </div>
        )}
        {shown && isEmpty && <p class="empty">{whyEmpty()}</p>}
      </div>
      {shown && isOneDie && !isHidden && <HeavySide stage={shown} />}
    </>
  );
}

function whyEmpty(): string {
  if (!dieStatus.value) return "Nothing to show until the job's file can be read.";
  if (!dieStatus.value.isCurrent) return "Making the die…";
  if (view.value !== "mould" || dieStatus.value.problems.length)
    return "Nothing to show until the problem below is put right.";
  if (!areMouldsCurrent.value) return "Making the moulds…";
  return mouldRefusal.value || `${die.value?.name} has no mould, since it is not among the dice to export.`;
}

import { useEffect, useRef } from "preact/hooks";
import type { DieState } from "../api/types";
import { statusOf } from "../store/previews";
import { chooseDie, chooseSet, dialog, die, shownCheck, tab, view } from "../store/selection";
import { colourOf } from "../store/settings";
import { dice } from "../store/state";
import { paintThumbnail, THUMBNAIL_PIXELS } from "../view/thumbnails";
import { Badge, standingOf } from "./common/Badge";
import { ButtonGroup } from "./common/ButtonGroup";
import { Icon } from "./common/Icon";

export function Rail() {
  return (
    <nav class="rail" aria-label="Dice">
      <button
        type="button"
        class="tile short"
        aria-pressed={tab.value !== "check" && view.value === "set"}
        onClick={() => show(null)}
      >
        <Icon name="set" />
        <span>Whole set</span>
      </button>
      <ButtonGroup class="tiles" label="The dice of the set">
        {dice.value.map((state) => (
          <Thumbnail key={state.id} state={state} />
        ))}
      </ButtonGroup>
      <button type="button" class="tile short" onClick={() => (dialog.value = "gallery")}>
        <Icon name="add" />
        <span>Add a die</span>
      </button>
    </nav>
  );
}

/** Whether the panel is about the chosen die. Most of Check is not. */
function isOfChosenDie(): boolean {
  return !shownCheck.value || shownCheck.value === "callipers" || shownCheck.value === "throws";
}

/** One die, or else the set. */
function show(id: string | null): void {
  if (!isOfChosenDie() || (shownCheck.value && id === null)) tab.value = "design";
  if (id === null) chooseSet();
  else chooseDie(id);
}

function Thumbnail({ state }: { state: DieState }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const status = statusOf(state);
  const [{ preview }, body, ink] = [status, colourOf("colour", state), colourOf("ink", state)];
  const isChosen =
    isOfChosenDie() && (view.value !== "set" || !!shownCheck.value) && die.value?.id === state.id;
  useEffect(() => {
    if (canvas.current && preview) {
      paintThumbnail(canvas.current, {
        name: state.id,
        mesh: preview.meshes[0],
        scene: preview.scene,
        body,
        ink,
      });
    }
  }, [preview, body, ink, state.id]);
  useEffect(() => {
    if (isChosen) canvas.current?.parentElement?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [isChosen]);
  return (
    <button
      type="button"
      class="tile"
      aria-pressed={isChosen}
      title={state.name}
      aria-busy={!status.isCurrent}
      onClick={() => show(state.id)}
    >
      <canvas
        ref={canvas}
        class={preview ? "" : "blank"}
        width={THUMBNAIL_PIXELS}
        height={THUMBNAIL_PIXELS}
      />
      <span>{state.name}</span>
      <Badge standing={standingOf(status)} isSmall />
    </button>
  );
}

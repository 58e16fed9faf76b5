// What was typed is applied before whatever the maker does next.
import { pause } from "../api/client";
import { queue } from "./state";

const CLICKABLE = "button, summary, label, input[type=checkbox], input[type=radio]";
const CLICK_FOLLOWS_MS = 300;

let awaited: { box: HTMLElement; isTaken: Promise<boolean> } | null = null;

/** A box calls this once it has sent its text. Clicks then wait until that has been answered. */
export function noteTyping(box: HTMLElement): void {
  const typing = { box, isTaken: queue.settled() };
  awaited = typing;
  typing.isTaken.then(() => {
    if (awaited === typing) awaited = null;
  });
}

/** Has the box that is being typed in send its text, as it does on losing the focus. */
export function sendTyping(): void {
  unsentBox()?.blur();
}

export function listenForPresses(): void {
  addEventListener("pointerdown", sendBeforePress, true);
  addEventListener("click", holdClick, true);
  addEventListener("pagehide", sendTyping);
}

function unsentBox(): HTMLElement | null {
  const box = document.activeElement as HTMLElement | null;
  return box?.matches("[data-unsent]") ? box : null;
}

/** A finger moves the focus only after its tap has been acted on, which would be too late. */
function sendBeforePress({ target }: PointerEvent): void {
  const box = unsentBox();
  if (!box || box === target) return;
  // An answer that came before the click could move the button from under the pointer.
  if ((target as Element).closest(CLICKABLE)) {
    const ended = endOfPress();
    queue.add(() => ended);
  }
  box.blur();
}

function endOfPress(): Promise<void> {
  return new Promise((resolve) => {
    const listening = new AbortController();
    const options = { capture: true, signal: listening.signal };
    const end = () => {
      listening.abort();
      resolve();
    };
    addEventListener("click", end, options);
    addEventListener("pointercancel", end, options);
    addEventListener("pointerup", () => setTimeout(end, CLICK_FOLLOWS_MS), options);
  });
}

/** The click is made again once the page shows the typed value. If that was refused, its box says why. */
async function holdClick(click: MouseEvent): Promise<void> {
  const [typing, control] = [awaited, (click.target as Element).closest(CLICKABLE)];
  if (!typing || !control || !click.isTrusted) return;
  click.preventDefault();
  click.stopPropagation();
  const isTaken = await typing.isTaken;
  await pause(0);
  if (isTaken) control.dispatchEvent(new MouseEvent("click", click));
  else typing.box.focus();
}

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

/** A result or an error that scrolls into sight as it comes, which on a small screen it might not. */
export function Arrival({ children }: { children: ComponentChildren }) {
  const element = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    // A panel or a dialog sets `data-open` after its first drawing. What it opens with is not scrolled to.
    if (element.current?.closest("[data-open]")) element.current.scrollIntoView({ block: "nearest" });
  }, []);
  return (
    <div ref={element} class="arrival">
      {children}
    </div>
  );
}

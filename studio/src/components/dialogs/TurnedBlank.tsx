import { useEffect, useRef, useState } from "preact/hooks";
import { Quaternion, Vector3 } from "three";
import { type Blank, furthest } from "../../logic/copying";

const TURN_MS = matchMedia("(prefers-reduced-motion)").matches ? 1e-3 : 260;
const DRAG_PIXELS = 6; // a press that moves less is a click

interface Props {
  blank: Blank;
  pose: Quaternion;
  top: number;
  texts: string[];
  wrong: boolean[];
  /** The maker has turned it to `pose`, and wants `outcome` on top. */
  onTurn: (pose: Quaternion, outcome: number) => void;
}

/** A blank seen from above, with the numbers so far. Dragging turns it, and a click brings a face to the top. */
export function TurnedBlank({ blank, pose, top, texts, wrong, onTurn }: Props) {
  const [shown, setShown] = useState(pose);
  const drag = useRef<{ x: number; y: number; from: Quaternion; hasMoved: boolean } | null>(null);
  useEffect(() => {
    const [from, start] = [shown, performance.now()];
    let frame = requestAnimationFrame(function step() {
      const share = Math.min((performance.now() - start) / TURN_MS, 1);
      setShown(from.clone().slerp(pose, share * (2 - share)));
      if (share < 1) frame = requestAnimationFrame(step);
    });
    return () => cancelAnimationFrame(frame);
  }, [pose]);

  const move = (event: PointerEvent & { currentTarget: SVGElement }) => {
    if (!drag.current) return;
    const axis = new Vector3(event.clientY - drag.current.y, event.clientX - drag.current.x, 0);
    if (!drag.current.hasMoved && axis.length() < DRAG_PIXELS) return;
    drag.current.hasMoved = true;
    event.currentTarget.setPointerCapture(event.pointerId);
    const angle = (3 * axis.length()) / event.currentTarget.clientWidth;
    setShown(new Quaternion().setFromAxisAngle(axis.normalize(), angle).multiply(drag.current.from));
  };
  const release = () => {
    if (drag.current?.hasMoved) onTurn(shown, furthest(blank, shown, [...blank.tops.keys()]));
    drag.current = null;
  };

  const seen = (point: Vector3) => point.clone().applyQuaternion(shown);
  const near = blank.neighbours[top] ?? [];
  const gaps = near.map((other) => blank.places[other]?.distanceTo(blank.places[top] as Vector3) ?? 1);
  const radius = Math.min(0.46 * Math.min(...gaps), 0.13);
  const zoom = Math.max(1, 0.1 / radius); // on a d120, the faces around the top are enough
  const reach = 1.24 / zoom;
  return (
    <svg
      class="turned-blank"
      viewBox={`${-reach} ${-reach} ${2 * reach} ${2 * reach}`}
      aria-label="The blank die, seen from above"
      onPointerDown={(event) => {
        event.preventDefault(); // keeps the cursor in the box for the number
        drag.current = { x: event.clientX, y: event.clientY, from: shown, hasMoved: false };
      }}
      onPointerMove={move}
      onPointerUp={release}
      onPointerCancel={release}
    >
      {blank.faces.map(({ normal, corners }, face) => {
        const facing = seen(normal).z;
        const points = corners.map(seen).map(({ x, y }) => `${x},${-y}`);
        const isTop = normal.dot(blank.tops[top] as Vector3) > 0.9999;
        return (
          facing > 1e-3 && (
            <polygon
              key={face}
              class={isTop ? "top" : ""}
              points={points.join(" ")}
              style={{ "--lit": `${Math.round(100 * facing ** 2)}%` }}
            />
          )
        );
      })}
      {blank.places.map((place, outcome) => {
        const [at, facing] = [seen(place), seen(blank.tops[outcome] as Vector3).z];
        if (facing < 0.3 && outcome !== top && !near.includes(outcome)) return null;
        // A neighbour that is out of sight, as on a cube, stands just beyond its edge.
        if (facing < 0.2) at.setZ(0).add(at.length() > 0.01 ? at.clone().setLength(radius) : new Vector3(1));
        const text = texts[outcome] || "?";
        const state = wrong[outcome] ? "wrong" : texts[outcome] ? "" : "empty";
        return (
          <g
            key={outcome}
            class={`number ${state} ${outcome === top ? "top" : ""}`}
            data-outcome={outcome}
            transform={`translate(${at.x} ${-at.y}) scale(${radius / 10})`}
            onPointerUp={() => drag.current?.hasMoved === false && onTurn(shown, outcome)}
          >
            <circle r="10" />
            <text font-size={Math.min(11, 28 / text.length)}>{text}</text>
          </g>
        );
      })}
    </svg>
  );
}

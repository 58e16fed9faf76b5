import type { DieState, Face, Point, Scene, Site } from "../../api/types";
import { isPicked, pickOutcome } from "../../store/labels";
import { colourOf } from "../../store/settings";

/** The die unfolded, seen from outside. The keyboard chooses faces in the panel instead. */
export function Net({ scene, state }: { scene: Scene; state: DieState }) {
  const points = scene.faces.flatMap((face) => face.net);
  const [width, height] = [0, 1].map((axis) => Math.max(...points.map((point) => point[axis] ?? 0))) as Point;
  const pick = (event: PointerEvent) => {
    const index = Number((event.target as SVGElement).dataset.site);
    const site = scene.sites[index];
    if (site) pickOutcome(site.outcome, event.shiftKey, index);
  };
  return (
    <svg
      class="net"
      viewBox={`-1 ${-height - 1} ${width + 2} ${height + 2}`}
      role="img"
      aria-label={`${state.name}, unfolded`}
      onPointerUp={pick}
    >
      {scene.faces.map((face, index) => (
        <path
          key={`${face.normal}`}
          class={`side ${face.isStray ? "stray" : ""}`}
          fill={scene.outcomes[index]?.panelInk ?? colourOf("colour", state)}
          d={path([face.net])}
          data-site={scene.sites.findIndex((site) => site.face === index)}
        />
      ))}
      {scene.sites.map((site, index) => {
        const face = scene.faces[site.face] as Face;
        const rings = site.parts.flat().map((ring) => ring.map((point) => onNet(face, site, point)));
        return (
          <g key={`${site.face} ${site.outcome}`}>
            {isPicked(scene, site.outcome) && <path class="chosen" d={path([face.net])} />}
            <path class="ink" fill={scene.outcomes[site.outcome]?.ink} d={path(rings)} data-site={index} />
          </g>
        );
      })}
    </svg>
  );
}

function onNet(face: Face, site: Site, [x, y]: Point): Point {
  const solid = site.centre.map(
    (part, axis) => part + x * (site.right[axis] ?? 0) + y * (site.up[axis] ?? 0),
  );
  return face.netOrigin.map((start, flat) =>
    solid.reduce((sum, part, axis) => sum + part * (face.netAxes[axis]?.[flat] ?? 0), start),
  ) as Point;
}

function path(rings: Point[][]): string {
  return rings
    .map((ring) => `M${ring.map(([x, y]) => `${x.toFixed(2)} ${(-y).toFixed(2)}`).join("L")}Z`)
    .join("");
}

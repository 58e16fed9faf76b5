import type { Stage } from "../../view/stage";

/** Names the parts of a mould or a cut-away, and follows them as they turn. */
export function Callouts({ stage }: { stage: Stage }) {
  stage.frames.value; // subscribes to every frame
  const leader = matchMedia("(width < 800px)").matches ? 22 : 40; // from the part to the middle of its name
  return (
    <svg class="overlay" aria-hidden="true">
      {stage.callouts().map(({ text, at, down }, place) => {
        const width = 18 + 6.8 * text.length;
        return (
          <g key={`${place} ${text}`} class="callout" transform={`translate(${at})`}>
            <line y2={down * leader} />
            <circle r={3} />
            <rect x={-width / 2} y={down * leader - 11} width={width} height={22} rx={11} />
            <text y={down * leader + 4.3}>{text}</text>
          </g>
        );
      })}
    </svg>
  );
}

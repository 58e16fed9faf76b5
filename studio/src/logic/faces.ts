import type { Face } from "../api/types";

/** How far a die's furthest corner is from its middle. */
export function radiusOf(faces: Face[]): number {
  return Math.max(...faces.flatMap((face) => face.corners.map((corner) => Math.hypot(...corner))));
}

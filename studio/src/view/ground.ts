// What lies under the dice: a soft shadow for each, or a printer's plate.
import { CanvasTexture, Mesh, MeshBasicMaterial, PlaneGeometry, SRGBColorSpace, type Vector3 } from "three";
import type { Point } from "../api/types";

export type Ground = Mesh<PlaneGeometry, MeshBasicMaterial>;

// A shadow has three layers, from wide and faint to tight and dark. `height` is in radii, and `blur` in pixels.
const SHADOWS = [
  { height: 2, lean: 0.3, blur: 16, alpha: 0.24 },
  { height: 0.6, lean: 0.08, blur: 8, alpha: 0.24 },
  { height: 0.01, lean: 0, blur: 3, alpha: 0.6 },
];

/** `faces` are the die's polygons as it rests on z = 0, within `radius` of the Z axis. */
export function shadow(faces: Vector3[][], radius: number): Ground {
  const [pixels, reach] = [128, 2.2 * radius];
  const scale = pixels / 2 / reach;
  return painted(2 * reach, pixels, (pen) => {
    pen.shadowOffsetX = 2 * pixels; // the shape itself falls outside the canvas
    for (const { height, lean, blur, alpha } of SHADOWS) {
      pen.shadowColor = `rgba(10, 12, 20, ${alpha})`;
      pen.shadowBlur = blur;
      const figure = new Path2D();
      for (const corners of faces) {
        const low = corners.filter((corner) => corner.z <= height * radius);
        const points = low.map(
          ({ x, y, z }): Point => [
            (x + lean * z) * scale - 1.5 * pixels,
            pixels / 2 - (y - 0.4 * lean * z) * scale,
          ],
        );
        if (points.length > 2) figure.addPath(new Path2D(`M${clockwise(points).join("L")}Z`));
      }
      pen.fill(figure);
    }
  });
}

/** With a line every 5 mm. */
export function plate(radius: number): Ground {
  const [pixels, squares] = [512, 2 * Math.ceil((1.3 * radius) / 5)];
  return painted(5 * squares, pixels, (pen) => {
    pen.fillStyle = "rgba(142, 150, 162, 0.22)";
    pen.fillRect(0, 0, pixels, pixels);
    pen.fillStyle = "rgba(142, 150, 162, 0.6)";
    for (let line = 0; line <= squares; line++) {
      pen.fillRect((line * (pixels - 2)) / squares, 0, 2, pixels);
      pen.fillRect(0, (line * (pixels - 2)) / squares, pixels, 2);
    }
  });
}

export function disposeGround(ground: Ground): void {
  ground.material.map?.dispose();
  ground.geometry.dispose();
}

/** Polygons that wound both ways would cancel where they overlap. */
function clockwise(points: Point[]): Point[] {
  const turning = points.reduce(
    (sum, [x, y], at) => sum + x * (points.at(at - 1)?.[1] ?? 0) - y * (points.at(at - 1)?.[0] ?? 0),
    0,
  );
  return turning < 0 ? points.toReversed() : points;
}

function painted(side: number, pixels: number, paint: (pen: CanvasRenderingContext2D) => void): Ground {
  const canvas = Object.assign(document.createElement("canvas"), { width: pixels, height: pixels });
  paint(canvas.getContext("2d", { willReadFrequently: true }) as CanvasRenderingContext2D);
  const map = new CanvasTexture(canvas);
  map.colorSpace = SRGBColorSpace;
  return new Mesh(
    new PlaneGeometry(side, side),
    new MeshBasicMaterial({ map, transparent: true, depthWrite: false }),
  );
}

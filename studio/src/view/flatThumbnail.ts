// A die's picture for a browser without WebGL: its faces and labels as flat figures.
import { Color, type Vector3 } from "three";
import type { Point } from "../api/types";
import { radiusOf } from "../logic/faces";
import type { Subject } from "./model";
import { facingPose, highestSite, vector } from "./poses";

export function paintFlat(pen: CanvasRenderingContext2D, { scene, body }: Subject): void {
  if (!scene) return;
  const pose = facingPose(scene, highestSite(scene), 1);
  const half = pen.canvas.width / 2;
  const scale = half / radiusOf(scene.faces);
  const seen = (point: Vector3): Point => {
    const { x, y } = point.applyQuaternion(pose);
    return [half + scale * x, half - scale * y];
  };
  const fill = (colour: string, rings: Vector3[][]) => {
    pen.fillStyle = colour;
    pen.fill(new Path2D(rings.map((ring) => `M${ring.map(seen).join("L")}Z`).join("")), "evenodd");
  };
  scene.faces.forEach((face, index) => {
    const { x, y, z } = vector(face.normal).applyQuaternion(pose);
    if (z <= 0) return;
    const light = Math.max(0.3 + 0.8 * z + 0.5 * (y - x), 0.2);
    fill(new Color(scene.outcomes[index]?.panelInk ?? body).multiplyScalar(light).getStyle(), [
      face.corners.map(vector),
    ]);
    for (const { outcome, parts, centre, right, up } of scene.sites.filter((site) => site.face === index)) {
      const onDie = ([along, above]: Point) =>
        vector(centre).addScaledVector(vector(right), along).addScaledVector(vector(up), above);
      fill(
        scene.outcomes[outcome]?.ink ?? body,
        parts.flat().map((ring) => ring.map(onDie)),
      );
    }
  });
}

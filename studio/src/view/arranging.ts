// Where the dice stand in each view. Each function gives the half width and half height to keep in sight.
import { Box3, Matrix4, Vector3 } from "three";
import type { Point } from "../api/types";
import { plate, shadow } from "./ground";
import type { Model } from "./model";
import { restingPose, vector } from "./poses";

// How far each die on the table is turned, in radians, so that the set does not look lined up.
const SWINGS = [0.42, -0.3, 0.12, -0.16, 0.2, -0.14, 0.05];

export function alone([model]: Model[]): Point {
  if (!model) return [1, 1];
  setDown(model, new Matrix4());
  return [1.22 * model.radius, 1.22 * model.radius];
}

/** The masters stand on the base with the sleeve lifted clear of them, and any collar lies alongside. */
export function takenApart(models: Model[]): Point {
  for (const model of models) {
    const rows = model.subject?.pose?.flat();
    setDown(model, rows ? new Matrix4().fromArray([...rows, 0, 0, 0, 1]).transpose() : new Matrix4());
  }
  const [base, sleeve, collar] = models.filter((model) => !model.subject?.pose);
  if (!base || !sleeve) return [1, 1];
  const boundsOf = (model: Model) =>
    (model.solid.geometry.boundingBox ?? new Box3()).clone().translate(model.position);
  const [floor, wall] = [boundsOf(base), boundsOf(sleeve)];
  const across = floor.getSize(new Vector3());
  sleeve.position.z = 0.6 * wall.max.z + 0.47 * across.y;
  collar?.position.set(1.08 * across.x, 0, floor.min.z - boundsOf(collar).min.z);
  const all = floor.union(boundsOf(sleeve)).union(boundsOf(collar ?? base));
  const [middle, size] = [all.getCenter(new Vector3()), all.getSize(new Vector3())];
  middle.z -= 0.04 * size.z; // in perspective the nearest edge is lower, and would cover the hint
  for (const model of models) model.position.sub(middle);
  return [0.6 * size.x, 0.62 * size.z + 0.38 * size.y];
}

function setDown(model: Model, pose: Matrix4): void {
  model.standOn(null);
  model.position.set(0, 0, 0);
  pose.decompose(model.solid.position, model.solid.quaternion, model.solid.scale);
}

export function onPlate(models: Model[]): Point {
  const [model] = models;
  if (!model) return [1, 1];
  alone(models);
  const box = model.solid.geometry.boundingBox;
  const [low, high] = [box?.min.z ?? 0, box?.max.z ?? 0];
  model.standOn(plate(model.radius));
  model.solid.position.z = -low;
  model.position.z = (low - high) / 3.4;
  return [2.45 * model.radius, 1.9 * model.radius];
}

/** In staggered rows, as many to a row as suits the view's `aspect`. `count` allows for those still to come. */
export function onTable(models: Model[], places: number[], count: number, aspect: number): Point {
  const pitch = 2.02 * Math.max(13, ...models.map((model) => model.radius));
  const rows = Math.min(Math.max(1, Math.round(Math.sqrt(count / (0.75 * aspect)))), count);
  const lengths = Array.from(
    { length: rows },
    (_, row) => Math.floor(count / rows) + Number((row + rows - 1) % rows < count % rows),
  );
  const spots = lengths.flatMap((length, row) => {
    const stagger = count % rows === 0 && rows > 1 ? ((row % 2) - 0.5) / 2 : 0;
    return Array.from(
      { length },
      (_, column): Point => [column - (length - 1) / 2 + stagger, ((rows - 1) / 2 - row) * 1.02],
    );
  });
  models.forEach((model, index) => {
    const place = places[index] ?? 0;
    const [x, y] = spots[place] ?? [0, 0];
    model.position.set(x * pitch, y * pitch, -pitch / 4.5);
    rest(model, SWINGS[place % SWINGS.length] ?? 0);
  });
  return [(Math.max(...spots.map(([x]) => x)) + 0.72) * pitch, (0.43 * rows + 0.26) * pitch];
}

function rest(model: Model, swing: number): void {
  const scene = model.subject?.scene;
  if (!scene) return;
  const pose = restingPose(scene, swing);
  if (model.hasGround && model.solid.quaternion.equals(pose)) return;
  const faces = scene.faces.map((face) => face.corners.map((corner) => vector(corner).applyQuaternion(pose)));
  const lowest = Math.min(...faces.flat().map((corner) => corner.z));
  for (const corner of faces.flat()) corner.z -= lowest;
  model.solid.quaternion.copy(pose);
  model.solid.scale.setScalar(1);
  model.solid.position.set(0, 0, -lowest);
  model.standOn(shadow(faces, model.radius));
}

// A mesh as the GPU takes it: smooth where the die is round, and crisp elsewhere.
import { BufferAttribute, BufferGeometry, Color } from "three";
import type { Mesh, Scene } from "../api/types";

// A triangle's paint is one number: its coat, plus LEVEL if it is parallel to its face, plus OWN_INK times
// its place, from 1, in the mesh's `inks`. See fab/_studio/worker/scene.py.
const COAT_MASK = 7;
const LEVEL = 8;
const OWN_INK = 16;
const INK_COAT = 1;
const SMOOTH = Math.cos(0.35); // triangles that meet at less than this angle are shaded as one surface

/** With the `scene` of a die in its own frame, its labels are also told apart. */
export function toGeometry(mesh: Mesh, scene?: Scene): BufferGeometry {
  const positions = new Float32Array(3 * mesh.triangles.length);
  mesh.triangles.forEach((vertex, corner) => {
    for (let axis = 0; axis < 3; axis++)
      positions[3 * corner + axis] = mesh.vertices[3 * vertex + axis] as number;
  });
  const geometry = new BufferGeometry();
  geometry.setAttribute("position", new BufferAttribute(positions, 3));
  geometry.setAttribute("normal", new BufferAttribute(cornerNormals(mesh, positions), 3));
  geometry.setAttribute("paint", new BufferAttribute(cornerPaint(mesh, positions, scene), 3));
  geometry.setAttribute("ownInk", new BufferAttribute(cornerInks(mesh), 4));
  geometry.computeBoundingBox();
  geometry.computeBoundingSphere();
  return geometry;
}

/** Each corner's colour and then 1, or zeros where it has the usual colour of its coat. */
function cornerInks({ triangles, marks, inks }: Mesh): Float32Array {
  const colours = inks.map((ink) => Float32Array.of(...new Color(ink).toArray(), 1));
  const found = new Float32Array(4 * triangles.length);
  for (let corner = 0; inks.length && corner < triangles.length; corner++) {
    const number = Math.floor((marks[2 * Math.floor(corner / 3) + 1] as number) / OWN_INK);
    if (number) found.set(colours[number - 1] as Float32Array, 4 * corner);
  }
  return found;
}

/** Each corner's coat, its depth in a pocket from 0 to 1, and the site of its label, or -1. */
function cornerPaint({ triangles, marks }: Mesh, positions: Float32Array, scene?: Scene): Float32Array {
  const paint = new Float32Array(positions.length);
  const sitesOn = scene?.faces.map((_, face) =>
    [...scene.sites.entries()].filter(([, site]) => site.face === face),
  );
  for (let corner = 0; corner < triangles.length; corner++) {
    const triangle = Math.floor(corner / 3);
    const face = marks[2 * triangle] as number;
    const coat = (marks[2 * triangle + 1] as number) & COAT_MASK;
    const plane = scene?.faces[face];
    paint[3 * corner] = coat;
    paint[3 * corner + 2] = -1;
    if (coat !== INK_COAT || !plane) continue;
    const below = plane.height - dot(positions, 3 * corner, plane.normal, 0);
    paint[3 * corner + 1] = Math.max(below, 0) / (scene.outcomes[face]?.depth || 1);
    let nearest = Infinity;
    for (const [index, { centre }] of sitesOn?.[face] ?? []) {
      // The squared distance from the triangle's first corner, less a term that is the same for every site.
      const away = dot(centre, 0, centre, 0) - 2 * dot(positions, 9 * triangle, centre, 0);
      if (away < nearest) {
        nearest = away;
        paint[3 * corner + 2] = index;
      }
    }
  }
  return paint;
}

/** Weighted by area, so that a flat face stays flat right up to its rounded edge. */
function cornerNormals({ triangles, vertices, marks }: Mesh, positions: Float32Array): Float32Array {
  const areas = new Float32Array(triangles.length);
  const units = new Float32Array(triangles.length);
  const side = (first: number, corner: number, axis: number) =>
    (positions[3 * (first + corner) + (axis % 3)] as number) - (positions[3 * first + (axis % 3)] as number);
  for (let first = 0; first < triangles.length; first += 3) {
    for (let axis = 0; axis < 3; axis++) {
      areas[first + axis] =
        side(first, 1, axis + 1) * side(first, 2, axis + 2) -
        side(first, 1, axis + 2) * side(first, 2, axis + 1);
    }
    const length = Math.sqrt(dot(areas, first, areas, first)) || 1;
    for (let axis = 0; axis < 3; axis++) units[first + axis] = (areas[first + axis] as number) / length;
  }
  // The corners at each vertex, as linked lists that end in -1.
  const firstCorner = new Int32Array(vertices.length / 3).fill(-1);
  const nextCorner = new Int32Array(triangles.length);
  triangles.forEach((vertex, corner) => {
    nextCorner[corner] = firstCorner[vertex] as number;
    firstCorner[vertex] = corner;
  });
  const normals = new Float32Array(positions.length);
  triangles.forEach((vertex, corner) => {
    const own = corner - (corner % 3);
    const isLevel = (marks[(2 * own) / 3 + 1] as number) & LEVEL;
    let x = 0;
    let y = 0;
    let z = 0;
    let other = isLevel ? corner : (firstCorner[vertex] as number);
    for (; other >= 0; other = isLevel ? -1 : (nextCorner[other] as number)) {
      const theirs = other - (other % 3);
      if (dot(units, own, units, theirs) > SMOOTH) {
        x += areas[theirs] as number;
        y += areas[theirs + 1] as number;
        z += areas[theirs + 2] as number;
      }
    }
    const length = Math.sqrt(x * x + y * y + z * z) || 1;
    normals[3 * corner] = x / length;
    normals[3 * corner + 1] = y / length;
    normals[3 * corner + 2] = z / length;
  });
  return normals;
}

function dot(one: ArrayLike<number>, from: number, other: ArrayLike<number>, start: number): number {
  let sum = 0;
  for (let axis = 0; axis < 3; axis++) sum += (one[from + axis] as number) * (other[start + axis] as number);
  return sum;
}

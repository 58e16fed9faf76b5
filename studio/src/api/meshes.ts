import type { Mesh } from "./types";

/** Reads a length, a JSON pair of a message and its meshes' counts and inks, and then the meshes' arrays. */
export function withMeshes<About>(buffer: ArrayBuffer): [About, Mesh[]] {
  const length = new DataView(buffer).getUint32(0, true);
  const heading = new TextDecoder().decode(new Uint8Array(buffer, 4, length));
  const [about, counts]: [About, [number, number, string[]][]] = JSON.parse(heading);
  let at = 4 + length;
  const meshes = counts.map(([vertexCount, triangleCount, inks]) => {
    const vertices = new Float32Array(buffer, at, 3 * vertexCount);
    const triangles = new Uint32Array(buffer, at + vertices.byteLength, 3 * triangleCount);
    at += vertices.byteLength + triangles.byteLength;
    const marks = new Uint16Array(buffer, at, 2 * triangleCount);
    at += marks.byteLength;
    return { vertices, triangles, marks, inks };
  });
  return [about, meshes];
}

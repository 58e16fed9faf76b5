// The server's messages, and shorter names for their parts. Lengths are millimetres.
import type { Api, DiePreview, Done, Option, Value } from "./wire";

export type * from "./wire";

export type Point = [number, number];
export type Vector = [number, number, number];
export type Values = Record<string, Value>;
export type Scope = Option["scopes"][number];
export type Edit = Api["post"]["edit"]["asked"];
export type Action = Api["post"]["action"]["asked"];
export type TaskResult = Done["result"];

/** `marks` has two numbers for each triangle: its face, and its paint, which `view/geometry.ts` unpacks. */
export interface Mesh {
  vertices: Float32Array;
  triangles: Uint32Array;
  marks: Uint16Array;
  inks: string[];
}

export type Preview = DiePreview & { meshes: [Mesh, ...Mesh[]] };

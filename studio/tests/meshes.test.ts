import { expect, test } from "vitest";
import { withMeshes } from "../src/api/meshes";

test("a message is followed by its meshes", async () => {
  const heading = '[{"key":"é"},[[3,1,["#ff0000"]]]]  ';
  const arrays = [
    new Float32Array([0, 0, 0, 1, 0, 0, 0, 1.5, 0]),
    new Uint32Array([0, 1, 2]),
    new Uint16Array([5, 8]),
  ];
  const [about, meshes] = withMeshes(
    await new Blob([new Uint32Array([36]), heading, ...arrays]).arrayBuffer(),
  );
  expect(about).toEqual({ key: "é" });
  expect(meshes.map(Object.values)).toEqual([[...arrays, ["#ff0000"]]]);
});

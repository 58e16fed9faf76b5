import { expect, test } from "vitest";
import type { Outcome } from "../src/api/types";
import { readCopy } from "../src/logic/copying";

const outcomes = (...pairs: [string, string][]): Outcome[] =>
  pairs.map(([key, label]) => ({ key, label, top: [0, 0, 1], depth: 0 }));

test("a number is read as its value or its label, with any mark", () => {
  const die = outcomes(["10", "0"], ["6", "6"], ["-1", "minus"], ["reroll", ""]);
  expect(readCopy([" 6.", "0", "Re-roll", "-1"], die)).toMatchObject({
    faces: ["6", "10", "reroll", "-1"],
    faults: [],
    left: [],
  });
});

test("a value may be on as many faces as the die has it, and no more", () => {
  const die = outcomes(["1", "1"], ["1", "1"], ["2", "2"], ["10", "10"], ["3", "3"]);
  expect(readCopy(["1", "1", "2", "2"], die)).toMatchObject({
    wrong: [false, false, true, true, false],
    faults: ["2 is on 2 faces, but belongs on 1."],
    left: ["3", "10"],
  });
});

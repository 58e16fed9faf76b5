// The stores, fed with states as the server would send them.
import { beforeEach, expect, test } from "vitest";
import type { Catalogue, DieState, State, Values } from "../src/api/types";
import { historyInView } from "../src/store/history";
import { check, chooseDie, chooseFaces, die, faces, scope, sharedFace, tab } from "../src/store/selection";
import { editedSetting, placeOf, settingOf } from "../src/store/settings";
import { accept, catalogue, studio } from "../src/store/state";

let revision = 0;
let jobs = 0;

function dieState(id: string, more: Partial<DieState> = {}): DieState {
  const faces = { values: ["1", "6"], own: {}, shared: {}, ranks: { highest: "6" } };
  return { id, name: id, key: id, settings: {}, faces, ...more } as DieState;
}

function send(dice: DieState[], settings: Values = {}, route: string | null = null, at = ++revision): void {
  accept({ revision: at, job: `job ${jobs}`, design: { dice, settings, faces: {}, route } } as State);
}

beforeEach(() => {
  jobs += 1;
  tab.value = "design";
  catalogue.value = {
    options: {
      depth: { default: 0.8, routes: ["mill"] },
      scale: { default: 1, routes: ["mill"], onFace: { title: "Numeral size" } },
    },
    routes: { mill: { usual: { depth: 0.3 } } },
    styles: {},
  } as unknown as Catalogue;
  send([dieState("d6"), dieState("d8")]);
});

test("a state that was overtaken is dropped, and one that is no different redraws nothing", () => {
  const before = studio.value;
  send([dieState("old")], {}, null, revision - 1);
  send([dieState("d6"), dieState("d8")]);
  expect(studio.value).toBe(before);
});

test("a renamed die stays chosen, with its face", () => {
  chooseDie("d6");
  chooseFaces(["6"]);
  send([dieState("d6", { name: "lucky" }), dieState("d8")]);
  expect([die.value?.name, faces.value]).toEqual(["lucky", ["6"]]);
});

test("a face is let go of when its die loses it, and never passes to another die", () => {
  chooseDie("d6");
  chooseFaces(["1", "6"]);
  send([dieState("d6", { faces: { values: ["0", "1"], own: {}, shared: {}, ranks: {} } }), dieState("d8")]);
  expect(faces.value).toEqual(["1"]);
  send([dieState("d8")]);
  expect([faces.value, scope.value]).toEqual([[], "die"]);
});

test("a face takes its own value, then a table's, the die's, the set's and the route's", () => {
  const table = { scope: "set" as const, name: "highest", settings: { depth: 4 } };
  const face = (own: Values, shared = [table]) => ({
    ...dieState("").faces,
    own: { 6: own },
    shared: { 6: shared },
  });
  const depth = (state: Partial<DieState>, settings: Values) => {
    send([dieState("d6", state)], settings, "mill");
    const { value, from } = settingOf("depth", "face", die.value, "6");
    return [value, from];
  };
  expect(depth({ faces: face({ depth: 5 }), settings: { depth: 3 } }, { depth: 2 })).toEqual([5, "face"]);
  expect(depth({ faces: face({}), settings: { depth: 3 } }, { depth: 2 })).toEqual([4, "set"]);
  expect(depth({ settings: { depth: 3 } }, { depth: 2 })).toEqual([3, "die"]);
  expect(depth({}, { depth: 2 })).toEqual([2, "set"]);
  expect(depth({}, {})).toEqual([0.3, null]);
});

test("a die's scale is not its numerals' size", () => {
  send([dieState("d6", { settings: { scale: 2 } })]);
  chooseFaces(["6"]);
  expect([editedSetting("scale", "die").value, editedSetting("scale", "face").value]).toEqual([2, 1]);
});

test("a place that was taken stays put when the maker chooses another", () => {
  chooseDie("d6");
  chooseFaces(["6"]);
  const place = placeOf("face");
  sharedFace.value = "highest";
  expect(placeOf("face")).toMatchObject({ die: null, faces: ["highest"] });
  chooseDie("d8");
  expect(place).toEqual({ job: `job ${jobs}`, die: "d6", faces: ["6"] });
});

test("undo is of what is in view", () => {
  const inView = (["rolls", "callipers", "model"] as const).map((kind) => {
    check(kind);
    return historyInView.value?.of;
  });
  tab.value = "export";
  expect([...inView, historyInView.value?.of]).toEqual(["rolls", "readings", undefined, "design"]);
});

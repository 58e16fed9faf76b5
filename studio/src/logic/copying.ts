// Copying a die from the hand: the model that is turned, and what is wrong with the numbers so far.
import { Quaternion, Vector3 } from "three";
import type { Face, Outcome } from "../api/types";
import { radiusOf } from "./faces";

const VIEWER = new Vector3(0, 0, 1);

/** A blank die. Outcome i shows when `tops[i]` points up, and its number is written at `places[i]`. */
export interface Blank {
  faces: { normal: Vector3; corners: Vector3[] }[];
  tops: Vector3[];
  places: Vector3[];
  neighbours: number[][];
}

/** The die's blank, scaled to fit a ball of radius 1. */
export function blankOf(faces: Face[], outcomes: Outcome[]): Blank {
  const radius = radiusOf(faces);
  const scaled = faces.map((face) => ({
    normal: new Vector3(...face.normal),
    corners: face.corners.map((corner) => new Vector3(...corner).divideScalar(radius)),
  }));
  const tops = outcomes.map(({ top }) => new Vector3(...top));
  const points = scaled.flatMap((face) => face.corners);
  // The middle of what is highest: a face, or on a d4 a point.
  const places = tops.map((top) => {
    const height = Math.max(...points.map((point) => point.dot(top)));
    const face = scaled.find(({ normal }) => normal.dot(top) > 0.9999);
    const highest = face?.corners ?? points.filter((point) => point.dot(top) > height - 1e-3);
    return highest.reduce((sum, point) => sum.add(point), new Vector3()).divideScalar(highest.length);
  });
  const own = scaled.slice(0, tops.length);
  const neighbours = own.map((face, at) => {
    const shared = (other: typeof face) =>
      face.corners.filter((one) => other.corners.some((corner) => corner.distanceTo(one) < 1e-3)).length;
    const others = [...own.keys()].filter((other) => other !== at);
    const touching = others.filter((other) => shared(own[other] ?? face) > 1);
    return touching.length ? touching : others; // a coin's sides do not touch
  });
  return { faces: scaled, tops, places, neighbours };
}

/** The pose after the least turn that brings an outcome to the top. */
export function tippedTo(blank: Blank, pose: Quaternion, outcome: number): Quaternion {
  const top = (blank.tops[outcome] ?? VIEWER).clone().applyQuaternion(pose);
  return new Quaternion().setFromUnitVectors(top, VIEWER).multiply(pose);
}

/** Of some outcomes, the one whose top points most nearly along `way` as the die is seen. */
export function furthest(blank: Blank, pose: Quaternion, among: number[], way = VIEWER): number {
  const reach = (outcome: number) => blank.tops[outcome]?.clone().applyQuaternion(pose).dot(way) ?? 0;
  return among.reduce((best, outcome) => (reach(outcome) > reach(best) ? outcome : best));
}

/**
 * What the typed numbers come to. `faces` has each face's value, or "" where it is not yet known.
 * `wrong` are the faces that cannot be as typed, `faults` says why, and `left` are the values still to place.
 */
export function readCopy(typed: string[], outcomes: Outcome[]) {
  const keys = outcomes.map(({ key }) => key);
  const plain = (text: string) => text.toLowerCase().replace(/[\s_-]+(?!\d)|\.$/g, "");
  const keyOf = (text: string) => {
    const names = (name: string) => name !== "" && plain(name) === plain(text.trim());
    return (outcomes.find(({ key }) => names(key)) ?? outcomes.find(({ label }) => names(label)))?.key ?? "";
  };
  const faces = keys.map((_, at) => keyOf(typed[at] ?? ""));
  const count = (list: string[], key: string) => list.filter((each) => each === key).length;
  const faults = keys.map((_, at) => {
    const [text, key] = [typed[at]?.trim(), faces[at]];
    if (!key) return text ? `This die has no ${text}.` : "";
    const [given, wanted] = [count(faces, key), count(keys, key)];
    return given > wanted ? `${key} is on ${given} faces, but belongs on ${wanted}.` : "";
  });
  const left = [...new Set(keys)].filter((key) => count(faces, key) < count(keys, key));
  return {
    faces,
    wrong: faults.map(Boolean),
    faults: [...new Set(faults.filter(Boolean))],
    left: left.sort((one, other) => one.localeCompare(other, "en", { numeric: true })),
  };
}

// The large 3D view. The camera and the lights stay still, and the dice turn. It draws only when asked.
import { signal } from "@preact/signals";
import {
  Euler,
  Group,
  PerspectiveCamera,
  Plane,
  Quaternion,
  type Ray,
  Raycaster,
  Scene,
  Vector2,
  Vector3,
} from "three";
import type { Point } from "../api/types";
import { alone, onPlate, onTable, takenApart } from "./arranging";
import { Model, type Subject } from "./model";
import { tablePose, vector } from "./poses";
import { newRenderer } from "./renderer";

type Mode = "die" | "set" | "printer" | "mould";

const FIELD = 22; // degrees
const TURN_MS = 320;
const TABLE_HEIGHTS = { set: 0.95, printer: 0.36, mould: 0.5 };

export class Stage {
  /** Counts the frames drawn, for whatever is laid over them. */
  readonly frames = signal(0);
  private readonly renderer;
  private readonly scene = new Scene();
  private readonly root = new Group();
  private readonly camera = new PerspectiveCamera(FIELD);
  private models = new Map<string, Model>();
  private mode: Mode = "die";
  private shown: (Subject | null)[] = [];
  private table = { swing: 0, height: 0 };
  private zoom = 1;
  private extent: Point = [1, 1];
  private turning: { from: Quaternion; to: Quaternion; start: number } | null = null;
  private isDue = false;
  private size: Point = [1, 1];

  constructor(private readonly canvas: HTMLCanvasElement) {
    this.renderer = newRenderer(canvas);
    this.scene.add(this.root);
    canvas.addEventListener("webglcontextrestored", () => this.redraw());
    new ResizeObserver(() => this.resize()).observe(canvas);
  }

  /** Null keeps a place for a die that is still to come. */
  show(mode: Mode, subjects: (Subject | null)[]): void {
    const earlier = this.models;
    this.models = new Map();
    for (const subject of subjects.filter((each) => !!each)) {
      const model = earlier.get(subject.name) ?? new Model();
      earlier.delete(subject.name);
      model.show(subject);
      this.root.add(model);
      this.models.set(subject.name, model);
    }
    for (const model of earlier.values()) model.discard();
    if (mode !== this.mode) {
      this.zoom = 1;
      for (const model of this.models.values()) model.standOn(null);
      if (mode !== "die") this.lookAtTable(mode === "printer" ? -0.4 : 0, TABLE_HEIGHTS[mode]);
    }
    this.mode = mode;
    this.shown = subjects;
    this.arrange();
  }

  get first(): Model | undefined {
    return this.models.values().next().value;
  }

  get pose(): Quaternion {
    return this.root.quaternion;
  }

  turnTo(pose: Quaternion, atOnce: boolean): void {
    const isStill = atOnce || matchMedia("(prefers-reduced-motion)").matches;
    this.turning = {
      from: this.root.quaternion.clone(),
      to: pose,
      start: isStill ? -Infinity : performance.now(),
    };
    this.redraw();
  }

  /** As if dragged by so many pixels. */
  spin(right: number, down: number): void {
    const [x, y] = [right, down].map((pixels) => (pixels * 4) / Math.min(...this.size)) as Point;
    this.turning = null;
    if (this.mode === "die")
      this.root.quaternion.premultiply(new Quaternion().setFromEuler(new Euler(y, x, 0)));
    else this.lookAtTable(this.table.swing + x / 2, this.table.height + y / 2);
    this.redraw();
  }

  zoomBy(factor: number): void {
    this.zoom = Math.min(Math.max(this.zoom * factor, 0.6), 3);
    this.redraw();
  }

  /** Where a point of the first die is on the canvas, and how squarely a surface there faces the viewer. */
  project(point: Vector3, normal = point, model = this.first): { at: Point; facing: number } {
    const matrix = (model?.solid ?? this.root).matrixWorld;
    const seen = point.clone().applyMatrix4(matrix);
    const facing = normal
      .clone()
      .transformDirection(matrix)
      .dot(this.camera.position.clone().sub(seen).normalize());
    const { x, y } = seen.project(this.camera);
    return { at: [((1 + x) * this.size[0]) / 2 || 0, ((1 - y) * this.size[1]) / 2 || 0], facing };
  }

  /** The names of the parts in view, each with the place on the canvas that it points to. */
  callouts(): { text: string; at: Point; down: number }[] {
    return [...this.models.values()].flatMap((model) =>
      (model.subject?.callouts ?? []).map(({ text, points, side }) => {
        const down = side === "below" ? 1 : -1;
        const seen = points.map((point) => this.project(vector(point), undefined, model).at);
        return { text, down, at: seen.reduce((best, at) => (down * (at[1] - best[1]) > 0 ? at : best)) };
      }),
    );
  }

  /** A closed SVG path through points of the first die. */
  outline(points: Vector3[]): string {
    return `M${points.map((point) => this.project(point).at.map((part) => part.toFixed(1))).join("L")}Z`;
  }

  /** The nearest face under a point of the canvas, and the point on it in its die's frame. */
  pick(at: Point): { name: string; face: number; point: Vector3 } | null {
    let nearest: { name: string; face: number; point: Vector3 } | null = null;
    let least = Infinity;
    for (const [name, model] of this.models) {
      const ray = this.rayThrough(at, model);
      // A die is convex, so the ray is inside it from the last plane that it enters to the first that it leaves.
      let [entry, exit, face] = [0, Infinity, -1];
      for (const [index, plane] of model.subject?.scene?.faces.entries() ?? []) {
        const closing = vector(plane.normal).dot(ray.direction);
        const distance = (plane.height - vector(plane.normal).dot(ray.origin)) / closing;
        if (closing >= 0) exit = Math.min(exit, distance);
        else if (distance > entry) [entry, face] = [distance, index];
      }
      if (face >= 0 && entry < Math.min(exit, least)) {
        nearest = { name, face, point: ray.at(entry, new Vector3()) };
        least = entry;
      }
    }
    return nearest;
  }

  /** Where a point of the canvas falls on a plane of the first die. */
  onPlane(at: Point, normal: Vector3, through: Vector3): Vector3 | null {
    const plane = new Plane().setFromNormalAndCoplanarPoint(normal, through);
    return this.first ? this.rayThrough(at, this.first).intersectPlane(plane, new Vector3()) : null;
  }

  redraw(): void {
    if (!this.isDue) requestAnimationFrame(() => this.draw());
    this.isDue = true;
  }

  private rayThrough([x, y]: Point, model: Model): Ray {
    const caster = new Raycaster();
    caster.setFromCamera(new Vector2((2 * x) / this.size[0] - 1, 1 - (2 * y) / this.size[1]), this.camera);
    return caster.ray.applyMatrix4(model.solid.matrixWorld.clone().invert());
  }

  private lookAtTable(swing: number, height: number): void {
    this.table = { swing, height: Math.min(Math.max(height, 0.05), Math.PI / 2) };
    this.turning = null;
    this.root.quaternion.copy(tablePose(swing, this.table.height));
  }

  private resize(): void {
    if (!this.canvas.clientWidth || !this.canvas.clientHeight) return;
    this.size = [this.canvas.clientWidth, this.canvas.clientHeight];
    this.renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
    this.renderer.setSize(...this.size, false);
    this.camera.aspect = this.size[0] / this.size[1];
    this.arrange();
  }

  private arrange(): void {
    const models = [...this.models.values()];
    const places = this.shown.flatMap((subject, place) => (subject ? [place] : []));
    if (this.mode === "set") this.extent = onTable(models, places, this.shown.length, this.camera.aspect);
    else this.extent = { die: alone, printer: onPlate, mould: takenApart }[this.mode](models);
    this.redraw();
  }

  private draw(): void {
    this.isDue = false;
    if (this.turning) {
      const share = Math.min((performance.now() - this.turning.start) / TURN_MS, 1);
      this.root.quaternion.slerpQuaternions(this.turning.from, this.turning.to, 1 - (1 - share) ** 3);
      if (share < 1) this.redraw();
      else this.turning = null;
    }
    const reach = Math.max(this.extent[0] / this.camera.aspect, this.extent[1]);
    const distance = reach / Math.tan((FIELD * Math.PI) / 360);
    this.camera.position.z = distance;
    Object.assign(this.camera, { zoom: this.zoom, near: distance / 5, far: 3 * distance });
    this.camera.updateProjectionMatrix();
    this.renderer.render(this.scene, this.camera);
    this.canvas.dataset.dice = `${this.models.size}`;
    this.frames.value = this.frames.peek() + 1;
  }
}

// One die in a view. It keeps its GPU buffers for as long as its mesh stays the same.
import { Group, Mesh as Solid } from "three";
import type { Mesh, Scene, Vector } from "../api/types";
import { radiusOf } from "../logic/faces";
import { toGeometry } from "./geometry";
import { disposeGround, type Ground } from "./ground";
import { DieMaterial } from "./material";

/** A name for a part. It points to whichever of `points` is furthest to its `side` of the picture. */
export interface Callout {
  text: string;
  points: Vector[];
  side: "above" | "below";
}

/** A die's `name` here is its id. `scene` is null for a mesh that is not in a die's own frame. */
export interface Subject {
  name: string;
  mesh: Mesh;
  scene: Scene | null;
  body: string;
  ink: string;
  /** Of a master, in its mould: three rows of four. */
  pose?: number[][];
  callouts?: Callout[];
}

export class Model extends Group {
  readonly solid = new Solid(undefined, new DieMaterial());
  subject: Subject | null = null;
  radius = 1;
  private ground: Ground | null = null;

  constructor() {
    super();
    this.add(this.solid);
  }

  show(subject: Subject): void {
    if (subject.mesh !== this.subject?.mesh) {
      this.solid.geometry.dispose();
      this.solid.geometry = toGeometry(subject.mesh, subject.scene ?? undefined);
      const sphere = this.solid.geometry.boundingSphere;
      this.radius = subject.scene ? radiusOf(subject.scene.faces) : (sphere?.radius ?? 1);
      this.standOn(null);
    }
    this.subject = subject;
    this.solid.material.setLook(subject.body, subject.ink, this.radius);
  }

  get hasGround(): boolean {
    return !!this.ground;
  }

  standOn(ground: Ground | null): void {
    if (this.ground) disposeGround(this.ground.removeFromParent());
    this.ground = ground;
    if (ground) this.add(ground);
  }

  discard(): void {
    this.standOn(null);
    this.solid.geometry.dispose();
    this.removeFromParent();
  }
}

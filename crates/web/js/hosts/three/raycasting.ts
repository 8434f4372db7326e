// Answers three.js's Raycaster, which asks each object in turn. The scene is cast once for each ray.

import { BatchedMesh, InstancedMesh, Mesh, SkinnedMesh } from "three";
import type * as THREE from "three";
import { prepareFilter } from "../../filter.js";
import type { Hit } from "../../types.js";
import { wrap } from "../wrap.js";
import type { Renderer } from "./cameras.js";
import { intersection } from "./intersections.js";
import type { Mirror } from "./mirror.js";
import type { Twin } from "./twin.js";
import { Watch } from "./watch.js";

const EACH_INSTANCE = { filter: /* @__PURE__ */ prepareFilter({ eachInstance: true }) };

export interface Host {
  renderer: Renderer;
  mirror: Mirror;
  /** Brings the mirror up to date, if an object or the frame has changed. */
  follow(twin: Twin): void;
}

export class Raycasting {
  readonly #restorers = new Map<Twin, () => void>();
  readonly #lastRay = new Watch();
  readonly #hits = new Map<THREE.Object3D, Hit[]>();

  constructor(readonly host: () => Host) {}

  added(twin: Twin): void {
    const { object } = twin;
    // Lines and points have thresholds in the world, and a `raycast` of the app's own is its choice.
    if (![Mesh, InstancedMesh, SkinnedMesh, BatchedMesh].some(({ prototype }) => prototype.raycast === object.raycast)) return;
    const restore = wrap(object, "raycast", (own) => (raycaster: THREE.Raycaster, found: THREE.Intersection[]) => {
      this.host().follow(twin);
      if (twin.takesRays) this.#cast(object, raycaster, found);
      else own.call(object, raycaster, found);
    });
    this.#restorers.set(twin, restore);
  }

  removed(twin: Twin): void {
    this.#restorers.get(twin)?.();
    this.#restorers.delete(twin);
  }

  #cast(object: THREE.Object3D, { ray, near, far }: THREE.Raycaster, found: THREE.Intersection[]): void {
    const [{ mirror, renderer }, { origin, direction }] = [this.host(), ray];
    const range = keptRange(ray, near, far, renderer.clippingPlanes ?? []);
    const watch = this.#lastRay.see(mirror.version).seeEach(range);
    if (watch.see(origin.x).see(origin.y).see(origin.z).see(direction.x).see(direction.y).see(direction.z).changed()) {
      this.#hits.clear();
      const isCastable = range[0] <= range[1] && Number.isFinite(origin.lengthSq() + 1 / direction.lengthSq() + direction.lengthSq());
      for (const hit of isCastable ? mirror.meshes.picker.castAll({ origin, direction, near: range[0], far: range[1] }, EACH_INSTANCE) : []) {
        const { object } = mirror.meshes.sourceOf(hit.object)!;
        if (!this.#hits.get(object)?.push(hit)) this.#hits.set(object, [hit]);
      }
    }
    for (const hit of this.#hits.get(object) ?? []) found.push(intersection(mirror.meshes.sourceOf(hit.object)!, hit, origin));
  }
}

/** What some planes leave of a range of a ray. */
function keptRange({ origin, direction }: THREE.Ray, near: number, far: number, planes: readonly THREE.Plane[]): [number, number] {
  for (const plane of planes) {
    const [height, rate] = [plane.distanceToPoint(origin), plane.normal.dot(direction)];
    if (rate > 0) near = Math.max(near, -height / rate);
    else if (rate < 0) far = Math.min(far, -height / rate);
    else if (height < 0) far = -Infinity;
  }
  return [near, far];
}

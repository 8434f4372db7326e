// Answers three.js's Raycaster, which asks each object in turn. The scene is cast once for each ray.

import { BatchedMesh, InstancedMesh, Mesh, Ray, SkinnedMesh } from "three";
import type * as THREE from "three";
import { prepareFilter } from "../../filter.js";
import type { Hit } from "../../types.js";
import { wrap } from "../wrap.js";
import type { Renderer } from "./cameras.js";
import { intersection } from "./intersections.js";
import type { Mirror } from "./mirror.js";

const EACH_INSTANCE = { filter: /* @__PURE__ */ prepareFilter({ eachInstance: true }) };

export class Raycasting {
  readonly #restorers: (() => void)[];
  /** What was last cast, in which version of the mirror, and what it met. */
  readonly #last = { ray: new Ray(), near: NaN, far: NaN, version: NaN };
  readonly #hits = new Map<THREE.Object3D, Hit[]>();

  /**
   * The prototypes are wrapped, since an app that only casts rays gives no other sign of a new mesh. Lines and points
   * have thresholds in the world, and are left to three.js.
   * @param isMirrored Brings the mirror up to date, and says whether it can answer for an object.
   */
  constructor(
    readonly mirror: Mirror,
    readonly renderer: Renderer,
    isMirrored: (object: THREE.Object3D) => boolean,
  ) {
    const answer = this.#answer.bind(this);
    this.#restorers = [Mesh, InstancedMesh, SkinnedMesh, BatchedMesh].map(({ prototype }) =>
      wrap(
        prototype as THREE.Object3D,
        "raycast",
        (own) =>
          function (this: THREE.Object3D, raycaster, found) {
            if (isMirrored(this)) answer(this, raycaster, found);
            else own.call(this, raycaster, found);
          },
      ),
    );
  }

  close(): void {
    for (const restore of this.#restorers) restore();
  }

  #answer(object: THREE.Object3D, { ray, near, far }: THREE.Raycaster, found: THREE.Intersection[]): void {
    const [last, planes] = [this.#last, this.renderer.clippingPlanes];
    if (planes?.length) [near, far] = keptRange(ray, near, far, planes);
    if (!(last.version === this.mirror.version && last.near === near && last.far === far && last.ray.equals(ray)))
      this.#cast(ray, near, far);
    const hits = this.#hits.get(object);
    if (hits) for (const hit of hits) found.push(intersection(this.mirror.meshes.sourceOf(hit.object)!, hit, ray.origin));
  }

  #cast(ray: THREE.Ray, near: number, far: number): void {
    const [{ meshes, version }, { origin, direction }] = [this.mirror, ray];
    Object.assign(this.#last, { near, far, version }).ray.copy(ray);
    this.#hits.clear();
    // A Raycaster meets nothing with such a ray, where the picker would refuse it.
    const isUsable = near <= far && direction.lengthSq() > 0 && Number.isFinite(origin.lengthSq() + direction.lengthSq());
    if (!isUsable) return;
    for (const hit of meshes.picker.castAll({ origin, direction, near, far }, EACH_INSTANCE)) {
      // The app may have added meshes of its own to the picker.
      const object = meshes.sourceOf(hit.object)?.object;
      if (object && !this.#hits.get(object)?.push(hit)) this.#hits.set(object, [hit]);
    }
  }
}

/** What some planes leave of a range of a ray. */
function keptRange(
  { origin, direction }: THREE.Ray,
  near: number,
  far: number,
  planes: readonly THREE.Plane[],
): [number, number] {
  for (const plane of planes) {
    const [height, rate] = [plane.distanceToPoint(origin), plane.normal.dot(direction)];
    if (rate > 0) near = Math.max(near, -height / rate);
    else if (rate < 0) far = Math.min(far, -height / rate);
    else if (height < 0) far = -Infinity;
  }
  return [near, far];
}

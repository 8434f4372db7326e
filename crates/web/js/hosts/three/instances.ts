// The matrices of the instances of an InstancedMesh, or of one geometry of a BatchedMesh.

import type { Drawable, Piece } from "./pieces.js";
import type { Watch } from "./watch.js";

/** Moving more than this share one by one takes longer than placing them all anew. */
const MAX_MOVED_SHARE = 0.1;

/** Looks at all that {@link matricesOf} reads. */
export function watchInstances(watch: Watch, object: Drawable): Watch {
  if (object.isInstancedMesh) watch.see(object.instanceMatrix).see(object.instanceMatrix?.version).see(object.count);
  if (object.isBatchedMesh) watch.see(object._matricesTexture).see(object._matricesTexture?.version);
  object._instanceInfo?.forEach(({ visible }) => watch.see(visible));
  return watch;
}

/** One after another, unless the object has no instances. One that is hidden has a scale of zero. */
export function matricesOf(object: Drawable, { batch }: Piece): Float32Array | undefined {
  if (!batch && !object.instanceMatrix) return undefined;
  const all = (batch ? object._matricesTexture!.image.data : object.instanceMatrix!.array) as Float32Array;
  const own = batch ? new Float32Array(16 * batch.ids.length) : new Float32Array(all.subarray(0, 16 * object.count!));
  batch?.ids.forEach((id, i) => object._instanceInfo![id].visible && own.set(all.subarray(16 * id, 16 * id + 16), 16 * i));
  // A matrix of zeros alone draws nothing too, but is no transform.
  for (let last = 15; last < own.length; last += 16) {
    if (own[last] === 0 && own.subarray(last - 15, last).every((number) => number === 0)) own[last] = 1;
  }
  return own;
}

/** Which instances have moved, or `null` if so many have, or have come or gone, that all are better placed anew. */
export function movedInstances(before: Float32Array, now: Float32Array): number[] | null {
  if (before.length !== now.length) return null;
  const moved: number[] = [];
  for (let i = 0; i < now.length; i++) {
    if (before[i] !== now[i] && moved.at(-1) !== i >> 4) moved.push(i >> 4);
  }
  return moved.length > Math.max(1, (MAX_MOVED_SHARE * now.length) / 16) ? null : moved;
}

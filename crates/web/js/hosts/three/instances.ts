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
  if (!batch) return object.instanceMatrix && new Float32Array(object.instanceMatrix.array.subarray(0, 16 * object.count!));
  const [all, own] = [object._matricesTexture!.image.data as Float32Array, new Float32Array(16 * batch.ids.length)];
  batch.ids.forEach((id, i) => {
    if (object._instanceInfo![id].visible) own.set(all.subarray(16 * id, 16 * id + 16), 16 * i);
    else own[16 * i + 15] = 1;
  });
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

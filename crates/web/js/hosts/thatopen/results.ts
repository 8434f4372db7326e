// Picks and snaps in the form that ThatOpen's tools read.

import { type FragmentsModel, type RaycastResult, SnappingClass } from "@thatopen/fragments";
import { Matrix3, Matrix4, type Object3D, Quaternion, ShapeUtils, Vector2, Vector3 } from "three";
import type { SnapHit, SnapMode, Vec3 } from "../../types.js";

/** Best first, as in ThatOpen. The order in which a tool lists them means nothing. */
const MODES = new Map<SnappingClass, SnapMode>([
  [SnappingClass.POINT, "vertex"],
  [SnappingClass.LINE, "edge"],
  [SnappingClass.FACE, "face"],
]);
/** In metres. ThatOpen's `Area` drops points that are 5 mm off its plane. */
const FLAT_WITHIN = 1e-3;

export const vector = (point: Vec3) => new Vector3(...point);

/** Like ThatOpen's, a snap that finds nothing else falls back on the face. */
export function modesOf(classes: readonly SnappingClass[]): SnapMode[] {
  return [...MODES].filter(([kind, mode]) => mode === "face" || classes.includes(kind)).map(([, mode]) => mode);
}

export function snapFields({ kind, edge }: SnapHit): Partial<RaycastResult> {
  const snappingClass = [...MODES.keys()].find((other) => MODES.get(other) === kind);
  if (kind !== "edge" || !edge) return { snappingClass };
  return { snappingClass, snappedEdgeP1: vector(edge[0]), snappedEdgeP2: vector(edge[1]) };
}

/** The outer ring of a snap's face, and triangles that fill it. The rim of a curved face is no polygon, and is left out. */
export function faceFields({ faceOutline: [ring], normal }: SnapHit): Partial<RaycastResult> {
  if (!ring || !normal) return {};
  const planeFromWorld = new Quaternion().setFromUnitVectors(vector(normal), new Vector3(0, 0, 1));
  const inPlane = ring.map((point) => vector(point).sub(vector(ring[0])).applyQuaternion(planeFromWorld));
  if (inPlane.some(({ z }) => Math.abs(z) > FLAT_WITHIN)) return {};
  const triangles = ShapeUtils.triangulateShape(inPlane.map(({ x, y }) => new Vector2(x, y)), []);
  return { facePoints: new Float64Array(ring.flat()), faceIndices: new Uint16Array(triangles.flat()) };
}

/**
 * The `object` of a result. The measuring tools take its `normal` to be in the world, but the Clipper turns it by
 * `object.matrixWorld`. Where that would change it, a stand-in that is the same but for this matrix suits both.
 */
export function objectOf({ object }: FragmentsModel): Object3D {
  const isUnturned = new Matrix3().setFromMatrix4(object.matrixWorld).equals(new Matrix3());
  if (isUnturned) return object;
  return Object.create(object, { matrixWorld: { value: new Matrix4().copyPosition(object.matrixWorld) } });
}

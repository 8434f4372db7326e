// Our hits with the fields that three.js gives its own.

import { Matrix4, Triangle, Vector2, Vector3 } from "three";
import type * as THREE from "three";
import type { AnySnapHit, Hit } from "../../types.js";
import { isDeformed, readVertex, vertexAt } from "./geometry.js";
import { type Drawable, isInsideOut, materialIndexAt } from "./pieces.js";
import type { Part } from "./twin.js";

/** Which object of three.js, and which of its instances. */
export interface Located {
  object: THREE.Object3D;
  instanceId?: number;
  batchId?: number;
}

export function locate({ object, batch }: Part, { instance }: Pick<Hit | AnySnapHit, "instance">): Located {
  if (batch) return { object, batchId: batch.ids[instance] };
  return object.isInstancedMesh ? { object, instanceId: instance } : { object };
}

const corners = new Triangle();
const objectFromWorld = new Matrix4();
const [sight, triple, pair] = [new Vector3(), new Vector3(), new Vector2()];

/** @param origin That of the ray. */
export function intersection(part: Part, hit: Hit, origin: Vector3): THREE.Intersection {
  const found = locate(part, hit) as THREE.Intersection;
  found.distance = hit.distance;
  found.point = new Vector3(hit.point[0], hit.point[1], hit.point[2]);
  // A cap is no triangle of the geometry.
  if (hit.cap) return found;
  if (hit.on === "surface") {
    const { index, attributes } = part.object.geometry;
    found.faceIndex = Math.floor(part.start / 3) + hit.primitive;
    // An app may free its arrays once they are on the GPU.
    if (attributes.position.array && (!index || index.array)) addFace(found, part, hit);
    if (found.normal) opposeRay(found.normal, part, hit, sight.subVectors(found.point, origin));
    return found;
  }
  const { object, start } = part;
  if (object.isMesh) found.faceIndex = Math.floor((start + hit.primitive) / 3);
  else if (!object.isSprite) found.index = start + hit.primitive * (object.isLineSegments ? 2 : 1);
  return found;
}

function addFace(found: THREE.Intersection, part: Part, { primitive, barycentrics }: Hit): void {
  const [{ object }, first, weights] = [part, 3 * primitive, barycentrics!];
  const [a, b, c] = [vertexAt(object, part, first), vertexAt(object, part, first + 1), vertexAt(object, part, first + 2)];
  // Its second and third corners were swapped.
  const barycoord = isInsideOut(part)
    ? new Vector3(weights[0], weights[2], weights[1])
    : new Vector3(weights[0], weights[1], weights[2]);
  readVertex(object, a, corners.a);
  readVertex(object, b, corners.b);
  readVertex(object, c, corners.c);
  found.face = { a, b, c, normal: corners.getNormal(new Vector3()), materialIndex: materialIndexAt(object, part.start + first) };
  found.barycoord = barycoord;

  const { uv, uv1, normal } = object.geometry.attributes;
  if (uv?.array) found.uv = interpolate(object, "uv", found.face, barycoord, new Vector2(), pair);
  if (uv1?.array) found.uv1 = interpolate(object, "uv1", found.face, barycoord, new Vector2(), pair);
  if (normal?.array) found.normal = interpolate(object, "normal", found.face, barycoord, new Vector3(), triple);
}

/** Adds the weighted values of an attribute at a face's corners to `sum`. Newer versions of three.js skin and morph these too. */
function interpolate<V extends Vector2 | Vector3>(
  object: Drawable,
  name: string,
  face: THREE.Face,
  weights: Vector3,
  sum: V,
  own: V,
): V {
  for (let corner = 0; corner < 3; corner++) {
    const index = corner === 0 ? face.a : corner === 1 ? face.b : face.c;
    if (isDeformed(object) && object.getVertexAttribute) object.getVertexAttribute(name, index, own as Vector3);
    else own.fromBufferAttribute(object.geometry.attributes[name] as THREE.BufferAttribute, index);
    sum.addScaledVector(own as Vector2 & Vector3, weights.getComponent(corner));
  }
  return sum;
}

/** Turns a normal of the object's frame against a direction of the world. */
function opposeRay(normal: Vector3, { object, matrices }: Part, { instance }: Hit, direction: Vector3): void {
  if (matrices)
    objectFromWorld
      .fromArray(matrices, 16 * instance)
      .premultiply(object.matrixWorld)
      .invert();
  else objectFromWorld.copy(object.matrixWorld).invert();
  if (normal.dot(direction.transformDirection(objectFromWorld)) > 0) normal.negate();
}

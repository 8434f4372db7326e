// The vertices and primitives of a piece, as a mesh of ours takes them.

import { Vector3 } from "three";
import type * as THREE from "three";
import type { Mesh } from "../../types.js";
import type { Warn } from "../warnings.js";
import { type AnyMaterial, type Drawable, isInsideOut, type Piece } from "./pieces.js";
import type { Watch } from "./watch.js";

/** What turns the size of a point or sprite into pixels or a length. */
export interface Lens {
  /** Of the viewport, in CSS pixels and as a share of the canvas's. */
  heightPx: number;
  heightShare: number;
  pixelRatio: number;
  /** Half the height that the camera sees: at a depth of 1 if it is a perspective one. */
  halfHeight: number;
  /** How much wider than high the camera draws a square, which is 1 if its aspect is the viewport's. */
  stretch: number;
  isPerspective: boolean;
  /** WebGPURenderer draws every point as one pixel. */
  sizesPoints: boolean;
}

type Attribute = THREE.BufferAttribute | THREE.InterleavedBufferAttribute;

const versionOf = (attribute: Attribute): number => ("data" in attribute ? attribute.data : attribute).version;

/** Whether its vertices are its own, and not those of every object with its geometry. */
export const isDeformed = (object: Drawable): boolean =>
  Boolean(object.isSkinnedMesh || (object.morphTargetInfluences && object.geometry.morphAttributes.position));

/** Looks at all that moves an object's vertices. */
export function watchPose(watch: Watch, object: Drawable): Watch {
  const { attributes, morphAttributes } = object.geometry;
  watch.see(attributes.position).see(attributes.position && versionOf(attributes.position));
  if (object.morphTargetInfluences) {
    watch.seeEach(object.morphTargetInfluences);
    for (const target of morphAttributes.position ?? []) watch.see(versionOf(target));
  }
  if (object.isSkinnedMesh) {
    watch.seeEach(object.bindMatrixInverse!.elements).see(attributes.skinWeight && versionOf(attributes.skinWeight));
    for (const bone of object.skeleton?.bones ?? []) watch.seeEach(bone?.matrixWorld.elements ?? []);
  }
  return watch;
}

/** The same for two pieces exactly if they have the same mesh. Attributes have no id, so each is given one. */
export function geometryKey(object: Drawable, piece: Piece, { kind, size }: Style): string {
  const { index, attributes } = object.geometry;
  const sources = [index, attributes.position].map((own) => own && `${numberOf(own)}.${versionOf(own)}`);
  return [sources, object.type, kind, size, piece.start, piece.count, isInsideOut(piece)].join();
}

const numbers = new WeakMap<object, number>();
let lastNumber = 0;

function numberOf(attribute: Attribute): number {
  if (!numbers.has(attribute)) numbers.set(attribute, ++lastNumber);
  return numbers.get(attribute)!;
}

/** Which vertex of the geometry stands at a position of a piece. */
export function vertexAt({ geometry: { index } }: Drawable, { start }: Piece, position: number): number {
  return index ? index.getX(start + position) : start + position;
}

const vertex = new Vector3();

/** Where a vertex is drawn, in the object's frame. */
export function readVertex(object: Drawable, index: number, target: Vector3): Vector3 {
  if (object.isMesh && isDeformed(object)) return object.getVertexPosition!(index, target);
  const {
    attributes: { position },
    morphAttributes,
    morphTargetsRelative,
  } = object.geometry;
  const read = (own: Attribute) => vertex.set(own.getX(index), own.getY(index), own.itemSize > 2 ? own.getZ(index) : 0);
  target.copy(read(position));
  // Lines and points morph too, but have no call for it.
  object.morphTargetInfluences?.forEach((influence, i) => {
    const morph = morphAttributes.position?.[i];
    if (morph) target.addScaledVector(read(morph), influence);
    if (morph && !morphTargetsRelative) target.addScaledVector(read(position), -influence);
  });
  return target;
}

/** Points are listed one by one. Other pieces have all the vertices of their geometry, and indices into those. */
export function positionsOf(object: Drawable, piece: Piece): Mesh["positions"] {
  if (object.isSprite) return [0, 0, 0];
  const {
    index,
    attributes: { position },
  } = object.geometry;
  const { vertexStart = 0, vertexCount = position.count } = piece.batch ?? {};
  const [first, count] = object.isPoints ? [piece.start, piece.count] : [vertexStart, vertexCount];
  const isScattered = object.isPoints && index;
  if (!isScattered && !isDeformed(object) && position.itemSize >= 3 && !("isFloat16BufferAttribute" in position)) {
    const [stride, offset] = "data" in position ? [position.data.stride, position.offset] : [position.itemSize, 0];
    return { array: position.array, stride, offset: offset + first * stride, count, normalized: position.normalized };
  }
  const [positions, own] = [new Float32Array(3 * count), new Vector3()];
  for (let i = 0; i < count; i++)
    readVertex(object, isScattered ? vertexAt(object, piece, i) : first + i, own).toArray(positions, 3 * i);
  return positions;
}

function indicesOf(object: Drawable, piece: Piece): ArrayLike<number> {
  const [{ index }, { start, count, material, batch }] = [object.geometry, piece];
  const triangles = Math.floor(count / 3);
  if (object.isMesh && index && !material.wireframe && !isInsideOut(piece) && !batch)
    return index.array.subarray(start, start + 3 * triangles);
  const list = (length: number, positionOf: (entry: number) => number) => {
    const indices = new Uint32Array(length);
    for (let entry = 0; entry < length; entry++)
      indices[entry] = vertexAt(object, piece, positionOf(entry)) - (batch?.vertexStart ?? 0);
    return indices;
  };
  if (object.isLineSegments) return list(count - (count % 2), (end) => end);
  if (object.isLine) return list(2 * (object.isLineLoop ? count : count - 1), (end) => ((end + 1) >> 1) % count);
  if (material.wireframe) return list(6 * triangles, (end) => 3 * Math.floor(end / 6) + ((((end % 6) + 1) >> 1) % 3));
  return list(3 * triangles, (corner) => (isInsideOut(piece) ? corner + [0, 1, -1][corner % 3] : corner));
}

/** What a piece is made of, and how large that is drawn. */
export type Style = Pick<Mesh, "kind" | "size">;

const TRIANGLES: Style = { kind: "triangles" };

export function styleOf(object: Drawable, material: AnyMaterial, lens: Lens, warn: Warn): Style {
  if (object.isMesh && !material.wireframe) return TRIANGLES;
  // Browsers draw every line one physical pixel wide, and no point smaller.
  const leastPx = 1 / lens.pixelRatio;
  if (!object.isPoints && !object.isSprite) return { kind: "lines", size: leastPx };
  const { size = 1, sizeAttenuation } = material;
  const { x, y, z } = vertex.setFromMatrixScale(object.matrixWorld);
  // Rounding keeps a turn from counting as a change of size.
  const sides = (width: number, height: number) =>
    [Math.fround(width) || Number.EPSILON, Math.fround(height) || Number.EPSILON] as const;
  if (object.isSprite) {
    const isInPx = lens.isPerspective && !sizeAttenuation;
    const unit = isInPx ? lens.heightPx / 2 / lens.halfHeight : 1;
    return { kind: isInPx ? "sprites" : "worldSprites", size: sides(x * lens.stretch * unit, y * unit) };
  }
  if (!lens.sizesPoints) return { kind: "points", size: leastPx };
  if (!(sizeAttenuation && lens.isPerspective)) return { kind: "points", size: Math.max(size, leastPx) };
  // Points shrink by the height of the whole canvas, whatever the viewport and the field of view. Ours take their
  // transform's least scale too.
  const side = (size * lens.halfHeight) / lens.heightShare / Math.min(x, y, z);
  if (Number.isFinite(side)) return { kind: "worldSprites", size: sides(side, side) };
  if (x + y + z > 0) warn("points that have `sizeAttenuation` and a scale of zero are picked as one pixel wide");
  return { kind: "points", size: leastPx };
}

export function geometryOf(object: Drawable, piece: Piece, style: Style): Mesh {
  const takesIndices = style.kind === "triangles" || style.kind === "lines";
  return { ...style, positions: positionsOf(object, piece), indices: takesIndices ? indicesOf(object, piece) : null };
}

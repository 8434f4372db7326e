// What three.js draws of an object, as pieces that each become one mesh of ours.

import { BackSide, DoubleSide } from "three";
import type * as THREE from "three";
import type { Warn } from "../warnings.js";
import type { Watch } from "./watch.js";

/** A mesh, a line, some points or a sprite. The flags and fields of each kind are optional here. */
export type Drawable = THREE.Object3D &
  Partial<Omit<THREE.SkinnedMesh & THREE.InstancedMesh, keyof THREE.Object3D | "count">> &
  Partial<Pick<THREE.BatchedMesh, "isBatchedMesh" | "getGeometryRangeAt">> & {
    geometry: THREE.BufferGeometry;
    material: THREE.Material | THREE.Material[];
    count?: number;
    isLine?: boolean;
    isLineSegments?: boolean;
    isLineLoop?: boolean;
    isPoints?: boolean;
    isSprite?: boolean;
    center?: THREE.Vector2;
    // A BatchedMesh has no public list of its instances, and no public sign that one has moved.
    _instanceInfo?: { active: boolean; visible: boolean; geometryIndex: number }[];
    _matricesTexture?: THREE.DataTexture;
  };

export type AnyMaterial = THREE.Material &
  Partial<Omit<THREE.MeshStandardMaterial & THREE.PointsMaterial, keyof THREE.Material>> & {
    isShaderMaterial?: boolean;
    positionNode?: unknown;
    rotation?: number;
  };

export interface Piece {
  material: AnyMaterial;
  /** Of the geometry's index, or without one of its vertices. */
  start: number;
  count: number;
  /** In a BatchedMesh: the geometry's vertices, and the instances that draw it. */
  batch?: { vertexStart: number; vertexCount: number; ids: number[] };
}

export function isDrawable(object: THREE.Object3D): object is Drawable {
  const { isMesh, isLine, isPoints, isSprite } = object as Drawable;
  return Boolean(isMesh || isLine || isPoints || isSprite);
}

export const hasSurface = (object: Drawable, { material }: Piece): boolean => object.isMesh === true && !material.wireframe;
export const isTwoSided = ({ material }: Piece): boolean => material.side === DoubleSide;
export const isInsideOut = ({ material }: Piece): boolean => material.side === BackSide;

/** Whether two materials leave the same to be picked. */
function areAlike(a: AnyMaterial, b: AnyMaterial): boolean {
  const traits = (own: AnyMaterial) => [
    own.side,
    own.wireframe,
    own.size,
    own.transparent,
    own.depthTest,
    own.clippingPlanes,
    own.clipIntersection,
  ];
  const others = traits(b);
  return traits(a).every((trait, i) => trait === others[i]);
}

/** Looks at all that {@link piecesOf} reads. */
export function watchPieces(watch: Watch, { geometry, material, _instanceInfo }: Drawable): Watch {
  const { index, attributes, drawRange, groups } = geometry;
  watch.see(geometry).see(index).see(index?.version).see(attributes.position?.count).see(drawRange.start).see(drawRange.count);
  if (Array.isArray(material)) {
    for (const { start, count, materialIndex } of groups) watch.see(start).see(count).see(materialIndex);
    for (const own of material)
      watchMaterial(watch, own).see(own?.depthTest).see(own?.clippingPlanes).see(own?.clipIntersection);
  } else {
    watchMaterial(watch, material);
  }
  _instanceInfo?.forEach(({ active, geometryIndex }) => watch.see(active && geometryIndex));
  return watch;
}

const watchMaterial = (watch: Watch, own: AnyMaterial | undefined) =>
  watch.see(own?.visible).see(own?.side).see(own?.wireframe).see(own?.transparent);

/** Which of an object's materials draws a position of its geometry. With one material, groups count for nothing. */
export function materialIndexAt({ material, geometry }: Drawable, position: number): number {
  if (!Array.isArray(material)) return 0;
  return geometry.groups.find(({ start, count }) => start <= position && position < start + count)?.materialIndex ?? 0;
}

/** The material that draws a piece now. Another that is alike may have taken the place of its own. */
export function materialOf(object: Drawable, { start }: Piece): AnyMaterial {
  return Array.isArray(object.material) ? object.material[materialIndexAt(object, start)] : object.material;
}

/** Groups that follow each other and are alike make one piece, so that a box of six colours is still a solid. */
export function piecesOf(object: Drawable): Piece[] {
  const { geometry, material } = object;
  const total = (geometry.index ?? geometry.attributes.position)?.count ?? 0;
  if (object.isBatchedMesh) return batchPieces(object);
  const groups = Array.isArray(material) ? geometry.groups : [{ start: 0, count: total, materialIndex: 0 }];
  const pieces: Piece[] = [];
  for (const group of groups) {
    const own: AnyMaterial | undefined = Array.isArray(material) ? material[group.materialIndex ?? 0] : material;
    const start = Math.max(group.start, geometry.drawRange.start);
    const end = Math.min(total, group.start + group.count, geometry.drawRange.start + geometry.drawRange.count);
    if (!own?.visible || end <= start) continue;
    const last = pieces.at(-1);
    if (object.isMesh && last && last.start + last.count === start && areAlike(last.material, own)) last.count += end - start;
    else pieces.push({ material: own, start, count: end - start });
  }
  return pieces;
}

function batchPieces(object: Drawable): Piece[] {
  const [material, pieces] = [object.material as AnyMaterial, new Map<number, Required<Piece>>()];
  for (const [id, { active, geometryIndex }] of (object._instanceInfo ?? []).entries()) {
    if (!active || !material.visible) continue;
    if (!pieces.has(geometryIndex)) {
      const { start, count, vertexStart, vertexCount } = object.getGeometryRangeAt!(geometryIndex)!;
      pieces.set(geometryIndex, { material, start, count, batch: { vertexStart, vertexCount, ids: [] } });
    }
    pieces.get(geometryIndex)?.batch.ids.push(id);
  }
  return [...pieces.values()];
}

/** Says what is drawn otherwise than its geometry tells, and whether the object can be mirrored at all. */
export function canMirror(object: Drawable, warn: Warn): boolean {
  for (const own of [object.material].flat() as (AnyMaterial | undefined)[]) {
    if (own?.isShaderMaterial || own?.positionNode || own?.displacementMap) {
      warn("a shader or a displacement map may move vertices; they are picked where the geometry has them");
    }
    if (own?.alphaTest && (own.map || own.alphaMap))
      warn("what `alphaTest` cuts out of a texture is picked as if it were drawn");
    if (object.isSprite && (own?.rotation || object.center?.x !== 0.5 || object.center.y !== 0.5)) {
      warn("a sprite is picked upright and centred, whatever its `rotation` and `center`");
    }
  }
  if (object.morphTexture) warn("the morph targets of single instances are not followed");
  if ((object.geometry as THREE.InstancedBufferGeometry).isInstancedBufferGeometry) {
    warn("an InstancedBufferGeometry, such as that of a Line2, is placed by its shader and is not picked");
    return false;
  }
  if (object.isBatchedMesh && !(object._instanceInfo && object._matricesTexture)) {
    warn("this version of three.js hides the instances of a BatchedMesh, so it is not picked");
    return false;
  }
  return true;
}

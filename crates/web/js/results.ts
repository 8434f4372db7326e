// Constructors that the module calls. Its typed arrays are views of its memory, and are copied.

import type {
  AnySnapHit, Batch, Box, Hit, InstanceBatch, Item, ModelInfo, Picture, SnapHit, SnapReport, Target, Vec3, Warning,
} from "./types.js";

let panic: string | undefined;

export function recordPanic(message: string): void {
  panic = message;
}

/** Why a call has stopped halfway. A trap says only `unreachable`. */
export function explain(error: unknown): string {
  const bug = panic?.replaceAll("\n", " ");
  panic = undefined;
  if (bug) return `this is a bug in snappick: ${bug}`;
  if (!(error instanceof WebAssembly.RuntimeError)) return `snappick was stopped by ${error}`;
  return "snappick ran out of memory, of which WebAssembly allows 4 GiB at most; remove something, or load less";
}

export const vec3 = (x: number, y: number, z: number): Vec3 => [x, y, z];

export const box = (min: Vec3, max: Vec3): Box => ({ min, max });

export const object = (id: number): Target => ({ object: id });

export function item(model: number, localId: number, category?: string, name?: string, guid?: string, storey?: string): Item {
  const found: Item = { model, localId };
  if (category !== undefined) found.category = category;
  if (name !== undefined) found.name = name;
  if (guid !== undefined) found.guid = guid;
  if (storey !== undefined) found.storey = storey;
  return found;
}

const HIT_ON = ["surface", "line", "point", "lod"] as const;

const vec3OrNull = (x: number, y: number, z: number): Vec3 | null => (Number.isNaN(x) ? null : [x, y, z]);

export function hit(
  target: Target,
  on: number,
  x: number, y: number, z: number,
  normalX: number, normalY: number, normalZ: number,
  distance: number,
  instance: number,
  primitive: number,
  firstWeight: number, secondWeight: number, thirdWeight: number,
  featureId: number | undefined,
  isCap: boolean,
): Hit {
  // Field by field, since `Object.assign` takes as long as the ray.
  const found = target as Hit;
  found.on = HIT_ON[on];
  found.point = [x, y, z];
  found.normal = vec3OrNull(normalX, normalY, normalZ);
  found.distance = distance;
  found.instance = instance;
  found.primitive = primitive;
  found.barycentrics = vec3OrNull(firstWeight, secondWeight, thirdWeight);
  if (featureId !== undefined) found.featureId = featureId;
  if (isCap) found.cap = true;
  return found;
}

export const picture = (width: number, height: number, rgba: Uint8Array): Picture =>
  ({ width, height, data: new Uint8ClampedArray(rgba) });

export function snap(
  target: Target,
  kind: SnapHit["kind"],
  point: Vec3,
  x: number,
  y: number,
  edge: SnapHit["edge"],
  normal: Vec3 | null,
  facePoint: Vec3 | null,
  faceOutline: Vec3[][],
  instance: number,
  featureId?: number,
): SnapHit {
  const screen: SnapHit["screen"] = [x, y];
  const found: SnapHit = Object.assign(target, { kind, point, screen, edge, normal, facePoint, faceOutline, instance });
  if (featureId !== undefined) found.featureId = featureId;
  return found;
}

export function withField(object: Record<string, unknown>, name: string, value: unknown): object {
  object[name] = value;
  return object;
}

export const snapReport = (hit: AnySnapHit | null, complete: boolean): SnapReport => ({ hit, complete });

export function warning(kind: Warning["kind"], message: string, localId?: number): Warning {
  return localId === undefined ? { kind, message } : { kind, message, localId };
}

export function model(id: number, itemCount: number, triangleCount: number, content?: string): ModelInfo {
  return { model: id, itemCount, triangleCount, ...(content !== undefined && { content }) };
}

export function batch(
  kind: Batch["kind"],
  transform: Float64Array,
  positions: Float32Array,
  localIds: Uint32Array,
  [r, g, b, a]: Uint8Array,
  colors: Uint8Array,
  twoSided: boolean,
): Batch {
  return {
    kind,
    transform: [...transform],
    positions: positions.slice(),
    localIds: localIds.slice(),
    color: [r, g, b, a],
    colors: colors.length > 0 ? colors.slice() : null,
    twoSided,
  };
}

export function instanceBatch(batch: Batch, instance: number, featureIds: Float64Array): InstanceBatch {
  return { ...batch, instance, featureIds: featureIds.every(Number.isNaN) ? null : featureIds.slice() };
}

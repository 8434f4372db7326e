// three.js objects for runs of primitives. All share a few materials, and have their colours in their vertices.

import * as THREE from "three";

/** @import { InstanceBatch } from "snappick" */
/** @typedef {"plain" | "hovered" | "selected"} Tint */
/** @typedef {{ batch: InstanceBatch, primitives: Iterable<number> & { length: number } }} Run */
/** @typedef {THREE.Object3D & { geometry: THREE.BufferGeometry, material: THREE.Material }} Shape */

export const SELECTED_COLOR = 0x3d8bff;
/** @type {Record<InstanceBatch["kind"], new (geometry: THREE.BufferGeometry, material: THREE.Material) => Shape>} */
const SHAPES = { triangles: THREE.Mesh, lines: THREE.LineSegments, points: THREE.Points };
const CORNER_COUNTS = { triangles: 3, lines: 2, points: 1 };
const POINT_PX = 3;
/** Lines and points are not lit, and in their own pale colours would vanish against the background. */
const UNLIT_COLORS = { plain: 0x7b8594, hovered: 0x4a74b8, selected: SELECTED_COLOR };
const LINEAR_FROM_SRGB = Uint16Array.from({ length: 256 }, (_, byte) => 0xffff * new THREE.Color(byte << 16).r);
/** In place of pure white, which a mesh without a colour has, and which would vanish against the background. */
const CLAY = [176, 186, 199, 255];

/** @param {InstanceBatch} batch */
const isGlass = ({ color }) => color[3] < 255;

/** @param {InstanceBatch} batch Gives the same for batches that one material can draw. */
export const lookOf = (batch) => [batch.kind, isGlass(batch), batch.twoSided].join();

/**
 * @param {InstanceBatch} batch
 * @param {Tint} tint
 */
function makeMaterial(batch, tint) {
  const common = {
    vertexColors: tint !== "selected",
    color: tint === "selected" ? SELECTED_COLOR : 0xffffff,
    transparent: isGlass(batch),
    opacity: isGlass(batch) && tint === "selected" ? 0.7 : 1,
    depthWrite: !isGlass(batch),
  };
  const unlit = { ...common, color: UNLIT_COLORS[tint] };
  if (batch.kind === "lines") return new THREE.LineBasicMaterial(unlit);
  if (batch.kind === "points") return new THREE.PointsMaterial({ ...unlit, size: POINT_PX, sizeAttenuation: false });
  const material = new THREE.MeshLambertMaterial({ ...common, flatShading: true });
  material.side = batch.twoSided ? THREE.DoubleSide : THREE.FrontSide;
  if (tint === "hovered") material.setValues({ color: 0xc4d6f2, emissive: 0x1b3a6b });
  return material;
}

/** @type {Map<string, Record<Tint, THREE.Material>>} */
const materialsByLook = new Map();

/** @param {InstanceBatch} batch */
function materialsFor(batch) {
  const materials = materialsByLook.get(lookOf(batch)) ?? {
    plain: makeMaterial(batch, "plain"),
    hovered: makeMaterial(batch, "hovered"),
    selected: makeMaterial(batch, "selected"),
  };
  materialsByLook.set(lookOf(batch), materials);
  return materials;
}

/**
 * Joins runs in the frame of the first. Its vertices stay exactly as the file has them, which is what true radii are fitted to.
 * @param {Run[]} runs
 * @param {THREE.Matrix4} worldFromShape
 */
function geometryOf(runs, worldFromShape) {
  const cornerCount = CORNER_COUNTS[runs[0].batch.kind];
  const count = cornerCount * runs.reduce((sum, { primitives }) => sum + primitives.length, 0);
  const [positions, colors] = [new Float32Array(3 * count), new Uint16Array(4 * count)];
  const [shapeFromWorld, vertex] = [worldFromShape.clone().invert(), new THREE.Vector3()];
  let next = 0;
  for (const { batch, primitives } of runs) {
    const shapeFromMesh = new THREE.Matrix4();
    if (batch !== runs[0].batch) shapeFromMesh.fromArray(batch.transform).premultiply(shapeFromWorld);
    const isMirrored = shapeFromMesh.determinant() < 0;
    const plain = batch.color.every((byte) => byte === 255) ? CLAY : batch.color;
    for (const primitive of primitives) {
      const [bytes, start] = batch.colors ? [batch.colors, 4 * primitive] : [plain, 0];
      for (let corner = 0; corner < cornerCount; corner++, next++) {
        const source = cornerCount * primitive + (isMirrored ? cornerCount - 1 - corner : corner);
        vertex.fromArray(batch.positions, 3 * source).applyMatrix4(shapeFromMesh).toArray(positions, 3 * next);
        for (let channel = 0; channel < 3; channel++) colors[4 * next + channel] = LINEAR_FROM_SRGB[bytes[start + channel]];
        colors[4 * next + 3] = 0x101 * bytes[start + 3];
      }
    }
  }
  return new THREE.BufferGeometry()
    .setAttribute("position", new THREE.BufferAttribute(positions, 3))
    .setAttribute("color", new THREE.BufferAttribute(colors, 4, true));
}

/**
 * @param {Run[]} runs Of one look.
 * @returns {Shape}
 */
export function shapeOf(runs) {
  const [{ batch }] = runs;
  const [worldFromShape, materials] = [new THREE.Matrix4().fromArray(batch.transform), materialsFor(batch)];
  const shape = new SHAPES[batch.kind](geometryOf(runs, worldFromShape), materials.plain);
  return Object.assign(shape, { matrix: worldFromShape, matrixAutoUpdate: false, userData: { materials } });
}

/**
 * @param {Shape} shape
 * @param {Tint} tint
 */
export function paint(shape, tint) {
  shape.material = shape.userData.materials[tint];
}

// three.js objects for the picker's batches.

import * as THREE from "three";

/** @import { Batch } from "snappick" */
/** @typedef {THREE.Object3D & { geometry: THREE.BufferGeometry, material: THREE.Material }} Shape */

export const VERTEX_COUNT = { triangles: 3, lines: 2, points: 1 };
const POINT_PX = 3;

/** @param {ArrayLike<number>} bytes */
const srgb = (bytes) => new THREE.Color().setRGB(bytes[0] / 255, bytes[1] / 255, bytes[2] / 255, THREE.SRGBColorSpace);

/**
 * @param {Batch} batch
 * @param {Float32Array} positions
 * @param {THREE.MaterialParameters & { color: THREE.ColorRepresentation }} look
 * @returns {Shape}
 */
function shapeOf({ kind, transform }, positions, look) {
  const geometry = new THREE.BufferGeometry().setAttribute("position", new THREE.BufferAttribute(positions, 3));
  const shape = {
    triangles: () => new THREE.Mesh(geometry, new THREE.MeshLambertMaterial({ ...look, flatShading: true })),
    lines: () => new THREE.LineSegments(geometry, new THREE.LineBasicMaterial(look)),
    points: () => new THREE.Points(geometry, new THREE.PointsMaterial({ ...look, size: POINT_PX, sizeAttenuation: false })),
  }[kind]();
  shape.matrixAutoUpdate = false;
  shape.matrix.fromArray(transform);
  return shape;
}

/**
 * A batch in its own colours.
 * @param {Batch} batch
 */
export function drawn(batch) {
  const shape = shapeOf(batch, batch.positions, {
    color: batch.colors ? 0xffffff : srgb(batch.color),
    vertexColors: batch.colors !== null,
    opacity: batch.color[3] / 255,
    transparent: batch.color[3] < 255,
    depthWrite: batch.color[3] === 255,
    side: batch.twoSided ? THREE.DoubleSide : THREE.FrontSide,
  });
  if (batch.colors) {
    const colors = new Float32Array(batch.positions.length);
    for (let vertex = 0; 3 * vertex < colors.length; vertex++) {
      const primitive = Math.floor(vertex / VERTEX_COUNT[batch.kind]);
      srgb(batch.colors.subarray(4 * primitive)).toArray(colors, 3 * vertex);
    }
    shape.geometry.setAttribute("color", new THREE.BufferAttribute(colors, 3));
  }
  return shape;
}

/**
 * A tint over parts of a batch.
 * @param {Batch} batch
 * @param {Float32Array[]} parts
 * @param {number} color
 */
export function tint(batch, parts, color) {
  const positions = new Float32Array(parts.reduce((sum, part) => sum + part.length, 0));
  parts.reduce((offset, part) => (positions.set(part, offset), offset + part.length), 0);
  const look = { color, opacity: 0.7, transparent: true, depthWrite: false, polygonOffset: true, polygonOffsetUnits: -4 };
  return shapeOf(batch, positions, { ...look, side: batch.twoSided ? THREE.DoubleSide : THREE.FrontSide });
}

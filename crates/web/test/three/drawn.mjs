// What three.js draws at each pixel, read from a picture in which every object and instance has a flat colour of its own.

import * as THREE from "three";

/** @typedef {{ object: THREE.Object3D, instanceId?: number, batchId?: number }} Located */

/** @type {Map<THREE.Object3D, number>} */
const reds = new Map();
/** Leaves room for the rounding of colours. */
const STEP = 6;

/**
 * A number for an object and an instance, which is 0 for none.
 * @param {Partial<Located> | null | undefined} found
 */
export function nameOf(found) {
  if (!found?.object) return 0;
  if (!reds.has(found.object)) reds.set(found.object, reds.size + 1);
  return (reds.get(found.object) ?? 0) * 256 + (found.instanceId ?? found.batchId ?? -1) + 1;
}

const describe = (/** @type {number} */ name) =>
  name ? `${[...reds.keys()][(name >> 8) - 1]?.name} ${(name % 256) - 1}` : "nothing";

/**
 * @param {any} material
 * @param {THREE.Color} color
 */
function flat(material, color) {
  const own = material.isMeshStandardMaterial ? new THREE.MeshBasicMaterial() : material.clone();
  const { side, visible, depthTest, clippingPlanes, clipIntersection, wireframe } = material;
  return Object.assign(own, { side, visible, depthTest, clippingPlanes, clipIntersection, wireframe, color });
}

/**
 * The name at each physical pixel, row after row.
 * @param {THREE.Scene} scene
 * @param {{ domElement: HTMLCanvasElement, outputColorSpace: string }} renderer
 * @param {() => void} render
 */
export function drawNames(scene, renderer, render) {
  /** @type {Map<any, unknown>} */
  const materials = new Map();
  scene.traverse((/** @type {any} */ object) => {
    if (!object.material) return;
    const count = object.isInstancedMesh ? object.instanceMatrix.count : (object._instanceInfo?.length ?? 0);
    for (let i = 0; i < count; i++) {
      if (object._instanceInfo?.[i].active !== false) object.setColorAt(i, new THREE.Color(1, ((i + 1) * STEP) / 255, 1));
    }
    if (object.instanceColor) object.instanceColor.needsUpdate = true;
    const color = new THREE.Color(((nameOf({ object }) >> 8) * STEP) / 255, Number(count > 0), 0);
    materials.set(object, object.material);
    object.material = Array.isArray(object.material)
      ? object.material.map((/** @type {any} */ own) => flat(own, color))
      : flat(object.material, color);
  });
  renderer.outputColorSpace = THREE.LinearSRGBColorSpace;
  render();
  const { width, height } = renderer.domElement;
  const context = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(width, height).getContext("2d"));
  context.drawImage(renderer.domElement, 0, 0);
  for (const [object, material] of materials) object.material = material;
  const { data } = context.getImageData(0, 0, width, height);
  const nameAt = (/** @type {number} */ i) => Math.round(data[4 * i] / STEP) * 256 + Math.round(data[4 * i + 1] / STEP);
  return Int32Array.from({ length: width * height }, (_, i) => nameAt(i));
}

/** @type {Int32Array | undefined} */
let before;

/**
 * Asks at every third pixel that has the same name as its eight neighbours.
 * @param {Int32Array} names
 * @param {HTMLCanvasElement} canvas
 * @param {Record<string, (pointer: { clientX: number, clientY: number }) => Partial<Located> | null | undefined>} askers
 */
export function compare(names, canvas, askers) {
  const [{ width, height }, box] = [canvas, canvas.getBoundingClientRect()];
  const around = [-width - 1, -width, -width + 1, -1, 1, width - 1, width, width + 1];
  const wrong = Object.fromEntries(Object.keys(askers).map((name) => [name, 0]));
  const tally = { cursors: 0, onThings: 0, changed: 0, wrong, example: /** @type {string | undefined} */ (undefined) };
  for (let y = 1; y < height - 1; y += 3) {
    for (let x = 1; x < width - 1; x += 3) {
      const i = y * width + x;
      if (around.some((offset) => names[i + offset] !== names[i])) continue;
      tally.cursors++;
      tally.onThings += Number(names[i] !== 0);
      tally.changed += Number(before?.[i] !== names[i]);
      const pointer = {
        clientX: box.left + ((x + 0.5) * box.width) / width,
        clientY: box.top + ((y + 0.5) * box.height) / height,
      };
      for (const [name, ask] of Object.entries(askers)) {
        const answer = nameOf(ask(pointer));
        if (answer === names[i]) continue;
        tally.wrong[name]++;
        tally.example ??= `${describe(answer)} in place of ${describe(names[i])} at ${x}, ${y}`;
      }
    }
  }
  before = names;
  return tally;
}

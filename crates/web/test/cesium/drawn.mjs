// What CesiumJS draws, read from its pixels, and how far picks agree with that.

import { Cartesian2, Cartesian3 } from "cesium";

/** @import { Scene } from "cesium" */
/** @import { Picking } from "snappick/cesium" */

const STEP_PX = 3;
/** Depth is read back one pixel at a time, so only at every so many cursors. */
const DEPTH_EVERY = 16;

/**
 * The object of each pixel, by rows from the top: a pick as large as the canvas draws the ids of all of them.
 * @param {Scene} scene
 * @returns {(object | undefined)[]}
 */
function drawnObjects(scene) {
  const { context, frameState, drawingBufferWidth: width, drawingBufferHeight: height } = /** @type {any} */ (scene);
  const { readPixels } = context;
  let pixels = new Uint8Array();
  context.readPixels = (/** @type {object} */ rectangle) => (pixels = readPixels.call(context, rectangle));
  // An orthographic pick would leave out every tile that is not under its middle pixel.
  const { frustum, positionWC, directionWC, upWC } = scene.camera;
  const wholeView = frustum.computeCullingVolume(positionWC, directionWC, upWC);
  Object.defineProperty(frameState, "cullingVolume", { get: () => wholeView, set() {} });
  scene.pick(new Cartesian2(width / 2 - 0.5, height / 2 + 0.5), width, height);
  Object.defineProperty(frameState, "cullingVolume", { value: wholeView, writable: true });
  delete context.readPixels;
  const ids = new Uint32Array(pixels.buffer);
  const flipped = (/** @type {number} */ i) => (height - 1 - Math.floor(i / width)) * width + (i % width);
  return Array.from(ids, (_, i) => context.getObjectByPickColor(ids[flipped(i)]));
}

/** @type {(object | undefined)[]} */
let before = [];

/**
 * Compares picks with the ids and the depth that are drawn, at a grid of cursors.
 * @param {Scene} scene
 * @param {Picking} picking
 * @param {{ marginPx?: number, depthPx?: number }} [options]
 *   How far a cursor must be from an outline; how far a depth may be out.
 */
export function compare(scene, picking, { marginPx = 1, depthPx = 0.5 } = {}) {
  const { drawingBufferWidth: width, drawingBufferHeight: height, camera } = scene;
  const depthOf = (/** @type {Cartesian3 | undefined} */ position) =>
    position ? Cartesian3.dot(Cartesian3.subtract(position, camera.positionWC, new Cartesian3()), camera.directionWC) : NaN;
  // `pickPosition` reads the row above its position.
  const drawnDepth = (/** @type {number} */ x, /** @type {number} */ y) =>
    depthOf(scene.pickPosition(new Cartesian2(x, y + 1)));
  const counts = { cursors: 0, agreeing: 0, changed: 0, depths: 0, agreeingDepths: 0 };

  // All picks come first, since drawing the ids is a pass of its own, which picks must not depend on.
  const answers = [];
  for (let y = STEP_PX; y < height - STEP_PX; y += STEP_PX) {
    for (let x = STEP_PX; x < width - STEP_PX; x += STEP_PX) {
      answers.push({ x, y, result: picking.pick(new Cartesian2(x + 0.5, y + 0.5)) });
    }
  }

  for (const { x, y, result } of answers.filter(({ result }) => result).filter((_, i) => i % DEPTH_EVERY === 0)) {
    const depth = drawnDepth(x, y);
    if (Number.isNaN(depth)) continue;
    const metresPerPx = camera.frustum.getPixelDimensions(width, height, depth, 1, new Cartesian2()).y;
    // A step in depth is an outline too, even within one thing. On a flat face, depth is the mean of its neighbours'.
    const isSmooth = [[marginPx, 0], [0, marginPx]].every(([dx, dy]) =>
      Math.abs(drawnDepth(x - dx, y - dy) + drawnDepth(x + dx, y + dy) - 2 * depth) <= 2 * depthPx * metresPerPx);
    if (!isSmooth) continue;
    counts.depths++;
    counts.agreeingDepths += Number(Math.abs(depthOf(result?.position) - depth) <= depthPx * metresPerPx);
  }

  const [objects, things] = [drawnObjects(scene), new Set()];
  const offsets = Array.from({ length: 2 * marginPx + 1 }, (_, i) => i - marginPx);
  for (const { x, y, result } of answers) {
    const object = objects[y * width + x];
    counts.changed += Number(object !== before[y * width + x]);
    if (offsets.some((dy) => offsets.some((dx) => objects[(y + dy) * width + x + dx] !== object))) continue;
    // Agreeing on the empty sky would only dilute the share.
    if (!object && !result) continue;
    counts.cursors++;
    if (!object) continue;
    counts.agreeing += Number(result?.object === object);
    things.add(object);
  }
  before = objects;
  return { ...counts, things: things.size };
}

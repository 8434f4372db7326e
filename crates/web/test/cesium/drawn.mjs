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
  return Array.from(ids, (_, i) => context.getObjectByPickColor(ids[(height - 1 - Math.floor(i / width)) * width + (i % width)]));
}

/** @type {(object | undefined)[]} */
let before = [];

/**
 * Compares picks with the ids and the depth that are drawn, at a grid of cursors.
 * @param {Scene} scene
 * @param {Picking} picking
 * @param {{ marginPx?: number, depthPx?: number }} [options] How far a cursor must be from an outline, and how far a position may be out.
 */
export function compare(scene, picking, { marginPx = 1, depthPx = 0.5 } = {}) {
  const { drawingBufferWidth: width, drawingBufferHeight: height, camera } = scene;
  const answers = [];
  for (let y = STEP_PX; y < height - STEP_PX; y += STEP_PX) {
    for (let x = STEP_PX; x < width - STEP_PX; x += STEP_PX) {
      const result = picking.pick(new Cartesian2(x + 0.5, y + 0.5));
      const takesDepth = result && answers.length % DEPTH_EVERY === 0;
      // `pickPosition` reads the row above its position.
      answers.push({ x, y, result, drawnPosition: takesDepth ? scene.pickPosition(new Cartesian2(x, y + 1)) : undefined });
    }
  }
  const objects = drawnObjects(scene);
  const offsets = Array.from({ length: 2 * marginPx + 1 }, (_, i) => i - marginPx);
  const depthOf = (/** @type {Cartesian3} */ position) =>
    Cartesian3.dot(Cartesian3.subtract(position, camera.positionWC, new Cartesian3()), camera.directionWC);

  const counts = { cursors: 0, agreeing: 0, onThings: 0, changed: 0, depths: 0, agreeingDepths: 0 };
  const things = new Set();
  for (const { x, y, result, drawnPosition } of answers) {
    const object = objects[y * width + x];
    counts.changed += Number(object !== before[y * width + x]);
    if (offsets.some((dy) => offsets.some((dx) => objects[(y + dy) * width + x + dx] !== object))) continue;
    counts.cursors++;
    counts.agreeing += Number(result?.object === object && (result === undefined) === (object === undefined));
    counts.onThings += Number(object !== undefined);
    if (object) things.add(object);
    if (!result || !drawnPosition) continue;
    const pixel = camera.frustum.getPixelDimensions(width, height, depthOf(drawnPosition), 1, new Cartesian2());
    counts.depths++;
    counts.agreeingDepths += Number(Math.abs(depthOf(result.position) - depthOf(drawnPosition)) <= depthPx * pixel.y);
  }
  before = objects;
  return { ...counts, things: things.size };
}

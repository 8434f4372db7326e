// Compares the answers of a world's raycaster with a picture of that world.

import * as THREE from "three";

/** @import { SimpleRaycaster } from "@thatopen/components" */
/** @import { RaycastResult } from "@thatopen/fragments" */
/** @import { Picture } from "./drawn.mjs" */

const STEP_PX = 3;
/** In metres. To this comes the slope of the surface over a part of a pixel, since corners are rounded to a subpixel grid. */
const DEPTH_TOLERANCE = 0.002;
const SUBPIXEL = 1 / 8;
/** In metres. Such a step in depth is an outline within one item, as between a window's frame and its glass. */
const LEAST_STEP = 0.02;

/**
 * Casts through a grid of pixel centres, leaving out those beside an outline. An answer agrees if it has the pixel's model,
 * item and depth. The cursors whose pixel differs from `before` are also counted apart, so a small change cannot drown.
 * @param {SimpleRaycaster} caster
 * @param {Picture} picture
 * @param {Picture | undefined} before
 */
export async function agreement(caster, { width, height, names, itemIds, depths }, before) {
  const counts = { cursors: 0, agreeing: 0, onItems: 0, changed: 0, changedAgreeing: 0 };
  /** @type {string[]} */
  const faults = [];
  for (let y = 1; y < height - 1; y += STEP_PX) {
    for (let x = 1; x < width - 1; x += STEP_PX) {
      const i = y * width + x;
      const around = [-width, 0, width].flatMap((row) => [i + row - 1, i + row, i + row + 1]);
      const hasStep = [1, width].some((next) => Math.abs(depths[i - next] - 2 * depths[i] + depths[i + next]) > LEAST_STEP);
      if (hasStep || names[i].endsWith(":wire") || around.some((other) => names[other] !== names[i])) continue;
      const tolerance = DEPTH_TOLERANCE + SUBPIXEL * Math.max(...around.map((other) => Math.abs(depths[other] - depths[i])));

      const position = new THREE.Vector2(((x + 0.5) / width) * 2 - 1, 1 - ((y + 0.5) / height) * 2);
      const hit = /** @type {RaycastResult | null} */ (await caster.castRay({ position }));
      const name = hit ? `${hit.fragments.modelId}:${hit.localId}` : "";
      const depth = hit ? -hit.point.clone().applyMatrix4(caster.world.camera.three.matrixWorldInverse).z : 0;
      const agrees = name === names[i] && (!hit || (hit.itemId === itemIds[i] && Math.abs(depth - depths[i]) <= tolerance));
      const changed = before?.names[i] !== names[i] || Math.abs(before.depths[i] - depths[i]) > tolerance;

      counts.cursors++;
      counts.agreeing += Number(agrees);
      counts.onItems += Number(names[i] !== "");
      counts.changed += Number(changed);
      counts.changedAgreeing += Number(changed && agrees);
      if (!agrees) faults.push(`(${x}, ${y}) shows "${names[i]}" at ${depths[i]}, not "${name}" at ${depth}`);
    }
  }
  const modelIds = [...new Set(names.filter(Boolean).map((name) => name.split(":")[0]))].sort();
  return { ...counts, faults: faults.slice(0, 5), modelIds };
}

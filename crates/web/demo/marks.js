// The shapes over the canvas. One that lacks a point is hidden.

import { byId } from "./panel.js";

/** @typedef {number[] | null} Place */

/**
 * @param {string} id
 * @param {Record<string, number> | null} attributes
 */
function mark(id, attributes) {
  byId(id).classList.toggle("shown", attributes !== null);
  for (const [name, value] of Object.entries(attributes ?? {})) byId(id).setAttribute(name, String(value));
}

/** @type {(id: string, at: Place) => void} */
export const markPoint = (id, at) => mark(id, at && { cx: at[0], cy: at[1] });

/** @type {(id: string, a: Place, b: Place) => void} */
export const markLine = (id, a, b) => mark(id, a && b && { x1: a[0], y1: a[1], x2: b[0], y2: b[1] });

/** @type {(id: string, a: Place, b: Place) => void} */
export function markBox(id, a, b) {
  if (!a || !b) return mark(id, null);
  const [x, y] = [Math.min(a[0], b[0]), Math.min(a[1], b[1])];
  mark(id, { x, y, width: Math.abs(a[0] - b[0]), height: Math.abs(a[1] - b[1]) });
}

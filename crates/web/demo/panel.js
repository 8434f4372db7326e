// The text beside the canvas.

/** @import { Hit, Picker, QueryName, SnapHit, Target, Vec3 } from "snappick" */

const MAX_LISTED = 6;
const ENGINE_NAMES = { gpu: "WebGPU", cpu: "CPU" };

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @param {string} id
 * @param {(string | undefined)[]} lines
 */
export function tell(id, ...lines) {
  byId(id).textContent = lines.filter(Boolean).join("\n");
}

/** @param {Target} item */
const label = (item) => `${item.name ?? item.category ?? "Item"} #${item.localId}`;

/** @param {Error | null} error */
export const tellError = (error) => tell("error", error?.message);

/** @param {Picker} picker */
export function tellEngine(picker) {
  const { adapter } = picker;
  if (!adapter) return tell("engine", "CPU");
  const of = (/** @type {QueryName} */ query) => ENGINE_NAMES[picker.engineFor(query)];
  const name = `Adapter: ${adapter.name}${adapter.software ? " (software)" : ""}`;
  tell("engine", `Picks: ${of("pick")}`, `Snaps: ${of("snap")}`, `Marquees: ${of("select")}`, name);
}

/**
 * @param {Hit | SnapHit | null} hit
 * @param {number} [ms]
 */
export function tellHover(hit, ms) {
  if (!hit) return tell("hover", "Nothing");
  const point = hit.point.map((value) => value.toFixed(4)).join(", ");
  tell("hover", label(hit), hit.category, point, `${"kind" in hit ? hit.kind : hit.on}, found in ${ms?.toFixed(2)} ms`);
}

/** @param {Target[]} items */
export function tellSelection(items) {
  const more = items.length > MAX_LISTED ? `and ${items.length - MAX_LISTED} more` : "";
  tell("selection", ...items.slice(0, MAX_LISTED).map(label), items.length > 0 ? more : "Nothing");
  byId("hide").toggleAttribute("disabled", items.length === 0);
}

/** @param {Vec3[] | null} ends `null` while another tool is in use. */
export function tellDistance(ends) {
  const [from, to] = ends ?? [];
  if (to) tell("distance", Math.hypot(...from.map((value, axis) => value - to[axis])).toFixed(4));
  else tell("distance", ends ? `Click the ${from ? "second" : "first"} point` : "Choose Measure, then click two points");
}

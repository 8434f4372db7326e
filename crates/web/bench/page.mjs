// Our side of the benchmark, in the page. A sweep is timed as the peer harness times its own.

import { fromThree, Picker } from "snappick";
import { PerspectiveCamera } from "three";

/** @typedef {{ ms: number, item?: string }} Row */
/** @typedef {{ firstMs: number, rows: Row[] }} Sweep */
/**
 * @typedef {object} Setting
 * @property {string[]} models Their names, without `.frag`.
 * @property {{ eye: number[], target: number[], fovY: number, near: number, far: number }} camera
 * @property {[number, number]} size
 * @property {[number, number][]} cursors
 */

/** @param {Setting} setting */
function stage({ camera: { eye, target, fovY, near, far }, size: [width, height] }) {
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  document.body.append(canvas);
  const camera = new PerspectiveCamera(fovY, width / height, near, far);
  camera.position.fromArray(eye);
  camera.lookAt(target[0], target[1], target[2]);
  return { canvas, camera };
}

/**
 * @param {"gpu" | "cpu"} engine
 * @param {"pick" | "snap"} query
 * @param {Setting} setting
 * @returns {Promise<Sweep & { loadMs: number, adapter?: string }>}
 */
export async function sweep(engine, query, setting) {
  const { models, cursors } = setting;
  const { canvas, camera } = stage(setting);
  const picker = await Picker.create({ engine });
  const files = await Promise.all(models.map(async (name) => (await fetch(`/models/${name}.frag`)).arrayBuffer()));
  const loadStart = performance.now();
  for (const file of files) await picker.load(file);
  const loadMs = performance.now() - loadStart;

  // ThatOpen culls no back faces, and its time includes reading the camera and the canvas.
  const options = { filter: { twoSided: true } };
  const timed = async (/** @type {number[]} */ [clientX, clientY]) => {
    const start = performance.now();
    const { view, cursor } = fromThree(camera, { clientX, clientY }, canvas);
    const hit = await picker[query](view, cursor, options);
    const ms = performance.now() - start;
    return { ms, item: hit?.model === undefined ? undefined : `${models[hit.model]}:${hit.localId}` };
  };
  const first = await timed(cursors[0]);
  for (const cursor of cursors.slice(-3)) await timed(cursor);
  const rows = [];
  for (const cursor of cursors) rows.push(await timed(cursor));
  return { firstMs: first.ms, rows, loadMs, adapter: picker.adapter?.name };
}

// The example apps, one for each host.

import { cpSync, readdirSync } from "node:fs";
import path from "node:path";
import { bundle } from "./bundle.mjs";
import { crate } from "./shell.mjs";

const folder = path.join(crate, "examples");

export const EXAMPLES = readdirSync(folder);
/** What their pages ask for beside their own files, by the first part of its path. */
export const ASSETS = { cesium: path.join(crate, "node_modules/cesium/Build/Cesium") };

/**
 * Writes an example into a folder, as a server is to give it.
 * @param {string} name
 * @param {{ snappick: string, into: string, scripts?: Record<string, string> }} options `scripts` are bundled with it.
 */
export async function buildExample(name, { snappick, into, scripts }) {
  const own = (/** @type {string} */ file) => path.join(folder, name, file);
  const isThatOpen = name === "thatopen";
  const entries = { main: own("main.js"), ...(isThatOpen && { worker: own("worker.js") }), ...scripts };
  // Its front components import a file that later versions of three.js lack.
  await bundle(entries, { snappick, into, alias: isThatOpen ? { three: "three-for-thatopen" } : undefined });
  cpSync(own("index.html"), path.join(into, "index.html"));
}

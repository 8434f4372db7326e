// The demo as a static folder. Its URLs are all relative, and it needs no special headers.

import { cpSync, rmSync } from "node:fs";
import path from "node:path";
import { bundle } from "./bundle.mjs";
import { crate, fixtures } from "./shell.mjs";

/** @param {{ snappick: string, into: string }} options The folder of the package, and that which is replaced. */
export async function buildDemo({ snappick, into }) {
  const source = path.join(crate, "demo");
  rmSync(into, { recursive: true, force: true });
  await bundle({ main: path.join(source, "main.js") }, { snappick, into, minify: true });
  for (const file of [path.join(source, "index.html"), path.join(source, "style.css"), path.join(fixtures, "building.frag")]) {
    cpSync(file, path.join(into, path.basename(file)));
  }
}

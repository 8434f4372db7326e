// Bundles pages as an app's own build would, on one copy of the package.

import { cpSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { build } from "esbuild";

/**
 * Writes each script, with all that it imports, into a folder, and the package's modules beside them.
 * @param {Record<string, string>} scripts Their files, by the name that each is to have without `.js`.
 * @param {object} options
 * @param {string} options.snappick The folder of the package.
 * @param {string} options.into
 * @param {Record<string, string>} [options.alias] Packages that stand in for others.
 * @param {boolean} [options.minify]
 */
export async function bundle(scripts, { snappick, into, alias, minify }) {
  // A package can import itself by name, through its `exports`.
  const { resolve } = createRequire(path.join(snappick, "package.json"));
  await build({
    entryPoints: scripts,
    outdir: into,
    bundle: true,
    splitting: true,
    format: "esm",
    logLevel: "error",
    alias,
    minify,
    // The hosts are installed here, and not beside that copy.
    nodePaths: [path.join(import.meta.dirname, "../node_modules")],
    plugins: [
      {
        name: "snappick",
        setup: (own) => own.onResolve({ filter: /^snappick($|\/)/ }, ({ path }) => ({ path: resolve(path) })),
      },
    ],
  });
  cpSync(path.join(snappick, "dist/wasm"), path.join(into, "wasm"), {
    recursive: true,
    filter: (file) => !/\.[jt]s$/.test(file),
  });
}

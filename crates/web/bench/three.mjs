// Times snappick/three beside three-mesh-bvh: `npm run bench:three`, after a build.

import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { launch } from "../tools/browser.mjs";
import { bundle } from "../tools/bundle.mjs";
import { serve } from "../tools/server.mjs";
import { crate, main } from "../tools/shell.mjs";
import { MODULES } from "../tools/toolchain.mjs";

/** @import { Row } from "./three-page.mjs" */

const median = (/** @type {number[]} */ values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** @param {string} folder Has the bundle. */
async function measure(folder) {
  const [browser, server] = [await launch({ webGpu: false }), await serve(0, { bench: folder })];
  try {
    const page = await browser.newPage();
    await page.goto(`${server.origin}/snappick/tools/blank.html`);
    return /** @type {Row[]} */ (await page.evaluate('import("/bench/page.js").then((page) => page.measure())'));
  } finally {
    server.close();
    await browser.close();
  }
}

await main(async () => {
  const folder = mkdtempSync(path.join(tmpdir(), "snappick-"));
  await bundle({ page: path.join(crate, "bench/three-page.mjs") }, { snappick: crate, into: folder });
  const rows = await measure(folder).finally(() => rmSync(folder, { recursive: true }));
  console.log("| | snappick | three-mesh-bvh | Ratio: median; worst |\n| --- | --: | --: | --: |");
  for (const { what, unit, rounds } of rows) {
    const times = [0, 1].map((side) => `${median(rounds.map((round) => round[side])).toPrecision(3)} ${unit}`);
    const ratios = rounds.map(([ours, theirs]) => ours / theirs);
    console.log(`| ${what} | ${times.join(" | ")} | ${median(ratios).toFixed(2)}; ${Math.max(...ratios).toFixed(2)} |`);
  }
  for (const name of Object.keys(MODULES)) {
    const wasm = readFileSync(path.join(crate, `dist/wasm/${name}_bg.wasm`));
    const [gzip, brotli] = [gzipSync(wasm), brotliCompressSync(wasm)].map(({ length }) => Math.round(length / 1000));
    console.log(`\nThe module ${name} is ${gzip} kB with gzip, and ${brotli} kB with Brotli.`);
  }
});

// Times the package beside ThatOpen, on the peer harness's camera and cursors in one Chromium:
// `npm run bench -- PEERS MODELS`, after a build.

import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { launch } from "../tools/browser.mjs";
import { serve } from "../tools/server.mjs";
import { crate, main } from "../tools/shell.mjs";

/** @import { Setting, Sweep } from "./page.mjs" */
/** @typedef {{ who: string, query: "pick" | "snap" } & Sweep} Result */

const MODELS = ["school_arq", "school_str"];
/** ThatOpen's names for the two queries. */
const PEER_QUERIES = /** @type {const} */ ([["pick", "workerRaycast"], ["snap", "raycastWithSnapping"]]);
const PEER_BUDGET_MS = 60_000;

/**
 * @param {string} peers
 * @param {string} models
 * @returns {Promise<{ setting: Setting, results: Result[] }>}
 */
async function thatOpen(peers, models) {
  const library = (/** @type {string} */ name) => import(pathToFileURL(path.join(peers, "lib", name)).href);
  const [{ withPage }, view] = [await library("browser.mjs"), await library("view.mjs")];
  /** @type {Result[]} */
  const results = [];
  /** @param {(name: string, ...args: unknown[]) => Promise<Sweep>} call */
  const measure = async (call) => {
    await call("setView", { view: view.OVERVIEW });
    await call("load", MODELS.map((name) => `/models/${name}.frag`));
    for (const [query, name] of PEER_QUERIES) {
      results.push({ who: `ThatOpen ${name}`, query, ...(await call("sweep", name, view.CURSORS, PEER_BUDGET_MS)) });
    }
  };
  // Both queries run on the CPU, and every Chromium has this renderer.
  await withPage("thatopen", { gl: "swiftshader", models, work: peers }, measure);
  const camera = { ...view.OVERVIEW, fovY: view.FOV_Y, near: view.NEAR, far: view.FAR };
  return { setting: { models: MODELS, camera, size: [view.WIDTH, view.HEIGHT], cursors: view.CURSORS }, results };
}

/**
 * @param {Setting} setting
 * @param {string} models
 */
async function ours(setting, models) {
  const browser = await launch({ webGpu: true });
  const server = await serve(0, { models });
  try {
    const results = [];
    for (const engine of /** @type {const} */ (["cpu", "gpu"])) {
      for (const [query] of PEER_QUERIES) {
        // A page for each, so that no sweep warms the next.
        const page = await browser.newPage();
        await page.goto(`${server.origin}/snappick/tools/blank.html`);
        const sweep = await page.evaluate(
          async ({ url, engine, query, setting }) => {
            /** @type {typeof import("./page.mjs")} */
            const { sweep } = await import(url);
            return sweep(engine, query, setting);
          },
          { url: "/snappick/bench/page.mjs", engine, query, setting },
        );
        await page.close();
        results.push({ who: `snappick ${engine}`, query, ...sweep });
      }
    }
    return { results, version: browser.version() };
  } finally {
    server.close();
    await browser.close();
  }
}

/**
 * @param {Sweep["rows"]} rows
 * @param {number} share
 */
const percentile = (rows, share) => rows.map(({ ms }) => ms).sort((a, b) => a - b)[Math.ceil(share * rows.length) - 1];

/** @param {Result[]} results ThatOpen's first. */
function printTable(results) {
  console.log("| Query | Who | Cursors | Median ms | p95 ms | First ms | Times quicker | Same item |");
  console.log("| --- | --- | --: | --: | --: | --: | --: | --: |");
  for (const [query] of PEER_QUERIES) {
    const group = results.filter((result) => result.query === query);
    const peerRows = group[0].rows;
    for (const { who, firstMs, rows: all } of group) {
      // Only the cursors that ThatOpen reached in its time.
      const rows = all.slice(0, peerRows.length);
      const times = [percentile(rows, 0.5), percentile(rows, 0.95), firstMs];
      const ratio = percentile(peerRows, 0.5) / times[0];
      // Snaps follow different rules, so only picks should agree.
      const same = query === "pick" ? rows.filter(({ item }, i) => item === peerRows[i].item).length : "";
      console.log(`| ${[query, who, rows.length, ...times.map((ms) => ms.toFixed(3)), ratio.toFixed(1), same].join(" | ")} |`);
    }
  }
}

await main(async () => {
  const [peers, models] = process.argv.slice(2).map((folder) => path.resolve(process.env.INIT_CWD ?? "", folder));
  if (!models) throw new Error("give the peer harness's folder, and the folder of the school's models");
  if (!existsSync(path.join(peers, "node_modules"))) throw new Error(`run \`npm install\` in the peer harness, ${peers}`);
  const missing = MODELS.find((name) => !existsSync(path.join(models, `${name}.frag`)));
  if (missing) throw new Error(`there is no ${missing}.frag in ${models}`);
  const wasm = readFileSync(path.join(crate, "dist/wasm/snappick_bg.wasm"));

  const peer = await thatOpen(peers, models);
  const { results, version } = await ours(peer.setting, models);
  printTable([...peer.results, ...results]);
  const [raw, gzip, brotli] = [wasm, gzipSync(wasm, { level: 9 }), brotliCompressSync(wasm)].map(
    ({ length }) => `${(length / 1e6).toFixed(2)} MB`,
  );
  console.log(`\nChromium ${version}, WebGPU on ${results.at(-1)?.adapter}.`);
  console.log(`snappick loads the models in ${results[0].loadMs.toFixed(0)} ms.`);
  console.log(`The module is ${raw}: ${gzip} with gzip, ${brotli} with Brotli.`);
});

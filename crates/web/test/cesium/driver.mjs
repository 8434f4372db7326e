// Opens the example in Chromium, on the installed package, and serves it the tilesets of the tests.

import assert from "node:assert/strict";
import path from "node:path";
import { ASSETS, buildExample } from "../../tools/examples.mjs";
import { installed, pages, project } from "../installed.mjs";
import { files } from "./tilesets.mjs";

/** @typedef {typeof import("./page.mjs")} InPage */

const LEAST_SHARE = 0.995;
const percent = (/** @type {number} */ part, /** @type {number} */ whole) =>
  whole === 0 ? "none" : `${((100 * part) / whole).toFixed(2)} % of ${whole}`;

/** @param {{ after(hook: () => unknown): void }} suite */
export async function examplePages(suite) {
  const into = path.join(project, "cesium");
  await buildExample("cesium", { snappick: installed, into, scripts: { page: path.join(import.meta.dirname, "page.mjs") } });
  const folders = { example: into, ...ASSETS };
  const open = await pages(suite, { webGpu: false, folders });

  return async (/** @type {import("node:test").TestContext} */ t) => {
    const page = await open(t, "/tools/blank.html");
    /** The path of each request for a file of a tileset. @type {string[]} */
    const requests = [];
    /** By path: what an answer waits for, and perhaps other bytes for it. @type {Map<string, Promise<Uint8Array | void>>} */
    const held = new Map();
    await page.route("**/tiles/**", async (route) => {
      const file = decodeURIComponent(new URL(route.request().url()).pathname).slice("/tiles/".length);
      requests.push(file);
      const bytes = (await held.get(file)) ?? files.get(file);
      const status = route.request().headers()["x-key"] !== "open" ? 401 : bytes ? 200 : 404;
      await route.fulfill({ status, body: Buffer.from(status === 200 && bytes ? bytes : []) });
    });
    await page.setViewportSize({ width: 400, height: 300 });
    await page.goto(new URL("/example/index.html", page.url()).href);
    /** @type {import("playwright-core").JSHandle<InPage>} */
    const module = await page.evaluateHandle('import("/example/page.js")');

    /**
     * Runs a function in the page. It sees nothing of this file.
     * @template R
     * @param {(page: InPage) => R} work
     * @returns {Promise<Awaited<R>>}
     */
    const run = async (work) => await module.evaluate(/** @type {(page: any) => any} */ (work));

    /**
     * Makes a change, lets it be drawn, and holds picks against the picture.
     * @param {string} name
     * @param {(page: InPage) => unknown} change
     * @param {{ things?: number, changed?: number, settles?: boolean, marginPx?: number, depthPx?: number }} [expected]
     *   How many things must show, and at how many cursors another must show than before. Without `settles` one frame is drawn.
     */
    async function step(name, change, { things, changed = 50, settles = true, ...options } = {}) {
      // What it returns, such as a tileset, must stay in the page.
      await (await module.evaluateHandle(/** @type {(page: any) => any} */ (change))).dispose();
      const counts = await module.evaluate(async (page, [settles, options]) => {
        await (settles ? page.settle() : page.frame());
        return page.compareNow(options);
      }, /** @type {const} */ ([settles, options]));
      const { agreeing, cursors, agreeingDepths, depths } = counts;
      const report = `${name}: objects ${percent(agreeing, cursors)}, depths ${percent(agreeingDepths, depths)}`;
      t.diagnostic(`${report}; ${counts.things} things, ${counts.changed} cursors changed`);
      assert.ok(counts.changed >= changed, `${name}: the picture changed at only ${counts.changed} cursors`);
      if (things !== undefined) assert.equal(counts.things, things, `${name}: things that show`);
      if (things !== 0) assert.ok(agreeing >= 300 && depths >= 15, `${report}: too few cursors are on things`);
      assert.ok(agreeing >= LEAST_SHARE * cursors && agreeingDepths >= LEAST_SHARE * depths, report);
    }

    await run((page) => page.settle());
    return { page, run, step, requests, held };
  };
}

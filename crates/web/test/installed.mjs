// The package that tools/test.mjs has installed, in Node and in pages.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { launch } from "../tools/browser.mjs";
import { serve } from "../tools/server.mjs";
import { crate, fixtures } from "../tools/shell.mjs";

export const project = process.env.SNAPPICK_PROJECT ?? assert.fail("run the tests with `npm test`");
export const installed = path.join(project, "node_modules/snappick");
export const building = new Uint8Array(readFileSync(path.join(fixtures, "building.frag")));

/** @param {string} name As an app would import it. */
export const importInstalled = (name) => import(pathToFileURL(createRequire(path.join(project, "package.json")).resolve(name)).href);

export const BLANK = "/tools/blank.html";

/**
 * @typedef {object} PageOptions
 * @property {import("playwright-core").BrowserContextOptions} [device]
 * @property {(page: import("playwright-core").Page) => Promise<unknown>} [prepare] Runs before the page loads.
 * @property {RegExp} [expectedError] What the console may show, in a test of a failure.
 */

/**
 * Starts Chromium until `suite` ends. The function returned opens a page for one test, which then
 * fails on any uncaught error or complaint of WebGPU's.
 * @param {{ after(hook: () => unknown): void }} suite
 * @param {{ webGpu: boolean, folders?: Record<string, string> }} options
 */
export async function pages(suite, { webGpu, folders }) {
  const own = { snappick: installed, test: path.join(crate, "test"), tools: path.join(crate, "tools") };
  const [browser, server] = [await launch({ webGpu }), await serve(0, { ...own, ...folders })];
  suite.after(() => (server.close(), browser.close()));

  /**
   * @param {import("node:test").TestContext} t
   * @param {string} url
   * @param {number} deviceScaleFactor
   * @param {PageOptions} options
   */
  return async (t, url, deviceScaleFactor = 1, { device, prepare, expectedError } = {}) => {
    const page = await browser.newPage({ viewport: { width: 1000, height: 640 }, deviceScaleFactor, ...device });
    /** @type {string[]} */
    const complaints = [];
    page.on("pageerror", (error) => complaints.push(error.message));
    page.on("console", (message) => {
      const isComplaint = message.type() === "error" || /While (calling|encoding|validating)/.test(message.text());
      if (isComplaint && !expectedError?.test(message.text())) complaints.push(message.text());
    });
    t.after(async () => {
      await page.close();
      assert.deepEqual(complaints, []);
    });
    await prepare?.(page);
    await page.goto(new URL(url, server.origin).href);
    return page;
  };
}

/** @typedef {typeof import("./page.mjs")} InPage */

/**
 * Calls a function of page.mjs in a page.
 * @template {keyof InPage} Name
 * @param {import("playwright-core").Page} page
 * @param {Name} name
 * @param {Parameters<InPage[Name]>} args
 * @returns {Promise<Awaited<ReturnType<InPage[Name]>>>}
 */
export function callIn(page, name, ...args) {
  return page.evaluate(`import("/test/page.mjs").then((module) => module.${name}(...${JSON.stringify(args)}))`);
}

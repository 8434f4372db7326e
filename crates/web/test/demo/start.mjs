// Whatever fails first, a message takes the place of "Loading…".

import { test } from "node:test";
import { posts, written } from "./scenes.mjs";

/** @import { Open } from "./driver.mjs" */

const FAILED_DOWNLOAD = /Failed to load resource/;

/** @param {Open} open */
export function testStart(open) {
  test("without WebGL", async (t) => {
    const demo = await open(t, {
      prepare: (page) => page.addInitScript("HTMLCanvasElement.prototype.getContext = () => null"),
      expectedError: /WebGL context/,
    });
    await demo.shows("#veil:not([hidden])", /^This demo needs WebGL/);
  });

  for (const name of ["main.js", "slim_bg.wasm", "snappick_bg.wasm"]) {
    test(`without ${name}`, async (t) => {
      const demo = await open(t, { prepare: (page) => page.route(`**/${name}`, (route) => route.abort()), expectedError: FAILED_DOWNLOAD });
      await demo.shows("#veil:not([hidden])", /^[^`]*could not be downloaded[^`]*reload[^`]*$/);
    });
  }

  test("without its sample it still opens files", async (t) => {
    const demo = await open(t, {
      prepare: (page) => page.route("**/building.frag", (route) => route.fulfill({ status: 503 })),
      expectedError: FAILED_DOWNLOAD,
    });
    await demo.shows("#messages p", /^The sample building could not be downloaded/);
    await demo.shows("#veil:not([hidden])", /^No model is open/);
    await demo.choose("files", [written({ "posts.glb": posts() })("posts.glb")]);
    await demo.click([0.5, 1, 1]);
    await demo.shows("#selection", "Post, instance 1");
  });
}

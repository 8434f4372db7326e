// The installed package in a page and in a Web Worker.

import { after, test } from "node:test";
import { checks } from "./contract.mjs";
import { near, same } from "./expect.mjs";
import { BLANK, callIn, pages } from "./installed.mjs";
import { DOOR, DOOR_CORNERS, project } from "./models.mjs";

const open = await pages({ after }, { webGpu: true });

for (const engine of /** @type {const} */ (["gpu", "cpu"])) {
  for (const [place, check] of /** @type {const} */ ([["page", "checkInPage"], ["worker", "checkInWorker"]])) {
    test(`the ${engine} engine in a ${place}`, async (t) => {
      const page = await open(t, BLANK);
      for (const name of Object.keys(checks)) await t.test(name, async () => void (await callIn(page, check, engine, name)));
    });
  }
}

test("a lost device is an error or a fallback, never a miss", async (t) => callIn(await open(t, BLANK), "loseDevice"));

test("three.js cameras and events give the point aimed at", async (t) => callIn(await open(t, BLANK), "aimThroughThree"));

for (const engine of /** @type {const} */ (["gpu", "cpu"])) {
  for (const pixelRatio of [1, 2]) {
    test(`the ${engine} engine answers a real mouse at pixel ratio ${pixelRatio}`, async (t) => {
      const WALL_ID = 2230;
      const page = await open(t, BLANK, pixelRatio);
      await callIn(page, "listenToMouse", engine);
      /** @type {(point: number[], nudgePx?: number) => [number, number]} */
      const at = (point, nudgePx = 0) => [150 + project(point)[0] + nudgePx, 30 + project(point)[1] + nudgePx];
      const click = (/** @type {[number, number]} */ place) => page.mouse.click(...place).then(() => callIn(page, "lastAnswerToMouse"));

      // Two pixels to either side of the door's edge.
      same((await click(at([-2.05, 1.6, 7.02], -2)))?.localId, DOOR.localId);
      same((await click(at([-2.05, 1.6, 7.02], 2)))?.localId, WALL_ID);
      for (const corner of DOOR_CORNERS) near((await click(at(corner, 1)))?.corner, corner);
      await page.mouse.move(...at([-2.5, 1.6, 7.02]));
      await page.mouse.down();
      await page.mouse.move(...at([-1.7, 1.8, 7.02]));
      await page.mouse.up();
      same((await callIn(page, "lastAnswerToMouse"))?.boxed, [DOOR.localId, WALL_ID]);
    });
  }
}

// The installed package in a page and in a Web Worker.

import { after, test } from "node:test";
import { checks } from "./contract.mjs";
import { BLANK, callIn, pages } from "./installed.mjs";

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

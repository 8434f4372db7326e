// The demo on the installed package, driven with real mouse events.

import assert from "node:assert/strict";
import { test } from "node:test";
import { building, pages } from "./installed.mjs";
import { project, signGltf } from "./models.mjs";

/** @import { Page } from "playwright-core" */

const LOOK = "look=-2.5,1.1,12,-2.5,1.1,7";

/**
 * Waits until an element shows some text.
 * @param {Page} page
 * @param {string} id
 * @param {RegExp} hasText
 */
async function shows(page, id, hasText) {
  const element = page.locator(`#${id}`);
  await element.filter({ hasText }).waitFor({ state: "attached" }).catch(async () => {
    assert.fail(`#${id} shows "${await element.textContent()}", not ${hasText}`);
  });
}

/**
 * @param {Page} page
 * @param {Record<string, Uint8Array>} files
 */
async function drop(page, files) {
  const entries = Object.entries(files).map(([name, bytes]) => ({ name, bytes: [...bytes] }));
  const dataTransfer = await page.evaluateHandle((entries) => {
    const transfer = new DataTransfer();
    for (const { name, bytes } of entries) transfer.items.add(new File([new Uint8Array(bytes)], name));
    return transfer;
  }, entries);
  await page.dispatchEvent("canvas", "drop", { dataTransfer });
}

/**
 * @param {Page} page
 * @param {number} pixelRatio
 */
async function useDemo(page, pixelRatio) {
  const canvas = page.locator("canvas");
  const box = (await canvas.boundingBox()) ?? assert.fail("no canvas");
  assert(box.x > 100 && box.y > 20, "the canvas is offset");
  assert.equal(await canvas.getAttribute("width"), String(box.width * pixelRatio));
  /** @type {(point: number[], nudgePx?: number) => [number, number]} */
  const at = (point, nudgePx = 0) => {
    const [x, y] = project(point, box);
    return [box.x + x + nudgePx, box.y + y + nudgePx];
  };
  const doorCentre = at([-2.5, 1.1, 7.02]);

  // Two pixels to either side of the door's edge.
  await page.mouse.move(...at([-2.05, 1.6, 7.02], -2));
  await shows(page, "hover", /Entrance door #2161/);
  await page.mouse.move(...at([-2.05, 1.6, 7.02], 2));
  await shows(page, "hover", /^(?!Entrance door #2161).*#\d+/);

  await page.mouse.click(...doorCentre);
  await shows(page, "selection", /^Entrance door #2161$/);
  await page.click("#hide");
  await shows(page, "selection", /^Nothing$/);
  await page.mouse.move(...doorCentre);
  await shows(page, "hover", /^(?!Entrance door #2161).*#\d+/);
  await page.click("#show");

  await page.keyboard.down("Shift");
  await page.mouse.move(...at([-2.5, 1.6, 7.02]));
  await page.mouse.down();
  await page.mouse.move(...at([-1.7, 1.8, 7.02]), { steps: 2 });
  await page.mouse.up();
  await page.keyboard.up("Shift");
  await shows(page, "selection", /(?=.*#2161)(?=.*#2230)/s);

  await page.getByText("Measure", { exact: true }).click();
  await page.mouse.click(...at([-2.95, 2.15, 7.02], 1));
  await shows(page, "distance", /second point/);
  await page.mouse.click(...at([-2.05, 0.05, 7.02], -1));
  await shows(page, "distance", new RegExp(`^${Math.hypot(0.9, 2.1).toFixed(4)}$`));
  await page.getByText("Select", { exact: true }).click();

  await drop(page, { "broken.frag": building.subarray(0, 5000) });
  await shows(page, "error", /broken\.frag: .*cut short/);
  await page.mouse.click(...doorCentre);
  await shows(page, "selection", /^Entrance door #2161$/);

  const { gltf, vertices } = signGltf();
  await drop(page, { "sign.gltf": gltf, "sign.bin": vertices });
  await shows(page, "model", /sign\.gltf/);
  await page.mouse.click(box.x + box.width / 2, box.y + box.height / 2);
  await shows(page, "selection", /^Sign #0$/);
}

for (const webGpu of [true, false]) {
  await test(webGpu ? "with WebGPU" : "without WebGPU", async (t) => {
    const open = await pages(t, { webGpu });
    for (const pixelRatio of [1, 2]) {
      await t.test(`the demo at pixel ratio ${pixelRatio}`, async (t) => {
        const page = await open(t, `/?${LOOK}${webGpu ? "&engine=gpu" : ""}`, pixelRatio);
        await shows(page, "model", /building\.frag/);
        await shows(page, "engine", webGpu ? /Picks: WebGPU/ : /^CPU/);
        await useDemo(page, pixelRatio);
      });
    }
  });
}

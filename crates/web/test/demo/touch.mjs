// The demo at 390 × 844 px, with touch events from the browser's own input.

import assert from "node:assert/strict";
import { test } from "node:test";
import { near } from "../expect.mjs";
import { AT_THE_DOOR } from "./driver.mjs";
import { CAP_COLOR, DOOR } from "./mouse.mjs";
import { posts, written } from "./scenes.mjs";

/** @import { TestContext } from "node:test" */
/** @import { Open, Px } from "./driver.mjs" */

const SCREEN = { width: 390, height: 844 };
const STEPS = 4;
const REST_S = 0.1;

/**
 * @param {Open} open
 * @param {TestContext} t
 * @param {number[]} [look]
 */
async function onPhone(open, t, look) {
  const demo = await open(t, { look, device: { viewport: SCREEN, isMobile: true, hasTouch: true } });
  const session = await demo.page.context().newCDPSession(demo.page);
  /** @type {(type: "touchStart" | "touchMove", fingers: Px[]) => Promise<unknown>} */
  const send = (type, fingers) =>
    session.send("Input.dispatchTouchEvent", { type, touchPoints: fingers.map(([x, y], id) => ({ x, y, id })) });

  /** @param {Px[][]} poses Where all fingers are, at the start and after each stroke. They land one after another. */
  async function touch(...poses) {
    for (let count = 1; count <= poses[0].length; count++) await send("touchStart", poses[0].slice(0, count));
    for (const [index, to] of poses.slice(1).entries()) {
      for (let step = 1; step <= STEPS; step++) {
        const between = (/** @type {number} */ a, /** @type {number} */ b) => a + ((b - a) * step) / STEPS;
        await send("touchMove", poses[index].map(([x, y], finger) => [between(x, to[finger][0]), between(y, to[finger][1])]));
      }
    }
    // They rest before they lift. Otherwise Chromium sees a fling, and spends the next tap on stopping it.
    await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [], timestamp: Date.now() / 1000 + REST_S });
  }

  const tap = async (/** @type {number[]} */ point, nudgePx = 0) => touch([await demo.at(point, nudgePx)]);
  const use = async (/** @type {string[]} */ ...titles) => {
    for (const title of titles) await demo.control(title).tap();
  };
  return { demo, touch, tap, use };
}

/** @param {Open} open */
export function testTouch(open) {
  test("the model fills the screen, and every control is on it and large enough", async (t) => {
    const { demo, use } = await onPhone(open, t);
    assert.deepEqual(await demo.page.locator("canvas").boundingBox(), { x: 0, y: 0, ...SCREEN });
    const lawn = await Promise.all([[-17, 12], [17, 12], [17, -10], [-17, -10]].map(([x, z]) => demo.at([x, -0.3, z])));
    const xs = lawn.map(([x]) => x / SCREEN.width);
    near([Math.min(...xs), Math.max(...xs)], [0.04, 0.96], 0.005);

    await use("Measure", "Section");
    const controls = await demo.page.locator("button:visible, label:visible").all();
    assert.equal(controls.length, 22);
    for (const control of controls) {
      const { x, y, width, height } = (await control.boundingBox()) ?? assert.fail();
      const isOnScreen = x >= 0 && y >= 0 && x + width <= SCREEN.width && y + height <= SCREEN.height;
      assert(isOnScreen && width >= 24 && height >= 36, `${await control.textContent()} is ${width} × ${height} at ${x}, ${y}`);
    }
  });

  test("fingers select, hide, draw a box and open a file", async (t) => {
    const { demo, touch, tap, use } = await onPhone(open, t, AT_THE_DOOR);
    // A finger rolls a little as it taps.
    await touch([await demo.at(DOOR.middle)], [await demo.at(DOOR.middle, 5)]);
    await use("Details");
    assert(await demo.page.locator("#selection").getByText("Entrance door").isVisible());
    await use("Details", "Hide");
    await tap(DOOR.middle);
    await demo.shows("#selection", /^(?!Entrance door|Nothing)/);
    await use("Show all", "Box");
    const eye = await demo.eye();
    await touch([await demo.at([-2.5, 1.6, 7.02])], [await demo.at([-1.7, 1.8, 7.02])]);
    await demo.shows("#properties dd", "Entrance door", "South wall, ground floor");
    near(await demo.eye(), eye);

    await demo.choose("files", [written({ "posts.glb": posts() })("posts.glb")], "tap");
    await use("Select");
    await tap([3.5, 1, 1]);
    await demo.shows("#selection", "Post, instance 2");
  });

  test("a pinch with a finger at rest, and an orbit that returns, are no taps", async (t) => {
    const { demo, touch, tap, use } = await onPhone(open, t, AT_THE_DOOR);
    await use("Measure");
    // Farther off than a mouse may be.
    await tap(DOOR.topLeft, 15);
    await tap(DOOR.bottomRight, -15);
    await demo.measured("2.285 m");

    const [x, y] = await demo.at(DOOR.middle);
    /** @type {Px[][][]} */
    const gestures = [
      [[[x, y]], [[x + 70, y]], [[x, y]]],
      [[[x, y], [x, y - 100]], [[x, y], [x, y - 120]]],
      [[[x, y - 100], [x, y]], [[x, y - 120], [x, y]]],
      [[[x, y], [x, y - 100]]],
    ];
    for (const poses of gestures) {
      await touch(...poses);
      await demo.shows("#prompt", /first point/);
      await demo.measured("2.285 m");
    }
    // Each pinch has parted the fingers by a fifth.
    near([(await demo.eye())[2]], [7 + 7 / 1.2 ** 2], 0.05);

    await tap(DOOR.middle);
    await touch(...gestures[1]);
    await demo.shows("#prompt", /second point/);
    await use("Distance");
    await demo.shows("#prompt", /first point/);
  });

  test("a pinch goes towards what is between the fingers, however far that is from what was orbited", async (t) => {
    const { demo, touch } = await onPhone(open, t, [-2.5, 1.1, 14, -2.5, 1.1, 13.9]);
    const [x, y] = await demo.at(DOOR.middle);
    await touch([[x, y - 50], [x, y + 50]], [[x, y - 100], [x, y + 100]]);
    near([(await demo.eye())[2]], [(14 + 7.02) / 2], 0.05);
  });

  test("a measurement outlasts a turn of the phone, and the tool again cancels it", async (t) => {
    const { demo, tap, use } = await onPhone(open, t, AT_THE_DOOR);
    await use("Measure");
    await tap(DOOR.middle);
    await demo.shows("#prompt", /second point/);
    await use("Measure");
    await demo.shows("#prompt", /first point/);

    await tap(DOOR.topLeft);
    // A small phone on its side.
    await demo.page.setViewportSize({ width: 667, height: 375 });
    await demo.page.waitForFunction(() => document.querySelector("canvas")?.width === 667);
    await demo.read(() => {});
    await demo.shows("#marks .snap circle, #labels > *");
    await tap([-2.05, 2.15, 7.02]);
    await demo.measured("0.900 m");
    await use("Section");
    const { height } = (await demo.page.locator("#dock").boundingBox()) ?? assert.fail("no controls");
    assert(height < 0.4 * 375, `the controls are ${height} px high`);
  });

  test("a finger slides the section, and measures on its cap", async (t) => {
    const { demo, touch, tap, use } = await onPhone(open, t, [11.65, 14, 9, 11.65, 0, 6.2]);
    await use("Section");
    const { x, y, width, height } = (await demo.page.locator("#cut-slider").boundingBox()) ?? assert.fail("no slider");
    await touch([[x + width / 2, y + height / 2]], [[x + 0.22 * width, y + height / 2]]);
    const cutM = Number(await demo.page.inputValue("#cut-place"));
    assert(cutM > 0.5 && cutM < 3, `the cut is at ${cutM}, and not through the ground floor`);
    const onColumn = [11.65, cutM, 6.5];
    assert.equal(await demo.colorAt(onColumn), CAP_COLOR);
    await tap(onColumn);
    await demo.shows("#selection", "Column 0.4");
    await demo.shows("#coordinates", RegExp(`Z ${cutM.toFixed(3)} m$`));
    await use("Measure", "Radius");
    await tap([11.45, cutM, 6.5]);
    await demo.measured("0.200 m");
  });
}

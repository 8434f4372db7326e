// Selecting, measuring, cutting and moving about in the generated building. Its project coordinates are (x, −z, y) of the scene.

import assert from "node:assert/strict";
import { test } from "node:test";
import { near } from "../expect.mjs";
import { AT_THE_DOOR } from "./driver.mjs";

/** @import { Driver, Open, Px } from "./driver.mjs" */

export const DOOR = { middle: [-2.5, 1.1, 7.02], topLeft: [-2.95, 2.15, 7.02], bottomRight: [-2.05, 0.05, 7.02] };
const WALL = [-1.5, 1.5, 7];
export const CAP_COLOR = "#2f3a48";
/** From above the corner with the columns and the footings. */
const AT_THE_FOOTING = [19, 7, 12, 14, 0.3, 5.5];

/**
 * @param {Driver} demo
 * @param {() => Promise<unknown>} action
 */
async function withShift({ page }, action) {
  await page.keyboard.down("Shift");
  await action();
  await page.keyboard.up("Shift");
}

/** @param {Open} open */
export function testMouse(open) {
  for (const pixelRatio of [1, 2]) {
    test(`hover, select, hide, box and distance at pixel ratio ${pixelRatio}`, async (t) => {
      const demo = await open(t, { look: AT_THE_DOOR, pixelRatio });
      const canvas = demo.page.locator("canvas");
      const box = (await canvas.boundingBox()) ?? assert.fail("no canvas");
      assert(box.x > 100 && box.y > 20, "the canvas is offset");
      assert.equal(await canvas.getAttribute("width"), String(box.width * pixelRatio));

      // Two pixels to either side of the door's edge.
      await demo.hover([-2.05, 1.6, 7.02], -2);
      await demo.shows("#pointed", "Entrance door");
      await demo.hover([-2.05, 1.6, 7.02], 2);
      await demo.shows("#pointed", "South wall, ground floor");

      await demo.click(DOOR.middle);
      await demo.shows("#selection", "Entrance door");
      const { Class, Id } = await demo.properties();
      assert.deepEqual([Class, Id], ["IFCDOOR", "#2161"]);
      await demo.use("Hide");
      await demo.shows("#selection", "Nothing");
      await demo.hover(DOOR.middle);
      await demo.shows("#pointed", "Door 0.3");
      await demo.use("Show all");

      const [eye, corners] = [await demo.eye(), [await demo.at([-2.5, 1.6, 7.02]), await demo.at([-1.7, 1.8, 7.02])]];
      await withShift(demo, () => demo.drag(corners));
      await demo.shows("#properties dd", "Entrance door", "South wall, ground floor");
      near(await demo.eye(), eye);

      await demo.use("Measure");
      await demo.click(DOOR.topLeft, 1);
      await demo.shows("#prompt", /second point/);
      await demo.click(DOOR.bottomRight, -1);
      await demo.measured(`${Math.hypot(0.9, 2.1).toFixed(3)} m`);
      await demo.page.selectOption("#unit", "mm");
      await demo.measured(`${Math.hypot(900, 2100).toFixed(2)} mm`);
    });
  }

  test("a distance has a unit, its parts and a label on its tape, and stays until it is deleted", async (t) => {
    const demo = await open(t, { look: AT_THE_DOOR });
    await demo.use("Measure");
    await demo.click(DOOR.topLeft);
    await demo.hover(DOOR.bottomRight);
    await demo.shows("#labels .draft", "2.285 m");
    await demo.click(DOOR.bottomRight);
    await demo.shows("#measurements small", "ΔX 0.900, ΔY 0.000, ΔZ 2.100 m");
    await demo.shows("#labels .taken", "2.285 m");
    near(await demo.middleOf("#labels .taken"), await demo.at(DOOR.middle), 1.5);
    near(await demo.middleOf("#marks .taken .halo"), await demo.at(DOOR.middle), 0.5);

    await demo.use("Select");
    await demo.click(WALL);
    await demo.page.keyboard.press("h");
    await demo.shows("#selection", "Nothing");
    await demo.use("Show all");
    await demo.hover(WALL);
    await demo.shows("#pointed", /^South wall/);
    await demo.measured("2.285 m");
    await demo.shows("#labels .taken", "2.285 m");

    await demo.page.getByLabel("Delete this measurement").click();
    await demo.measured();
    await demo.shows("#labels > *");
  });

  test("each measure gives the value that the building was made with, where it was taken", async (t) => {
    const demo = await open(t, { look: AT_THE_FOOTING });
    // The footing is a block of 1.4 × 0.4 × 1.4 m. The column, 0.2 m in radius, stands at (11.65, 6.5).
    const [top, east, column] = [[15.45, 0.1, 5.45], [15.7, -0.1, 5.2], [11.65 + 0.12, 1, 6.5 + 0.16]];
    /** @type {[title: string, spots: number[][], value: string, center?: number[]][]} */
    const cases = [
      ["Length", [[15.7, 0.1, 5.3]], "1.400 m", [15.7, 0.1, 5]],
      ["Radius", [column], "0.200 m"],
      ["Angle", [[15.7, 0.1, 5.2], [15.2, 0.1, 5.7]], "90.00°", [15.7, 0.1, 5.7]],
      ["Area", [top], "1.960 m²", [15, 0.1, 5]],
      ["Volume", [top], "0.784 m³", [15, -0.1, 5]],
      ["Thickness", [east], "1.400 m", [15, -0.1, 5.2]],
      ["Clearance", [top, [15.45, 0.1, 1.45]], "2.600 m"],
    ];
    await demo.use("Measure");
    for (const [index, [title, spots, value, center]] of cases.entries()) {
      await demo.use(title);
      for (const spot of spots) await demo.click(spot);
      await demo.measured(...cases.slice(0, index + 1).map((own) => own[2]));
      await demo.shows(`#labels > :nth-child(${index + 1})`, title === "Radius" ? `R ${value}` : value);
      // A label may have moved, to be clear of another.
      const [x] = await demo.middleOf(`#labels > :nth-child(${index + 1})`);
      if (center) near([x], [(await demo.at(center))[0]], 1.5);
    }
    await demo.labelsAreClear();

    await demo.use("Radius");
    await demo.click(top);
    await demo.shows("#prompt", "No radius: this is no arc, cylinder or sphere");
    await demo.measured(...cases.map((own) => own[2]));
  });

  test("a double click measures nothing from itself, and nothing twice", async (t) => {
    const demo = await open(t, { look: AT_THE_DOOR });
    const doubleClick = async (/** @type {number[]} */ point) => demo.page.mouse.dblclick(...(await demo.at(point)));
    await demo.use("Measure");
    for (const title of ["Distance", "Angle", "Clearance"]) {
      await demo.use(title);
      await doubleClick(DOOR.middle);
      await demo.shows("#prompt", /second|another/);
    }
    await demo.click([-2.5, 1.8, 7.02]);
    await demo.use("Area");
    await doubleClick(DOOR.middle);
    await demo.measured("1.890 m²");
  });

  test("hiding what a measurement has begun on starts it over, unless it is a distance", async (t) => {
    const demo = await open(t, { look: AT_THE_DOOR });
    for (const [title, prompt] of [["Clearance", "an element"], ["Angle", "an edge or a face"], ["Distance", "the second point"]]) {
      await demo.use("Show all", "Select");
      await demo.click(DOOR.middle);
      await demo.use("Measure", title);
      await demo.click(DOOR.middle);
      await demo.use("Hide");
      await demo.shows("#prompt", `Choose ${prompt}`);
    }
  });

  test("labels that make way stay in the picture, with a line to their place", async (t) => {
    const demo = await open(t, { look: [-2.5, 0.1, 14, -2.5, 0.1, 7] });
    await demo.use("Measure");
    for (const halfM of [0.6, 0.8, 1]) for (const x of [-halfM, halfM]) await demo.click([-2.5 + x, 2.05, 7]);
    await demo.shows("#labels .taken", / m$/, / m$/, / m$/);
    await demo.labelsAreClear();
    assert.equal(await demo.page.locator("#marks line").count(), 2);
  });

  test("a typed cut is where its field says, within the model, and letters there are no shortcuts", async (t) => {
    const demo = await open(t, { look: AT_THE_DOOR });
    await demo.click(DOOR.middle);
    await demo.use("Section");
    const eye = await demo.eye();
    const cuts = [["1e30", "11.920"], ["-99", "-0.700"], ["1,5", "1.500"], ["1.23449", "1.234"], ["half", "1.234"], ["", "1.234"]];
    for (const [typed, shown] of cuts) {
      await demo.typeCut(typed);
      assert.equal(await demo.page.inputValue("#cut-place"), shown);
      near([await demo.read(({ stage }) => stage.renderer.clippingPlanes[0].constant)], [Number(shown)], 1e-9);
    }
    await demo.shows("#selection", "Entrance door");
    near(await demo.eye(), eye);
  });

  test("an item of several parts is one element", async (t) => {
    const demo = await open(t);
    await demo.use("Measure", "Volume");
    // The air handler is a block and two fans, which are prisms of 24 sides.
    await demo.click([7, 11.72, -2]);
    const fanM3 = 0.2 * 12 * 0.6 ** 2 * Math.sin(Math.PI / 12);
    await demo.measured(`${(4 * 1.4 * 2.4 + 2 * fanM3).toFixed(3)} m³`);
  });

  test("a section has caps, which are drawn, selected and measured", async (t) => {
    const demo = await open(t, { look: AT_THE_FOOTING });
    const onCap = [15.45, -0.1, 5.45];
    await demo.use("Section");
    await demo.typeCut("-0.1");
    assert.equal(await demo.colorAt(onCap), CAP_COLOR);
    await demo.click(onCap);
    await demo.shows("#selection", "Porch footing 1");
    await demo.shows("#coordinates", /, Z -0\.100 m$/);
    assert.equal(await demo.colorAt(onCap), "#3d8bff");
    await demo.use("Hide");
    assert.notEqual(await demo.colorAt(onCap), CAP_COLOR);
    await demo.use("Show all", "Measure", "Area");
    await demo.click(onCap);
    await demo.measured("1.960 m²");

    await demo.use("X");
    await demo.typeCut("15.5");
    await demo.click([15.5, -0.1, 5.3]);
    await demo.measured("1.960 m²", "0.560 m²");
    await demo.use("Flip");
    await demo.click([15.6, 0.1, 5.3]);
    await demo.measured("1.960 m²", "0.560 m²", "0.280 m²");
    await demo.use("Section");
    await demo.click([15.45, 0.1, 5.45]);
    await demo.measured("1.960 m²", "0.560 m²", "0.280 m²", "1.960 m²");
  });

  test("Shift adds and takes away, Escape steps back, and an orbit that returns is no click", async (t) => {
    const demo = await open(t, { look: AT_THE_DOOR });
    await demo.click(DOOR.middle);
    await withShift(demo, () => demo.click(WALL));
    await demo.shows("#selection", "2 elements");
    await withShift(demo, () => demo.click(DOOR.middle));
    await demo.shows("#selection", "South wall, ground floor");

    const [x, y] = await demo.at(DOOR.middle);
    const thereAndBack = /** @type {Px[]} */ ([[x, y], [x + 80, y], [x, y]]);
    await demo.drag(thereAndBack);
    await demo.shows("#selection", "South wall, ground floor");
    await demo.use("Measure");
    await demo.drag(thereAndBack);
    await demo.shows("#prompt", /first point/);

    await demo.click(DOOR.topLeft);
    await demo.shows("#prompt", /second point/);
    await demo.page.keyboard.press("Escape");
    await demo.shows("#prompt", /first point/);
    await demo.page.keyboard.press("Escape");
    assert(await demo.page.isChecked("#select"));
    await demo.shows("#selection", "South wall, ground floor");
    await demo.page.keyboard.press("Escape");
    await demo.shows("#selection", "Nothing");
  });

  test("the wheel zooms to the cursor, and then a click takes what the marker shows", async (t) => {
    const demo = await open(t, { look: [-2.5, 1.1, 32, -2.5, 1.1, 0] });
    await demo.use("Measure");
    // From afar the corner is within reach of this point on the door, and from near it is not.
    const aim = [-2.8, 2, 7.02];
    const [x, y] = (await demo.at(aim)).map(Math.round);
    await demo.page.mouse.move(x, y);
    await demo.shows("#pointed", /vertex$/);
    await demo.page.mouse.wheel(0, -4000);
    await demo.shows("#pointed", "Entrance door · face");
    const eye = await demo.eye();
    assert(eye[2] > 7.02 && eye[2] < 12, `the eye is at ${eye}`);
    // Half a pixel of rounding has grown with the zoom.
    near(await demo.at(aim), [x, y], 5);
    const marker = await demo.middleOf("#marks .snap circle");
    near(marker, [x, y], 0.5);
    await demo.page.mouse.down();
    await demo.page.mouse.up();
    near(await demo.middleOf("#marks .taken circle"), marker, 0.01);
  });

  test("a mouse that slips while it is pressed takes what the marker shows", async (t) => {
    const demo = await open(t, { look: AT_THE_DOOR });
    await demo.use("Measure");
    await demo.hover(DOOR.middle);
    await demo.page.mouse.down();
    await demo.hover(DOOR.middle, 2);
    const marker = await demo.middleOf("#marks .snap circle");
    await demo.page.mouse.up();
    near(await demo.middleOf("#marks .taken circle"), marker, 0.01);
  });

  test("a zoom has an end in both directions", async (t) => {
    const demo = await open(t, { look: AT_THE_DOOR });
    await demo.hover(DOOR.middle);
    for (const deltaY of [-100_000, 100_000]) {
      for (let turn = 0; turn < 3; turn++) await demo.page.mouse.wheel(0, deltaY);
      const distanceM = (await demo.eye())[2] - DOOR.middle[2];
      assert(deltaY < 0 ? distanceM > 1e-4 && distanceM < 0.01 : distanceM > 1e3 && distanceM < 1e4, `the door is ${distanceM} m away`);
      if (deltaY < 0) await demo.shows("#pointed", "Entrance door");
    }
  });

  test("a lost WebGL context is told of, and when it is back the work goes on", async (t) => {
    const demo = await open(t, { look: AT_THE_DOOR });
    await demo.use("Measure");
    await demo.click(DOOR.topLeft);
    const color = await demo.colorAt(WALL);
    await demo.read(({ stage }) => stage.renderer.forceContextLoss());
    await demo.page.getByText("stopped the graphics").waitFor();
    await demo.read(({ stage }) => stage.renderer.forceContextRestore());
    await demo.page.getByText("stopped the graphics").waitFor({ state: "hidden" });
    assert.equal(await demo.colorAt(WALL), color);
    await demo.click(DOOR.bottomRight);
    await demo.measured("2.285 m");
  });

  test("Fit takes in the selection, or else everything", async (t) => {
    const demo = await open(t, { look: AT_THE_DOOR });
    const box = (await demo.page.locator("canvas").boundingBox()) ?? assert.fail("no canvas");
    await demo.click(DOOR.middle);
    await demo.page.keyboard.press("f");
    const [[, top], [, bottom]] = [await demo.at(DOOR.topLeft), await demo.at(DOOR.bottomRight)];
    near([(bottom - top) / box.height, (top + bottom) / 2], [0.73, box.y + box.height / 2], 0.05);
    await demo.page.keyboard.press("Escape");
    await demo.use("Fit");
    // The front corners of the lawn.
    const [[left], [right]] = [await demo.at([-17, -0.3, 12]), await demo.at([17, -0.3, 12])];
    near([(left - box.x) / box.width, (right - box.x) / box.width], [0.04, 0.96], 0.005);
  });
}

// ThatOpen's tools under a real mouse. Each first meets models that are unpickable in snappick alone, and must find
// nothing: so it is snappick that answers.

import assert from "node:assert/strict";
import { test } from "node:test";
import { near } from "../expect.mjs";

/** @import { Driver, Open } from "./driver.mjs" */

/** The entrance door of the office, whose front is 0.9 × 2.1 m. */
const DOOR = { localId: 2161, left: -2.95, right: -2.05, bottom: 0.05, top: 2.15, z: 7.02 };
const ON_DOOR = [-2.6, 1.4, DOOR.z];
const [TOP_LEFT, BOTTOM_RIGHT] = [[DOOR.left, DOOR.top, DOOR.z], [DOOR.right, DOOR.bottom, DOOR.z]];

/**
 * @param {Driver} app
 * @param {string} tool
 */
async function faceDoor(app, tool) {
  await app.page.getByText(tool, { exact: true }).click();
  await app.look([-1.8, 1.6, 10.2], [-2.5, 1.1, 7]);
}

/**
 * Points at a corner, or some pixels from it, and double-clicks once the tool has snapped to it.
 * @param {Driver} app
 * @param {"lengths" | "areas"} tool
 * @param {number[]} corner
 * @param {[number, number]} offsetPx
 */
async function clickCorner(app, tool, corner, offsetPx) {
  await untilIdle(app, tool);
  await app.pointAt(corner, offsetPx);
  await app.until((inPage, { tool, corner: [x, y, z] }) => {
    return Object(inPage[tool]).lastPick?.point.distanceTo({ x, y, z }) < 1e-5;
  }, { tool, corner });
  await app.click(2);
}

/**
 * A measuring tool ignores moves while it waits for an answer.
 * @param {Driver} app
 * @param {"lengths" | "areas"} tool
 */
const untilIdle = (app, tool) => app.until((inPage, tool) => !Object(inPage[tool])._markerRafScheduled, tool);

/**
 * Asserts that the tool, when it next asks, is told that nothing is on the door.
 * @param {Driver} app
 * @param {"castRay" | "getItemAt"} method
 * @param {() => Promise<void>} useTool
 */
async function assertBlind(app, method, useTool) {
  const answers = await app.module.evaluateHandle(async ({ blind, caster, fastPicker }, method) => {
    await blind(true);
    const owner = Object(method === "castRay" ? caster : fastPicker);
    const served = owner[method];
    const answer = new Promise((resolve) => {
      owner[method] = (/** @type {unknown[]} */ ...args) => {
        const result = (owner[method] = served)(...args);
        return resolve(result), result;
      };
    });
    return { answer };
  }, method);
  await useTool();
  assert.equal(await answers.evaluate(({ answer }) => answer), null);
  await app.run(({ blind }) => blind(false));
}

/** @param {Open} open */
export function testTools(open) {
  test("Highlighter and Hoverer, also on an edited item", async (t) => {
    const app = await open(t);
    await faceDoor(app, "Select");
    const selection = () =>
      app.run(({ highlighter }) => Object.entries(highlighter.selection.select).map(([id, ids]) => [id, ...ids]));
    const hovered = () => app.run(({ hoverer }) => Object.values(Object(hoverer)._current ?? {}).slice(0, 2));

    await assertBlind(app, "getItemAt", () => app.pointAt(ON_DOOR));
    assert.deepEqual(await hovered(), []);
    await app.pointAt(ON_DOOR, [3, 3]);
    await app.until(({ world }) => world.scene.three.children.some((child) => child.userData.__hoverSource));
    assert.deepEqual(await hovered(), ["office", DOOR.localId]);
    await app.page.getByText("office · Entrance door · 60 mm thick").waitFor();

    await assertBlind(app, "castRay", () => app.click());
    assert.deepEqual(await selection(), []);
    await app.click();
    await app.until(async ({ model }) => (await model().getHighlightItemIds()).length > 0);
    assert.deepEqual(await selection(), [["office", DOOR.localId]]);

    const deltaId = await app.run(async ({ highlighter, move, draw, model }) => {
      await highlighter.clear();
      await move(/^Entrance door$/, [1, 0, 0.5]);
      await draw();
      return model().deltaModelId;
    });
    await app.pointAt([-1.6, 1.4, 7.52]);
    await app.until(({ hoverer }, deltaId) => Object(hoverer)._current?.modelId === deltaId, deltaId);
    await app.click();
    await app.until(({ highlighter }) => Object.keys(highlighter.selection.select).length === 2);
    assert.deepEqual((await selection()).sort(), [["office", DOOR.localId], [deltaId, DOOR.localId]]);
    await app.page.getByText("Entrance door · 60 mm thick").waitFor();
    await app.assertServed();
  });

  test("Clipper, also on a turned model", async (t) => {
    const app = await open(t);
    await faceDoor(app, "Section");
    /** @param {number[]} point */
    async function cutAt(point) {
      await app.pointAt(point);
      await app.click(2);
      await app.until(({ clipper }) => clipper.list.size === 1);
      return app.run(({ renderer: { clippingPlanes: [plane] } }) => [...plane.normal, plane.constant]);
    }

    await app.pointAt(ON_DOOR);
    await assertBlind(app, "castRay", () => app.click(2));
    near(await cutAt(ON_DOOR), [0, 0, -1, DOOR.z]);
    // A face that lies in the plane is drawn in part, by chance.
    await app.step("the Clipper's plane pushed in", ({ renderer }) => void (renderer.clippingPlanes[0].constant -= 0.5));

    await app.page.keyboard.press("Escape");
    await app.run(({ model }) => void model().object.rotateY(Math.PI / 2));
    await app.look([10.2, 1.6, 1.8], [7, 1.1, 2.5]);
    near(await cutAt([DOOR.z, 1.4, 2.6]), [-1, 0, 0, DOOR.z]);
    await app.assertServed();
  });

  test("LengthMeasurement, between corners and of an edge", async (t) => {
    const app = await open(t);
    await faceDoor(app, "Length");
    const values = () => app.run(({ lengths }) => [...lengths.list].map((line) => line.distance()));

    await assertBlind(app, "castRay", () => app.pointAt(TOP_LEFT));
    // Both cursors are also near edges, which the tool lists first. The first is not on the door.
    await clickCorner(app, "lengths", TOP_LEFT, [-4, -3]);
    await clickCorner(app, "lengths", BOTTOM_RIGHT, [-3, -4]);
    await app.until(({ lengths }) => lengths.list.size === 1);
    near(await values(), [Math.hypot(0.9, 2.1)]);

    await app.run(({ lengths }) => void (lengths.mode = "edge"));
    await untilIdle(app, "lengths");
    await app.pointAt([DOOR.left, 1.4, DOOR.z], [3, 0]);
    await app.until(({ lengths, FRAGS }) => Object(lengths).lastPick?.snappingClass === FRAGS.SnappingClass.LINE);
    await app.click(2);
    await app.until(({ lengths }) => lengths.list.size === 2);
    near(await values(), [Math.hypot(0.9, 2.1), 2.1]);
    await app.assertServed();
  });

  test("AreaMeasurement, of a face and of a polygon", async (t) => {
    const app = await open(t);
    await faceDoor(app, "Area");
    const values = () => app.run(({ areas }) => [...areas.list].map((area) => area.rawValue));

    await assertBlind(app, "castRay", () => app.pointAt(ON_DOOR));
    // In the middle, and so near the edge that the snap takes that.
    for (const [count, point] of [ON_DOOR, [DOOR.right - 0.03, 1.7, DOOR.z]].entries()) {
      await app.pointAt(point);
      await app.click(2);
      await app.until(({ areas }, count) => areas.list.size > count, count);
    }
    near(await values(), [0.9 * 2.1, 0.9 * 2.1]);

    await app.run(({ areas }) => (areas.list.clear(), void (areas.mode = "free")));
    for (const [count, corner] of [TOP_LEFT, [DOOR.right, DOOR.top, DOOR.z], BOTTOM_RIGHT].entries()) {
      await clickCorner(app, "areas", corner, [0, -2]);
      await app.until(({ areas }, count) => Object(areas)._temp.area.points.size > count, count);
    }
    await app.run(({ areas }) => areas.endCreation());
    near(await values(), [(0.9 * 2.1) / 2]);
    await app.assertServed();
  });

  test("the rest of the raycaster and the fast picker", async (t) => {
    const app = await open(t);
    await faceDoor(app, "Select");
    await app.pointAt(ON_DOOR);
    const { full, modelId, point, normal, eye, whenOff } = await app.run(async ({ fastPicker, world }) => {
      const full = await fastPicker.getFullPick();
      const modelId = await fastPicker.getModelAt();
      const [point, normal] = [await fastPicker.getPointAt(), await fastPicker.getNormalAt()];
      fastPicker.enabled = false;
      const whenOff = await fastPicker.getItemAt();
      fastPicker.enabled = true;
      return { full, modelId, point, normal, eye: world.camera.three.position, whenOff };
    });
    assert(full && point && normal);
    assert.deepEqual([modelId, full.modelId, full.localId, whenOff], ["office", "office", DOOR.localId, null]);
    assert.deepEqual([full.point, full.normal], [point, normal]);
    near([point.z, normal.x, normal.y, normal.z], [DOOR.z, 0, 0, 1]);
    near([full.distance], [Math.hypot(point.x - eye.x, point.y - eye.y, point.z - eye.z)]);

    const nearest = await app.run(async ({ caster, world, picking, THREE }) => {
      const names = [];
      const mesh = Object.assign(new THREE.Mesh(new THREE.PlaneGeometry(50, 50)), { name: "sheet" });
      world.meshes.add(mesh);
      await picking.picker.addMesh(1, { positions: [-50, -50, 9, 50, -50, 9, 0, 50, 9] });
      for (const z of [6, 8]) {
        mesh.position.z = z;
        mesh.updateMatrixWorld();
        names.push((await caster.castRay())?.object.name);
      }
      return [...names, (await caster.castRay({ items: [] }))?.object.name];
    });
    assert.deepEqual(nearest, ["office", "sheet", "office"]);

    const whenNotShown = await app.run(({ renderer, fastPicker, THREE }) => {
      renderer.three.domElement.style.display = "none";
      return fastPicker.getItemAt(new THREE.Vector2());
    });
    assert.equal(whenNotShown, null);
    await app.assertServed();
  });

  test("snappick's own snaps and measures at a pointer", async (t) => {
    const app = await open(t);
    await faceDoor(app, "Select");
    const snaps = await app.module.evaluateHandle(({ picking }) => {
      /** @type {ReturnType<typeof picking.snap>[]} */
      const snaps = [];
      addEventListener("click", (event) => snaps.push(picking.snap(event, { modes: ["midpoint"] })));
      return snaps;
    });
    for (const point of [[DOOR.left, 1.1, DOOR.z], [-2.5, DOOR.top, DOOR.z]]) {
      await app.pointAt(point, [2, 2]);
      await app.click();
    }
    const [side, top] = await snaps.evaluate((snaps) => Promise.all(snaps));
    assert(side && top);
    assert.deepEqual([side.kind, side.modelId, side.localId], ["midpoint", "office", DOOR.localId]);
    const { value } = await app.run(({ picking }, spots) => picking.measure("distance", spots), [side, top]);
    near([value ?? NaN], [Math.hypot(0.45, 1.05)]);

    const drilled = await app.run(async ({ picking }) => {
      const hits = await picking.picker.drill(await picking.view(), [200, 150], { limit: 2 });
      return hits.map((hit) => [picking.modelIdOf(hit), hit.name]);
    });
    assert.deepEqual(drilled, [["office", "Entrance door"], ["office", "Reception 0.3"]]);
    await app.assertServed();
  });
}

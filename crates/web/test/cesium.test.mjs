// `snappick/cesium` in its example, against what CesiumJS draws.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { examplePages } from "./cesium/driver.mjs";
import { files } from "./cesium/tilesets.mjs";

const open = await examplePages({ after });

/** @param {number | null | undefined} actual @param {number} expected */
const assertNear = (actual, expected, tolerance = 1e-6) =>
  assert.ok(Math.abs((actual ?? NaN) - expected) <= tolerance, `${actual} is not ${expected}`);

test("the example names what is under the mouse, and measures between two clicks", async (t) => {
  const { page, run } = await open(t);
  // Two opposite corners of a roof of 16 by 12 m.
  const corners = await run(({ onScreen }) => [onScreen([-54, -54, 8], [2, -2]), onScreen([-38, -42, 8], [-2, 2])]);
  await page.mouse.move(corners[0].x, corners[0].y);
  await page.getByText("South-west house 1: vertex").waitFor();
  for (const { x, y } of corners) await page.mouse.click(x, y);
  await page.getByText("20.000 m").waitFor();
});

test("picks follow the camera, and the levels that it streams", async (t) => {
  const { page, run, step } = await open(t);
  await step("near", () => {});
  await page.mouse.move(200, 150);
  await page.mouse.down();
  await page.mouse.move(240, 165, { steps: 2 });
  await run(({ scene, frame }) => ((scene.screenSpaceCameraController.inertiaSpin = 0), frame()));
  await page.mouse.up();
  await step("dragged", () => {});
  await step("far", ({ look }) => look(0.9, -0.8, 330), { things: 8 });
  assert.equal(await run(({ modelCount }) => modelCount()), 9);
  await step("trimmed", ({ look, town }) => (look(2, -0.8, 330), town.trimLoadedTiles()), { things: 8 });
  assert.equal(await run(({ modelCount }) => modelCount()), 1);

  // In the very frame in which the levels are swapped.
  const name = await run(({ look, scene, picking, onScreen, town }) => new Promise((resolve) => {
    let isFine = false;
    town.tileVisible.addEventListener((tile) => (isFine ||= tile !== town.root));
    scene.postRender.addEventListener(() => {
      if (isFine) resolve(picking.pick(onScreen([-46, -48, 8]))?.object.getProperty("name"));
    });
    look(0.5, -0.9, 170);
  }));
  assert.equal(name, "South-west house 1");
  await step("near again", () => {});
  await step("among the houses", ({ look }) => look(4, -0.7, 60));
  await step("orthographic", ({ camera, look }) => (camera.switchToOrthographicFrustum(), look(1, -0.7, 150)));
  await page.setViewportSize({ width: 360, height: 300 });
  await step("resized", () => {});
});

test("picks follow matrices, styles, clipping planes and exaggeration", async (t) => {
  const { run, step } = await open(t);
  const once = { settles: false };
  await step("at first", ({ reattach }) => reattach());
  await step("moved", ({ town, moved }) => (town.modelMatrix = moved([10, 5, -8], 0.4, 1.2)));
  for (let i = 0; i < 2; i++) {
    await step("animated in place", ({ town, Cesium: { Matrix3, Matrix4 } }) =>
      Matrix4.multiplyByMatrix3(town.modelMatrix, Matrix3.fromRotationZ(0.2), town.modelMatrix), once);
  }
  await step("moved back", ({ town, moved }) => (town.modelMatrix = moved([0, 0, 0])));

  await step("styled by show", ({ town, Cesium }) =>
    (town.style = new Cesium.Cesium3DTileStyle({ show: "!regExp('(house|tree) [12]').test(${name})" })), once);
  await step("styled by alpha", ({ town, Cesium }) =>
    (town.style = new Cesium.Cesium3DTileStyle({ color: "color('white', regExp('South').test(${name}) ? 0.0 : 1.0)" })), once);
  await step("unstyled", ({ town }) => (town.style = undefined), once);
  await step("edited by hand", ({ featureAt, Cesium }) => {
    const [house, tree] = [featureAt([-18, -48, 20]), featureAt([-46, -34, 9])];
    house.show = false;
    tree.color = Cesium.Color.TRANSPARENT;
  }, once);

  await step("cut by all planes", ({ town, Cesium: { Cartesian3, ClippingPlane, ClippingPlaneCollection } }) => {
    const planes = [new ClippingPlane(Cartesian3.UNIT_X, -15), new ClippingPlane(new Cartesian3(0, 0.8, -0.6), 10)];
    town.clippingPlanes = new ClippingPlaneCollection({ planes });
  });
  await step("cut by any plane", ({ town }) => (town.clippingPlanes.unionClippingRegions = true));
  await step("a plane moved", ({ town }) => (town.clippingPlanes.get(0).distance = 20));
  await step("the planes turned", ({ town, Cesium: { Matrix3, Matrix4 } }) =>
    (town.clippingPlanes.modelMatrix = Matrix4.fromRotation(Matrix3.fromRotationZ(0.5))));
  await step("cut and moved", ({ town, moved }) => (town.modelMatrix = moved([-10, 0, 5], -0.3)));
  await step("with back faces", async ({ town, frame }) => {
    town.backFaceCulling = false;
    // CesiumJS draws ids with the old culling until their shader changes.
    town.clippingPlanes.enabled = false;
    await frame();
    town.clippingPlanes.enabled = true;
  });
  await step("uncut", ({ town }) => (town.clippingPlanes.enabled = false));

  await step("exaggerated", ({ scene, town }) => {
    town.maximumScreenSpaceError = 4;
    Object.assign(scene, { verticalExaggeration: 2, verticalExaggerationRelativeHeight: 415 });
  });
  await step("exaggerated and cut", ({ town }) => (town.clippingPlanes.enabled = true));
  await step("flattened", ({ scene, town }) => ((scene.verticalExaggeration = 0.4), (town.clippingPlanes.enabled = false)));
  await step("hidden", ({ town }) => (town.show = false), { things: 0, ...once });
  await step("shown", ({ town }) => (town.show = true), once);
  assert.deepEqual(await run(({ warnings }) => warnings), []);
});

test("every kind of content is followed, and none is fetched twice", async (t) => {
  const { run, step, requests } = await open(t);
  await run(({ reattach }) => reattach());
  await step("all formats", ({ add, look }) => (look(0.2, -1.1, 190), add("formats")), { things: 25 });
  assert.deepEqual(requests.toSorted(), [...files.keys()].filter((file) => file.startsWith("formats/")).sort());
  await step("styled", ({ added, Cesium }) => {
    // Contents without features have no `rank`, and are hidden whole.
    const evaluate = (/** @type {any} */ feature) => feature?.getProperty("rank") === 1;
    added[0].style = new Cesium.Cesium3DTileStyle({ show: { evaluate } });
  }, { things: 9 });
  await step("attached afterwards", ({ added, reattach }) => ((added[0].style = undefined), reattach()), { things: 25 });
  await step("exaggerated", ({ scene }) =>
    Object.assign(scene, { verticalExaggeration: 1.5, verticalExaggerationRelativeHeight: 400 }));
  await step("Z-up", ({ add, added, scene }) => {
    scene.verticalExaggeration = 1;
    scene.primitives.remove(added[0]);
    return add("zUp");
  }, { things: 5 });
  assert.equal(await run(({ modelCount }) => modelCount()), 3);

  await step("implicit", async ({ add, added, scene, Cesium }) => {
    added[1].show = false;
    await add("implicit", {}, scene.primitives.add(new Cesium.PrimitiveCollection()));
  }, { things: 8 });
  await step("implicit, far", ({ look }) => look(1, -1, 350), { things: 1 });
  await step("two tilesets", ({ added, moved }) =>
    Object.assign(added[1], { show: true, modelMatrix: moved([0, 0, 30], 0, 2) }), { things: 6 });
  await step("a hidden collection", ({ scene }) => (scene.primitives.get(2).show = false), { things: 5 });
  assert.deepEqual(await run(({ warnings }) => warnings), []);

  // A point is drawn as a square, and its depth is that of its middle.
  const ofPoints = { marginPx: 3, depthPx: 4 };
  await step("points", async ({ add, added, look }) => {
    added[1].show = false;
    look(0, -1.2, 120);
    await add("points");
  }, { things: 3, ...ofPoints });
  await step("points, one feature hidden", ({ featureAt }) => (featureAt([0, 0, 5]).show = false), { things: 2, ...ofPoints });
});

test("a snap has the fields of Scene.snap, and the picker's modes and measures", async (t) => {
  const { run } = await open(t);
  const found = await run(async ({ picking, scene, onScreen, inWorld, look, settle, Cesium: { Cartesian2, Cartesian3 } }) => {
    look(0.2, -0.7, 165);
    await settle();
    const [corner, middle] = [[-54, -54, 8], [-46, -54, 8]];
    const roof = onScreen([-46, -48, 8]);
    const from = (/** @type {{ position: any } | undefined} */ snap, /** @type {number[]} */ place) =>
      snap && Cartesian3.distance(snap.position, inWorld(place));
    const [vertex, face] = [picking.snap(onScreen(corner, [3, -2])), picking.snap(roof, { width: 1 })];
    const edge = picking.snap(onScreen(middle, [2, -2]), { width: 9, height: 11 });
    const [wall, own] = [picking.pick(onScreen([-46, -54, 4])), scene.snap(roof, { width: 1 })];
    if (!vertex?.surfacePosition || !face || !edge || !wall || !own) throw new Error("a snap has missed");
    const locked = picking.snap(new Cartesian2(5, 5), { lock: { point: vertex.position, direction: Cartesian3.UNIT_Z } });
    return {
      same: [
        Object.keys(own).every((key) => key in face),
        [vertex, face, edge, wall].every(({ object }) => object === own.object),
        vertex.position instanceof Cartesian3 && vertex.screenPosition instanceof Cartesian2,
        Cartesian3.equals(face.position, face.surfacePosition) && !Cartesian3.equals(vertex.position, vertex.surfacePosition),
        picking.snap(new Cartesian2(5, 5)) === undefined && picking.pick(new Cartesian2(5, 5)) === undefined,
      ],
      kinds: [vertex, edge, face, locked].map((snap) => [snap?.hit.kind, snap?.isEdge, snap?.object !== undefined]),
      zeros: [
        from(vertex, corner),
        from(picking.snap(onScreen(middle, [3, 0]), { modes: ["midpoint"] }), middle),
        from(picking.snap(onScreen(corner, [3, -1]), { previous: vertex }), corner),
        Cartesian2.distance(vertex.screenPosition, onScreen(corner)),
      ],
      measures: [
        picking.measure("length", [edge]),
        picking.measure("area", [face]),
        picking.measure("angle", [face, wall]),
        picking.measure("thickness", [wall]),
        picking.measure("distance", [vertex, inWorld([-54, -54, 0])]),
      ].map(({ value }) => value),
      slope: picking.measure("slope", [face]).value,
      volume: picking.measure("volume", [face]),
    };
  });
  assert.deepEqual(found.same, [true, true, true, true, true]);
  assert.deepEqual(found.kinds, [["vertex", true, true], ["edge", true, true], ["face", false, true], ["lock", false, false]]);
  for (const zero of found.zeros) assertNear(zero, 0);
  [16, 192, 90, 12, 8].forEach((expected, i) => assertNear(found.measures[i], expected));
  // The vertical leans by this much 70 m from the town's middle.
  assertNear(found.slope, 0, 0.001);
  assert.deepEqual(found.volume, { value: null, reason: "the features of a tile are not measured one by one" });

  const afterUnloading = await run(async ({ picking, onScreen, inWorld, look, settle, town }) => {
    const [previous, roof] = [picking.snap(onScreen([-54, -54, 8])), picking.pick(onScreen([-46, -48, 8]))];
    look(0.2, -0.7, 400);
    await settle();
    const area = roof && picking.measure("area", [roof]).value;
    town.trimLoadedTiles();
    await settle();
    const next = picking.snap(onScreen([-54, -54, 14]), { previous });
    const distance = previous && picking.measure("distance", [previous, inWorld([-54, -54, 0])]).value;
    return { name: next?.object.getProperty("name"), area, distance };
  });
  assert.equal(afterUnloading.name, "South-west block");
  assertNear(afterUnloading.area, 192);
  assertNear(afterUnloading.distance, 8);
});

test("what cannot be followed is said once", async (t) => {
  const { run, held } = await open(t);
  await run(({ reattach }) => reattach());
  /** @param {RegExp} expected @param {Parameters<typeof run>[0]} change */
  async function warns(expected, change) {
    await run(change);
    const warnings = await run(async ({ settle, warnings }) => (await settle(), warnings.splice(0)));
    assert.equal(warnings.length, 1, `${expected}: ${warnings}`);
    assert.match(warnings[0], expected);
  }
  await warns(/over a pixel out/, ({ scene, town, moved }) => {
    town.modelMatrix = moved([0, 0, -5000], 0, 1000);
    scene.verticalExaggeration = 10;
  });
  await run(({ scene, town, moved }) => {
    town.modelMatrix = moved([0, 0, 0]);
    scene.verticalExaggeration = 1;
  });
  await warns(/custom shader/, ({ town, Cesium }) => {
    const fragmentShaderText =
      "void fragmentMain(FragmentInput i, inout czm_modelMaterial m) { if (gl_FragCoord.x < 9.0) discard; }";
    town.customShader = new Cesium.CustomShader({ fragmentShaderText });
  });
  await warns(/splitDirection/, ({ town, Cesium }) => void (town.splitDirection = Cesium.SplitDirection.RIGHT));
  await warns(/clipping polygons/, ({ town, inWorld, Cesium }) => {
    const positions = [[0, 0, 0], [30, 0, 0], [0, 30, 0]].map(inWorld);
    town.clippingPolygons = new Cesium.ClippingPolygonCollection({ polygons: [new Cesium.ClippingPolygon({ positions })] });
  });
  await warns(/only tilesets/, async ({ scene, Cesium }) => {
    const url = new Cesium.Resource({ url: "/tiles/formats/second.glb", headers: { "x-key": "open" } });
    scene.primitives.add(await Cesium.Model.fromGltfAsync({ url, environmentMapOptions: { enabled: false } }));
  });
  await warns(/any set but the first/, async ({ add }) => void (await add("implicit", { featureIdLabel: "featureId_1" })));
  await warns(/hidden in the shader/, async ({ add, Cesium }) => {
    (await add("points")).style = new Cesium.Cesium3DTileStyle({ show: "true" });
  });
  await warns(/modelForwardAxis/, async ({ add, Cesium }) => void (await add("zUp", { modelForwardAxis: Cesium.Axis.Z })));
  await warns(/exaggeration/, ({ scene, picking, inWorld }) => {
    scene.verticalExaggeration = 2;
    picking.measure("distance", [[0, 0, 0], [1, 0, 0]].map(inWorld));
    scene.verticalExaggeration = 1;
  });


  // One child is held back, so that its parent is drawn with the others.
  let release = () => {};
  held.set("implicit/1/1/1.glb", new Promise((resolve) => (release = () => resolve())));
  await run(async ({ add, frame, warnings }) => {
    await add("implicit", { skipLevelOfDetail: true, baseScreenSpaceError: 16 });
    while (warnings.length === 0) await frame();
  });
  release();
  await warns(/skipLevelOfDetail/, () => {});
  await warns(/Columbus view/, ({ scene, picking, Cesium }) => {
    scene.mode = Cesium.SceneMode.COLUMBUS_VIEW;
    if (picking.snap(new Cesium.Cartesian2(200, 150))) throw new Error("it has answered");
    scene.mode = Cesium.SceneMode.SCENE3D;
  });
});

test("a tile that comes late or broken gives no wrong answer in silence", async (t) => {
  const { run, step, held } = await open(t);
  await step("Z-up", ({ add }) => add("zUp"), { things: 5 });
  let release = () => {};
  held.set("zUp/a.b3dm", new Promise((resolve) => (release = () => resolve())));
  held.set("zUp/c.glb", Promise.resolve(new Uint8Array(64)));
  // A tileset that leaves the scene is freed, and so has to be fetched again when it comes back.
  const early = await run(async (page) => {
    const { scene, added, frame, onScreen } = page;
    scene.primitives.destroyPrimitives = false;
    scene.primitives.remove(added[0]);
    await page.reattach();
    await frame();
    scene.primitives.add(added[0]);
    await frame();
    return page.picking.pick(onScreen([-25, -12, 7])) === undefined;
  });
  assert.ok(early);
  release();
  const [rank, warnings] = await run(async ({ picking, onScreen, warnings }) => {
    await picking.ready();
    return [picking.pick(onScreen([-25, -12, 7]))?.object.getProperty("rank"), warnings.toSorted()];
  });
  assert.equal(rank, 0);
  assert.equal(warnings.length, 2);
  assert.match(warnings[0], /^a tile cannot be picked: .*first met in .*zUp\/c\.glb\)$/);
  assert.match(warnings[1], /still on their way/);
});

test("bad arguments are refused, and detach leaves no trace", async (t) => {
  const { run, step } = await open(t);
  const refusals = await run(({ attach, picking, scene, refusal, camera, Cesium }) => {
    const [at, wrong] = [new Cesium.Cartesian2(200, 150), (/** @type {any} */ value) => value];
    return Promise.all([
      () => attach(wrong(camera)),
      () => attach(scene, wrong({ onwarning() {} })),
      () => picking.snap(wrong(undefined)),
      () => picking.snap(at, { width: NaN }),
      () => picking.snap(at, wrong({ mode: ["edge"] })),
      () => picking.measure("distance", wrong([at, at])),
    ].map(refusal));
  });
  [/`scene` must be a Scene/, /`onwarning`/, /`windowPosition`/, /`width`/, /`mode`/, /`spots\[0\]/]
    .forEach((expected, i) => assert.match(refusals[i], expected));

  // The first to attach leaves first, and the second must go on following.
  const hooks = await run(async ({ attach, scene, picking, hooks, reattach }) => {
    const one = hooks();
    const second = await attach(scene);
    picking.detach();
    const stillOne = hooks();
    await reattach();
    second.detach();
    return { one, stillOne };
  });
  assert.equal(hooks.one.wrapped, 7);
  assert.deepEqual(hooks.stillOne, hooks.one);
  await step("after another has left", ({ add }) => add("zUp"), { things: 5 });

  const left = await run(async ({ picking, hooks, refusal, frame, Cesium }) => {
    picking.detach();
    picking.detach();
    await frame();
    const calls = [() => picking.pick(new Cesium.Cartesian2()), () => picking.picker.models()];
    return { ...hooks(), said: await Promise.all(calls.map(refusal)) };
  });
  assert.equal(left.wrapped, 0);
  assert.deepEqual(left.listeners, hooks.one.listeners.map((count) => count - 1));
  assert.match(left.said[0], /detached/);
  assert.match(left.said[1], /disposed/);
});

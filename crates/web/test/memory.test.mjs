// Running out of memory, in a module that may have only 192 MiB.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setFlagsFromString } from "node:v8";
import { building, importInstalled } from "./installed.mjs";
import { DOOR, ENTRANCE, signTiles, TRIANGLE } from "./models.mjs";

const MEBIBYTE = 1 << 20;
setFlagsFromString(`--wasm-max-mem-pages=${(192 * MEBIBYTE) / 65536}`);

/** @type {typeof import("snappick")} */
const { Picker } = await importInstalled("snappick");

const OUT_OF_MEMORY = /ran out of memory/;
const FROM_ABOVE = {
  camera: { eye: [0, 300, 0], target: [0, 100, 0], up: [0, 0, 1], orthoHeight: 20 },
  viewport: { width: 800, height: 600 },
};

/** A square of bumps at a height of 100, with two triangles for each of `side` squared cells. */
function terrain(/** @type {number} */ side) {
  const positions = new Float32Array(3 * (side + 1) ** 2);
  const indices = new Uint32Array(6 * side ** 2);
  for (let i = 0; i < (side + 1) ** 2; i++) {
    positions.set([(i % (side + 1)) - side / 2, 100 + Math.sin(i * i), Math.floor(i / (side + 1)) - side / 2], 3 * i);
  }
  for (let cell = 0; cell < side ** 2; cell++) {
    const a = cell + Math.floor(cell / side);
    indices.set([a, a + side + 1, a + 1, a + 1, a + side + 1, a + side + 2], 6 * cell);
  }
  return { positions, indices };
}

/** Whether the module can hold so much more. It is tried in pieces, since what is free need not be in one. */
async function hasRoomFor(/** @type {number} */ mebibytes) {
  const other = await Picker.create();
  const positions = new Float32Array(3 * 2 ** 15).map((_, i) => Math.sin(i));
  try {
    // About 1 MiB each.
    for (let id = 0; id < mebibytes; id++) other.sync.addMesh(id, { positions, kind: "points" });
    return true;
  } catch (error) {
    assert.match(String(error), OUT_OF_MEMORY);
    return false;
  } finally {
    other.dispose();
  }
}

/** @param {import("snappick").Picker} picker It holds the building. */
async function assertUsable(picker) {
  await picker.addMesh(9, { positions: TRIANGLE });
  assert.equal((await picker.pick(ENTRANCE, [400, 300]))?.object, 9);
  await picker.remove({ object: 9 });
  assert.equal((await picker.snap(ENTRANCE, [400, 300]))?.localId, DOOR.localId);
  await picker.remove((await picker.load(building)).models.map((model) => ({ model })));
}

/** @param {import("node:test").TestContext} t */
async function withBuilding(t) {
  const picker = await Picker.create();
  t.after(() => picker.dispose());
  await picker.load(building);
  return picker;
}

test("the module is bounded as this test expects", async () => {
  assert.deepEqual([await hasRoomFor(130), await hasRoomFor(200)], [true, false]);
});

test("a mesh that is too large takes nothing, however often it is tried", async (t) => {
  const [picker, large] = [await withBuilding(t), terrain(1000)];
  for (let round = 0; round < 12; round++) await assert.rejects(picker.addMesh(1, large), OUT_OF_MEMORY);
  assert.equal(await picker.isVisible({ object: 1 }), false);
  await assertUsable(picker);
  assert(await hasRoomFor(130));
});

test("hundreds of failures in a module that is full leave it usable", async (t) => {
  const [picker, small] = [await withBuilding(t), terrain(100)];
  let [added, failures] = [0, 0];
  while (failures < 1500)
    await picker.addMesh(added, small).then(
      () => added++,
      () => failures++,
    );
  await assert.rejects(
    picker.snap(FROM_ABOVE, [400, 300], { exhaustive: true }).then(() => picker.warmEdgeCache()),
    OUT_OF_MEMORY,
  );
  await picker.remove(Array.from({ length: added }, (_, object) => ({ object })));
  await assertUsable(picker);
  assert(await hasRoomFor(130));
});

test("an edit that would copy a mesh, or share it too often, changes nothing", async (t) => {
  const [picker, large] = [await withBuilding(t), terrain(400)];
  await picker.addMesh(1, { ...large, featureIds: new Uint32Array(large.indices.length / 3).map((_, i) => Math.min(i, 2)) });
  await picker.setFeaturesVisible({ object: 1 }, [0], false);
  // Memory is taken away until an update fails, which it then does at its last step: the copy without the hidden feature.
  const [filler, ballast] = [await Picker.create(), terrain(200)];
  let [before, failure] = [await picker.pick(FROM_ABOVE, [400, 300]), /** @type {unknown} */ (undefined)];
  for (let step = 1; !failure; step++) {
    await filler.addMesh(step, ballast);
    const lifted = large.positions.map((number, i) => (i % 3 === 1 ? number + step : number));
    failure = await picker.updateMesh(1, { positions: lifted }).catch((error) => error);
    if (!failure) before = await picker.pick(FROM_ABOVE, [400, 300]);
  }
  filler.dispose();
  assert.match(String(failure), OUT_OF_MEMORY);
  await assert.rejects(picker.addMesh(2, { copyOf: 1, instances: new Float32Array(16e6) }), /no memory for/);
  assert.deepEqual([await picker.pick(FROM_ABOVE, [400, 300]), before?.featureId], [before, 2]);
  await picker.remove({ object: 1 });
  assert(await hasRoomFor(130));
});

test("after a snap, a measure or a picture that is too large, edits work and removing frees", async (t) => {
  const picker = await withBuilding(t);
  await picker.addMesh(1, terrain(640));
  const huge = { ...FROM_ABOVE, viewport: { width: 4000, height: 4000 } };
  for (let round = 0; round < 3; round++) {
    await assert.rejects(
      picker.snap(FROM_ABOVE, [400, 300], { creaseDegrees: 1 + round, exhaustive: true }).then(() => picker.warmEdgeCache()),
      OUT_OF_MEMORY,
    );
    await assert.rejects(picker.measure("volume", [{ object: 1 }]), OUT_OF_MEMORY);
    await assert.rejects(picker.render(huge), /memory/);
    assert.equal((await picker.pick(FROM_ABOVE, [400, 300]))?.object, 1);
  }
  await assertUsable(picker);
  await picker.remove({ object: 1 });
  assert(await hasRoomFor(130));
});

test("too many cursors, or too long a filter, take nothing", async (t) => {
  const picker = await withBuilding(t);
  const [cursors, objects] = [new Array(1.5e6).fill([400, 300]), Array.from({ length: 8e6 }, (_, id) => id)];
  for (let round = 0; round < 2; round++) {
    await assert.rejects(picker.pickMany(ENTRANCE, cursors), OUT_OF_MEMORY);
    await assert.rejects(picker.pick(ENTRANCE, cursors[0], { filter: { exclude: { objects } } }), OUT_OF_MEMORY);
  }
  await assertUsable(picker);
  assert(await hasRoomFor(130));
});

test("a stream that runs out is closed, and leaves no tile behind", async (t) => {
  const picker = await withBuilding(t);
  const { fetch } = signTiles();
  const stream = await picker.stream("tileset.json", {
    fetch: (uri) => (uri === "gone.glb" ? new Uint8Array(400 * MEBIBYTE) : fetch(uri)),
  });
  await assert.rejects(stream.settle(ENTRANCE), OUT_OF_MEMORY);
  assert.equal((await picker.models()).length, 1);
  await stream.close();
  await assertUsable(picker);
});

test("a file that is too large takes nothing", async (t) => {
  const picker = await withBuilding(t);
  const vertices = new Uint8Array(100 * MEBIBYTE);
  const json = {
    asset: { version: "2.0" },
    extras: [...new Array(6e6).fill([])],
    buffers: [{ uri: "a.bin", byteLength: vertices.length }],
  };
  for (const file of [
    new Uint8Array(400 * MEBIBYTE),
    new TextEncoder().encode(JSON.stringify({ ...json, nodes: new Array(3e6).fill({}) })),
  ]) {
    await assert.rejects(picker.load(file), /memory/);
    await assert.rejects(picker.load(file, { fetch: () => vertices }), /memory/);
  }
  await assertUsable(picker);
  assert(await hasRoomFor(130));
});

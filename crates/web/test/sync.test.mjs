// Calls that answer at once, prepared views and filters, and the slim module.

import assert from "node:assert/strict";
import { test } from "node:test";
import { editChecks } from "./contract-edits.mjs";
import { building, importInstalled } from "./installed.mjs";
import { column, DOOR, ENTRANCE, project, TRIANGLE } from "./models.mjs";

/** @type {typeof import("snappick")} */
const { Picker, prepareFilter, prepareView } = await importInstalled("snappick");
/** @type {typeof import("snappick/slim")} */
const slim = await importInstalled("snappick/slim");

const CENTRE = [400, 300];

test("both kinds of call share one scene and one order", async () => {
  const picker = await Picker.create();
  const { sync } = picker;
  sync.load(building);
  const before = picker.pick(ENTRANCE, CENTRE);
  void picker.addMesh(1, { positions: TRIANGLE });
  assert.equal(sync.pick(ENTRANCE, CENTRE)?.object, 1);
  sync.setVisible({ object: 1 }, false);
  assert.deepEqual(
    [sync.pick(ENTRANCE, CENTRE), sync.snap(ENTRANCE, CENTRE)],
    [await before, await picker.snap(ENTRANCE, CENTRE)],
  );

  assert.throws(() => sync.pick(ENTRANCE, CENTRE, { engine: "gpu" }), /`engine` must be "cpu"/);
  assert.throws(() => sync.load(building, /** @type {any} */ ({ fetch })), /not for `sync.load`/);
  assert.throws(() => sync.pick(/** @type {any} */ (undefined), CENTRE), /`view` must be an object/);
  picker.dispose();
  assert.throws(() => sync.bounds(), /disposed/);
});

test("what is prepared is checked at once and cannot change, and what is not is read each time", async () => {
  const { sync } = await Picker.create();
  sync.load(building);
  const [view, items] = [structuredClone(ENTRANCE), [DOOR]];
  const [prepared, filter] = [prepareView(view), prepareFilter({ exclude: { items: items.values() } })];
  const plain = { exclude: { items } };
  /** @type {(...args: [typeof view, import("snappick").Filter?]) => boolean} */
  const findsDoor = (view, filter) => sync.pick(view, CENTRE, { filter })?.localId === DOOR.localId;
  const found = () => [
    findsDoor(prepared, filter),
    findsDoor(prepared),
    findsDoor(view),
    findsDoor(prepared, plain),
    findsDoor(prepared, filter),
  ];
  assert.deepEqual(found(), [false, true, true, false, false]);
  items.pop();
  view.clipPlanes = [[0, 1, 0, -2]];
  assert.deepEqual(found(), [false, true, false, true, false]);

  assert.throws(() => (prepared.viewport.width = 1), TypeError);
  assert.throws(() => prepareView({ ...view, lod: { quality: 2 } }), /from 0 to 1/);
  assert.throws(() => prepareFilter(/** @type {any} */ ({ exclude: { item: [] } })), /no field `item`/);
  // A measure with no view must not be taken in that of the query before it.
  const door = sync.pick(prepared, CENTRE) ?? assert.fail();
  const whole = sync.measure("area", [door]).value;
  assert(
    Number(sync.measure("area", [door], { view: prepareView({ ...ENTRANCE, clipPlanes: [[0, 1, 0, -1]] }) }).value) <
      Number(whole),
  );
  assert.equal(sync.measure("area", [door]).value, whole);
});

test("the slim module picks, snaps and measures as the whole one does", async () => {
  const filter = prepareFilter({ twoSided: true });
  const [ofSlim, ofWhole] = [await slim.Picker.create(), await Picker.create()].map(({ sync }) => {
    sync.addMesh(1, column([-2.5, 8], 0.5));
    const [hit, rim] = [sync.pick(ENTRANCE, CENTRE, { filter }), sync.snap(ENTRANCE, project([-2.5, 2, 8.5]))];
    return { hit, rim, radius: rim && sync.measure("radius", [rim]).value };
  });
  assert.deepEqual(ofSlim, ofWhole);
  assert(Math.abs(Number(ofSlim.radius) - 0.5) < 1e-6);
  await editChecks["vertices move, and the mesh keeps its state while a copy keeps its shape"](
    await slim.Picker.create(),
    building,
  );
});

test("the slim module says what it lacks", async () => {
  const picker = await slim.Picker.create();
  for (const call of [picker.load(building), picker.stream("tileset.json", { fetch }), picker.models(), picker.geometry(0)]) {
    await assert.rejects(call, /slim reads no files/);
  }
  await assert.rejects(slim.Picker.create({ engine: "gpu" }), /slim has no GPU engine/);
});

// The part of the contract on meshes that change, single instances, layers and deltas. Each check gets a picker that holds the building.

import { near, rejects, same } from "./expect.mjs";
import { DOOR, ENTRANCE, project, TRIANGLE } from "./models.mjs";

/** @import { Picker } from "snappick/worker" */
/** @typedef {Pick<Picker, Exclude<keyof Picker, "engine" | "adapter">>} AnyPicker */

const CENTRE = [400, 300];
const SIGN = { object: 1 };

/** @param {number[]} offset */
const translation = (...offset) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, ...offset, 1];
/** @param {AnyPicker} picker */
const atCentre = (picker) => picker.pick(ENTRANCE, CENTRE);
/** @param {number} z */
const triangleAt = (z) => TRIANGLE.map((number, i) => (i % 3 === 2 ? z : number));

/** @type {Record<string, (picker: AnyPicker, building: Uint8Array) => Promise<void>>} */
export const editChecks = {
  async "one instance is drilled, selected, hidden and moved, however far out its mesh lies"(picker) {
    const far = new Float64Array(TRIANGLE.map((number, i) => (i % 3 === 0 ? number + 4e6 : number)));
    await picker.addMesh(1, {
      positions: far,
      instances: new Float64Array([0, -0.5, -1].flatMap((z) => translation(-4e6, 0, z))),
    });
    const filter = { eachInstance: true, include: { models: [] } };
    const instances = async () => (await picker.drill(ENTRANCE, CENTRE, { filter })).map((hit) => hit.instance);
    same(await instances(), [0, 1, 2]);
    const selected = await picker.selectFeatures(
      ENTRANCE,
      [
        [390, 290],
        [410, 310],
      ],
      { mode: "crossing", filter },
    );
    same(
      selected,
      [0, 1, 2].map((instance) => ({ ...SIGN, instance })),
    );
    await picker.setVisible({ instanceOf: selected[0] }, false);
    await picker.setTransform({ instanceOf: selected[2] }, translation(-4e6, 0, 1));
    same([await instances(), await picker.isVisible(selected[0])], [[2, 1], true]);
    near((await atCentre(picker))?.point, [-2.5, 1.1, 10]);
    near(await picker.transform({ instanceOf: selected[2] }), translation(-4e6, 0, 1));
    await rejects(picker.setVisible({ instanceOf: { ...SIGN, instance: 3 } }, false), /no instance 3 of object 1/);
    await rejects(picker.setVisible({ instanceOf: SIGN }, false), /instanceOf.instance` must be a whole number/);
  },

  async "vertices move, and the mesh keeps its state while a copy keeps its shape"(picker) {
    await picker.addMesh(1, { positions: new Float32Array(TRIANGLE), featureIds: [7], transform: translation(0, 0, 1) });
    await picker.addMesh(2, { copyOf: 1 });
    await picker.setClipPlanes(SIGN, [[0, 1, 0, -1]]);
    await picker.updateMesh(1, { positions: triangleAt(9.5) });
    const hits = await picker.drill(ENTRANCE, CENTRE, { limit: 2 });
    same(
      hits.map(({ object, featureId, point }) => [object, featureId, point[2]]),
      [
        [1, 7, 10.5],
        [2, 7, 9],
      ],
    );
    same((await picker.pick(ENTRANCE, project([-2.5, 0.9, 10.5])))?.object, 2);
    await rejects(picker.updateMesh(1, { positions: [0, 0, 0] }), /1 vertices, and the mesh has 3/);
    await rejects(picker.updateMesh(1, { positions: triangleAt(NaN) }), /not finite/);
    await picker.remove(SIGN);
    await rejects(picker.updateMesh(1, { positions: TRIANGLE }), /no object 1/);
    await rejects(picker.addMesh(3, { copyOf: 1 }), /no object 1/);
  },

  async "positions may be interleaved and normalised"(picker) {
    const spread = (/** @type {number} */ scale) =>
      [0, 3, 6].flatMap((at) => [99, ...TRIANGLE.slice(at, at + 3).map((own) => own * scale), 99]);
    await picker.addMesh(1, {
      positions: { array: new Float32Array(spread(1)), stride: 5, offset: 1 },
      indices: { array: new Uint16Array([0, 1, 2]) },
    });
    near((await atCentre(picker))?.point, [-2.5, 1.1, 9]);
    const scale = [10, 0, 0, 0, 0, 10, 0, 0, 0, 0, 10, 0, 0, 0, 0, 1];
    await picker.addMesh(1, {
      positions: { array: new Int16Array(spread(3276.7)), stride: 5, offset: 1, normalized: true },
      transform: scale,
    });
    near((await atCentre(picker))?.point, [-2.5, 1.1, 9], 1e-3);
    await rejects(
      picker.addMesh(1, { positions: { array: spread(1), stride: 5, count: 4 } }),
      /`positions.count` must be .* to 3/,
    );
  },

  async "a scale of zero hides, a list is isolated, an item is cut, and a mesh is on top"(picker) {
    await picker.addMesh(1, { positions: triangleAt(6) });
    await picker.setOnTop(SIGN, true);
    same((await atCentre(picker))?.object, 1);
    await picker.setTransform(SIGN, [...new Array(15).fill(0), 1]);
    same((await atCentre(picker))?.localId, DOOR.localId);
    await picker.isolate([DOOR]);
    same(
      (
        await picker.select(ENTRANCE, [
          [0, 0],
          [800, 600],
        ])
      ).map(({ localId }) => localId),
      [DOOR.localId],
    );
    await picker.setClipPlanes(DOOR, [[0, -1, 0, 1]]);
    same([await atCentre(picker), (await picker.pick(ENTRANCE, project([-2.5, 0.5, 7.02])))?.localId], [null, DOOR.localId]);
    await rejects(picker.setOnTop(/** @type {any} */ (DOOR), true), /only a whole mesh/);
  },

  async "a wireframe view picks edges, authored ones too, and a picture shows them"(picker) {
    await picker.remove({ model: 0 });
    await picker.addMesh(1, { positions: [...TRIANGLE, -2.5, 0.5, 9], indices: [0, 1, 2], edges: [2, 3] });
    const [view, [x, y]] = [{ ...ENTRANCE, wireframe: true }, project([-2.5, 1.5, 9])];
    same([(await picker.pick(view, [x + 2, y]))?.on, await picker.pick(view, [x + 3, y])], ["line", null]);
    near((await picker.snap(ENTRANCE, [x + 5, y], { authoredEdgesOnly: true }))?.point, [-2.5, 1.5, 9]);
    const small = { ...ENTRANCE, viewport: { width: 81, height: 61 } };
    const { width, height, data } = await picker.render(small, { channel: "edges" });
    const pixel = (/** @type {number} */ x) => [...data.subarray(4 * (30 * width + x), 4 * (30 * width + x + 1))];
    same([width, height, pixel(40), pixel(44), pixel(2)], [81, 61, [20, 30, 60, 255], [233, 233, 233, 255], [0, 0, 0, 0]]);
    await rejects(picker.render(small, /** @type {any} */ ({ channel: "colour" })), /channel/);
    await rejects(picker.addMesh(1, { positions: TRIANGLE, edges: [0, 3] }), /`edges` uses vertex 3/);
  },

  async "a file that names its parent is its delta, and can delete"(picker, building) {
    const wall = await picker.pick(ENTRANCE, project([-1.5, 1.1, 7]));
    const {
      models: [delta],
    } = await picker.load(building, { parent: 0, deleted: new Set([DOOR.localId]) });
    same([(await atCentre(picker))?.model, wall && (await picker.isVisible(wall))], [delta, false]);
    await picker.remove({ model: delta });
    same((await atCentre(picker))?.model, 0);
    await rejects(picker.load(building, { parent: 9 }), /no model 9/);
    await rejects(picker.load(building, { deleted: [1] }), /give its `parent`/);
  },
};

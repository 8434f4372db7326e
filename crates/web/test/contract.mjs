// What a picker must do on any engine and in any place. Each check gets one that holds the building.

import { editChecks } from "./contract-edits.mjs";
import { near, rejects, same } from "./expect.mjs";
import { column, DOOR, DOOR_CORNERS, ENTRANCE, project, signGltf, signTiles, TRIANGLE } from "./models.mjs";

/** @import { Measure, Picker, Spot, Target, View } from "snappick" */

const CENTRE = [400, 300];
const SKY = { ...ENTRANCE, camera: { eye: [0, 50, 0], target: [1, 99, 0], fovYDegrees: 60 } };

/** @param {number[]} offset */
const translation = (...offset) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, ...offset, 1];
/** @param {Picker} picker */
const atCentre = (picker) => picker.pick(ENTRANCE, CENTRE);
/** @param {Target[]} targets */
const hasDoor = (targets) => targets.some(({ localId }) => localId === DOOR.localId);

/** @type {Record<string, (picker: Picker, building: Uint8Array) => Promise<void>>} */
export const checks = {
  ...editChecks,

  async "a pick is plain data that names the item and the point"(picker) {
    const hit = await atCentre(picker);
    same([hit?.localId, hit?.name, hit?.category], [DOOR.localId, "Entrance door", "IFCDOOR"]);
    same([hit?.guid, hit?.on], ["3H6gDu8Z2OBhsee7JqM2bZ", "surface"]);
    near(hit?.point, [-2.5, 1.1, 7.02]);
    near(hit?.normal, [0, 0, 1]);
    same(Object.getPrototypeOf(hit) === Object.prototype, true);
    same(structuredClone(hit), hit);
    same(await picker.pick(SKY, CENTRE), null);
  },

  async "a load fetches whole URIs, and a hit gives its properties and texture coordinates"(picker) {
    const { tileset, fetch } = signTiles();
    const { models, warnings } = await picker.load(tileset, { fetch });
    same([models.length, warnings.map(({ message }) => /gone\.glb.*404/.test(message))], [1, [true]]);
    const hit = await atCentre(picker);
    if (!hit) throw new Error("the sign is missed");
    same(await picker.properties(hit), { id: "18446744073709551615" });
    near(await picker.textureCoordinates(hit), [0.35 * -3.5 + 0.35 * 9 + 0.3 * 0.5, 0.35 * 0.5 + 0.35 * -1.5 + 0.3 * 9]);
    const features = await picker.selectFeatures(ENTRANCE, [[395, 295], [405, 305]]);
    same(features, [{ model: models[0], localId: 0, name: "Sign", featureId: 0, instance: 0 }]);
    same(await picker.properties(DOOR), { Name: "Entrance door" });
    await rejects(picker.load(tileset, { fetch: () => Promise.reject(new Error("offline")) }), /offline/);
  },

  async "points convert to the project's coordinates and back"(picker) {
    await picker.setTransform({ model: 0 }, translation(10, 0, 0));
    same(await picker.sourceFromWorld(0, "project", [11, 2, 3]), [1, -3, 2]);
    same(await picker.worldFromSource(0, "project", { x: 1, y: -3, z: 2 }), [11, 2, 3]);
    same([await picker.sourceFromWorld(0, "map", [0, 0, 0]), await picker.sourceFromWorld(0, "geographic", [0, 0, 0])], [null, null]);
    await rejects(picker.sourceFromWorld(7, "project", [0, 0, 0]), /model 7/);
  },

  async "a stream follows the view"(picker) {
    const stream = await picker.stream("tileset.json", { fetch: signTiles().fetch });
    const contents = async () => (await picker.models()).flatMap(({ content }) => content ?? []);
    same((await stream.update(ENTRANCE)).wanted, ["tileset.json"]);
    const { added, removed, warnings } = await stream.settle(ENTRANCE);
    same([added.length, removed, warnings.length, await contents()], [1, [], 1, ["sign.gltf#2"]]);
    same((await atCentre(picker))?.model, added[0]);
    const far = await stream.update({ ...ENTRANCE, camera: { eye: [0, 0, 99], target: [0, 0, 0], fovYDegrees: 60 } });
    same([far.wanted, far.removed, await contents()], [[], added, ["sign.gltf"]]);
    await stream.close();
    same(await contents(), []);
    await rejects(stream.update(ENTRANCE), /closed/);
  },

  async "many cursors get the answers of single picks"(picker) {
    const cursors = [CENTRE, [30.3, 200.7], [700.2, 590.4], [400.1, 1.2]];
    const singly = await Promise.all(cursors.map((cursor) => picker.pick(ENTRANCE, cursor)));
    same(await picker.pickMany(ENTRANCE, cursors), singly);
    same(new Set(singly.map((hit) => hit?.localId)).size > 2, true);
  },

  async "snaps find the door's corners, edges and face"(picker) {
    const filter = { include: { items: [DOOR] } };
    for (const corner of DOOR_CORNERS) {
      const [x, y] = project(corner);
      const snap = await picker.snap(ENTRANCE, [x + 2, y - 1], { filter });
      same([snap?.kind, snap?.localId], ["vertex", DOOR.localId]);
      near(snap?.point, corner);
      near(snap?.screen, [x, y], 1e-3);
    }
    const edge = await picker.snap(ENTRANCE, project([-2.5, 2.16, 7.02]), { filter });
    near(edge?.point, [-2.5, 2.15, 7.02]);
    near(edge?.edge?.map(([x]) => x).sort((a, b) => a - b), [-2.95, -2.05]);
    const face = await picker.snap(ENTRANCE, CENTRE, { modes: ["face"], faceOutline: true, previous: edge });
    same([face?.kind, face?.faceOutline[0].length], ["face", 4]);
  },

  async "a snap can weigh nearness across modes, and take authored edges alone"(picker) {
    const [x, y] = project(DOOR_CORNERS[1]);
    const options = { filter: { include: { items: [DOOR] } }, modes: /** @type {const} */ (["perpendicular", "vertex", "edge", "face"]) };
    const kinds = [];
    for (const extra of [{}, { priority: 4 }, { authoredEdgesOnly: true }]) {
      kinds.push((await picker.snap(ENTRANCE, [x, y + 9], { ...options, modes: [...options.modes], ...extra }))?.kind);
    }
    same(kinds, ["vertex", "edge", "face"]);
  },

  async "a snap says that it was complete, and is then the same without a budget"(picker) {
    const cursor = project(DOOR_CORNERS[1]);
    const hit = await picker.snap(ENTRANCE, cursor);
    same(hit?.kind, "vertex");
    same(await picker.snapReport(ENTRANCE, cursor), { hit, complete: true });
    same(await picker.snap(ENTRANCE, cursor, { exhaustive: true }), hit);
    same(await picker.snapReport(SKY, CENTRE, { exhaustive: true }), { hit: null, complete: true });
  },

  async "the edge cache can be warmed and bounded, which changes no snap"(picker) {
    const snap = () => picker.snap(ENTRANCE, project(DOOR_CORNERS[1]));
    const cold = await snap();
    const bytes = await picker.warmEdgeCache();
    same([bytes > 0, await snap()], [true, cold]);
    await picker.setEdgeCacheBudget(bytes >> 1);
    same([(await picker.warmEdgeCache()) < bytes, await snap()], [true, cold]);
    await picker.setEdgeCacheBudget(2 ** 32);
    same(await picker.warmEdgeCache(), bytes);
  },

  async "drills and rays list what is behind"(picker) {
    const hits = await picker.drill(ENTRANCE, CENTRE);
    same([hits[0].localId, hits.length > 1], [DOOR.localId, true]);
    same(await picker.drill(ENTRANCE, CENTRE, { limit: 1 }), hits.slice(0, 1));
    const ray = { origin: [-2.5, 1.1, 12], direction: { x: 0, y: 0, z: -2 } };
    same((await picker.castAll(ray)).map((hit) => hit.localId), hits.map((hit) => hit.localId));
    near((await picker.cast(ray))?.point, hits[0].point);
    same(await picker.cast({ ...ray, far: 4 }), null);
  },

  async "selections follow their mode"(picker) {
    const inside = [[390, 290], [410, 310]];
    same((await picker.select(ENTRANCE, inside)).map(({ localId }) => localId), [DOOR.localId]);
    const crossing = await picker.select(ENTRANCE, inside, { mode: "crossing" });
    same([hasDoor(crossing), crossing.length > 1], [true, true]);
    same(hasDoor(await picker.select(ENTRANCE, inside, { mode: "window" })), false);
    same(hasDoor(await picker.select(ENTRANCE, [[400, 0], [700, 500], [100, 500]], { mode: "window" })), true);
  },

  async "what is hidden, filtered, clipped, moved or removed does not answer"(picker) {
    const behind = (await picker.drill(ENTRANCE, CENTRE))[1].localId;
    await picker.setVisible(DOOR, false);
    same([(await atCentre(picker))?.localId, await picker.isVisible(DOOR)], [behind, false]);
    await picker.showAll();
    const filter = { exclude: { categories: ["IFCDOOR"] } };
    same((await picker.pick(ENTRANCE, CENTRE, { filter }))?.localId, behind);
    same(await picker.pick({ ...ENTRANCE, clipPlanes: [[0, 1, 0, -2]] }, CENTRE), null);
    await picker.setTransform(DOOR, translation(0, 0, 1));
    near((await atCentre(picker))?.point, [-2.5, 1.1, 8.02]);
    same(await picker.transform(DOOR), translation(0, 0, 1));
    await picker.setPickable([DOOR], false);
    same((await atCentre(picker))?.localId, behind);
    await picker.remove({ model: 0 });
    same([await atCentre(picker), await picker.models(), await picker.bounds()], [null, [], null]);
  },

  async "an answer is that of the moment when it was asked"(picker) {
    const [hit] = await Promise.all([atCentre(picker), picker.remove({ model: 0 }), picker.dispose()]);
    same(hit?.name, "Entrance door");
    await rejects(atCentre(picker), /disposed/);
  },

  async "meshes come from typed arrays, and keep their precision far away"(picker) {
    const sign = await picker.addMesh(7, { positions: new Float32Array(TRIANGLE), indices: new Uint16Array([0, 1, 2]) });
    same((await atCentre(picker))?.object, 7);
    await picker.remove(sign);
    await picker.addMesh(8, { kind: "lines", positions: [-9, 1.1, 9, 9, 1.1, 9], size: 2 });
    same((await picker.pickRadius(ENTRANCE, [400, 305], 8)).map((hit) => hit.on), ["line", "surface"]);

    const east = 6_500_000.123;
    await picker.addMesh(9, { positions: Float64Array.from(TRIANGLE, (v, i) => (i % 3 === 0 ? v + east : v)), featureIds: [3] });
    const camera = { eye: [east - 2.5, 1.1, 12], target: [east - 2.5, 1.1, 7], fovYDegrees: 60 };
    const apex = await picker.snap({ ...ENTRANCE, camera }, project([-2.5, 2.49, 9]));
    near(apex?.point, [east - 2.5, 2.5, 9]);
    same([apex?.instance, apex?.featureId], [0, 3]);
  },

  async "a glTF takes the files that it refers to"(picker) {
    const { gltf, vertices } = signGltf();
    await rejects(picker.load(gltf), /sign\.bin.*`files`/);
    same(await picker.load(gltf, { files: { "sign.bin": vertices } }), { models: [1], warnings: [] });
    same((await atCentre(picker))?.name, "Sign");
  },

  async "the geometry to draw is the whole model"(picker) {
    const [{ itemCount, triangleCount }] = await picker.models();
    const batches = (await picker.geometry(0)).filter(({ kind }) => kind === "triangles");
    same(batches.reduce((sum, { positions }) => sum + positions.length / 9, 0), triangleCount);
    same([itemCount, (await picker.items(0)).length], [387, 387]);
  },

  async "the geometry of each instance is in its mesh's frame, with the instance of a hit"(picker) {
    const [[{ triangleCount }], batches] = [await picker.models(), await picker.instanceGeometry(0)];
    same(batches.reduce((sum, { localIds }) => sum + localIds.length, 0), triangleCount);
    const hit = await picker.pick(ENTRANCE, [400, 300]);
    const door = batches.find(({ instance }) => instance === hit?.instance);
    if (!hit || !door) throw new Error("a miss");
    same([[...new Set(door.localIds)], door.featureIds], [[DOOR.localId], null]);
    const depths = Array.from({ length: door.positions.length / 3 }, (_, vertex) =>
      [0, 1, 2].reduce((z, axis) => z + door.transform[4 * axis + 2] * door.positions[3 * vertex + axis], door.transform[14]));
    near([Math.max(...depths)], [7.02]);
    await picker.setVisible({ instanceOf: hit }, false);
    same((await picker.instanceGeometry(0)).length, batches.length - 1);

    const { tileset, fetch } = signTiles();
    const [sign] = await picker.instanceGeometry((await picker.load(tileset, { fetch })).models[0]);
    same([sign.featureIds instanceof Float64Array, [...(sign.featureIds ?? [])]], [true, [0]]);
  },

  async "hits, items and points are measured, or the reason is given"(picker) {
    await picker.addMesh(1, column([-2.5, 9], 0.225));
    await picker.addMesh(2, { positions: TRIANGLE, transform: translation(9, 0, 0) });
    const [side, door] = await picker.pickMany(ENTRANCE, [[410, 300], project([-2.1, 2, 7.02])]);
    if (!side || !door) throw new Error("a miss");
    const value = async (/** @type {Measure} */ measure, /** @type {Spot[]} */ ...spots) =>
      (await picker.measure(measure, spots)).value ?? NaN;
    near([await value("diameter", side), await value("thickness", side)], [0.45, 0.45]);
    near([await value("area", door), await value("cover", side, door)], [0.9 * 2.1, 9 - 7.02 - 0.225]);
    near([await value("least", DOOR, { x: -2.9, y: 1, z: 8 }), await value("angle", [1, 0, 0], [0, 0, 0], [1, 1, 0])], [0.98, 45]);
    near([(await picker.measure("slope", [door], { up: [0, 1, 1] })).value ?? NaN], [45]);
    const volume = await picker.measure("volume", [{ object: 1 }]);
    near(volume.value === null ? null : volume.center, [-2.5, 1, 9]);
    same(await picker.measure("volume", [{ object: 2 }]), { value: null, reason: "the mesh is open, so it has no inside" });

    const face = await picker.face(side);
    near(face?.kind === "cylinder" ? [face.radius, face.rings.length] : null, [0.225, 2]);
    const rim = await picker.snap(ENTRANCE, project([-2.5, 2, 9.225]), { modes: ["center"] });
    const curve = rim && (await picker.curve(structuredClone(rim)));
    near(curve?.kind === "arc" ? [...curve.center, curve.radius, curve.spanDegrees] : null, [-2.5, 2, 9, 0.225, 360]);
    same(await picker.curve(door), null);
    const back = await picker.cast({ origin: door.point, direction: [0, 0, -1], startsOn: door });
    same(back?.localId === DOOR.localId, false);

    const untyped = /** @type {any} */ (picker);
    await rejects(untyped.measure("weight", [door]), /"weight" is no measure/);
    await rejects(picker.measure("gap", [door]), /two faces, but was given 1/);
    await rejects(untyped.measure("area", [null]), /`spots\[0\]` must be an object, not null/);
  },

  async "caps are picked and fetched, and planes can cut only together"(picker) {
    await picker.addMesh(1, column([-2.5, 9], 0.225));
    const [filter, clipPlanes] = [{ include: { models: [] } }, [[0, 0, -1, 9]]];
    const view = { ...ENTRANCE, clipPlanes, caps: true };
    const cap = await picker.pick(view, CENTRE, { filter });
    same([cap?.object, cap?.cap, cap?.point[2]], [1, true, 9]);
    same(await picker.pick({ ...view, caps: false }, CENTRE, { filter }), null);
    near([cap ? ((await picker.measure("area", [cap], { view })).value ?? NaN) : NaN], [0.9]);
    same((await picker.caps(view, { filter })).map(({ object, rings, triangles }) => [object, rings[0].length, triangles.length]), [[1, 4, 2]]);

    const corner = [...clipPlanes, [0, -1, 0, 1.5]];
    const depthAt = async (/** @type {View} */ view, /** @type {number} */ y) =>
      (await picker.pick(view, project([-2.5, y, 9]), { filter }))?.point[2] ?? NaN;
    const together = { ...view, clipPlanes: corner, clipRule: /** @type {const} */ ("all") };
    near([await depthAt(together, 1), await depthAt(together, 1.8)], [9.225, 9]);
    await picker.setClipPlanes({ object: 1 }, corner, "all");
    near([await depthAt({ ...ENTRANCE, caps: true }, 1), await depthAt({ ...ENTRANCE, caps: true }, 1.8)], [9.225, 9]);
  },

  async "snaps have modes for drawing, and locks"(picker) {
    await picker.addMesh(1, column([-4, 9], 0.225));
    const axis = await picker.snap(ENTRANCE, project([-4, 1.1, 9]), { modes: ["axis"] });
    near(axis && [...axis.point, axis.radius ?? NaN], [-4, 1.1, 9, 0.225]);
    const filter = { include: { items: [DOOR], objects: [] } };
    const third = await picker.snap(ENTRANCE, project([-2.64, 2.16, 7.02]), { filter, modes: ["keypoint"], divisions: 3 });
    near(third?.point, [-2.65, 2.15, 7.02]);
    if (!third) return;
    const foot = await picker.snap(ENTRANCE, project(DOOR_CORNERS[0]), { filter, lock: { edgeOf: third } });
    near(foot && [...foot.point, ...(foot.unlockedPoint ?? [])], [-2.95, 2.15, 7.02, ...DOOR_CORNERS[0]]);
    const free = await picker.snap(ENTRANCE, project([0, 3, 7.02]), { filter, lock: { faceOf: third }, previous: foot });
    same([free?.kind, free?.model, free?.object], ["lock", undefined, undefined]);
    near(free?.point, [0, 3, 7.02]);
    same((await picker.snap(ENTRANCE, CENTRE, { filter, previous: free }))?.kind, "face");
    await rejects(picker.snap(ENTRANCE, CENTRE, { lock: { point: [0, 0, 0], normal: [0, 0, 0] } }), /`lock` needs/);
  },

  async "a damaged file rejects, and the picker works on"(picker, building) {
    await rejects(picker.load(building.subarray(0, 5000)), /cut short/);
    await rejects(picker.load(building.map((byte, i) => (i % 97 === 96 ? ~byte : byte))), /damaged/);
    await rejects(picker.load(new Uint8Array()), /empty/);
    await rejects(picker.load(signGltf().gltf.subarray(0, 60)), /JSON|cut short/);
    await rejects(picker.load(building, { limits: { triangles: 10 } }), /triangles/);
    same([(await picker.models()).length, (await atCentre(picker))?.localId], [1, DOOR.localId]);
    same((await picker.load(building)).models, [1]);
  },

  async "bad input rejects with its cause, and changes nothing"(picker) {
    const untyped = /** @type {any} */ (picker);
    await rejects(untyped.pick(ENTRANCE, ["400", 300]), /`cursor\[0\]` must be a finite number, not "400"/);
    await rejects(untyped.pick(ENTRANCE, CENTRE, { filtre: {} }), /no field `filtre`/);
    await rejects(untyped.snap(ENTRANCE, CENTRE, { modes: ["corner"] }), /corner/);
    await rejects(untyped.snapReport(ENTRANCE, CENTRE, { exhaustive: 1 }), /`exhaustive` must be true or false/);
    await rejects(picker.setEdgeCacheBudget(-1), /`bytes` must be a whole number/);
    await rejects(untyped.load(Promise.resolve()), /a promise; await it/);
    await rejects(untyped.remove({ model: 0, localID: 2161 }), /no `localId`/);
    await rejects(picker.pick({ ...ENTRANCE, viewport: { width: 0, height: 1 } }, CENTRE), /viewport/);
    await rejects(picker.addMesh(1, { positions: TRIANGLE, indices: [0, 1, 3] }), /vertex 3/);
    await rejects(picker.setVisible([DOOR, { model: 5 }], false), /no model 5/);
    same((await atCentre(picker))?.localId, DOOR.localId);
  },

  async "matrices give the view that a look-at camera does"(picker) {
    const focal = 1 / Math.tan(Math.PI / 6);
    // Reversed and infinite, with the near plane at 0.1.
    const projectionMatrix = [focal * 0.75, 0, 0, 0, 0, focal, 0, 0, 0, 0, 0, -1, 0, 0, 0.1, 0];
    /** @type {View} */
    const view = {
      camera: { viewMatrix: translation(2.5, -1.1, -12), projectionMatrix, depth: "webgpu" },
      viewport: { x: 50, y: 20, width: 800, height: 600, pixelRatio: 2 },
    };
    const [x, y] = project([-2.3, 1.9, 7.02]);
    near((await picker.pick(view, [x + 50, y + 20]))?.point, [-2.3, 1.9, 7.02]);
  },
};

/**
 * Runs one check on a new picker.
 * @param {typeof Picker} Class
 * @param {"gpu" | "cpu"} engine
 * @param {string} name
 * @param {Uint8Array} building
 */
export async function runCheck(Class, engine, name, building) {
  const picker = await Class.create({ engine });
  try {
    same([picker.engine, picker.engineFor("pick")], [engine, engine]);
    await picker.load(building);
    await checks[name](picker, building);
  } finally {
    picker.dispose();
  }
}

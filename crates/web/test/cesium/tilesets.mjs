// Tilesets with every kind of content, as files by their path. Each lies within 60 m of its origin, Z up.

import { b3dm, file, Gltf, i3dm, join, json, tables } from "../../examples/cesium/writing.js";

/** @import { Box, Bytes, Vec3 } from "../../examples/cesium/writing.js" */

const WHOLE = { box: [0, 0, 10, 64, 0, 0, 0, 64, 0, 0, 0, 14] };
const QUARTER_TURN = [0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
const BATCHED = { idAttribute: "_BATCHID" };

/** Two boxes of unequal shape, so that a wrong axis shows, east of a corner. They are the features 0 and 1. */
const pair = (x = 0, y = 0) => /** @type {Box[]} */ ([
  { min: [x, y, 0], max: [x + 10, y + 16, 7], feature: 0 },
  { min: [x + 12, y, 0], max: [x + 22, y + 12, 12], feature: 1 },
]);
const POST = /** @type {Box[]} */ ([{ min: [0, 0, 0], max: [9, 14, 8] }]);
const twoPlaces = (x = 0, y = 0) => /** @type {Vec3[]} */ ([[x, y, 0], [x + 12, y, 2]]);
const yUp = (/** @type {Vec3} */ [x, y, z]) => [x, z, -y];
const RANKS = { rank: [0, 1] };

const leaf = (/** @type {object} */ fields) => ({ boundingVolume: WHOLE, geometricError: 0, ...fields });
const leafOf = (/** @type {string} */ uri) => leaf({ content: { uri } });

/** @param {object[]} children */
const tileset = (children, asset = {}) => json({
  asset: { version: "1.1", ...asset },
  geometricError: 1000,
  root: leaf({ geometricError: 1000, refine: "ADD", children }),
});

/** @param {Bytes[]} contents */
const cmpt = (...contents) => file("cmpt", 1, join(Uint32Array.of(contents.length), ...contents));

/**
 * @param {Gltf} gltf
 * @param {Record<string, object>} extensions
 * @param {Record<string, any>} [owner]
 */
function extend(gltf, extensions, owner = gltf.document) {
  owner.extensions = { ...owner.extensions, ...extensions };
  gltf.document.extensionsUsed = [...(gltf.document.extensionsUsed ?? []), ...Object.keys(extensions)];
  return gltf;
}

/** Gives it a property table like `RANKS`. */
function withRanks(/** @type {Gltf} */ gltf) {
  const schema = { id: "ranks", classes: { thing: { properties: { rank: { type: "SCALAR", componentType: "FLOAT32" } } } } };
  const table = { class: "thing", count: 2, properties: { rank: { values: gltf.bufferView(Float32Array.of(0, 1)) } } };
  return extend(gltf, { EXT_structural_metadata: { schema, propertyTables: [table] } });
}

/** Its second set of ids is the first the other way round. */
function withMeshFeatures(/** @type {Box[]} */ boxes) {
  const gltf = withRanks(new Gltf(boxes, { idAttribute: "_FEATURE_ID_0" }));
  const [primitive] = gltf.document.meshes[0].primitives;
  primitive.attributes._FEATURE_ID_1 = gltf.accessor(boxes.flatMap(({ feature = 0 }) => Array(36).fill([1 - feature])));
  const featureIds = [0, 1].map((attribute) => ({ featureCount: 2, attribute, propertyTable: 0 }));
  return extend(gltf, { EXT_mesh_features: { featureIds } }, primitive);
}

/** @param {Vec3[]} places */
function instanced(places, { hasFeatures = false } = {}) {
  const gltf = new Gltf(POST);
  const [node] = gltf.document.nodes;
  extend(gltf, { EXT_mesh_gpu_instancing: { attributes: { TRANSLATION: gltf.accessor(places.map(yUp)) } } }, node);
  if (!hasFeatures) return gltf;
  return extend(withRanks(gltf), { EXT_instance_features: { featureIds: [{ featureCount: 2, propertyTable: 0 }] } }, node);
}

/** One content of each kind, in a grid of four by four. */
function formats() {
  const outside = withMeshFeatures(pair(32, -60));
  outside.document.buffers[0].uri = "../buffers/outside%20data.bin";
  const twoNodes = instanced(twoPlaces(32, 0));
  twoNodes.document.nodes.unshift({ mesh: 0, translation: yUp([32, 30, 0]) });
  twoNodes.document.scenes[0].nodes = [0, 1];
  const files = {
    "centred.b3dm": b3dm(new Gltf(pair(), BATCHED), RANKS, [-58, -60, 0]),
    "features.glb": withMeshFeatures(pair(-28, -60)).toGlb(),
    "centred.glb": extend(new Gltf(pair()), { CESIUM_RTC: { center: [2, -60, 0] } }).toGlb(),
    "models/outside.gltf": json(outside.document),
    "embedded.i3dm": i3dm(new Gltf(POST), twoPlaces(-58, -30)),
    "named.i3dm": i3dm("models/post.glb", twoPlaces(-28, -30), RANKS),
    "nested.cmpt": cmpt(b3dm(new Gltf(pair(2, -30), BATCHED), RANKS), cmpt(i3dm(new Gltf(POST), twoPlaces(32, -30), RANKS))),
    "instances.glb": instanced(twoPlaces(2, 0), { hasFeatures: true }).toGlb(),
    "nodes.glb": twoNodes.toGlb(),
    "east/tileset.json": tileset([{ ...leafOf("moved.b3dm"), transform: QUARTER_TURN }]),
  };
  return {
    ...files,
    "buffers/outside data.bin": outside.binary,
    "models/post.glb": new Gltf(POST).toGlb(),
    "east/moved.b3dm": b3dm(new Gltf(pair(30, 10), BATCHED), RANKS),
    "first.b3dm": b3dm(new Gltf(pair(-58, 0), BATCHED), RANKS),
    "second.glb": new Gltf(pair(-28, 0)).toGlb(),
    "tileset.json": tileset([
      ...Object.keys(files).map(leafOf),
      leaf({ contents: [{ uri: "first.b3dm" }, { uri: "second.glb" }] }),
    ]),
  };
}

/** From before 3D Tiles 1.0, with models that are Z-up already. */
function zUp() {
  return {
    "a.b3dm": b3dm(new Gltf(pair(), { ...BATCHED, isZUp: true }), RANKS, [-30, -20, 0]),
    "b.i3dm": i3dm(new Gltf(POST, { isZUp: true }), twoPlaces(5, -20), RANKS),
    "c.glb": new Gltf(pair(-10, 10), { isZUp: true }).toGlb(),
    "tileset.json": tileset(["a.b3dm", "b.i3dm", "c.glb"].map(leafOf), { version: "0.0", gltfUpAxis: "Z" }),
  };
}

/** A quadtree of two levels. */
function implicit() {
  const subtrees = { uri: "{level}.{x}.{y}.json" };
  const implicitTiling = { subdivisionScheme: "QUADTREE", subtreeLevels: 2, availableLevels: 2, subtrees };
  const root = leaf({ geometricError: 10, refine: "REPLACE", content: { uri: "{level}/{x}/{y}.glb" }, implicitTiling });
  const [all, none] = [{ constant: 1 }, { constant: 0 }];
  const leaves = [[0, 0], [0, 1], [1, 0], [1, 1]]
    .map(([x, y]) => [`1/${x}/${y}.glb`, withMeshFeatures(pair(40 * x - 30, 40 * y - 30)).toGlb()]);
  return {
    ...Object.fromEntries(leaves),
    "0/0/0.glb": new Gltf([{ min: [-50, -50, 0], max: [50, 50, 20] }]).toGlb(),
    "0.0.0.json": json({ tileAvailability: all, contentAvailability: [all], childSubtreeAvailability: none }),
    "tileset.json": json({ asset: { version: "1.1" }, geometricError: 1000, root }),
  };
}

/** Three carpets of points, dense enough to close. The western two are the features of one content. */
function points() {
  const carpet = (/** @type {number} */ x) =>
    Array.from({ length: 120 * 200 }, (_, i) => [x + (i % 120) / 4, Math.floor(i / 120) / 4 - 25, 5]).flat();
  const [west, middle, east] = [carpet(-50), carpet(-15), carpet(20)];
  const count = west.length / 3;
  const layout = { POSITION: { byteOffset: 0 }, CONSTANT_RGBA: [200, 60, 60, 255] };
  // The float whose four bytes are two ids of 1.
  const [ones] = new Float32Array(Uint16Array.of(1, 1).buffer);
  const ids = [...Array(count / 2).fill(0), ...Array(count / 2).fill(ones)];
  const batched = { ...layout, POINTS_LENGTH: 2 * count, BATCH_LENGTH: 2, BATCH_ID: { byteOffset: 24 * count } };
  return {
    "batched.pnts": file("pnts", 1, tables(batched, [...west, ...middle, ...ids], RANKS)),
    "plain.pnts": file("pnts", 1, tables({ ...layout, POINTS_LENGTH: count, RTC_CENTER: [0, 0, 4] }, east, undefined)),
    "tileset.json": tileset(["batched.pnts", "plain.pnts"].map(leafOf)),
  };
}

/** @type {Map<string, Bytes>} */
export const files = new Map(
  Object.entries({ formats, zUp, implicit, points }).flatMap(([folder, make]) =>
    Object.entries(make()).map(([path, bytes]) => /** @type {[string, Bytes]} */ ([`${folder}/${path}`, bytes])),
  ),
);

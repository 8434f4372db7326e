// Files for the demo to open, written to a disk so that choosers and drops can take them.

import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import path from "node:path";
import { b3dm, Gltf, i3dm, json } from "../../examples/cesium/writing.js";
import { project } from "../installed.mjs";

/** @import { Vec3 } from "../../examples/cesium/writing.js" */

const EQUATOR_RADIUS_M = 6378137;
/** East, north and up on the equator, at 90° east. */
const GLOBE_FROM_TOWN = [-1, 0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, EQUATOR_RADIUS_M, 0, 1];

/** @type {(east: number, north: number, up: number) => Vec3} */
export const onGlobe = (east, north, up) => [-east, EQUATOR_RADIUS_M + up, north];

/**
 * @param {Record<string, Uint8Array | string>} files By path.
 * @returns {(name?: string) => string} Gives the whole path of one, or of their folder.
 */
export function written(files) {
  const folder = mkdtempSync(path.join(project, "files-"));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), content);
  }
  return (name = "") => path.join(folder, name);
}

/** @type {(uri: string, more?: object) => object} */
const tile = (uri, more) => ({ boundingVolume: { sphere: [0, 0, 0, 100] }, geometricError: 0, content: { uri }, ...more });

/** @param {object} root */
export const tileset = (root) => json({ asset: { version: "1.1" }, geometricError: 100, root });

/** @param {string[]} uris */
export const tilesetOf = (...uris) => tileset({ ...tile(""), content: undefined, children: uris.map((uri) => tile(uri)) });

/** Three houses in one tile, 10 m square and 20 m apart, which rise eastwards. The last has a name that a page might take for HTML. */
export const houses = b3dm(
  new Gltf([0, 1, 2].map((i) => ({ min: [20 * i, 0, 0], max: [20 * i + 10, 10, 6 + 2 * i], feature: i })), { idAttribute: "_BATCHID" }),
  { name: ["Bakery", "School", "<img src=x>"], floors: [2, 3, 4] },
);

const TREE = new Gltf([{ min: [-2, -2, 0], max: [2, 2, 5] }]);

/** A tileset on the globe that is not named `tileset.json`, with subfolders, a coarser level and a nested tileset that is. */
export const TOWN = {
  "town.json": tileset(
    tile("coarse.glb", {
      transform: GLOBE_FROM_TOWN,
      geometricError: 50,
      refine: "REPLACE",
      children: [tile("built%20up/houses.b3dm"), tile("park/tileset.json")],
    }),
  ),
  "coarse.glb": new Gltf([{ min: [-5, -25, 0], max: [55, 15, 20] }]).toGlb(),
  "built up/houses.b3dm": houses,
  "park/tileset.json": tilesetOf("trees.i3dm"),
  "park/trees.i3dm": i3dm(TREE, [[5, -20, 0], [25, -20, 0]], { name: ["Oak", "Lime"] }),
};

/** Two lamps, 4 m apart, each a post of 3 m³ in one node and a head of 1 m³ in another. */
export function lamps() {
  const gltf = new Gltf([{ min: [0, -1, 0], max: [1, 0, 3] }]);
  gltf.document.nodes.push({ mesh: 0, translation: [0, 3, 0], scale: [2, 1 / 6, 1] });
  gltf.document.scenes[0].nodes.push(1);
  return i3dm(gltf, [[0, 0, 0], [4, 0, 0]]);
}

/** Two cubes of 1 m, a kilometre apart. */
export function specks() {
  const gltf = new Gltf([{ min: [0, -1, 0], max: [1, 0, 1] }]);
  gltf.document.nodes = [0, 1000].map((x) => ({ name: `At ${x}`, mesh: 0, translation: [x, 0, 0] }));
  gltf.document.scenes[0].nodes.push(1);
  return gltf.toGlb();
}

/** @param {number} mode Of glTF, in which the 36 vertices of a white cube of 1 m are drawn. */
export function cubeAs(mode) {
  const gltf = new Gltf([{ min: [0, -1, 0], max: [1, 0, 1] }]);
  gltf.document.meshes[0].primitives[0].mode = mode;
  return gltf.toGlb();
}

/** One node, placed three times along X without feature ids. Each post is 1 m square and 2 m high. */
export function posts() {
  const gltf = new Gltf([{ min: [0, -1, 0], max: [1, 0, 2] }]);
  const attributes = { TRANSLATION: gltf.accessor([[0, 0, 0], [3, 0, 0], [6, 0, 0]]) };
  Object.assign(gltf.document.nodes[0], { name: "Post", extensions: { EXT_mesh_gpu_instancing: { attributes } } });
  gltf.document.extensionsUsed = ["EXT_mesh_gpu_instancing"];
  return gltf.toGlb();
}

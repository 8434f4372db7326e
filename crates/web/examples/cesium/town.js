// A tileset of two levels, made in the page: four blocks, each of which refines into houses and trees.

import { b3dm, Gltf, i3dm } from "./writing.js";

/** @import { Box, Bytes, Vec3 } from "./writing.js" */
/** @typedef {Box & { name: string, color: string }} Thing */

const QUARTERS = /** @type {const} */ ([
  ["South-west", -60, -60], ["South-east", 0, -60], ["North-west", -60, 0], ["North-east", 0, 0],
]);
const WALLS = ["#f4e3c9", "#e9b99a", "#f7f3ea", "#c9d6e3"];
const TREE = /** @type {Box[]} */ ([{ min: [-0.5, -0.5, -1], max: [0.5, 0.5, 3] }, { min: [-3, -3, 3], max: [3, 3, 9] }]);

const urlOf = (/** @type {Bytes | string} */ content) => URL.createObjectURL(new Blob([content]));

/** @param {Thing[]} things */
function batched(things) {
  const gltf = new Gltf(things.map((thing, feature) => ({ ...thing, feature })), { idAttribute: "_BATCHID" });
  return { uri: urlOf(b3dm(gltf, { name: things.map(({ name }) => name), color: things.map(({ color }) => color) })) };
}

/** @returns {Thing} */
function ground(/** @type {number} */ x, /** @type {number} */ y) {
  return { name: "Ground", color: "#c5d3b4", min: [x + 0.5, y + 0.5, -2], max: [x + 59.5, y + 59.5, 0] };
}

/**
 * @param {(typeof QUARTERS)[number]} quarter
 * @param {number} index
 */
function quarterTile([name, x, y], index) {
  const houses = [[6, 6], [34, 6], [6, 34], [34, 34]].map(([east, north], i) => /** @type {Thing} */ ({
    name: `${name} house ${i + 1}`,
    color: WALLS[(index + i) % WALLS.length],
    min: [x + east, y + north, -1],
    max: [x + east + 16, y + north + 12, 8 + 4 * ((index + 3 * i) % 5)],
  }));
  const places = [[14, 26], [28, 26], [42, 26], [28, 52]]
    .map(([east, north]) => /** @type {Vec3} */ ([x + east, y + north, 0]));
  const trees = i3dm(new Gltf(TREE), places, {
    name: places.map((_, i) => `${name} tree ${i + 1}`),
    color: places.map(() => "#6fa565"),
  });
  return {
    boundingVolume: { box: [x + 30, y + 30, 11, 30, 0, 0, 0, 30, 0, 0, 0, 13] },
    geometricError: 0,
    contents: [batched([...houses, ground(x, y)]), { uri: urlOf(trees) }],
  };
}

export function townUrl() {
  const blocks = QUARTERS.flatMap(([name, x, y]) => /** @type {Thing[]} */ ([
    { name: `${name} block`, color: WALLS[0], min: [x + 6, y + 6, 0], max: [x + 50, y + 46, 14] },
    ground(x, y),
  ]));
  const root = {
    boundingVolume: { box: [0, 0, 11, 60, 0, 0, 0, 60, 0, 0, 0, 13] },
    geometricError: 10,
    refine: "REPLACE",
    content: batched(blocks),
    children: QUARTERS.map(quarterTile),
  };
  return urlOf(JSON.stringify({ asset: { version: "1.1" }, geometricError: 1000, root }));
}

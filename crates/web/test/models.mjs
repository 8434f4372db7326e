// What the tests know of the generated building, and a small glTF.

/** @import { Vec3, View } from "snappick" */

export const DOOR = { model: 0, localId: 2161 };
/** @type {Vec3[]} The bottom left and top right corners of its front. */
export const DOOR_CORNERS = [[-2.95, 0.05, 7.02], [-2.05, 2.15, 7.02]];

/** @type {View} Square on to the door, whose centre is at (400, 300). */
export const ENTRANCE = {
  camera: { eye: [-2.5, 1.1, 12], target: [-2.5, 1.1, 7], fovYDegrees: 60 },
  viewport: { width: 800, height: 600 },
};

/**
 * Where a point shows to a camera that looks along -Z and sees 60° from top to bottom.
 * @param {number[]} point
 * @returns {[number, number]}
 */
export function project([x, y, z], { width, height } = ENTRANCE.viewport) {
  const pxPerMetre = height / 2 / Math.tan(Math.PI / 6) / (12 - z);
  return [width / 2 + (x + 2.5) * pxPerMetre, height / 2 - (y - 1.1) * pxPerMetre];
}

/** A triangle that hides the door's centre from `ENTRANCE`. */
export const TRIANGLE = [-3.5, 0.5, 9, -1.5, 0.5, 9, -2.5, 2.5, 9];

/**
 * A closed round column of 24 sides, from y = 0 to 2.
 * @param {number[]} place Its x and z.
 * @param {number} radius
 */
export function column([x, z], radius) {
  const sides = Array.from({ length: 24 }, (_, side) => side);
  const ring = (/** @type {number} */ y) =>
    sides.flatMap((side) => [x + radius * Math.sin((side * Math.PI) / 12), y, z + radius * Math.cos((side * Math.PI) / 12)]);
  const indices = sides.flatMap((a) => {
    const b = (a + 1) % 24;
    return [a, b, b + 24, a, b + 24, a + 24, 48, b, a, 49, a + 24, b + 24];
  });
  return { positions: [...ring(0), ...ring(2), x, 0, z, x, 2, z], indices };
}

/** That triangle as the node "Sign", with its vertices in a second file. */
export function signGltf() {
  const vertices = new Uint8Array(new Float32Array(TRIANGLE).buffer);
  const json = {
    asset: { version: "2.0" },
    scenes: [{ nodes: [0] }],
    nodes: [{ name: "Sign", mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
    accessors: [{ bufferView: 0, componentType: 5126, count: 3, type: "VEC3" }],
    bufferViews: [{ buffer: 0, byteLength: vertices.length }],
    buffers: [{ uri: "sign.bin", byteLength: vertices.length }],
  };
  return { gltf: new TextEncoder().encode(JSON.stringify(json)), vertices };
}

/** The sign as a tileset of two levels, whose files differ only in their query. The finer has a property and a texture. */
export function signTiles() {
  const encode = (/** @type {unknown} */ json) => new TextEncoder().encode(JSON.stringify(json));
  const { gltf, vertices } = signGltf();
  const fine = JSON.parse(new TextDecoder().decode(gltf));
  fine.buffers.push({ uri: "data:;base64,//////////8=" });
  fine.bufferViews.push({ buffer: 1 });
  fine.accessors.push({ bufferView: 0, componentType: 5126, count: 3, type: "VEC2" });
  fine.meshes[0].primitives[0].attributes.TEXCOORD_0 = 1;
  fine.meshes[0].primitives[0].extensions = { EXT_mesh_features: { featureIds: [{ propertyTable: 0 }] } };
  const schema = { classes: { sign: { properties: { id: { type: "SCALAR", componentType: "UINT64" } } } } };
  const propertyTables = [{ class: "sign", count: 1, properties: { id: { values: 1 } } }];
  fine.extensions = { EXT_structural_metadata: { schema, propertyTables } };
  const tile = (/** @type {string} */ uri, /** @type {number} */ geometricError) => ({
    boundingVolume: { sphere: [-2.5, 1.5, 9, 2] }, geometricError, content: { uri },
  });
  const root = { ...tile("sign.gltf?coarse", 1), children: [tile("sign.gltf?fine", 0), tile("gone.glb", 0)] };
  const tileset = encode({ asset: { version: "1.1", gltfUpAxis: "Z" }, root });
  /** @type {Record<string, Uint8Array>} */
  const files = {
    "tileset.json": tileset, "sign.gltf?coarse": gltf, "sign.gltf?fine": encode(fine),
    "sign.bin?coarse": vertices, "sign.bin?fine": vertices,
  };
  const fetch = async (/** @type {string} */ uri) =>
    uri in files ? new Response(new Uint8Array(files[uri])) : new Response(null, { status: 404 });
  return { tileset, fetch };
}

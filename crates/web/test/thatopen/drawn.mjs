// What ThatOpen draws: its own tiles, with their groups, sides and planes, rendered as ids and depths.

import * as THREE from "three";

/** @import { FragmentsModel } from "@thatopen/fragments" */

/**
 * @typedef {object} Picture Rows go from the top down.
 * @property {number} width
 * @property {number} height
 * @property {string[]} names `modelId:localId`, `modelId:wire`, or "" where nothing is drawn.
 * @property {number[]} itemIds
 * @property {number[]} depths Along the camera's axis. Wires have none.
 */

const WIRE = -1;

const VERTEX_SHADER = `
  #include <clipping_planes_pars_vertex>
  attribute vec4 id;
  flat varying float itemId;
  varying float depth;
  void main() {
    vec4 mvPosition = modelViewMatrix * vec4(position, 1.0);
    #include <clipping_planes_vertex>
    itemId = id.y * 65536.0 + id.z * 256.0 + id.w - 1.0;
    depth = -mvPosition.z;
    gl_Position = projectionMatrix * mvPosition;
  }`;

const FRAGMENT_SHADER = `
  #include <clipping_planes_pars_fragment>
  uniform float model;
  flat varying float itemId;
  varying float depth;
  void main() {
    #include <clipping_planes_fragment>
    gl_FragColor = vec4(model, itemId, depth, 1.0);
  }`;

/**
 * A material that covers the same pixels, and writes what they show.
 * @param {THREE.Material} material
 * @param {number} model From 1.
 */
function labelling(material, model) {
  const { side, clippingPlanes, clipIntersection } = material;
  const same = { side, clippingPlanes, clipIntersection, clipping: true };
  if (!(material instanceof THREE.ShaderMaterial)) {
    const uniforms = { model: { value: model } };
    return new THREE.ShaderMaterial({ ...same, uniforms, vertexShader: VERTEX_SHADER, fragmentShader: FRAGMENT_SHADER });
  }
  const { uniforms, vertexShader, fragmentShader } = material;
  const labelled = fragmentShader.replace(/}\s*$/, `gl_FragColor = vec4(${model}.0, ${WIRE}.0, 0.0, 1.0); }`);
  const wires = new THREE.ShaderMaterial({ ...same, uniforms, vertexShader, fragmentShader: labelled });
  // A tile of wires writes the canvas's size here before it is drawn.
  return Object.assign(wires, { lodSize: uniforms.lodSize.value });
}

/**
 * @param {THREE.WebGLRenderer} renderer
 * @param {THREE.Object3D} scene
 * @param {THREE.Camera} camera
 * @param {FragmentsModel[]} models
 */
function render(renderer, scene, camera, models) {
  /** @type {Map<THREE.Mesh, THREE.Material[]>} */
  const tiles = new Map();
  for (const [index, model] of models.entries()) {
    for (const tile of model.tiles.values()) {
      const own = [tile.material].flat();
      tiles.set(tile, own);
      tile.material = own.map((material) => labelling(material, index + 1));
    }
  }
  // The tools' handles, lines and overlays are no part of a model.
  /** @type {THREE.Object3D[]} */
  const others = [];
  scene.traverseVisible((object) => {
    if ("material" in object && !tiles.has(/** @type {THREE.Mesh} */ (object))) others.push(object);
  });
  for (const object of others) object.visible = false;

  const { width, height } = renderer.domElement;
  const target = new THREE.WebGLRenderTarget(width, height, { type: THREE.FloatType });
  const pixels = new Float32Array(width * height * 4);
  renderer.setRenderTarget(target);
  renderer.render(scene, camera);
  renderer.readRenderTargetPixels(target, 0, 0, width, height, pixels);
  renderer.setRenderTarget(null);
  target.dispose();

  for (const object of others) object.visible = true;
  for (const [tile, own] of tiles) tile.material = own;
  return { width, height, pixels };
}

/**
 * Waits until a model's tiles are those of the present view and flags.
 * @param {FragmentsModel} model
 */
async function settle(model) {
  // A pass that finishes after this has seen every earlier call.
  await model._refreshView();
  // The worker says that a pass has finished before it sends that pass's last tiles, so it takes a second one.
  for (let pass = 0; pass < 2; pass++) {
    const finished = new Promise((resolve) => model.onViewUpdated.add(resolve));
    await model._refreshView();
    await finished;
  }
}

/**
 * @param {THREE.WebGLRenderer} renderer
 * @param {THREE.Object3D} scene
 * @param {THREE.Camera} camera
 * @param {FragmentsModel[]} models
 * @returns {Promise<Picture>}
 */
export async function drawn(renderer, scene, camera, models) {
  scene.updateMatrixWorld();
  await Promise.all(models.map(settle));
  const { width, height, pixels } = render(renderer, scene, camera, models);

  /** @type {Picture} */
  const picture = { width, height, names: [], itemIds: [], depths: [] };
  /** @type {Map<string, string>} */
  const names = new Map();
  for (let y = height - 1; y >= 0; y--) {
    for (let x = 0; x < width; x++) {
      const [number, itemId, depth] = pixels.subarray((y * width + x) * 4);
      const [model, key] = [models[number - 1], `${number}:${itemId}`];
      if (model && !names.has(key)) {
        names.set(key, `${model.modelId}:${itemId === WIRE ? "wire" : await model.getLocalIdsFromItemIds([itemId])}`);
      }
      picture.names.push(names.get(key) ?? "");
      picture.itemIds.push(itemId);
      picture.depths.push(depth);
    }
  }
  return picture;
}

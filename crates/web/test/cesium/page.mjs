// Runs beside the example, in its page: the means by which tests change its scene and look at it.

import * as Cesium from "cesium";
import { attach } from "snappick/cesium";
import { camera, picking as examplePicking, scene, town, worldFromTown } from "../../examples/cesium/main.js";
import { compare } from "./drawn.mjs";

export { attach, camera, Cesium, scene, town };

// Depth is then that of each pixel's centre.
scene.msaaSamples = 1;

/** The one that is compared. */
export let picking = examplePicking;
/** @type {string[]} */
export const warnings = [];

export async function reattach() {
  picking.detach();
  picking = await attach(scene, { onWarning: (message) => warnings.push(message) });
}

/** @type {Cesium.Cesium3DTileset[]} */
export const added = [];

/**
 * Adds one of tilesets.mjs in the town's place, and hides the town.
 * @param {string} name
 * @param {Cesium.Cesium3DTileset.ConstructorOptions} [options]
 */
export async function add(name, options, collection = scene.primitives) {
  const resource = new Cesium.Resource({ url: `/tiles/${name}/tileset.json?session=1`, headers: { "x-key": "open" } });
  const tileset = await Cesium.Cesium3DTileset.fromUrl(resource, {
    modelMatrix: worldFromTown,
    environmentMapOptions: { enabled: false },
    ...options,
  });
  town.show = false;
  added.push(collection.add(tileset));
  return tileset;
}

export function frame() {
  scene.requestRender();
  return new Promise((resolve) => {
    const stop = scene.postRender.addEventListener(() => (stop(), resolve(null)));
  });
}

/** Draws until no tile has been loading for some frames: one that has arrived may yet ask for its children. */
export async function settle() {
  for (let quietFrames = 0; quietFrames < 3;) {
    await frame();
    const isQuiet = [town, ...added].every((tileset) => tileset.isDestroyed() || !tileset.show || tileset.tilesLoaded);
    quietFrames = isQuiet ? quietFrames + 1 : 0;
  }
}

export const compareNow = (/** @type {Parameters<typeof compare>[2]} */ options = {}) => compare(scene, picking, options);

export function look(/** @type {number} */ heading, /** @type {number} */ pitch, /** @type {number} */ range) {
  camera.lookAtTransform(worldFromTown, new Cesium.HeadingPitchRange(heading, pitch, range));
}

/** From metres east, north and up of the town's middle. */
export const inWorld = (/** @type {number[]} */ [x, y, z]) =>
  Cesium.Matrix4.multiplyByPoint(worldFromTown, new Cesium.Cartesian3(x, y, z), new Cesium.Cartesian3());

/** Where CesiumJS draws such a place, or some pixels beside it. */
export function onScreen(/** @type {number[]} */ place, [dx, dy] = [0, 0]) {
  const { x, y } = /** @type {Cesium.Cartesian2} */ (scene.cartesianToCanvasCoordinates(inWorld(place)));
  return new Cesium.Cartesian2(x + dx, y + dy);
}

/** The town's matrix, turned about the vertical, scaled and moved. */
export function moved(/** @type {number[]} */ [x, y, z], turn = 0, scale = 1) {
  const { Cartesian3, Matrix3, Matrix4 } = Cesium;
  const linear = Matrix3.multiplyByUniformScale(Matrix3.fromRotationZ(turn), scale, new Matrix3());
  return Matrix4.multiply(worldFromTown, Matrix4.fromRotationTranslation(linear, new Cartesian3(x, y, z)), new Matrix4());
}

export function featureAt(/** @type {number[]} */ place) {
  return /** @type {Cesium.Cesium3DTileFeature} */ (scene.pick(onScreen(place)));
}

export const modelCount = async () => (await picking.picker.models()).length;

/** The methods that the adapter may wrap, and how many listeners it may have added. */
export function hooks() {
  const { Cesium3DTileContentFactory, BatchTexture } = /** @type {any} */ (Cesium);
  const methods = [
    ...Object.values(Cesium3DTileContentFactory), BatchTexture.prototype.update, Cesium.Resource.prototype.fetchArrayBuffer,
  ];
  return {
    wrapped: methods.filter(({ name }) => name.startsWith("wrapper")).length,
    listeners: [scene.postUpdate, scene.preRender, town.tileLoad, town.tileVisible].map((event) => event.numberOfListeners),
  };
}

/** The message of what it throws or rejects with. */
export async function refusal(/** @type {() => unknown} */ call) {
  try {
    await call();
  } catch (error) {
    return /** @type {Error} */ (error).message;
  }
  return "nothing was refused";
}

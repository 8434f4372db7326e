// The example app as the tests reach it, and what they do to it. It is bundled with the app, and shares its objects.

import * as OBC from "@thatopen/components";
import * as THREE from "three";
import { components, fragments, picking, world } from "../../examples/thatopen/main.js";
import { agreement } from "./agreement.mjs";
import { drawn } from "./drawn.mjs";

export * from "../../examples/thatopen/main.js";
export * as FRAGS from "@thatopen/fragments";
export { attach } from "snappick/thatopen";
export { OBC, THREE };

export const renderer = /** @type {OBC.SimpleRenderer} */ (world.renderer);
export const caster = components.get(OBC.Raycasters).get(world);
export const fastPicker = components.get(OBC.FastModelPickers).get(world);
export const hider = components.get(OBC.Hider);
export const { editor } = fragments.core;

// Drawing every frame in software would take the time that the tests need.
renderer.mode = OBC.RendererMode.MANUAL;

/** How often ThatOpen's own picker has rendered, which all of its answers begin with. */
export const stock = { passes: 0 };
const stockPicker = Object.getPrototypeOf(fastPicker);
for (const name of ["runIdPass", "renderWithTileMaterial"]) {
  const pass = stockPicker[name];
  stockPicker[name] = function (/** @type {unknown[]} */ ...args) {
    stock.passes++;
    return pass.apply(this, args);
  };
}

export function model(modelId = "office") {
  const found = fragments.list.get(modelId);
  if (!found) throw new Error(`there is no model "${modelId}"`);
  return found;
}

/**
 * Loads files at once, in this order.
 * @param {Record<string, string>} urls By model id.
 * @param {string} [first] The one that is to be ready first. The others are held back, as a slower worker would hold them.
 */
export async function load(urls, first = Object.keys(urls)[0]) {
  const files = await Promise.all(Object.values(urls).map(async (url) => (await fetch(url)).arrayBuffer()));
  const loads = new Map(Object.keys(urls).map((modelId, i) => [modelId, fragments.core.load(files[i], { modelId })]));
  for (const other of [...loads.keys()].filter((modelId) => modelId !== first).map(model)) {
    const getCoordinates = other.getCoordinates.bind(other);
    other.getCoordinates = async () => (await loads.get(first), getCoordinates());
  }
  await Promise.all(loads.values());
}

/**
 * The local ids of the office's items whose names match.
 * @param {RegExp} value
 */
export const named = (value) => model().getItemsByQuery({ attributes: { queries: [{ name: /^Name$/, value }] } });

/**
 * @param {number[]} eye
 * @param {number[]} target
 */
export function look([x, y, z], [targetX, targetY, targetZ]) {
  world.camera.controls.setLookAt(x, y, z, targetX, targetY, targetZ);
  world.camera.controls.update(0);
  world.camera.three.updateMatrixWorld();
}

/**
 * Where in the window a point is drawn.
 * @param {number[]} point
 */
export function clientAt(point) {
  const { x, y } = new THREE.Vector3(...point).project(world.camera.three);
  const { left, top, width, height } = renderer.three.domElement.getBoundingClientRect();
  return { clientX: left + ((1 + x) / 2) * width, clientY: top + ((1 - y) / 2) * height };
}

/** @type {import("./drawn.mjs").Picture | undefined} */
let lastPicture;

/** Waits for the tiles, and takes the picture that the next comparison counts changes from. */
export async function draw() {
  lastPicture = await drawn(renderer.three, world.scene.three, world.camera.three, [...fragments.list.values()]);
  return lastPicture;
}

export async function compare() {
  const before = lastPicture;
  return agreement(caster, await draw(), before);
}

/**
 * Moves items with ThatOpen's editor.
 * @param {RegExp} name
 * @param {number[]} offset
 */
export async function move(name, offset) {
  const elements = await editor.getElements("office", await named(name));
  for (const element of elements) {
    const meshes = await element.getMeshes();
    meshes.position.add(new THREE.Vector3(...offset));
    await element.setMeshes(meshes);
  }
  await editor.applyChanges("office", elements);
}

/**
 * Makes every model unpickable in snappick alone, or pickable again. ThatOpen knows nothing of it.
 * @param {boolean} isBlind
 */
export async function blind(isBlind) {
  await picking.picker.setPickable(await picking.picker.models(), !isBlind);
}

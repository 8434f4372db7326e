// The parts of the browser tests that run in the page.

import { fromThree, Picker } from "snappick";
import * as THREE from "three";
import { runCheck } from "./contract.mjs";
import { near, rejects, same } from "./expect.mjs";
import { DOOR, ENTRANCE } from "./models.mjs";

/** @import { Engine, SnapMode, View } from "snappick" */

/** @param {string} url */
const bytesAt = async (url) => new Uint8Array(await (await fetch(url)).arrayBuffer());
const building = await bytesAt("/fixtures/building.frag");
/** @type {Worker | undefined} */
let worker;

/**
 * @param {Engine} engine
 * @param {string} name
 */
export const checkInPage = (engine, name) => runCheck(Picker, engine, name, building);

/**
 * @param {Engine} engine
 * @param {string} name
 */
export function checkInWorker(engine, name) {
  const asked = (worker ??= new Worker("/test/worker.mjs", { type: "module" }));
  return new Promise((resolve, reject) => {
    asked.onmessage = ({ data }) => (data ? reject(new Error(data)) : resolve(null));
    asked.onerror = () => reject(new Error("the worker did not start"));
    asked.postMessage({ engine, name, building });
  });
}

/** Destroys the device under a picker on `auto`, and under one on `gpu`. */
export async function loseDevice() {
  /** @type {GPUDevice[]} */
  const devices = [];
  const { requestDevice } = GPUAdapter.prototype;
  GPUAdapter.prototype.requestDevice = async function (descriptor) {
    devices.unshift(await requestDevice.call(this, descriptor));
    return devices[0];
  };
  for (const engine of /** @type {const} */ (["auto", "gpu"])) {
    const picker = await Picker.create({ engine });
    await picker.load(building);
    const select = async () => (await picker.select(ENTRANCE, [[390, 290], [410, 310]])).map((item) => item.localId);
    same([await select(), picker.engineFor("select")], [[DOOR.localId], "gpu"]);
    devices[0].destroy();
    if (engine === "auto") same([await select(), picker.engine], [[DOOR.localId], "cpu"]);
    else await rejects(select(), /device was lost/);
    await picker.setEngine(engine);
    same([await select(), picker.engine], [[DOOR.localId], "gpu"]);
  }
}

/** Aims through each kind of three.js camera at a canvas that is offset, padded, scaled and scrolled. */
export async function aimThroughThree() {
  const picker = await Picker.create();
  await picker.load(building);
  const canvas = document.body.appendChild(document.createElement("canvas"));
  canvas.style.cssText = `display: block; width: 400px; height: 300px; margin: 900px 0 900px 30px;
    border: 4px solid; padding: 6px; transform: scale(1.5); transform-origin: 0 0`;
  scrollTo(0, 800);
  const picture = { left: 30 + 1.5 * 10, top: 100 + 1.5 * 10, width: 600, height: 450 };

  const perspective = () => new THREE.PerspectiveCamera(60, 4 / 3, 0.1, 100);
  const offAxis = perspective();
  offAxis.setViewOffset(800, 600, 100, 50, 600, 450);
  const forWebGpu = Object.assign(perspective(), { coordinateSystem: THREE.WebGPUCoordinateSystem });
  const orthographic = new THREE.OrthographicCamera(-4, 4, 3, -3, 0.1, 100);
  const aim = new THREE.Vector3(-2.3, 1.9, 7.02);
  for (const camera of [perspective(), offAxis, forWebGpu, orthographic]) {
    camera.updateProjectionMatrix();
    camera.position.set(-1.5, 1.5, 12);
    camera.lookAt(-2.5, 1.1, 7);
    // The camera itself keeps its stale matrices, as between two frames.
    const updated = camera.clone();
    updated.updateMatrixWorld();
    const { x, y } = aim.clone().project(updated);
    const clientX = picture.left + ((1 + x) * picture.width) / 2;
    const clientY = picture.top + ((1 - y) * picture.height) / 2;
    const { view, cursor } = fromThree(camera, { clientX, clientY, target: canvas });
    near((await picker.pick(view, cursor))?.point, aim.toArray());

    const clippingPlanes = [new THREE.Plane(new THREE.Vector3(0, 1, 0), -50)];
    const cut = fromThree(camera, { clientX, clientY }, { domElement: canvas, clippingPlanes });
    same(await picker.pick(cut.view, cut.cursor), null);
  }
}

/** @type {Promise<{ localId?: number, corner?: number[], boxed: (number | undefined)[] }> | undefined} */
let answerToMouse;

/**
 * Adds an offset canvas with the view `ENTRANCE`, on which each release of the mouse is picked, snapped and taken for a marquee.
 * @param {Engine} engine
 */
export async function listenToMouse(engine) {
  const picker = await Picker.create();
  await picker.load(building);
  await picker.setEngine(engine);
  same(/** @type {const} */ (["pick", "snap", "select"]).map((query) => picker.engineFor(query)), [engine, engine, engine]);
  const canvas = document.body.appendChild(document.createElement("canvas"));
  Object.assign(canvas, { width: 800 * devicePixelRatio, height: 600 * devicePixelRatio });
  canvas.style.cssText = "position: absolute; left: 150px; top: 30px; width: 800px; height: 600px";
  const camera = new THREE.PerspectiveCamera(60, 4 / 3, 0.1, 100);
  camera.position.set(-2.5, 1.1, 12);
  /** @type {(press: PointerEvent, release: PointerEvent) => NonNullable<typeof answerToMouse>} */
  const answerTo = async (press, release) => {
    const [{ cursor: start }, { view, cursor }] = [fromThree(camera, press), fromThree(camera, release)];
    const [hit, snap] = [await picker.pick(view, cursor), await picker.snap(view, cursor)];
    const boxed = start[0] === cursor[0] ? [] : await picker.select(view, [start, cursor]);
    return { localId: hit?.localId, corner: snap?.point, boxed: boxed.map(({ localId }) => localId) };
  };
  canvas.onpointerdown = (press) => (canvas.onpointerup = (release) => (answerToMouse = answerTo(press, release)));
}

export const lastAnswerToMouse = () => answerToMouse;

/**
 * @param {Engine} engine
 * @param {string[]} urls
 * @param {View} view
 * @param {{ cursor: number[] }[]} picks
 * @param {{ cursor: number[], modes?: SnapMode[] }[]} snaps
 */
export async function answer(engine, urls, view, picks, snaps) {
  const picker = await Picker.create({ engine });
  for (const url of urls) await picker.load(await bytesAt(url));
  const hits = [];
  const snapped = [];
  for (const { cursor } of picks) hits.push(await picker.pick(view, cursor));
  for (const { cursor, modes } of snaps) snapped.push(await picker.snap(view, cursor, { modes }));
  return { hits, snapped };
}

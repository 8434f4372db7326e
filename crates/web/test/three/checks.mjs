// The adapter's answers, beside three.js's own and the known shapes of the example.

import * as THREE from "three";
import { attach } from "snappick/three";
import { camera, picking, renderer, scene, yard } from "../../examples/three/main.js";
import { near, rejects, same } from "../expect.mjs";

renderer.setAnimationLoop(null);
const render = () => renderer.render(scene, camera);

/** @param {number[]} point */
export function pointerAt(point) {
  render();
  const { x, y } = new THREE.Vector3(...point).project(camera);
  return { clientX: ((1 + x) * innerWidth) / 2, clientY: ((1 - y) * innerHeight) / 2 };
}

/** @param {THREE.Intersection} found */
const numbersOf = ({ distance, point, face, faceIndex, uv, normal, barycoord, instanceId, batchId }) =>
  [
    distance,
    point,
    face?.a,
    face?.b,
    face?.c,
    face?.normal,
    face?.materialIndex,
    faceIndex,
    uv,
    normal,
    barycoord,
    instanceId,
    batchId,
  ].flatMap((own) => (typeof own === "object" && own ? [...own] : [own ?? -1]));

/** The first hits of a grid of rays. */
function castGrid() {
  const raycaster = new THREE.Raycaster();
  return Array.from({ length: 900 }, (_, i) => {
    raycaster.setFromCamera(new THREE.Vector2((i % 30) / 17 - 0.853, Math.floor(i / 30) / 17 - 0.853), camera);
    return raycaster.intersectObjects([yard.floor, yard.house, yard.arm, yard.balloon, yard.posts, yard.stones])[0];
  });
}

/** @type {Record<string, () => unknown>} */
export const checks = {
  "a Raycaster gets three.js's own fields, from one cast a ray"() {
    yard.pose(2);
    yard.house.material.side = THREE.BackSide;
    render();
    const { sync } = picking.picker;
    let casts = 0;
    sync.castAll = (...args) => (casts++, Object.getPrototypeOf(sync).castAll.apply(sync, args));
    const ours = castGrid();
    picking.detach();
    const theirs = castGrid();
    same([casts, new Set(ours.map((own) => own?.object)).size], [900, 7]);
    theirs.forEach((own, i) => {
      same(ours[i]?.object.name, own?.object.name);
      if (own) near(numbersOf(ours[i]), numbersOf(own), 1e-4);
    });
  },

  "a Raycaster sees a move before it is drawn, and keeps its own rules for the invisible"() {
    const raycaster = new THREE.Raycaster(new THREE.Vector3(-3, 10, 0), new THREE.Vector3(0, -1, 0));
    const distance = () => raycaster.intersectObject(yard.house)[0]?.distance;
    same(distance(), 8);
    yard.house.translateY(1).updateMatrixWorld();
    same(distance(), 7);
    renderer.clippingPlanes = [new THREE.Plane(new THREE.Vector3(0, -1, 0), 2.5)];
    same(distance(), undefined);
    yard.house.visible = false;
    render();
    same(distance(), 7);
  },

  async "a mesh that comes into an empty scene is cast at too, unless that is turned off"() {
    picking.detach();
    const own = new THREE.Scene();
    const second = await attach({ scene: own, camera, renderer });
    yard.house.material.side = THREE.DoubleSide;
    renderer.render(own.add(yard.house), camera);
    const downward = new THREE.Raycaster(new THREE.Vector3(-3.1, 10, 0), new THREE.Vector3(0, -1, 0));
    const distances = () => downward.intersectObject(own).map(({ distance }) => distance);
    same(distances(), [8]);
    yard.house.material.side = THREE.BackSide;
    same(distances(), [10]);
    second.detach();
    // three.js gives the far side too.
    await attach({ scene: own, camera, renderer, raycaster: false });
    yard.house.material.side = THREE.DoubleSide;
    same(distances(), [8, 10]);
  },

  "a pick outlives a highlight, a bad matrix and freed arrays"() {
    const onHouse = () => picking.pick(pointerAt([-3, 1.2, 1]));
    const before = onHouse();
    yard.house.material.transparent = true;
    render();
    near([Number(before && picking.measure("area", [before]).value)], [4.8]);
    yard.house.position.x = NaN;
    same(onHouse()?.object.name === "house", false);
    yard.house.position.x = -3;
    same(onHouse()?.object.name, "house");
    yard.posts.instanceMatrix.array.fill(0, 0, 16);
    yard.posts.instanceMatrix.needsUpdate = true;
    same(picking.pick(pointerAt([4.4, 1.2, -2.8]))?.instanceId, 11);
    const at = pointerAt([-3, 1.2, 1]);
    for (const own of [yard.house.geometry.index, ...Object.values(yard.house.geometry.attributes)])
      Object.assign(Object(own), { array: null });
    same([picking.pick(at)?.faceIndex, picking.pick(at)?.face], [before?.faceIndex, undefined]);
  },

  async "a border that comes later moves the picture"() {
    const { clientX, clientY } = pointerAt([-1.8, 2, 1]);
    const before = picking.pick({ clientX: clientX - 5, clientY: clientY + 5 })?.point.toArray() ?? [];
    await new Promise(requestAnimationFrame).then(() => new Promise(requestAnimationFrame));
    picking.pick({ clientX, clientY });
    renderer.domElement.style.border = "20px solid";
    await new Promise(requestAnimationFrame).then(() => new Promise(requestAnimationFrame));
    near(picking.pick({ clientX: clientX + 15, clientY: clientY + 25 })?.point.toArray(), before);
  },

  "lines, points and wireframes are picked, with their indices"() {
    const line = picking.pick(pointerAt([3 + 0.6 * (1 + Math.cos(Math.PI / 6)), 3.4 + 0.3, -2]));
    const lamp = picking.pick(pointerAt([-3, 3.6 + 1.2, -2]));
    same([line?.object.name, line?.index, lamp?.object.name, lamp?.index], ["ring", 0, "lamp", 2]);
    yard.house.material.wireframe = true;
    const [onSide, inFace] = [
      [-3, 2, 1],
      [-2.4, 0.8, 1],
    ].map((point) => picking.pick(pointerAt(point))?.object.name);
    same([onSide, inFace], ["house", "floor"]);
    const { clientX, clientY } = pointerAt([-3, 2, 1]);
    same(picking.pick({ clientX, clientY: clientY + 3 }, { radius: 5 })?.object.name, "house");
  },

  "snaps name an instance, and are measured"() {
    const [a, b] = [
      [-1.8, 2, 1],
      [-4.2, 2, 1],
    ].map((point) => picking.snap(pointerAt(point)));
    same([a?.kind, a?.object?.name], ["vertex", "house"]);
    near(
      [Number(a && b && picking.measure("distance", [a, b]).value), Number(a && picking.measure("volume", [a]).value)],
      [2.4, 9.6],
    );
    const post = picking.snap(pointerAt([4.4 + 0.225, 1.2, -2.8 + 0.225]));
    same([post?.kind, post?.object?.name, post?.instanceId], ["vertex", "post", 11]);
    near([Number(post && picking.measure("volume", [post]).value)], [0.45 * 1.2 * 0.45]);
  },

  async "with `caps`, a cut solid is picked, snapped and measured on its cap"() {
    renderer.clippingPlanes = [new THREE.Plane(new THREE.Vector3(0, -1, 0), 1.5)];
    const onCut = [-3, 1.5, 0];
    same(picking.pick(pointerAt(onCut))?.hit.cap, undefined);
    picking.detach();
    await rejects(attach(/** @type {any} */ ({ scene, camera, renderer, caps: "yes" })), /`caps` must be/);
    const capped = await attach({ scene, camera, renderer, caps: true });
    const [picked, snapped] = [capped.pick(pointerAt(onCut)), capped.snap(pointerAt(onCut))];
    same([picked?.object.name, picked?.hit.cap, picked?.faceIndex, snapped?.hit.cap], ["house", true, undefined, true]);
    near([...(picked?.point ?? []), Number(picked && capped.measure("area", [picked]).value)], [...onCut, 2.4 * 2]);
  },

  async "what cannot be mirrored is said once, and the rest is picked"() {
    picking.detach();
    const broken = new THREE.BoxGeometry();
    broken.attributes.position.setX(0, NaN);
    const bad = Object.assign(new THREE.Mesh(broken), { name: "bad", frustumCulled: false });
    const unplaced = () => new THREE.Mesh(new THREE.InstancedBufferGeometry());
    const own = new THREE.Scene().add(yard.house, bad, unplaced(), unplaced());
    /** @type {string[]} */
    const said = [];
    const second = await attach({ scene: own, camera, renderer, onWarning: (message) => said.push(message) });
    second.update();
    same(
      said.map((message) => message.split(" ").slice(0, 3).join(" ")),
      ['the Mesh "bad"', "an InstancedBufferGeometry, such"],
    );
    same(second.pick(pointerAt([-3, 1, 1]))?.object.name, "house");
    broken.attributes.position.setX(0, 0.5).needsUpdate = true;
    same(second.pick(pointerAt([0, 0, 0.5]))?.object.name, "bad");
  },

  async "misuse is refused by name, and detaching leaves nothing behind"() {
    await rejects(attach(/** @type {any} */ ({ scene, renderer })), /`camera` must be a three.js camera/);
    await rejects(attach(/** @type {any} */ ({ scene: yard.root, camera, renderer })), /`scene` must be a three.js Scene/);
    await rejects((async () => picking.pick(/** @type {any} */ ([10, 10])))(), /`pointer` must be a pointer event/);
    picking.detach();
    picking.detach();
    await rejects((async () => picking.pick({ clientX: 1, clientY: 1 }))(), /has been detached/);
    same([Object.hasOwn(scene, "onAfterRender"), THREE.Mesh.prototype.raycast.name], [false, "raycast"]);
  },
};

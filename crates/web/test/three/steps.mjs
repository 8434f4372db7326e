// What an app does to its scene, step by step, and how picks then compare with the picture.

import { fromThree } from "snappick/slim";
import { attach } from "snappick/three";
import * as THREE from "three";
import { camera, picking, renderer, scene, yard } from "../../examples/three/main.js";
import { compare, drawNames } from "./drawn.mjs";

renderer.setAnimationLoop(null);
const { arm, balloon, floor, house, lamps, posts, root, stones } = yard;
const canvas = renderer.domElement;
const plane = (/** @type {number[]} */ ...[x, y, z, constant]) => new THREE.Plane(new THREE.Vector3(x, y, z), constant);
const move = (/** @type {number[]} */ ...[x, y, z]) => new THREE.Matrix4().makeTranslation(x, y, z);
const mesh = (/** @type {THREE.BufferGeometry} */ geometry, /** @type {THREE.MeshStandardMaterialParameters} */ options = {}) =>
  new THREE.Mesh(geometry, new THREE.MeshStandardMaterial(options));
const side = new THREE.OrthographicCamera(-5, 5, 6, -6, 0.1, 100);
side.position.set(-8, 6, 8);
side.lookAt(0, 0, 0);
side.updateMatrixWorld();
let render = () => renderer.render(scene, camera);

/** A sphere whose positions are 16-bit integers between its normals, as GLTFLoader gives them. */
function quantised() {
  const geometry = new THREE.SphereGeometry(1, 20, 12);
  const { position } = geometry.attributes;
  const numbers = new Int16Array(8 * position.count).fill(12345);
  position.array.forEach((number, i) => (numbers[8 * Math.floor(i / 3) + 4 + (i % 3)] = number * 32767));
  return geometry.setAttribute(
    "position",
    new THREE.InterleavedBufferAttribute(new THREE.InterleavedBuffer(numbers, 8), 3, 4, true),
  );
}

/** In order. @type {Record<string, () => void>} */
const STEPS = {
  "as loaded": () => yard.pose(0),
  "moving objects, a parent, instances and the camera"() {
    house.position.add({ x: 0, y: 0.05, z: 1 });
    house.rotation.y = 0.5;
    balloon.scale.x = -1.4;
    root.rotation.y = -0.3;
    posts.setMatrixAt(3, move(1, 2, 2).scale(new THREE.Vector3(3, 1, 3)));
    posts.instanceMatrix.needsUpdate = true;
    stones.setMatrixAt(1, move(7.5, 0.5, -1));
    camera.position.set(3, 8, 10);
    camera.lookAt(0, 0, 0);
  },
  "moving all instances"() {
    for (let i = 0; i < posts.count; i++)
      posts.setMatrixAt(i, move(0.5 * (i % 20), 0.1 + 0.8 * (i % 3), -0.7 * Math.floor(i / 20)));
    posts.instanceMatrix.needsUpdate = true;
  },
  "hiding by flag, layer, count, material and a scale of zero"() {
    house.visible = false;
    balloon.layers.set(2);
    posts.count = 15;
    posts.setMatrixAt(2, new THREE.Matrix4().makeScale(0, 0, 0));
    posts.instanceMatrix.needsUpdate = true;
    stones.setVisibleAt(3, false);
    arm.material.visible = false;
    lamps.visible = false;
  },
  "showing again, one pressed flat"() {
    [house.visible, arm.material.visible, posts.count] = [true, true, 24];
    camera.layers.enable(2);
    stones.setVisibleAt(3, true);
    lamps.visible = true;
    house.scale.y = 0;
  },
  "cutting by the renderer's planes"() {
    house.scale.y = 1;
    renderer.clippingPlanes = [plane(-1, 0, 0, 3.1), plane(0, -1, 0, 2.5)];
  },
  "cutting by materials, with each side"() {
    renderer.clippingPlanes = [];
    renderer.localClippingEnabled = true;
    Object.assign(floor.material, { clippingPlanes: [plane(-1, 0, 0, 0), plane(0, 0, -1, 0)], clipIntersection: true });
    Object.assign(house.material, { clippingPlanes: [plane(0, -1, 0, 1.2)], side: THREE.DoubleSide });
    Object.assign(balloon.material, { clippingPlanes: [plane(0, 0, -1, 1)], side: THREE.BackSide });
  },
  "dragging a plane"() {
    for (const own of floor.material.clippingPlanes ?? []) own.constant = 2;
  },
  "animating a skin and a morph"() {
    Object.assign(balloon.material, { clippingPlanes: null, side: THREE.FrontSide });
    yard.pose(2);
  },
  "animating on": () => yard.pose(4.5),
  "editing vertices, a geometry, groups and a draw range"() {
    floor.geometry.scale(0.8, 1, 1.2);
    house.geometry = /** @type {any} */ (new THREE.CylinderGeometry(1.5, 1.5, 2, 24).toNonIndexed());
    const [wall, roof] = [
      new THREE.MeshStandardMaterial({ side: THREE.DoubleSide }),
      new THREE.MeshStandardMaterial({ visible: false }),
    ];
    house.material = /** @type {any} */ ([wall, roof, wall]);
    arm.geometry.setDrawRange(0, 600);
    stones.setGeometryIdAt(0, 1);
  },
  "streaming objects in and out"() {
    const shared = new THREE.TorusGeometry(0.6, 0.3);
    const [ball, gizmo, label] = [
      mesh(quantised()),
      mesh(new THREE.BoxGeometry(), { depthTest: false }),
      new THREE.Sprite(new THREE.SpriteMaterial()),
    ];
    ball.position.set(3, 2, 3);
    gizmo.position.set(0, -2, 0);
    gizmo.renderOrder = 1;
    label.position.set(-1, 3, 3);
    label.scale.set(2, 1, 0);
    root.add(
      ball,
      gizmo,
      label,
      ...[0, 1, 2].map((i) =>
        Object.assign(
          mesh(shared)
            .translateX(2 * i - 2)
            .translateY(3.5),
          { name: "torus" },
        ),
      ),
    );
    root.remove(balloon);
    stones.deleteInstance(2);
  },
  "adding a backdrop"() {
    const sky = mesh(new THREE.SphereGeometry(15), { side: THREE.BackSide, depthTest: false });
    root.add(Object.assign(sky, { name: "sky", renderOrder: -1 }));
  },
  "editing a geometry that three objects share"() {
    root.getObjectByName("sky")?.removeFromParent();
    /** @type {THREE.Mesh} */ (root.getObjectByName("torus")).geometry.scale(1.3, 2, 1);
  },
  "drawing into a viewport": () => renderer.setViewport(40, 90, 260, 180),
  "drawing with an ArrayCamera"() {
    renderer.setViewport(0, 0, innerWidth, innerHeight);
    const cameras = [camera.clone(), camera.clone().translateX(4)];
    cameras.forEach(
      (own, i) => (own.viewport = new THREE.Vector4((i * canvas.width) / 2, 40 * i, canvas.width / 2, canvas.height - 40)),
    );
    cameras.forEach((own) => own.updateMatrixWorld());
    const both = (picking.camera = Object.assign(new THREE.ArrayCamera(cameras), { layers: camera.layers }).copy(camera));
    render = () => renderer.render(scene, both);
  },
  "drawing twice, into two viewports, with other layers"() {
    posts.layers.set(2);
    picking.camera = [camera, side];
    renderer.autoClear = false;
    render = () => {
      renderer.clear();
      [camera, side].forEach(
        (own, i) => (renderer.setViewport((i * innerWidth) / 2, 0, innerWidth / 2, innerHeight), renderer.render(scene, own)),
      );
    };
  },
};

export const stepNames = () => Object.keys(STEPS);

/** @param {string} name */
export function step(name) {
  STEPS[name]();
  const names = drawNames(scene, renderer, render);
  /** @type {Parameters<typeof compare>[2]} */
  const askers = { pick: (pointer) => picking.pick(pointer) };
  // `fromThree` knows only the renderer's last viewport.
  if (!Array.isArray(picking.camera)) {
    askers.fromThree = (pointer) => {
      const { view, cursor } = fromThree(/** @type {THREE.Camera} */ (picking.camera), pointer, renderer);
      const hit = picking.picker.sync.pick(view, cursor);
      return hit && picking.locate(hit);
    };
  }
  return compare(names, canvas, askers);
}

/** ClippingGroups, which only WebGPURenderer has, in a viewport, which it counts from the top. */
export async function clipByGroups() {
  const { ClippingGroup, WebGPURenderer } = await import("three/webgpu");
  const own = await new WebGPURenderer({ forceWebGL: true, alpha: true }).init();
  canvas.replaceWith(own.domElement);
  own.setSize(innerWidth, innerHeight);
  own.setViewport(30, 10, 350, 240);
  const [outer, inner] = [new ClippingGroup(), new ClippingGroup()];
  const world = new THREE.Scene().add(outer.add(inner.add(floor), house));
  const second = await attach({ scene: world, camera, renderer: own });
  const compared = () =>
    compare(
      drawNames(world, own, () => own.render(world, camera)),
      own.domElement,
      { pick: (pointer) => second.pick(pointer) },
    );
  [outer.clippingPlanes, inner.clippingPlanes] = [[plane(1, 0, 0, 3)], [plane(0, 0, -1, 1)]];
  const nested = compared();
  outer.enabled = false;
  Object.assign(inner, { clippingPlanes: [plane(-1, 0, 0, 0), plane(0, 0, -1, 0)], clipIntersection: true });
  return [nested, compared()];
}

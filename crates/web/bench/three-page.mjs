// snappick/three beside three-mesh-bvh, in one page. In each round the two take turns, and the round has its own ratio.

import { Picker, prepareFilter, prepareView } from "snappick/slim";
import { attach } from "snappick/three";
import * as THREE from "three";
import { acceleratedRaycast, MeshBVH } from "three-mesh-bvh";

/** @typedef {{ what: string, unit: "µs" | "ms", rounds: [ours: number, theirs: number][] }} Row */
/** @typedef {(call: number) => unknown} Work */

const [WIDTH, HEIGHT, ROUNDS] = [800, 600, 15];

/** @param {number} triangles */
const knot = (triangles) =>
  new THREE.TorusKnotGeometry(1, 0.4, Math.round(Math.sqrt(5 * triangles)), Math.round(Math.sqrt(triangles / 20)));

/**
 * @param {string} what
 * @param {{ calls?: number, rounds?: number }} repeats
 * @param {Work[]} sides Ours and theirs.
 * @returns {Row}
 */
function race(what, { calls = 1, rounds = ROUNDS }, ...sides) {
  const unit = calls >= 1000 ? "µs" : "ms";
  const time = (/** @type {Work} */ work) => {
    const start = performance.now();
    for (let call = 0; call < calls; call++) work(call);
    return ((performance.now() - start) / calls) * (unit === "µs" ? 1000 : 1);
  };
  // The first rounds are for the compilers.
  const all = Array.from({ length: rounds + 2 }, () => /** @type {[number, number]} */ (sides.map(time)));
  return { what, unit, rounds: all.slice(2) };
}

async function racePicks() {
  const renderer = new THREE.WebGLRenderer();
  renderer.setSize(WIDTH, HEIGHT);
  const canvas = document.body.appendChild(renderer.domElement);
  const camera = new THREE.PerspectiveCamera(50, WIDTH / HEIGHT, 0.1, 100).translateZ(4.5);
  const [ours, theirs] = [new THREE.Mesh(knot(500_000)), new THREE.Mesh(knot(500_000))];
  theirs.geometry.boundsTree = new MeshBVH(theirs.geometry);
  theirs.raycast = acceleratedRaycast;
  const [ourScene, theirScene] = [new THREE.Scene().add(ours), new THREE.Scene().add(theirs)];
  const picking = await attach({ scene: ourScene, camera, renderer });

  const raycaster = Object.assign(new THREE.Raycaster(), { firstHitOnly: true });
  const pointer = new THREE.Vector2();
  const cast = (/** @type {PointerEvent} */ { clientX, clientY }, scene = theirScene) => {
    const { left, top, width, height } = canvas.getBoundingClientRect();
    raycaster.setFromCamera(pointer.set((2 * (clientX - left)) / width - 1, 1 - (2 * (clientY - top)) / height), camera);
    return raycaster.intersectObjects(scene.children, false)[0];
  };
  const events = Array.from(
    { length: 5000 },
    (_, i) => new PointerEvent("pointermove", { clientX: (i * 193.7) % WIDTH, clientY: (i * 71.3) % HEIGHT }),
  ).filter((event) => cast(event));
  const differing = events.filter((event) => !(Number(picking.pick(event)?.point.distanceTo(cast(event).point)) < 1e-5));
  if (differing.length > 0) throw new Error(`the two disagree at ${differing.length} of ${events.length} cursors`);

  const event = (/** @type {number} */ call) => events[call % events.length];
  /** As after a frame. Drawing it is no part of either side. */
  const nextFrame = (/** @type {number} */ cameraX) => {
    camera.position.x = cameraX;
    camera.updateMatrixWorld();
    renderer.info.render.frame++;
  };
  /** @type {Work[]} */
  const sides = [(call) => picking.pick(event(call)), (call) => cast(event(call))];
  /** @type {(first: Work, then: Work) => Work} */
  const after = (first, then) => (call) => (first(call), then(call));
  const repeats = { calls: 20_000 };
  const rows = [
    race("Pointer event to hit, 500,000 triangles", repeats, ...sides),
    race("… each after a new frame", repeats, ...sides.map((side) => after(() => nextFrame(0), side))),
    race("… in which the camera has moved", repeats, ...sides.map((side) => after((call) => nextFrame(1e-6 * call), side))),
    race("… through a Raycaster", repeats, (call) => cast(event(call), ourScene), sides[1]),
  ];
  const { view, cursor } = picking.view(events[0]);
  const [{ sync }, prepared] = [picking.picker, prepareView(view)];
  const filter = prepareFilter({
    exclude: { items: Array.from({ length: 100_000 }, (_, localId) => ({ model: 0, localId })) },
  });
  rows.push(
    race(
      "A prepared filter of 100,000 items, over none",
      repeats,
      () => sync.pick(prepared, cursor, { filter }),
      () => sync.pick(prepared, cursor),
    ),
  );

  const box = new THREE.BoxGeometry(0.05, 0.05, 0.05);
  box.boundsTree = new MeshBVH(box);
  for (const [scene, raycast] of /** @type {const} */ ([
    [ourScene, THREE.Mesh.prototype.raycast],
    [theirScene, acceleratedRaycast],
  ])) {
    for (let i = 0; i < 10_000; i++) {
      scene.add(
        Object.assign(new THREE.Mesh(box), { raycast })
          .translateX((i % 100) / 10 - 5)
          .translateY(Math.floor(i / 100) / 10 - 5)
          .translateZ(-3),
      );
    }
    scene.updateMatrixWorld();
  }
  picking.update();
  rows.push(
    race(
      "Among 10,000 more meshes, each after a new frame",
      { calls: 30 },
      ...sides.map((side) => after(() => nextFrame(0), side)),
    ),
    race(
      "… through a Raycaster",
      { calls: 30 },
      after(
        () => nextFrame(0),
        (call) => cast(event(call), ourScene),
      ),
      sides[1],
    ),
  );
  picking.detach();
  return rows;
}

async function raceMeshes() {
  const { sync } = await Picker.create();
  const add = (/** @type {THREE.BufferGeometry} */ { attributes, index }) =>
    sync.addMesh(1, { positions: attributes.position, indices: index });
  const [small, large] = [knot(20_000), knot(500_000)];
  add(small);
  const tree = new MeshBVH(small);
  const update = race(
    "Updating 20,000 triangles",
    { calls: 100 },
    () => sync.updateMesh(1, { positions: small.attributes.position }),
    () => tree.refit(),
  );
  // It sorts the index in place, so each build gets a fresh copy.
  const [forUs, forThem] = [0, 1].map(() => Array.from({ length: 9 }, () => large.clone()));
  const next = (/** @type {THREE.BufferGeometry[]} */ copies) => /** @type {THREE.BufferGeometry} */ (copies.pop());
  return [
    update,
    race(
      "Building 500,000 triangles",
      { rounds: 7 },
      () => add(next(forUs)),
      () => new MeshBVH(next(forThem)),
    ),
  ];
}

export const measure = async () => [...(await racePicks()), ...(await raceMeshes())];

// One of each kind of thing that three.js draws.

import * as THREE from "three";

/** @param {number} color */
const paint = (color) => new THREE.MeshStandardMaterial({ color, roughness: 0.7 });

/**
 * @template {THREE.Object3D} T
 * @param {string} name
 * @param {T} object
 * @param {[number, number, number]} place
 */
function at(name, object, place) {
  object.position.set(...place);
  return Object.assign(object, { name });
}

function makeArm() {
  const geometry = new THREE.CylinderGeometry(0.35, 0.45, 3, 16, 12).translate(0, 1.5, 0);
  const { position } = geometry.attributes;
  const upper = Array.from({ length: position.count }, (_, i) => THREE.MathUtils.smoothstep(position.getY(i), 1, 2));
  geometry.setAttribute(
    "skinIndex",
    new THREE.Uint16BufferAttribute(
      upper.flatMap(() => [0, 1, 0, 0]),
      4,
    ),
  );
  geometry.setAttribute(
    "skinWeight",
    new THREE.Float32BufferAttribute(
      upper.flatMap((share) => [1 - share, share, 0, 0]),
      4,
    ),
  );
  const [shoulder, elbow] = [new THREE.Bone(), at("", new THREE.Bone(), [0, 1.5, 0])];
  const arm = new THREE.SkinnedMesh(geometry, paint(0xe07a5f));
  arm.add(shoulder.add(elbow)).bind(new THREE.Skeleton([shoulder, elbow]));
  // Its bounds are those of its first pose.
  arm.frustumCulled = false;
  return { arm, elbow };
}

function makeBalloon() {
  const geometry = new THREE.SphereGeometry(0.7, 24, 16);
  geometry.morphAttributes.position = [geometry.clone().scale(1.6, 0.6, 1.6).translate(0, 0.8, 0).attributes.position];
  return new THREE.Mesh(geometry, paint(0xf2cc8f));
}

function makePosts() {
  const posts = new THREE.InstancedMesh(new THREE.BoxGeometry(0.45, 1.2, 0.45), paint(0x3d5a80), 24);
  for (let i = 0; i < posts.count; i++)
    posts.setMatrixAt(i, new THREE.Matrix4().makeTranslation((i % 12) * 0.8, 0, -Math.floor(i / 12)));
  return posts;
}

function makeStones() {
  const stones = new THREE.BatchedMesh(8, 1000, 3000, paint(0x81b29a));
  const shapes = [new THREE.ConeGeometry(0.5, 1, 12), new THREE.BoxGeometry(0.8, 0.8, 0.8)].map((own) =>
    stones.addGeometry(own),
  );
  for (let i = 0; i < 6; i++)
    stones.setMatrixAt(stones.addInstance(shapes[i % 2]), new THREE.Matrix4().makeTranslation(1.3 * i, 0, 0));
  return stones;
}

export function makeYard() {
  const { arm, elbow } = makeArm();
  const curve = new THREE.EllipseCurve(0, 0, 1.2, 1.2).getPoints(12);
  const things = {
    floor: at("floor", new THREE.Mesh(new THREE.BoxGeometry(11, 0.2, 9), paint(0xd8dde3)), [0, -0.1, 0]),
    house: at("house", new THREE.Mesh(new THREE.BoxGeometry(2.4, 2, 2), paint(0x98c1d9)), [-3, 1, 0]),
    arm: at("arm", arm, [0.3, 0, 0]),
    balloon: at("balloon", makeBalloon(), [3, 1, 0]),
    posts: at("post", makePosts(), [-4.4, 0.6, -2.8]),
    stones: at("stone", makeStones(), [-3.2, 0.5, 3]),
    ring: at(
      "ring",
      new THREE.Line(new THREE.BufferGeometry().setFromPoints(curve), new THREE.LineBasicMaterial({ color: 0 })),
      [3, 3.4, -2],
    ),
    lamps: at(
      "lamp",
      new THREE.Points(
        new THREE.BufferGeometry().setFromPoints(curve.slice(1)),
        new THREE.PointsMaterial({ color: 0xee6c4d, size: 0.7 }),
      ),
      [-3, 3.6, -2],
    ),
  };
  return {
    ...things,
    root: new THREE.Group().add(...Object.values(things)),
    /** @param {number} seconds */
    pose(seconds) {
      elbow.rotation.z = Math.sin(seconds);
      things.balloon.morphTargetInfluences?.fill((1 - Math.cos(seconds)) / 2);
    },
  };
}

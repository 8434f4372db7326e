// An ordinary three.js app. The four lines that are marked are all that snappick asks of it.

import { attach } from "snappick/three"; // 1
import * as THREE from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { makeYard } from "./yard.js";

const [canvas, output] = [document.getElementsByTagName("canvas")[0], document.getElementsByTagName("output")[0]];
export const renderer = new THREE.WebGLRenderer({ canvas, antialias: true, alpha: true });
export const camera = new THREE.PerspectiveCamera(45, 1, 0.1, 100);
export const scene = new THREE.Scene();
export const yard = makeYard();
scene.add(yard.root, new THREE.HemisphereLight(0xffffff, 0x667788, 2), new THREE.DirectionalLight(0xffffff, 1.2));
camera.position.set(5, 7, 11);
const controls = new OrbitControls(camera, canvas);

function resize() {
  renderer.setPixelRatio(devicePixelRatio);
  renderer.setSize(innerWidth, innerHeight, false);
  camera.aspect = innerWidth / innerHeight;
  camera.updateProjectionMatrix();
}
addEventListener("resize", resize);
resize();

renderer.setAnimationLoop((ms) => {
  yard.pose(ms / 1000);
  controls.update();
  renderer.render(scene, camera);
});

export const picking = await attach({ scene, camera, renderer }); // 2

canvas.addEventListener("pointermove", (event) => {
  const picked = picking.pick(event); // 3
  const snapped = picking.snap(event); // 4
  const instance = picked?.instanceId ?? picked?.batchId ?? "";
  const place = snapped?.point
    .toArray()
    .map((own) => own.toFixed(3))
    .join(", ");
  output.textContent = snapped
    ? `${picked?.object.name ?? ""} ${instance} · ${snapped.kind} at ${place}`
    : "Point at something";
});

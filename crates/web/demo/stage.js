// The three.js side: draws what the picker holds, and highlights. It never picks.

import * as THREE from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { drawn, tint, VERTEX_COUNT } from "./shapes.js";

/** @import { Batch, Box, Picker, Target } from "snappick" */
/** @import { Shape } from "./shapes.js" */
/** @typedef {Map<string, { batch: Batch, positions: Float32Array }[]>} RunsByItem */

const TINTS = { hover: 0xffc233, selection: 0x1c7ed6 };

/**
 * Notes for each item the runs of `positions` that draw it.
 * @param {RunsByItem} runsByItem
 * @param {number} model
 * @param {Batch} batch
 */
function indexRuns(runsByItem, model, batch) {
  const stride = 3 * VERTEX_COUNT[batch.kind];
  for (let start = 0, end = 1; start < batch.localIds.length; end++) {
    if (batch.localIds[end] === batch.localIds[start]) continue;
    const key = `${model}:${batch.localIds[start]}`;
    const runs = runsByItem.get(key) ?? [];
    runs.push({ batch, positions: batch.positions.subarray(stride * start, stride * end) });
    runsByItem.set(key, runs);
    start = end;
  }
}

/**
 * @param {THREE.Group} group
 * @param {Shape[]} shapes
 */
function replace(group, shapes) {
  for (const { geometry, material } of /** @type {Shape[]} */ (group.children)) {
    geometry.dispose();
    material.dispose();
  }
  group.clear();
  for (const shape of shapes) group.add(shape);
}

export class Stage {
  camera = new THREE.PerspectiveCamera(60);
  /** Called after each frame. */
  onDrawn = () => {};
  #scene = new THREE.Scene();
  #groups = { model: new THREE.Group(), hover: new THREE.Group(), selection: new THREE.Group() };
  /** @type {RunsByItem} */
  #runsByItem = new Map();
  #isFrameDue = false;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.renderer = new THREE.WebGLRenderer({ canvas, antialias: true });
    this.controls = new OrbitControls(this.camera, canvas);
    this.#scene.background = new THREE.Color(0xeef2f6);
    const light = new THREE.DirectionalLight(0xffffff, 2);
    light.position.set(-0.4, 0.8, 0.6);
    light.target = this.camera;
    this.camera.add(light);
    this.#scene.add(this.camera, new THREE.AmbientLight(0xffffff, 1.1), ...Object.values(this.#groups));
    new ResizeObserver(() => this.#resize()).observe(canvas);
    this.#resize();
  }

  /**
   * Draws the picker's models as they are now.
   * @param {Picker} picker
   */
  async show(picker) {
    const shapes = [];
    this.#runsByItem.clear();
    for (const { model } of await picker.models()) {
      for (const batch of await picker.geometry(model)) {
        shapes.push(drawn(batch));
        indexRuns(this.#runsByItem, model, batch);
      }
    }
    replace(this.#groups.model, shapes);
    this.redraw();
  }

  /**
   * @param {"hover" | "selection"} role
   * @param {Target[]} items
   */
  highlight(role, items) {
    /** @type {Map<Batch, Float32Array[]>} */
    const partsByBatch = new Map();
    for (const { batch, positions } of items.flatMap((i) => this.#runsByItem.get(`${i.model}:${i.localId}`) ?? [])) {
      const parts = partsByBatch.get(batch) ?? [];
      parts.push(positions);
      partsByBatch.set(batch, parts);
    }
    replace(this.#groups[role], [...partsByBatch].map(([batch, parts]) => tint(batch, parts, TINTS[role])));
    this.redraw();
  }

  /**
   * Looks at a box from above one corner.
   * @param {Box} box
   * @param {number[]} up
   */
  frame({ min, max }, up) {
    const box = new THREE.Box3(new THREE.Vector3(...min), new THREE.Vector3(...max));
    const { center, radius } = box.getBoundingSphere(new THREE.Sphere());
    const size = radius || 1;
    this.camera.up.fromArray(up);
    const upright = new THREE.Quaternion().setFromUnitVectors(THREE.Object3D.DEFAULT_UP, this.camera.up);
    const back = new THREE.Vector3(0.55, 0.35, 0.75).setLength(1.8 * size).applyQuaternion(upright);
    Object.assign(this.camera, { near: size / 200, far: size * 50 }).updateProjectionMatrix();
    // Controls read `up` only when they are made.
    this.controls.dispose();
    this.controls = new OrbitControls(this.camera, this.renderer.domElement);
    this.controls.addEventListener("change", () => this.redraw());
    this.look(back.add(center).toArray(), center.toArray());
  }

  /**
   * @param {number[]} eye
   * @param {number[]} target
   */
  look(eye, target) {
    this.camera.position.fromArray(eye);
    this.controls.target.fromArray(target);
    this.controls.update();
    this.redraw();
  }

  /**
   * Where a point shows on the canvas, unless it is behind the camera.
   * @param {number[]} point
   */
  project(point) {
    const { x, y, z } = new THREE.Vector3(...point).project(this.camera);
    const { clientWidth, clientHeight } = this.renderer.domElement;
    return Math.abs(z) <= 1 ? [((1 + x) * clientWidth) / 2, ((1 - y) * clientHeight) / 2] : null;
  }

  redraw() {
    if (this.#isFrameDue) return;
    this.#isFrameDue = true;
    requestAnimationFrame(() => {
      this.#isFrameDue = false;
      this.renderer.render(this.#scene, this.camera);
      this.onDrawn();
    });
  }

  #resize() {
    const { clientWidth, clientHeight } = this.renderer.domElement;
    this.renderer.setDrawingBufferSize(clientWidth, clientHeight, devicePixelRatio);
    this.camera.aspect = clientWidth / clientHeight;
    this.camera.updateProjectionMatrix();
    this.redraw();
  }
}

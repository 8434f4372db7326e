// An ordinary three.js scene, with its camera. It draws when something has changed, and knows nothing of snappick.

import * as THREE from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";

const FOV_Y_DEGREES = 35;
/** The share of the picture's width and height that a fit fills. The rest is for what floats over it. */
const FIT_SHARES = [0.92, 0.76];
/** The near plane lies at this share of the distance to what is orbited, so it follows a zoom. */
const NEAR_SHARE = 0.01;
/** How near and far a zoom can take the camera, in radii of the model. Without an end it would run out of precision. */
const ZOOM_RANGE = [1e-5, 100];

export class Stage {
  scene = new THREE.Scene();
  /** Drawn afterwards, and not clipped. */
  overlay = new THREE.Scene();
  camera = new THREE.PerspectiveCamera(FOV_Y_DEGREES);
  bounds = new THREE.Sphere(undefined, 1);
  /** @type {(() => void)[]} Called after each frame. */
  onDrawn = [];
  #lamp = new THREE.DirectionalLight(0xffffff, 1.5);
  #isFrameDue = false;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.renderer = new THREE.WebGLRenderer({ canvas, antialias: true, alpha: true });
    this.renderer.autoClear = false;
    this.camera.position.z = 1;
    this.controls = Object.assign(new OrbitControls(this.camera, canvas), { zoomToCursor: true });
    this.controls.addEventListener("change", () => this.redraw());
    this.scene.add(this.#lamp, new THREE.HemisphereLight(0xffffff, 0x9aa0aa, 1.7));
    canvas.addEventListener("webglcontextrestored", () => this.redraw());
    new ResizeObserver(() => this.#resize()).observe(canvas);
    this.#resize();
  }

  /** Whether the picture is of the scene and the camera as they are now. */
  get isDrawn() {
    return !this.#isFrameDue;
  }

  redraw() {
    if (this.#isFrameDue) return;
    this.#isFrameDue = true;
    requestAnimationFrame(() => {
      this.#isFrameDue = false;
      this.#draw();
      for (const listener of this.onDrawn) listener();
    });
  }

  /** @param {THREE.Box3} box Around all that can be drawn. */
  setBounds(box) {
    box.getBoundingSphere(this.bounds).radius ||= 1;
    [this.controls.minDistance, this.controls.maxDistance] = ZOOM_RANGE.map((radii) => radii * this.bounds.radius);
  }

  /**
   * @param {THREE.Vector3Like} eye
   * @param {THREE.Vector3Like} target
   */
  look(eye, target) {
    this.camera.position.copy(eye);
    this.controls.target.copy(target);
    this.controls.update();
    this.redraw();
  }

  /** Looks from above one corner, and more steeply on an upright screen, which that fills better. */
  turnHome() {
    this.look(this.camera.aspect < 1 ? { x: 0.8, y: 0.85, z: 0.5 } : { x: 0.55, y: 0.5, z: 0.75 }, { x: 0, y: 0, z: 0 });
  }

  /** @param {THREE.Box3[]} boxes The camera moves, without turning, to where they just fit. */
  fit(boxes) {
    if (boxes.length === 0) return;
    const { quaternion, aspect } = this.camera;
    const cameraFromScene = quaternion.clone().invert();
    const slope = Math.tan(THREE.MathUtils.degToRad(FOV_Y_DEGREES / 2));
    const [slopeX, slopeY] = [slope * aspect * FIT_SHARES[0], slope * FIT_SHARES[1]];
    // Each side of the frustum is pushed out until it touches a corner.
    let [right, left, top, bottom] = [-Infinity, -Infinity, -Infinity, -Infinity];
    const [around, corner] = [new THREE.Box3(), new THREE.Vector3()];
    for (const { min, max } of boxes) {
      for (let bits = 0; bits < 8; bits++) {
        corner.set((bits & 1 ? max : min).x, (bits & 2 ? max : min).y, (bits & 4 ? max : min).z);
        const { x, y, z } = corner.applyQuaternion(cameraFromScene);
        [right, left] = [Math.max(right, slopeX * z + x), Math.max(left, slopeX * z - x)];
        [top, bottom] = [Math.max(top, slopeY * z + y), Math.max(bottom, slopeY * z - y)];
        around.expandByPoint(corner);
      }
    }
    const middleZ = (around.min.z + around.max.z) / 2;
    // A lone point fits from anywhere.
    const leastZ = around.max.z + NEAR_SHARE * (around.getSize(corner).length() || this.bounds.radius);
    const eyeZ = Math.max((right + left) / 2 / slopeX, (top + bottom) / 2 / slopeY, leastZ);
    const eye = new THREE.Vector3((right - left) / 2, (top - bottom) / 2, eyeZ);
    const target = eye.clone().setZ(middleZ);
    this.look(eye.applyQuaternion(quaternion), target.applyQuaternion(quaternion));
  }

  /** @param {THREE.Vector3} point What is orbited moves to its depth, so that a zoom neither stalls before it nor passes through. */
  focusOn(point) {
    const [{ position }, forward] = [this.camera, this.camera.getWorldDirection(new THREE.Vector3())];
    this.controls.target.copy(position).addScaledVector(forward, point.clone().sub(position).dot(forward));
  }

  /** @param {boolean} isOn Whether the left button and a single finger move the camera. Two fingers always do. */
  letDragOrbit(isOn) {
    this.controls.mouseButtons.LEFT = isOn ? THREE.MOUSE.ROTATE : null;
    this.controls.touches.ONE = isOn ? THREE.TOUCH.ROTATE : null;
  }

  #draw() {
    const { renderer, camera, bounds } = this;
    camera.near = NEAR_SHARE * this.controls.getDistance();
    camera.far = camera.near + camera.position.distanceTo(bounds.center) + 2 * bounds.radius;
    camera.updateProjectionMatrix();
    // From over the viewer's left shoulder.
    this.#lamp.position.set(-0.5, 0.6, 0.8).applyQuaternion(camera.quaternion);
    renderer.clear();
    renderer.render(this.scene, camera);
    const { clippingPlanes } = renderer;
    renderer.clippingPlanes = [];
    renderer.render(this.overlay, camera);
    renderer.clippingPlanes = clippingPlanes;
  }

  #resize() {
    const { clientWidth, clientHeight } = this.renderer.domElement;
    if (clientWidth === 0 || clientHeight === 0) return;
    this.renderer.setDrawingBufferSize(clientWidth, clientHeight, devicePixelRatio);
    this.camera.aspect = clientWidth / clientHeight;
    this.redraw();
  }
}

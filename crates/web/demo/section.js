// A section: one of three.js's clip planes, and the caps that snappick finds for it.

import * as THREE from "three";
import { byId, inputById, radio } from "./dom.js";
import { elementOf } from "./model.js";
import { SELECTED_COLOR } from "./shapes.js";
import { inUnit, metresOf, onUnitChange, unit } from "./units.js";

/** @import { Cap, Vec3 } from "snappick" */
/** @import { Picking } from "snappick/three" */
/** @import { Axis } from "./coordinates.js" */
/** @import { Element, Model } from "./model.js" */
/** @import { Shape } from "./shapes.js" */
/** @import { Stage } from "./stage.js" */

// Seen from the side that is cut away, caps are before all else. So they need no depth test, and do not fight where they overlap.
const FILL = new THREE.MeshBasicMaterial({ color: 0x2f3a48, depthTest: false });
const SELECTED_FILL = new THREE.MeshBasicMaterial({ color: SELECTED_COLOR, depthTest: false });
const OUTLINE = new THREE.LineBasicMaterial({ color: 0x76859a, depthTest: false });
const ANYWHERE = { clientX: 0, clientY: 0 };

/**
 * @param {Vec3[]} points
 * @param {THREE.Vector3} origin They are stored relative to it, since f32 is too coarse for map coordinates.
 */
function geometryOf(points, origin) {
  return new THREE.BufferGeometry().setFromPoints(points.map((point) => new THREE.Vector3(...point).sub(origin)));
}

/** @param {Cap} cap */
const sizeOf = ({ rings }) => new THREE.Box3().setFromArray(rings[0].flat()).getSize(new THREE.Vector3()).length();

export class Section {
  #plane = new THREE.Plane();
  /** @type {Axis | undefined} */
  #axis;
  /** Along the axis, in the model's coordinates. */
  #placeM = 0;
  #caps = new THREE.Group();
  /** @type {Map<THREE.Mesh, Element | null>} */
  #fills = new Map();
  /** @type {Set<Element>} */
  #selected = new Set();
  #stage;
  #picking;

  /**
   * @param {Stage} stage
   * @param {Picking} picking
   */
  constructor(stage, picking) {
    this.#stage = stage;
    this.#picking = picking;
    stage.overlay.add(this.#caps);
    stage.scene.onBeforeRender = () => (this.#caps.visible = this.#plane.distanceToPoint(stage.camera.position) < 0);
    const [slider, field] = [inputById("cut-slider"), inputById("cut-place")];
    byId("section").onchange = () => this.update();
    slider.oninput = () => this.#moveTo(slider.valueAsNumber);
    field.onchange = () => this.#moveTo(metresOf(field.value) ?? this.#placeM);
    byId("cut-flip").onclick = () => {
      this.#plane.negate();
      this.update();
    };
    onUnitChange(() => this.#showPlace());
  }

  /** @param {Model} model It starts uncut, and its first cut is a plan. */
  reset({ coordinates: { axes }, bounds }) {
    inputById("section").checked = false;
    const vertical = axes.find(({ direction }) => direction.y === 1) ?? axes[0];
    const buttons = axes.map((axis) =>
      radio(axis.name, { name: "axis", checked: axis === vertical, onclick: () => this.#cutAcross(axis, bounds) }),
    );
    byId("cut-axes").replaceChildren(...buttons);
    this.#cutAcross(vertical, bounds);
  }

  /** To be called when what is cut has changed. */
  update() {
    const isOn = inputById("section").checked;
    byId("cut").hidden = !isOn;
    this.#stage.renderer.clippingPlanes = isOn ? [this.#plane] : [];
    this.#picking.update();
    this.#drawCaps(isOn ? this.#picking.picker.sync.caps(this.#picking.view(ANYWHERE).view) : []);
    this.#stage.redraw();
  }

  /** @param {Set<Element>} selected */
  tint(selected) {
    this.#selected = selected;
    for (const [fill, element] of this.#fills) fill.material = element && selected.has(element) ? SELECTED_FILL : FILL;
  }

  /**
   * Through the middle, taking away the half that is nearer the camera.
   * @param {Axis} axis
   * @param {THREE.Box3} bounds
   */
  #cutAcross(axis, bounds) {
    this.#axis = axis;
    const [a, b, eye] = [bounds.min, bounds.max, this.#stage.camera.position].map((point) => axis.direction.dot(point) + axis.offsetM);
    Object.assign(inputById("cut-slider"), { min: Math.min(a, b), max: Math.max(a, b) });
    this.#plane.normal.copy(axis.direction).multiplyScalar(axis.direction.y === 1 || eye > (a + b) / 2 ? -1 : 1);
    this.#moveTo((a + b) / 2);
  }

  /** @param {number} placeM It is kept within the model, and to the decimals that are shown, so that the cut is where it is said to be. */
  #moveTo(placeM) {
    if (!this.#axis) return;
    const { min, max } = inputById("cut-slider");
    this.#placeM = Number(inUnit(THREE.MathUtils.clamp(placeM, Number(min), Number(max)))) * unit().metres;
    this.#plane.constant = -this.#plane.normal.dot(this.#axis.direction) * (this.#placeM - this.#axis.offsetM);
    this.#showPlace();
    this.update();
  }

  #showPlace() {
    inputById("cut-slider").valueAsNumber = this.#placeM;
    inputById("cut-place").value = inUnit(this.#placeM);
    byId("cut-unit").textContent = unit().symbol;
  }

  /** @param {Cap[]} caps */
  #drawCaps(caps) {
    for (const { geometry } of /** @type {Shape[]} */ (this.#caps.children)) geometry.dispose();
    this.#caps.clear();
    this.#fills.clear();
    const origin = this.#caps.position.copy(this.#stage.bounds.center);
    for (const cap of caps) {
      // The smaller is drawn over the larger, as a bar's over its beam's, since that is the one that is picked.
      const fill = Object.assign(new THREE.Mesh(geometryOf(cap.triangles.flat(), origin)), { renderOrder: -sizeOf(cap) });
      this.#fills.set(fill, elementOf(this.#picking.locate(cap)));
      this.#caps.add(fill);
    }
    const rings = caps.flatMap((cap) => cap.rings);
    const sides = rings.flatMap((ring) => ring.flatMap((point, i) => [point, ring[(i + 1) % ring.length]]));
    this.#caps.add(new THREE.LineSegments(geometryOf(sides, origin), OUTLINE));
    this.tint(this.#selected);
  }
}

// Draws measurements and the snap marker over the picture, where nothing hides them and their lines keep their width.

import { Vector3 } from "three";
import { byId, make } from "./dom.js";

/** @import { Vec3 } from "snappick" */
/** @import { PerspectiveCamera } from "three" */
/** @typedef {{ x: number, y: number }} Px */
/** @typedef {Px & { width: number, height: number }} Rectangle */
/** @typedef {{ ends: [Vec3, Vec3], text: string }} Leg A dashed line. */

/**
 * In the scene.
 * @typedef {object} Figure
 * @property {"taken" | "draft" | "snap"} style
 * @property {Vec3[]} points
 * @property {Vec3[][]} lines
 * @property {Leg[]} [legs]
 * @property {boolean} [isFilled]
 * @property {{ at: Vec3, text: string }} [label]
 */

const GAP_PX = 4;
/** How far a figure must stand out from under its label. */
const MARGIN_PX = 12;
/** Labels make way upwards, except in this share of the picture's top, where they would leave it. */
const TOP_SHARE = 1 / 3;

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 */
function svg(tag, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return element;
}

/** @type {(a: Rectangle, b: Rectangle) => boolean} */
const overlap = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

/**
 * Whether a label leaves too little of a figure to be seen.
 * @type {(label: Rectangle, outline: Px[]) => boolean}
 */
function wouldCover({ x, y, width, height }, outline) {
  const around = { x: x - MARGIN_PX, y: y - MARGIN_PX, width: width + 2 * MARGIN_PX, height: height + 2 * MARGIN_PX };
  return outline.length > 0 && outline.every((point) => overlap({ ...point, width: 0, height: 0 }, around));
}

export class Marks {
  #camera;
  #size = { width: 0, height: 0 };
  /** @type {(Rectangle & { element: HTMLElement })[]} */
  #labels = [];

  /** @param {PerspectiveCamera} camera */
  constructor(camera) {
    this.#camera = camera;
  }

  /** @param {Figure[]} figures They replace those that were drawn before. */
  draw(figures) {
    this.#size = byId("labels").getBoundingClientRect();
    byId("marks").replaceChildren(...figures.map((figure) => this.#drawing(figure)));
    byId("labels").replaceChildren();
    this.#labels = [];
    for (const figure of figures) this.#labelValue(figure);
    for (const leg of figures.flatMap(({ legs = [] }) => legs)) this.#labelLeg(leg);
    for (const { element, x, y } of this.#labels) element.style.translate = `${Math.round(x)}px ${Math.round(y)}px`;
  }

  /** @param {Figure} figure */
  #drawing({ style, points, lines, legs = [], isFilled }) {
    const [group, d] = [svg("g", { class: style }), lines.map((line) => this.#path(line)).join("")];
    if (isFilled) group.append(svg("path", { class: "face", d }));
    const steps = legs.map(({ ends }) => this.#path(ends)).join("");
    group.append(svg("path", { class: "under-leg", d: steps }), svg("path", { class: "leg", d: steps }));
    group.append(svg("path", { class: "halo", d }), svg("path", { d }));
    for (const { x, y } of points.flatMap((point) => this.#project([point]))) group.append(svg("circle", { cx: x, cy: y }));
    return group;
  }

  /**
   * A label that is centred on a point, as far as the picture allows. There is none if the point is outside.
   * @param {Vec3} point
   * @param {string} text
   * @param {string} className
   */
  #labelAt(point, text, className) {
    const [[at], picture] = [this.#project([point]), this.#size];
    if (!at || at.x < 0 || at.y < 0 || at.x > picture.width || at.y > picture.height) return null;
    const element = byId("labels").appendChild(make("div", { className }, text));
    const { offsetWidth: width, offsetHeight: height } = element;
    const x = Math.max(0, Math.min(at.x - width / 2, picture.width - width));
    return { element, x, y: at.y - height / 2, width, height, at };
  }

  /** @param {Figure} figure Its label moves until it is clear of the others, and then has a line back to its place. */
  #labelValue({ style, label, points, lines }) {
    const own = label && this.#labelAt(label.at, label.text, style);
    if (!own) return;
    const outline = [points, ...lines].flatMap((line) => this.#project(line));
    const { at, height } = own;
    /** @type {(top: number, bottom: number) => void} */
    const pass = (top, bottom) => void (own.y = at.y < TOP_SHARE * this.#size.height ? bottom + GAP_PX : top - height - GAP_PX);
    if (wouldCover(own, outline)) {
      const ys = outline.map(({ y }) => y).sort((a, b) => a - b);
      pass(ys[0] - GAP_PX, ys[ys.length - 1] + GAP_PX);
    }
    const firstY = own.y;
    for (let other; (other = this.#labels.find((label) => overlap(label, own))); ) pass(other.y, other.y + other.height);
    if (own.y !== firstY) byId("marks").append(svg("line", { class: style, x1: at.x, y1: at.y, x2: at.x, y2: own.y + height / 2 }));
    this.#labels.push(own);
  }

  /** @param {Leg} leg It goes without a label where there is no room for one. */
  #labelLeg({ ends: [from, to], text }) {
    const own = this.#labelAt(new Vector3(...from).lerp(new Vector3(...to), 0.5).toArray(), text, "leg");
    if (!own) return;
    if (wouldCover(own, this.#project([from, to])) || this.#labels.some((label) => overlap(label, own))) own.element.remove();
    else this.#labels.push(own);
  }

  /** @param {Vec3[]} line */
  #path(line) {
    return this.#project(line).map(({ x, y }, i) => `${i === 0 ? "M" : "L"}${x.toFixed(1)} ${y.toFixed(1)}`).join("");
  }

  /**
   * What lies before the near plane of a polyline, in the picture.
   * @param {Vec3[]} line
   * @returns {Px[]}
   */
  #project(line) {
    const { matrixWorldInverse, projectionMatrix, near } = this.#camera;
    const inView = line.map((point) => new Vector3(...point).applyMatrix4(matrixWorldInverse));
    const kept = inView.flatMap((point, i) => {
      const [before, isKept] = [inView[i - 1] ?? point, point.z <= -near];
      const crossings = before.z <= -near === isKept ? [] : [before.clone().lerp(point, (-near - before.z) / (point.z - before.z))];
      return isKept ? [...crossings, point.clone()] : crossings;
    });
    return kept.map((point) => {
      const { x, y } = point.applyMatrix4(projectionMatrix);
      return { x: ((1 + x) * this.#size.width) / 2, y: ((1 - y) * this.#size.height) / 2 };
    });
  }
}

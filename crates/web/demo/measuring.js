// Measuring: a snap for each click, and a measure once a tool has all its spots.

import { Vector3 } from "three";
import { byId, closeButton, make, radio } from "./dom.js";
import { isFinger } from "./gestures.js";
import { TOOLS } from "./measures.js";
import { elementOf } from "./model.js";
import { format, inUnit, onUnitChange, unit } from "./units.js";

/** @import { Measurement } from "snappick" */
/** @import { Picking, Snapped } from "snappick/three" */
/** @import { Axis } from "./coordinates.js" */
/** @import { Figure, Leg } from "./marks.js" */
/** @import { Tool } from "./measures.js" */
/** @typedef {Measurement & { tool: Tool }} Taken */

/** The side of the square around the pointer in which targets count. */
const REGION_PX = { mouse: 25, finger: 45 };

/** @type {(a: Taken, b: Taken) => boolean} */
const isSame = (a, b) => a.tool === b.tool && a.value === b.value && String(a.center) === String(b.center);

export class Measuring {
  tool = TOOLS[0];
  /** @type {Taken[]} */
  #taken = [];
  /** @type {Snapped[]} Those of the measurement that is being taken. */
  #spots = [];
  /** @type {Snapped | null} */
  #aimed = null;
  /** @type {Taken | null} What a click would give. */
  #draft = null;
  /** @type {Axis[]} */
  #axes = [];
  #picking;
  #onChange;

  /**
   * @param {Picking} picking
   * @param {() => void} onChange
   */
  constructor(picking, onChange) {
    this.#picking = picking;
    this.#onChange = onChange;
    for (const tool of TOOLS) {
      // Also when it is chosen already, which is how a finger starts over.
      const onclick = () => {
        this.tool = tool;
        this.cancel();
      };
      byId("measures").append(radio(tool.title, { name: "measure", checked: tool === this.tool, onclick }));
    }
    onUnitChange(() => this.#show());
  }

  /** @param {Axis[]} axes Of a new model, to which no measurement so far applies. */
  reset(axes) {
    this.#axes = axes;
    this.#taken = [];
    this.cancel();
  }

  /** Drops the measurement that is being taken, and says whether there was one. */
  cancel() {
    const wasTaking = this.#spots.length > 0;
    this.#spots = [];
    this.aim(null);
    this.#show();
    return wasTaking;
  }

  /** Starts over if a measurement has begun on what is now hidden. A distance needs only its point, and goes on. */
  forgetHidden() {
    if (this.tool.measure !== "distance" && this.#spots.some((spot) => !elementOf(spot)?.visible)) this.cancel();
  }

  /** @param {PointerEvent | null} pointer Gives what a click there takes, which is also what the marker shows. */
  aim(pointer) {
    this.#aimed = pointer && this.#snap(pointer);
    const spots = this.#aimed && !this.#isChosen(this.#aimed) ? [...this.#spots, this.#aimed] : [];
    const draft = spots.length === this.tool.prompts.length && !this.tool.isOfElements ? this.#measure(spots) : null;
    this.#draft = draft && draft.value !== null ? draft : null;
    return this.#aimed;
  }

  /** @param {PointerEvent} event */
  click(event) {
    const spot = this.#snap(event);
    if (!spot || this.#isChosen(spot)) return;
    this.#spots.push(spot);
    const result = this.#spots.length === this.tool.prompts.length ? this.#measure(this.#spots.splice(0)) : null;
    if (result && result.value !== null && !this.#isTaken(result)) this.#taken.push(result);
    this.#show(result?.value === null ? `No ${this.tool.title.toLowerCase()}: ${result.reason}` : "");
  }

  /** @returns {Figure[]} */
  get figures() {
    /** @type {(style: Figure["style"], spots: Snapped[]) => Figure} */
    const markers = (style, spots) => ({
      style,
      points: spots.map(({ hit }) => hit.point),
      lines: spots.flatMap(({ hit }) => (hit.kind === "edge" && hit.edge ? [hit.edge] : [])),
    });
    const latest = this.#taken.at(-1);
    const draft = this.#draft && !this.#isTaken(this.#draft) ? this.#draft : null;
    const figures = [...this.#taken, ...(draft ? [draft] : [])].map((own) => ({
      ...this.#figure(own === draft ? "draft" : "taken", own),
      // More than one set would be a tangle.
      legs: own === (draft ?? latest) ? this.#legs(own) : [],
    }));
    return [...figures, markers("taken", this.#spots), markers("snap", this.#aimed ? [this.#aimed] : [])];
  }

  /** @param {Snapped} spot As after a double click. Nothing is measured from itself. */
  #isChosen(spot) {
    return this.#spots.some((own) => (this.tool.isOfElements ? elementOf(own) === elementOf(spot) : own.point.equals(spot.point)));
  }

  /** @param {Taken} measurement */
  #isTaken(measurement) {
    return this.#taken.some((own) => isSame(own, measurement));
  }

  /** @param {PointerEvent} pointer */
  #snap(pointer) {
    const { modes, measure } = this.tool;
    const region = REGION_PX[isFinger(pointer) ? "finger" : "mouse"];
    const snapped = this.#picking.snap(pointer, { modes, region, previous: isFinger(pointer) ? null : this.#aimed?.hit });
    // A straight edge nearby must not take the place of the round face under the pointer.
    const isBeside = measure === "radius" && snapped?.kind === "edge" && !snapped.hit.arc;
    return isBeside ? this.#picking.snap(pointer, { modes: ["face"], region }) : snapped;
  }

  /** @param {Snapped[]} spots */
  #measure(spots) {
    return { ...this.#picking.measure(this.tool.measure, spots), tool: this.tool };
  }

  /**
   * For a distance, the steps from one end to the other along each of the model's axes.
   * @param {Taken} taken
   * @returns {Leg[]}
   */
  #legs({ tool, points }) {
    if (tool.measure !== "distance") return [];
    const [corner, end] = points.map((point) => new Vector3(...point));
    const span = end.sub(corner);
    return this.#axes.map(({ name, direction }) => ({
      ends: [corner.toArray(), corner.addScaledVector(direction, span.dot(direction)).toArray()],
      text: `Δ${name} ${inUnit(Math.abs(span.dot(direction)))}`,
    }));
  }

  /**
   * @param {Figure["style"]} style
   * @param {Taken} taken
   * @returns {Figure}
   */
  #figure(style, { tool, value, center, points, lines }) {
    const text = [tool.symbol, format(value, tool.quantity)].filter(Boolean).join(" ");
    return { style, points, lines, isFilled: tool.quantity === "area", label: { at: center, text } };
  }

  /** @param {Taken} taken */
  #row(taken) {
    const remove = closeButton("Delete this measurement", () => {
      this.#taken = this.#taken.filter((other) => other !== taken);
      this.#show();
    });
    const { tool, value } = taken;
    const row = make("li", {}, make("span", {}, tool.title), make("b", {}, format(value, tool.quantity)), remove);
    const legs = this.#legs(taken).map(({ text }) => text);
    if (legs.length > 0) row.append(make("small", {}, `${legs.join(", ")} ${unit().symbol}`));
    return row;
  }

  #show(refusal = "") {
    byId("measurements").replaceChildren(...this.#taken.map((taken) => this.#row(taken)));
    Object.assign(byId("prompt"), { textContent: refusal || this.tool.prompts[this.#spots.length], className: refusal && "refused" });
    this.#onChange();
  }
}

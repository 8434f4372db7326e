// The snappick side: hover, select and measure.

import { fromThree } from "snappick";
import { markBox, markLine, markPoint } from "./marks.js";
import * as panel from "./panel.js";

/** @import { Cursor, Hit, Picker, SnapHit, Target, Vec3, View } from "snappick" */
/** @import { Stage } from "./stage.js" */
/** @typedef {{ view: View, cursor: Cursor }} Aim */

/** A press that moves farther is a drag. */
const CLICK_SLOP_PX = 4;

export class Tools {
  /** @type {Target[]} */
  selection = [];
  #picker;
  #stage;
  /** @type {Hit | SnapHit | null} */
  #hovered = null;
  /** @type {Vec3[]} */
  #ends = [];
  /** @type {{ cursor: Cursor, isMarquee: boolean } | null} */
  #press = null;
  #isHovering = false;
  /** @type {Aim | null} */
  #nextHover = null;

  /**
   * @param {Picker} picker
   * @param {Stage} stage
   */
  constructor(picker, stage) {
    this.#picker = picker;
    this.#stage = stage;
    const canvas = stage.renderer.domElement;
    // Before the orbit controls, so that a marquee can turn them off.
    canvas.addEventListener("pointerdown", (event) => this.#down(event), { capture: true });
    canvas.addEventListener("pointermove", (event) => this.#move(event).catch(panel.tellError));
    canvas.addEventListener("pointerup", (event) => this.#up(event).catch(panel.tellError));
    canvas.addEventListener("pointercancel", () => this.#release());
    canvas.addEventListener("pointerleave", () => this.#unhover());
    stage.onDrawn = () => this.#mark();
  }

  get #isMeasuring() {
    return panel.byId("measure").matches(":checked");
  }

  get #snap() {
    return this.#hovered && "kind" in this.#hovered ? this.#hovered : null;
  }

  reset() {
    this.#select([]);
    this.#unhover();
    this.#ends = [];
    panel.tellDistance(this.#isMeasuring ? this.#ends : null);
  }

  #unhover() {
    this.#hovered = this.#nextHover = null;
    this.#stage.highlight("hover", []);
    panel.tellHover(null);
  }

  /** @param {Aim} aim */
  #ask({ view, cursor }) {
    if (!this.#isMeasuring) return this.#picker.pick(view, cursor);
    return this.#picker.snap(view, cursor, { previous: this.#snap });
  }

  /** @param {PointerEvent} event */
  #down(event) {
    if (event.button !== 0) return;
    this.#press = { cursor: fromThree(this.#stage.camera, event).cursor, isMarquee: event.shiftKey };
    this.#stage.controls.enabled = !event.shiftKey;
    this.#stage.renderer.domElement.setPointerCapture(event.pointerId);
  }

  /** @param {PointerEvent} event */
  async #move(event) {
    const aim = fromThree(this.#stage.camera, event);
    if (this.#press?.isMarquee) markBox("marquee", this.#press.cursor, aim.cursor);
    if (event.buttons !== 0) return;
    // One question at a time, and then only the newest.
    this.#nextHover = aim;
    if (this.#isHovering) return;
    this.#isHovering = true;
    try {
      while (this.#nextHover) await this.#hover(this.#nextHover);
    } finally {
      this.#isHovering = false;
    }
  }

  /** @param {Aim} aim */
  async #hover(aim) {
    this.#nextHover = null;
    const start = performance.now();
    const hit = await this.#ask(aim);
    panel.tellHover(hit, performance.now() - start);
    const isSame = hit?.model === this.#hovered?.model && hit?.localId === this.#hovered?.localId;
    if (!isSame) this.#stage.highlight("hover", hit ? [hit] : []);
    this.#hovered = hit;
    this.#mark();
  }

  #release() {
    this.#press = null;
    this.#stage.controls.enabled = true;
    markBox("marquee", null, null);
  }

  /** @param {PointerEvent} event */
  async #up(event) {
    const [press, aim] = [this.#press, fromThree(this.#stage.camera, event)];
    this.#release();
    if (!press) return;
    if (Math.hypot(...press.cursor.map((value, axis) => value - aim.cursor[axis])) > CLICK_SLOP_PX) {
      if (press.isMarquee) this.#select(await this.#picker.select(aim.view, [press.cursor, aim.cursor]));
      return;
    }
    const hit = await this.#ask(aim);
    if (!this.#isMeasuring) return this.#select(hit ? [hit] : []);
    if (!hit) return;
    this.#ends = this.#ends.length === 1 ? [...this.#ends, hit.point] : [hit.point];
    panel.tellDistance(this.#ends);
    this.#mark();
  }

  /** @param {Target[]} items */
  #select(items) {
    this.selection = items;
    this.#stage.highlight("selection", items);
    panel.tellSelection(items);
  }

  #mark() {
    const at = (/** @type {Vec3 | undefined} */ point) => (point ? this.#stage.project(point) : null);
    const [snap, [from, to]] = [this.#snap, this.#ends];
    markPoint("marker", at(snap?.point));
    markLine("edge", at(snap?.edge?.[0]), at(snap?.edge?.[1]));
    markPoint("from", at(from));
    markPoint("to", at(to));
    markLine("tape", at(from), at(to ?? snap?.point));
  }
}

// Selecting and hiding. Elements are hidden and tinted as in any three.js app, and the adapter follows by itself.

import { byId, make } from "./dom.js";
import { isFinger } from "./gestures.js";
import { shortened } from "./messages.js";
import { elementOf } from "./model.js";

/** @import { Picking } from "snappick/three" */
/** @import { Element } from "./model.js" */

/** How near a miss still counts, which is what lets lines and points be hit. */
const REACH_PX = { mouse: 3, finger: 14 };

/** Exporters write 47.1499189999998 for 47.149919. */
const SIGNIFICANT_DIGITS = 12;

/** @param {unknown} value Of a property. */
function text(value) {
  if (typeof value === "number" && !Number.isInteger(value)) return String(Number(value.toPrecision(SIGNIFICANT_DIGITS)));
  return value instanceof Object ? JSON.stringify(value) : String(value ?? "");
}

/**
 * The rows of a table. A value that is an object, as a property set is, becomes a heading and more rows.
 * @param {[string, unknown][]} entries
 * @returns {HTMLElement[]}
 */
function rows(entries) {
  const isGroup = (/** @type {unknown} */ value) => value instanceof Object && !Array.isArray(value);
  const values = entries.filter(([, value]) => !isGroup(value));
  const groups = entries.filter(([, value]) => isGroup(value));
  return [
    ...values.flatMap(([name, value]) => [make("dt", {}, name), make("dd", {}, text(value))]),
    ...groups.flatMap(([name, group]) => [make("dt", { className: "group" }, name), ...rows(Object.entries(Object(group)))]),
  ];
}

/** @param {Element[]} elements */
const titles = (elements) => shortened(elements.map(({ title }) => title)).map((title) => make("dd", { className: "whole" }, title));

export class Selecting {
  /** @type {Set<Element>} */
  selected = new Set();
  /** @type {Element | null} */
  #hovered = null;
  #picking;
  #onRepaint;

  /**
   * @param {Picking} picking
   * @param {() => void} onRepaint
   */
  constructor(picking, onRepaint) {
    this.#picking = picking;
    this.#onRepaint = onRepaint;
  }

  /** @param {MouseEvent} pointer */
  aim(pointer) {
    return this.#picking.pick(pointer) ?? this.#picking.pick(pointer, { radius: REACH_PX[isFinger(pointer) ? "finger" : "mouse"] });
  }

  /** @param {Element | null} element */
  hover(element) {
    if (element === this.#hovered) return;
    const changed = [this.#hovered, element];
    this.#hovered = element;
    this.#repaint(changed);
  }

  /** @param {PointerEvent} event With Shift it adds to the selection, or takes away. */
  click(event) {
    const element = elementOf(this.aim(event));
    const next = new Set(event.shiftKey ? this.selected : []);
    if (element && !next.delete(element)) next.add(element);
    this.select(next);
  }

  /**
   * Selects what shows in a box. With Shift that is added.
   * @param {PointerEvent} from
   * @param {PointerEvent} to
   */
  box(from, to) {
    const [{ view, cursor }, { cursor: opposite }] = [this.#picking.view(from), this.#picking.view(to)];
    const found = this.#picking.picker.sync.select(view, [cursor, opposite]);
    const elements = found.flatMap((answer) => elementOf(this.#picking.locate(answer)) ?? []);
    this.select([...(from.shiftKey ? this.selected : []), ...elements]);
  }

  /** @param {Iterable<Element>} elements */
  select(elements) {
    const before = this.selected;
    this.selected = new Set(elements);
    this.#repaint([...before, ...this.selected]);
    const [first, ...others] = this.selected;
    byId("selection").textContent = others.length > 0 ? `${this.selected.size} elements` : (first?.title ?? "Nothing");
    byId("properties").replaceChildren(...(others.length > 0 ? titles([...this.selected]) : rows(first?.properties ?? [])));
    byId("hide").toggleAttribute("disabled", !first);
  }

  /** @param {(Element | null)[]} elements */
  #repaint(elements) {
    for (const element of elements) {
      element?.paint(this.selected.has(element) ? "selected" : element === this.#hovered ? "hovered" : "plain");
    }
    this.#onRepaint();
  }
}

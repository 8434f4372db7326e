// Tells clicks and taps from drags and pinches.

/**
 * @typedef {object} Listeners
 * @property {(event: PointerEvent) => void} press A first button or finger is down. This comes before the orbit controls hear of it.
 * @property {(from: PointerEvent, to: PointerEvent) => void} drag
 * @property {(from: PointerEvent, to: PointerEvent) => void} drop The end of a drag.
 * @property {() => void} cancel The press has become a pinch, or the browser has taken it over.
 * @property {(middle: PointerEvent) => void} pinch A second finger is down.
 * @property {(press: PointerEvent) => void} click With the place of the press, where the marker has stayed since.
 * @property {(event: PointerEvent | null) => void} hover With `null` when the pointer has left.
 */

/** A press that ever gets farther from its start is a drag, even if it comes back. */
const SLOP_PX = { mouse: 4, finger: 10 };

/** @param {MouseEvent} event */
export const isFinger = (event) => event instanceof PointerEvent && event.pointerType === "touch";

/** @type {(a: PointerEvent, b: PointerEvent) => PointerEvent} */
const between = (a, b) =>
  new PointerEvent(a.type, { pointerType: a.pointerType, clientX: (a.clientX + b.clientX) / 2, clientY: (a.clientY + b.clientY) / 2 });

/**
 * @param {HTMLElement} canvas
 * @param {Listeners} on
 */
export function listenForGestures(canvas, on) {
  /** @type {{ start: PointerEvent, isDrag: boolean } | null} */
  let press = null;

  function cancel() {
    press = null;
    on.cancel();
  }

  /** @param {PointerEvent} event */
  function down(event) {
    // Only the first finger is primary, until all are lifted.
    if (!event.isPrimary && press) on.pinch(between(press.start, event));
    if (!event.isPrimary || event.button !== 0) return cancel();
    press = { start: event, isDrag: false };
    canvas.setPointerCapture(event.pointerId);
    on.press(event);
  }

  canvas.addEventListener("pointerdown", down, { capture: true });
  canvas.addEventListener("pointermove", (event) => {
    if (event.buttons === 0) return on.hover(event);
    if (press?.start.pointerId !== event.pointerId) return;
    const { start } = press;
    const distancePx = Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY);
    press.isDrag ||= distancePx > SLOP_PX[isFinger(event) ? "finger" : "mouse"];
    if (press.isDrag) on.drag(start, event);
  });
  canvas.addEventListener("pointerup", (event) => {
    if (press?.start.pointerId === event.pointerId) {
      if (press.isDrag) on.drop(press.start, event);
      else on.click(press.start);
      press = null;
    }
    if (!isFinger(event)) on.hover(event);
  });
  canvas.addEventListener("pointercancel", cancel);
  // A finger leaves as it lifts, and what it has tapped should stay in view.
  canvas.addEventListener("pointerleave", (event) => isFinger(event) || on.hover(null));
}

// Views from three.js, which is described here and never imported.

import * as check from "./check.js";
import type { Cursor, PlaneLike, View } from "./types.js";

export interface ThreeCamera {
  matrixWorldInverse: { elements: ArrayLike<number> };
  projectionMatrix: { elements: ArrayLike<number> };
  coordinateSystem?: number;
  reversedDepth?: boolean;
  updateWorldMatrix(parents: boolean, children: boolean): void;
}

/** An `HTMLCanvasElement`, described so that projects without the DOM's types compile. */
interface Canvas {
  tagName: string;
  width: number;
}

/** A canvas, or a renderer, whose `clippingPlanes` then apply. */
export type Surface = Canvas | { domElement: Canvas; clippingPlanes?: readonly PlaneLike[] };

/** A pointer, mouse or wheel event, or a `Touch`. */
export interface Pointer {
  clientX: number;
  clientY: number;
  target?: unknown;
}

const WEBGPU_COORDINATE_SYSTEM = 2001;

const isCanvas = (value: unknown): value is HTMLCanvasElement =>
  (value as Element | null | undefined)?.tagName === "CANVAS";

/** The part of the window in which the canvas shows its picture: inside its border and padding. */
function contentBox(canvas: HTMLCanvasElement) {
  const outer = canvas.getBoundingClientRect();
  if (!(outer.width > 0 && outer.height > 0)) throw new Error("the canvas has no area; it must be shown in the page");
  const style = getComputedStyle(canvas);
  // Reading each side costs as much as a pick.
  if (style.padding === "0px" && style.borderWidth === "0px") return outer;
  const px = (property: string) => parseFloat(style.getPropertyValue(property)) || 0;
  const inset = (side: string) => px(`border-${side}-width`) + px(`padding-${side}`);
  const along = (start: number, shown: number, size: string, before: number, after: number) => {
    // A CSS transform scales the rectangle, but not the style's lengths.
    const scale = shown / (px(size) + (style.boxSizing === "border-box" ? 0 : before + after));
    return [start + before * scale, shown - (before + after) * scale];
  };
  const [left, width] = along(outer.left, outer.width, "width", inset("left"), inset("right"));
  const [top, height] = along(outer.top, outer.height, "height", inset("top"), inset("bottom"));
  return { left, top, width, height };
}

function read(camera: ThreeCamera, surface: unknown) {
  if (typeof camera?.updateWorldMatrix !== "function") check.refuse("camera", "a three.js camera", camera);
  const { domElement, clippingPlanes } = isCanvas(surface) ? { domElement: surface } : Object(surface);
  if (!isCanvas(domElement)) check.refuse("surface", "the canvas or the renderer", surface);
  // Controls move the camera between frames, and only rendering would bring its matrices up to date.
  camera.updateWorldMatrix(true, false);
  const { left, top, width, height } = contentBox(domElement);
  const zeroToOne = camera.coordinateSystem === WEBGPU_COORDINATE_SYSTEM || camera.reversedDepth;
  const view: View = {
    camera: {
      viewMatrix: check.matrix(camera.matrixWorldInverse, "camera.matrixWorldInverse"),
      projectionMatrix: check.matrix(camera.projectionMatrix, "camera.projectionMatrix"),
      depth: zeroToOne ? "webgpu" : "webgl",
    },
    viewport: { width, height, pixelRatio: domElement.width / width || 1 },
    clipPlanes: check.each(clippingPlanes ?? [], "clippingPlanes", check.plane),
  };
  return { view, left, top };
}

/** What a three.js camera shows on a canvas now. Cursors in it count from the picture's top left. */
export function viewFromThree(camera: ThreeCamera, surface: Surface): View {
  return read(camera, surface).view;
}

/**
 * The view of a three.js camera, and the cursor of a pointer event in it.
 *
 * ```js
 * const { view, cursor } = fromThree(camera, event);
 * const hit = await picker.pick(view, cursor);
 * ```
 *
 * @param surface Needed if the event's target is not the canvas, or for a renderer's clip planes.
 */
export function fromThree(camera: ThreeCamera, event: Pointer, surface?: Surface): { view: View; cursor: Cursor } {
  const { clientX, clientY, target } = check.fields(event, "event");
  const [x, y] = [check.finite(clientX, "event.clientX"), check.finite(clientY, "event.clientY")];
  if (surface === undefined && !isCanvas(target)) {
    throw new TypeError("the event's target is not a canvas; give the canvas or the renderer as the third argument");
  }
  const { view, left, top } = read(camera, surface ?? target);
  return { view, cursor: [x - left, y - top] };
}

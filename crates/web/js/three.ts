// Views from three.js, which is described here and never imported.

import { contentBox, isCanvas, type Rectangle } from "./canvas.js";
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

/** A canvas, or a renderer, whose viewport and `clippingPlanes` then apply. */
export type Surface = Canvas | { domElement: Canvas; clippingPlanes?: readonly PlaneLike[] };

/** A pointer, mouse or wheel event, or a `Touch`. */
export interface Pointer {
  clientX: number;
  clientY: number;
  target?: unknown;
}

const WEBGPU_COORDINATE_SYSTEM = 2001;

/** x, y, width and height, as three.js keeps a viewport. */
type Vector4Like = { x: number; y: number; z: number; w: number };

interface Renderer {
  isWebGPURenderer?: boolean;
  getViewport?(target: { copy(viewport: Vector4Like): Vector4Like }): Vector4Like;
  getPixelRatio?(): number;
}

/**
 * @internal The part of the picture that a camera draws into, in shares of its width and height from the top left: the camera's own
 * `viewport`, as those of an `ArrayCamera` have, or else the renderer's.
 */
export function viewportShares(camera: ThreeCamera, renderer: Renderer, canvas: HTMLCanvasElement): Rectangle {
  const own = (camera as { viewport?: Vector4Like }).viewport;
  const viewport = own ?? renderer.getViewport?.({ copy: (viewport) => viewport });
  if (!viewport || !(canvas.width > 0 && canvas.height > 0)) return { left: 0, top: 0, width: 1, height: 1 };
  // WebGLRenderer alone takes a camera's viewport in physical pixels, and counts from the bottom.
  const scale = own && !renderer.isWebGPURenderer ? 1 : (renderer.getPixelRatio?.() ?? 1);
  const share = (length: number, whole: number) => (Math.abs(length * scale - whole) < 1 ? 1 : (length * scale) / whole);
  const [left, y] = [share(viewport.x, canvas.width), share(viewport.y, canvas.height)];
  const [width, height] = [share(viewport.z, canvas.width), share(viewport.w, canvas.height)];
  return { left, top: renderer.isWebGPURenderer ? y : 1 - y - height, width, height };
}

/** @internal Whether those hold a cursor in a picture. */
export function holds({ left, top, width, height }: Rectangle, picture: Rectangle, x: number, y: number): boolean {
  const [across, down] = [x / picture.width - left, y / picture.height - top];
  return across >= 0 && across < width && down >= 0 && down < height;
}

/** @internal What a camera shows in some shares of a canvas's picture. */
export function viewOf(
  camera: ThreeCamera,
  shares: Rectangle,
  picture: Rectangle,
  canvas: HTMLCanvasElement,
  planes: unknown,
): View {
  const zeroToOne = camera.coordinateSystem === WEBGPU_COORDINATE_SYSTEM || camera.reversedDepth;
  const [x, y] = [shares.left * picture.width, shares.top * picture.height];
  return {
    camera: {
      viewMatrix: check.matrix(camera.matrixWorldInverse, "camera.matrixWorldInverse"),
      projectionMatrix: check.matrix(camera.projectionMatrix, "camera.projectionMatrix"),
      depth: zeroToOne ? "webgpu" : "webgl",
    },
    viewport: {
      width: shares.width * picture.width,
      height: shares.height * picture.height,
      pixelRatio: canvas.width / picture.width || 1,
      ...((x !== 0 || y !== 0) && { x, y }),
    },
    clipPlanes: check.each(planes ?? [], "clippingPlanes", check.plane),
  };
}

/** @param client Where the pointer is in the window. It chooses among the cameras of an `ArrayCamera`. */
function read(given: ThreeCamera, surface: unknown, client?: Cursor): { view: View; cursor: Cursor } {
  if (typeof given?.updateWorldMatrix !== "function") check.refuse("camera", "a three.js camera", given);
  const renderer = isCanvas(surface) ? { domElement: surface } : Object(surface);
  const { domElement: canvas, clippingPlanes } = renderer;
  if (!isCanvas(canvas)) check.refuse("surface", "the canvas or the renderer", surface);
  const picture = contentBox(canvas);
  const [x, y] = client ? [client[0] - picture.left, client[1] - picture.top] : [NaN, NaN];
  const { cameras = [given] } = given as { cameras?: ThreeCamera[] };
  if (cameras.length !== 1 && !(client && cameras.length > 0)) {
    throw new TypeError("an ArrayCamera has no one view; give one of its `cameras`, or use `fromThree`");
  }
  // Where they overlap the last is drawn over the others, and outside them all any gives a miss.
  const camera = cameras.filter((own) => holds(viewportShares(own, renderer, canvas), picture, x, y)).at(-1) ?? cameras[0];
  // Controls move the camera between frames, and only rendering would bring its matrices up to date.
  camera.updateWorldMatrix(true, false);
  return { view: viewOf(camera, viewportShares(camera, renderer, canvas), picture, canvas, clippingPlanes), cursor: [x, y] };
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
 * @param surface Needed if the event's target is not the canvas, or for a renderer's viewport and clip planes.
 */
export function fromThree(camera: ThreeCamera, event: Pointer, surface?: Surface): { view: View; cursor: Cursor } {
  const { clientX, clientY, target } = check.fields(event, "event");
  const [x, y] = [check.finite(clientX, "event.clientX"), check.finite(clientY, "event.clientY")];
  if (surface === undefined && !isCanvas(target)) {
    throw new TypeError("the event's target is not a canvas; give the canvas or the renderer as the third argument");
  }
  return read(camera, surface ?? target, [x, y]);
}

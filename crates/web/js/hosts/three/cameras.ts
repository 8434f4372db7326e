// The cameras that draw a scene, each with its view as it was last drawn.

import { Vector3 } from "three";
import type * as THREE from "three";
import { contentBox, hasInsets, type Rectangle } from "../../canvas.js";
import { holds, type Pointer, viewOf, viewportShares } from "../../three.js";
import type { Cursor, View } from "../../types.js";
import { prepareView } from "../../view.js";
import type { Lens } from "./geometry.js";
import { Watch } from "./watch.js";

/** A WebGLRenderer or a WebGPURenderer. */
export interface Renderer {
  domElement: HTMLCanvasElement;
  info: { calls?: number; render: object };
  isWebGPURenderer?: boolean;
  clippingPlanes?: THREE.Plane[];
  localClippingEnabled?: boolean;
}

/** A camera of its own, or one of an ArrayCamera. */
export class Eye {
  /** Its viewport, in shares of the canvas. */
  shares: Rectangle = { left: 0, top: 0, width: 1, height: 1 };
  readonly position = new Vector3();
  readonly #watch = new Watch();
  #view: View | undefined;
  #size: [number, number] = [0, 0];

  constructor(
    readonly camera: THREE.Camera,
    /** It draws what is in a layer of each of these. */
    readonly layers: THREE.Layers[],
    readonly renderer: Renderer,
  ) {}

  /** Notes whether the view is still the same. */
  look(shares: Rectangle): void {
    const { camera, renderer } = this;
    this.shares = shares;
    const watch = this.#watch.seeEach(camera.matrixWorldInverse.elements).seeEach(camera.projectionMatrix.elements);
    watch.see(shares.left).see(shares.top).see(shares.width).see(shares.height).see(renderer.domElement.width);
    watch.seePlanes(renderer.clippingPlanes ?? []);
    if (watch.changed()) this.#view = undefined;
    this.position.setFromMatrixPosition(camera.matrixWorld);
  }

  view(picture: Rectangle, caps: boolean): View {
    if (this.#view && this.#size[0] === picture.width && this.#size[1] === picture.height) return this.#view;
    const { domElement, clippingPlanes } = this.renderer;
    this.#size = [picture.width, picture.height];
    return (this.#view = prepareView({ ...viewOf(this.camera, this.shares, picture, domElement, clippingPlanes), caps }));
  }

  /** @param cssPerPx The size of one of the canvas's pixels in the page. */
  lens(cssPerPx: number): Lens {
    const { width, height } = this.renderer.domElement;
    const { elements } = this.camera.projectionMatrix;
    return {
      heightPx: this.shares.height * height * cssPerPx,
      heightShare: this.shares.height,
      pixelRatio: 1 / cssPerPx,
      halfHeight: 1 / elements[5],
      stretch: (elements[0] * this.shares.width * width) / (elements[5] * this.shares.height * height),
      isPerspective: elements[11] !== 0,
      sizesPoints: !this.renderer.isWebGPURenderer,
    };
  }
}

export class Cameras {
  #eyes: Eye[] = [];
  /** The viewport that the renderer had when each camera last drew the scene. */
  readonly #drawnInto = new WeakMap<THREE.Camera, Rectangle>();
  #latest = 0;
  /** What takes as long to ask the page as a pick does. It is asked again when the canvas has been resized. */
  #layout: { isInset: boolean; cssWidth: number } | undefined;
  readonly #observers: ResizeObserver[];

  constructor(
    readonly renderer: Renderer,
    readonly caps: boolean,
  ) {
    // A border or padding changes one of the two boxes.
    this.#observers = (["content-box", "border-box"] as const).map((box) => {
      const observer = new ResizeObserver(() => (this.#layout = undefined));
      observer.observe(renderer.domElement, { box });
      return observer;
    });
  }

  close(): void {
    for (const observer of this.#observers) observer.disconnect();
  }

  lensOf(eye: Eye): Lens {
    return eye.lens(this.#measured.cssWidth / this.renderer.domElement.width || 1);
  }

  get #measured(): { isInset: boolean; cssWidth: number } {
    const canvas = this.renderer.domElement;
    return (this.#layout ??= { isInset: hasInsets(canvas), cssWidth: parseFloat(getComputedStyle(canvas).width) });
  }

  /** To be called when a camera has drawn the scene. */
  noteDrawn(camera: THREE.Camera): void {
    this.#drawnInto.set(camera, viewportShares(camera, this.renderer, this.renderer.domElement));
  }

  /** Brings the views of some cameras up to date. */
  look(cameras: readonly THREE.Camera[]): void {
    const { renderer } = this;
    const before = this.#eyes;
    this.#eyes = [];
    for (const camera of cameras) {
      for (const own of (camera as THREE.ArrayCamera).cameras ?? [camera]) {
        const eye = before.find((eye) => eye.camera === own) ?? new Eye(own, [camera.layers, own.layers], renderer);
        eye.look(this.#drawnInto.get(own) ?? viewportShares(own, renderer, renderer.domElement));
        this.#eyes.push(eye);
      }
    }
  }

  /** The eye that was last under the pointer, if that is still there. */
  get latest(): Eye {
    return this.#eyes[this.#latest] ?? this.#eyes[0];
  }

  /** The eye that has drawn what is under a pointer, with its view and the cursor in that. */
  under(pointer?: Pointer): { eye: Eye; view: View; cursor: Cursor } {
    const picture = contentBox(this.renderer.domElement, this.#measured.isInset);
    const cursor: Cursor = pointer ? [pointer.clientX - picture.left, pointer.clientY - picture.top] : [NaN, NaN];
    // Where they overlap the last is drawn over the others, and outside them all any gives a miss.
    for (let i = 0; i < this.#eyes.length; i++) {
      if (holds(this.#eyes[i].shares, picture, cursor[0], cursor[1])) this.#latest = i;
    }
    const eye = this.latest;
    return { eye, view: eye.view(picture, this.caps), cursor };
  }
}

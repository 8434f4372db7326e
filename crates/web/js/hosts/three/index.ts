// snappick for three.js and react-three-fiber.

import { Vector3 } from "three";
import type * as THREE from "three";
import * as check from "../../check.js";
import type { Measure, Measurement, MeasureOptions, NoAnswer, Spot } from "../../measures.js";
import { Picker } from "../../slim.js";
import type { Pointer } from "../../three.js";
import type { AnySnapHit, AnySnapOptions, Cursor, Filter, Hit, View } from "../../types.js";
import { type AdapterOptions, type Warn, warnOnce } from "../warnings.js";
import { wrap } from "../wrap.js";
import { Cameras, type Eye, type Renderer } from "./cameras.js";
import { intersection, locate, type Located } from "./intersections.js";
import { Mirror, type Pass } from "./mirror.js";
import { Raycasting } from "./raycasting.js";

export interface AttachOptions extends AdapterOptions {
  scene: THREE.Scene;
  /** Or several, each of which draws into a viewport of its own. */
  camera: THREE.Camera | readonly THREE.Camera[];
  renderer: Renderer;
  /** With `false`, three.js goes on answering its Raycaster itself. */
  raycaster?: boolean;
  /** For an app that draws caps where clip planes cut solids. Picks, snaps and measures then meet them; a Raycaster does not. */
  caps?: boolean;
}

/** What a Raycaster gives, and our own hit, whose normal is in the world. */
export type Picked = THREE.Intersection & { hit: Hit };
/** One that has found only its lock has no object. */
export type Snapped = Partial<Located> & { kind: AnySnapHit["kind"]; point: THREE.Vector3; hit: AnySnapHit };

type Answer = { object?: number | undefined; instance?: number };

export interface Picking {
  /** It has the scene's meshes, for the queries that are not here. */
  readonly picker: Picker;
  /** Set it when the app changes its camera. */
  camera: AttachOptions["camera"];
  /** What is drawn under a pointer; or with a `radius` in px, the best that is drawn near it. */
  pick(pointer: Pointer, options?: { filter?: Filter; radius?: number }): Picked | null;
  /** The nearest visible corner, edge or other target around a pointer. */
  snap(pointer: Pointer, options?: AnySnapOptions): Snapped | null;
  /** A measure of picks, snaps or points. An instance is measured alone. */
  measure(measure: Measure, spots: Iterable<Picked | Snapped | Spot>, options?: MeasureOptions): Measurement | NoAnswer;
  /** The view under a pointer and the cursor in it, for the picker's own queries, which it brings up to date. */
  view(pointer: Pointer): { view: View; cursor: Cursor };
  /** What one of the picker's answers is of. */
  locate(answer: Answer): Located | undefined;
  /** Follows the scene now. That happens by itself at the first query after each frame. */
  update(): void;
  /** Gives meshes their own `raycast` back, and frees the picker. */
  detach(): void;
}

/** Mirrors a scene, and from then on answers for its meshes when a Raycaster asks. */
export async function attach(options: AttachOptions): Promise<Picking> {
  const { scene, renderer } = check.fields(options, "options", [
    "scene",
    "camera",
    "renderer",
    "raycaster",
    "caps",
    "wasm",
    "onWarning",
  ]);
  if (!Object(scene).isScene) check.refuse("scene", "a three.js Scene", scene);
  if (!(Object(renderer).domElement && Object(renderer).info)) check.refuse("renderer", "a three.js renderer", renderer);
  camerasOf(options.camera);
  check.flag(options.raycaster ?? true, "raycaster");
  check.flag(options.caps ?? false, "caps");
  const warn = warnOnce(options);
  return new Adapter(await Picker.create({ wasm: options.wasm }), options, warn);
}

function camerasOf(value: unknown): THREE.Camera[] {
  const cameras = [value].flat();
  const areCameras = cameras.length > 0 && cameras.every((own) => Object(own).isCamera);
  return areCameras ? (cameras as THREE.Camera[]) : check.refuse("camera", "a three.js camera, or a list of some", value);
}

/** What the mirror was last brought up to date for. */
interface Followed {
  frame: number;
  camera: AttachOptions["camera"];
  eye: Eye;
  pass: Pass;
}

class Adapter implements Picking {
  camera: AttachOptions["camera"];
  readonly #scene: THREE.Scene;
  readonly #renderer: Renderer;
  readonly #warn: Warn;
  readonly #cameras: Cameras;
  readonly #mirror: Mirror;
  readonly #raycasting: Raycasting | undefined;
  readonly #unwrap: () => void;
  #followed: Followed | undefined;
  #isDetached = false;

  constructor(
    readonly picker: Picker,
    { scene, camera, renderer, raycaster = true, caps = false }: AttachOptions,
    warn: Warn,
  ) {
    [this.#scene, this.camera, this.#renderer, this.#warn] = [scene, camera, renderer, warn];
    this.#cameras = new Cameras(renderer, caps);
    this.#mirror = new Mirror(scene, picker.sync);
    this.update();
    const isMirrored = (object: THREE.Object3D) => this.#mirror.takesRays(object, this.#followFrame().pass);
    this.#raycasting = raycaster ? new Raycasting(this.#mirror, renderer, isMirrored) : undefined;
    this.#unwrap = wrap(scene, "onAfterRender", (own) => (...args) => {
      if ((args[0] as unknown) === renderer) this.#cameras.noteDrawn(args[2]);
      own.apply(scene, args);
    });
  }

  pick(pointer: Pointer, options?: { filter?: Filter; radius?: number }): Picked | null {
    const { eye, view, cursor } = this.#under(pointer);
    const { radius, ...rest } = options ?? {};
    const { sync } = this.picker;
    const hit = radius ? sync.pickRadius(view, cursor, radius, rest)[0] : sync.pick(view, cursor, options && rest);
    const part = this.#mirror.meshes.sourceOf(hit?.object);
    if (!hit || !part) return null;
    const picked = intersection(part, hit, eye.position) as Picked;
    picked.hit = hit;
    return picked;
  }

  snap(pointer: Pointer, options?: AnySnapOptions): Snapped | null {
    const { view, cursor } = this.#under(pointer);
    const hit = this.picker.sync.snap(view, cursor, options);
    return hit && { ...this.locate(hit), kind: hit.kind, point: new Vector3(...hit.point), hit };
  }

  measure(measure: Measure, spots: Iterable<Picked | Snapped | Spot>, options?: MeasureOptions): Measurement | NoAnswer {
    const own = check.each(spots, "spots", (spot) => (Object(spot).hit ?? spot) as Spot);
    return this.picker.sync.measure(measure, own, {
      view: this.#under().view,
      ...options,
      filter: { eachInstance: true, ...options?.filter },
    });
  }

  view(pointer: Pointer): { view: View; cursor: Cursor } {
    const { view, cursor } = this.#under(pointer);
    return { view, cursor };
  }

  locate({ object, instance = 0 }: Answer): Located | undefined {
    const part = this.#mirror.meshes.sourceOf(object);
    return part && locate(part, { instance });
  }

  update(): void {
    this.#scene.updateMatrixWorld();
    for (const camera of camerasOf(this.camera)) camera.updateWorldMatrix(true, false);
    this.#followed = undefined;
    this.#followFrame();
  }

  detach(): void {
    if (this.#isDetached) return;
    this.#isDetached = true;
    this.#unwrap();
    this.#cameras.close();
    this.#raycasting?.close();
    this.picker.dispose();
  }

  #under(pointer?: Pointer): ReturnType<Cameras["under"]> {
    if (pointer !== undefined && !Number.isFinite(pointer?.clientX + pointer?.clientY))
      check.refuse("pointer", "a pointer event", pointer);
    const followed = this.#followFrame();
    const under = this.#cameras.under(pointer);
    // Each camera may have layers of its own.
    if (under.eye !== followed.eye) this.#follow(under.eye);
    return under;
  }

  #followFrame(): Followed {
    if (this.#isDetached) throw new Error("snappick has been detached from this scene; attach it again");
    if (this.#followed?.frame === this.#frame && this.#followed.camera === this.camera) return this.#followed;
    this.#cameras.look(camerasOf(this.camera));
    return this.#follow(this.#cameras.latest);
  }

  #follow(eye: Eye): Followed {
    const { isWebGPURenderer = false, localClippingEnabled = false } = this.#renderer;
    const pass = {
      layers: eye.layers,
      lens: this.#cameras.lensOf(eye),
      cutsByGroup: isWebGPURenderer,
      cutsByMaterial: localClippingEnabled,
      warn: this.#warn,
    };
    this.#mirror.update(pass);
    return (this.#followed = { frame: this.#frame, camera: this.camera, eye, pass });
  }

  /** Rises with each call of `render`. */
  get #frame(): number {
    const { calls, render } = this.#renderer.info;
    return calls ?? (render as { frame: number }).frame;
  }
}

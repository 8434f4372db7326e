// What `snappick/cesium` takes and gives.

import type { Cartesian2, Cartesian3, SceneSnapResult } from "cesium";
import type { Picker } from "../../index.js";
import type { Measure, Measurement, MeasureOptions, NoAnswer } from "../../measures.js";
import type { AnySnapHit, AnySnapOptions, Filter, Hit, Vec3Like } from "../../types.js";
import type { AdapterOptions } from "../warnings.js";

export type AttachOptions = AdapterOptions;

export interface PickResult {
  /** What `scene.pick` gives: a `Cesium3DTileFeature`, or else an object with the tileset as its `primitive`. */
  object: SceneSnapResult["object"];
  position: Cartesian3;
  /** The picker's own answer. */
  hit: Hit;
}

/** That of `Scene.snap`. Where a lock has found no target, `object` is undefined. */
export interface SnapResult extends SceneSnapResult {
  /** The picker's own answer, with the `kind` of target, its `edge`, `normal`, `radius` and so on. */
  hit: AnySnapHit;
}

export interface SnapOptions extends Omit<AnySnapOptions, "region" | "engine" | "previous"> {
  /** Of the region around the cursor in which targets count. 25 px by default. */
  width?: number;
  /** By default the width. */
  height?: number;
  /** The last result. It keeps a marker from flickering. */
  previous?: SnapResult | null;
}

/** Window positions are CSS pixels from the canvas's top left, as `ScreenSpaceEventHandler` gives them. */
export interface Picking {
  /** It has a model for each content that has been drawn and is still loaded. Read from it, but leave edits to the adapter. */
  readonly picker: Picker;
  /** What is drawn at a window position. */
  pick(windowPosition: Cartesian2, options?: { filter?: Filter }): PickResult | undefined;
  /** As `Scene.snap`: the nearest visible corner, edge or other target around a window position. */
  snap(windowPosition: Cartesian2, options?: SnapOptions): SnapResult | undefined;
  /** Takes a measure of results or of positions. Where it has no `value`, it has the `reason`. */
  measure(
    measure: Measure,
    spots: Iterable<PickResult | SnapResult | Vec3Like>,
    options?: Omit<MeasureOptions, "view">,
  ): Measurement | NoAnswer;
  /** Resolves once every tile that is drawn is in the picker. */
  ready(): Promise<void>;
  /** Stops following the scene, and frees the picker. */
  detach(): void;
}

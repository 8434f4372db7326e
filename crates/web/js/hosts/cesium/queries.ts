// Picks, snaps and measures in the terms of CesiumJS.

import { Cartesian2, Cartesian3, SceneMode } from "cesium";
import * as check from "../../check.js";
import type { Measure, Measurement, NoAnswer } from "../../measures.js";
import type { AnySnapHit, Feature, Filter, Hit, Vec3, View } from "../../types.js";
import type { Context } from "./content.js";
import type { SceneMirror } from "./scene.js";
import type { PickResult, SnapOptions, SnapResult } from "./types.js";
import { followView, nearCursor } from "./view.js";

const DEFAULT_REGION_PX = 25;
/** How far a drawn point or line may reach beyond its tile. */
const THIN_REACH_PX = 3;

const OFF_EDGES: AnySnapHit["kind"][] = ["face", "face_center", "center", "axis", "lock"];
const OF_WHOLE_ITEMS: Measure[] = ["surface_area", "volume", "bounds", "least"];
const LOOKING_AROUND: Measure[] = ["clear", "least"];

const NOT_3D = "nothing is picked in 2D, in Columbus view or during a morph";
const NOT_YET = "nothing is picked near a tile whose files are still on their way; `await picking.ready()` waits for them";

type TileHit = (Hit | AnySnapHit) & { model: number };
type Spot = TileHit | Vec3;

const isHit = (spot: Spot): spot is TileHit => !Array.isArray(spot);
const hitOf = (result: unknown, name: string) =>
  check.fields(check.fields(result, name).hit, `${name}.hit`) as unknown as TileHit;
const cartesian = ([x, y, z]: Vec3) => new Cartesian3(x, y, z);

export class Queries {
  #context: Context;
  #view: () => View;

  constructor(private readonly mirror: SceneMirror) {
    this.#context = mirror.context;
    this.#view = followView(mirror.context.scene);
  }

  pick(windowPosition: unknown, options: unknown): PickResult | undefined {
    const cursor = check.cursor(windowPosition, "windowPosition");
    const { filter } = check.fields(options ?? {}, "options", ["filter"]);
    if (!this.#canAnswer(cursor, 0)) return undefined;
    const hit = this.#context.picker.sync.pick(this.#view(), cursor, { filter: this.#withSides(filter) });
    return hit ? { object: this.#objectAt(hit), position: cartesian(hit.point), hit } : undefined;
  }

  snap(windowPosition: unknown, options: unknown): SnapResult | undefined {
    const cursor = check.cursor(windowPosition, "windowPosition");
    const { width, height, previous, filter, ...rest } = check.fields(options ?? {}, "options") as SnapOptions;
    if ("region" in rest) throw new TypeError("`options` has no field `region`; give `width` and `height`");
    const widthPx = Math.ceil(check.finite(width ?? DEFAULT_REGION_PX, "width"));
    const heightPx = Math.ceil(check.finite(height ?? widthPx, "height"));
    const held = previous == null ? undefined : (hitOf(previous, "previous") as AnySnapHit);
    if (!this.#canAnswer(cursor, Math.hypot(widthPx, heightPx) / 2)) return undefined;

    const hit = this.#context.picker.sync.snap(this.#view(), cursor, {
      ...rest,
      region: [widthPx, heightPx],
      previous: held && this.#isDrawn(held) ? held : undefined,
      filter: this.#withSides(filter),
    });
    if (!hit) return undefined;
    const isLonePoint = hit.kind === "vertex" && !hit.facePoint && !hit.edge;
    const onSurface = isLonePoint ? hit.point : hit.facePoint;
    return {
      object: hit.kind === "lock" ? undefined : this.#objectAt(hit),
      position: cartesian(hit.point),
      surfacePosition: onSurface ? cartesian(onSurface) : undefined,
      screenPosition: new Cartesian2(...hit.screen),
      isEdge: !isLonePoint && !OFF_EDGES.includes(hit.kind),
      hit,
    };
  }

  measure(measure: Measure, given: unknown, options: unknown): Measurement | NoAnswer {
    const { scene, picker, byModel, warn } = this.#context;
    const { filter, up } = check.fields(options ?? {}, "options", ["filter", "up"]);
    const spots = check.each(given, "spots", (spot, name) => this.#spot(spot, name));
    if (scene.verticalExaggeration !== 1) warn("measures are of the tiles as they are drawn, with their vertical exaggeration");

    const isInBatch = (hit: TileHit) => hit.featureId !== undefined && byModel.get(hit.model)!.content.featuresLength > 1;
    if (OF_WHOLE_ITEMS.includes(measure) && spots.filter(isHit).some(isInBatch)) {
      return { value: null, reason: "the features of a tile are not measured one by one" };
    }
    const looksAround = LOOKING_AROUND.includes(measure);
    if (looksAround && !this.mirror.prepare(() => true)) return { value: null, reason: "some tiles are still on their way" };

    // The camera may have left a tile between two clicks. But a search would meet two levels at once if that were shown.
    const undrawn = looksAround ? [] : spots.filter(isHit).filter((hit) => !this.#isDrawn(hit)).map(({ model }) => ({ model }));
    picker.sync.setVisible(undrawn, true);
    try {
      return picker.sync.measure(measure, spots, { filter: filter as Filter, up: (up as Vec3) ?? this.#upAt(spots[0]) });
    } finally {
      picker.sync.setVisible(undrawn, false);
    }
  }

  #canAnswer(cursor: number[], reachPx: number): boolean {
    const { scene, warn } = this.#context;
    if (scene.canvas.clientWidth === 0 || scene.canvas.clientHeight === 0) return false;
    if (scene.mode !== SceneMode.SCENE3D) warn(NOT_3D);
    else if (!this.mirror.prepare(nearCursor(scene, cursor, reachPx + THIN_REACH_PX))) warn(NOT_YET);
    else return true;
    return false;
  }

  /** The picker takes back faces for a whole query, and CesiumJS for each tileset. */
  #withSides(given: unknown): Filter | undefined {
    const filter = given == null ? undefined : (check.fields(given, "filter") as Filter);
    const tilesets = this.mirror.drawnTilesets();
    const twoSided = tilesets.filter(({ backFaceCulling }) => !backFaceCulling);
    if (twoSided.length === 0 || filter?.twoSided !== undefined) return filter;
    if (twoSided.length < tilesets.length) {
      this.#context.warn("tilesets differ in `backFaceCulling`, so the back faces of all of them are picked");
    }
    return { ...filter, twoSided: true };
  }

  #objectAt(hit: Feature): object | undefined {
    return this.#context.byModel.get(hit.model!)?.features?.objectAt(hit);
  }

  #isDrawn(hit: Hit | AnySnapHit): boolean {
    return this.#context.byModel.get(hit.model!)?.isDrawn ?? false;
  }

  /** A result whose tile has since been unloaded still stands for its position. */
  #spot(value: unknown, name: string): Spot {
    if (check.isList(value) || "x" in check.fields(value, name)) return check.vec3(value, name) as Vec3;
    const hit = hitOf(value, name);
    return this.#context.byModel.has(hit.model) ? hit : (check.vec3(hit.point, `${name}.hit.point`) as Vec3);
  }

  /** The picker has one vertical for all, but tilesets may lie anywhere on the globe. */
  #upAt(spot: Spot | undefined): Cartesian3 | undefined {
    if (!spot) return undefined;
    const { ellipsoid } = this.#context.scene;
    const place = ellipsoid.cartesianToCartographic(cartesian(isHit(spot) ? spot.point : spot));
    return place && ellipsoid.geodeticSurfaceNormalCartographic(place);
  }
}

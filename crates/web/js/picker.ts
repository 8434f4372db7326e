import * as check from "./check.js";
import { Engines } from "./engines.js";
import { addMesh, load } from "./load.js";
import { startModule } from "./module.js";
import { askWith, packRay, SNAP_OPTIONS, snapRequest } from "./requests.js";
import type * as M from "./measures.js";
import { explain } from "./results.js";
import { spot } from "./spots.js";
import { openStream } from "./stream.js";
import type * as T from "./types.js";
import { packView } from "./view.js";
import { Ask, World } from "./wasm/snappick.js";

const CHOICES = ["auto", "gpu", "cpu"] as const;
const QUERIES = ["pick", "pickMany", "pickRadius", "drill", "snap", "select"] as const;
/** In the order of `CoordinateSystem::ALL`. */
const SYSTEMS = ["project", "map", "geographic"] as const;

type Subjects = T.Subject | Iterable<T.Subject>;

const optionsOf = (options: unknown, ...known: string[]) =>
  options == null ? {} : check.fields(options, "options", ["filter", ...known]);

const viewOrNone = (view: unknown) => (view == null ? new Float64Array() : packView(view));

/**
 * A scene, and the engines that answer queries about it.
 *
 * Every call takes effect at once and in order, whether or not its promise is awaited. A query's
 * answer is that of the moment when it was asked. A call that rejects has changed nothing.
 */
export class Picker {
  #world: World | null = new World();
  #engines: Engines;
  /** Counts calls of `setEngine`, so that the last wins however long each takes. */
  #engineChanges = 0;

  private constructor(engines: Engines) {
    this.#engines = engines;
  }

  /** Starts the module if need be, and makes a picker with an empty scene. */
  static async create(options?: T.PickerOptions): Promise<Picker> {
    const { engine } = check.fields(options ?? {}, "options", ["engine", "wasm"]);
    const choice = check.oneOf(engine ?? "auto", "engine", CHOICES);
    await startModule(options?.wasm);
    return new Picker(await Engines.open(choice));
  }

  /** `gpu` if WebGPU is in use. See {@link engineFor} for which queries it gets. */
  get engine(): T.Engine {
    return this.adapter ? "gpu" : "cpu";
  }

  /** The WebGPU adapter in use. */
  get adapter(): T.Adapter | null {
    return this.#world && (this.#engines.usable?.adapter ?? null);
  }

  /**
   * The engine that a query goes to. `crossing` and `window` selections need no GPU pass on either,
   * and `auto` answers a `pickMany` of under 1,024 cursors on the CPU.
   */
  engineFor(query: T.QueryName): T.Engine {
    check.oneOf(query, "query", QUERIES);
    return this.#world ? this.#engines.for(query) : "cpu";
  }

  /** Changes the engine, or opens a new device after one was lost. The scene stays. */
  async setEngine(engine: T.Engine | "auto"): Promise<void> {
    const choice = check.oneOf(engine, "engine", CHOICES);
    const change = ++this.#engineChanges;
    let engines = await this.#call(() => Engines.open(choice));
    if (this.#world && change === this.#engineChanges) [this.#engines, engines] = [engines, this.#engines];
    engines.opened?.gpu.free();
  }

  /** Gives the memory back now, on the GPU too, and not when the picker is collected. Queries in flight still answer. */
  dispose(): void {
    if (!this.#world) return;
    this.#world.free();
    this.#world = null;
    this.#engines.opened?.gpu.free();
  }

  /**
   * Adds a `.frag`, glTF or 3D Tiles file, recognised by its content. With `fetch` it takes effect once
   * all that it refers to has arrived.
   */
  load(bytes: T.Bytes, options?: T.LoadOptions): Promise<T.Loaded> {
    return load((work) => this.#callOnCopy(work), bytes, options);
  }

  /** Opens the `tileset.json` at a URI, to follow a moving view. Nothing is fetched before its first update. */
  stream(uri: string | { href: string }, options: T.StreamOptions): Promise<T.TileStream> {
    return this.#call(() => openStream((work) => this.#call(work), uri, options));
  }

  /** Adds a mesh under an id of your choice, in place of any that has this id. */
  addMesh(id: number, mesh: T.Mesh): Promise<T.ObjectRef> {
    return this.#call((world) => ({ object: addMesh(world, id, mesh) }));
  }

  /** Hides or shows. What is hidden neither answers nor blocks. */
  setVisible(subjects: Subjects, visible: boolean): Promise<void> {
    return this.#call((world) => world.set_visible(check.subjects(subjects), check.flag(visible, "visible")));
  }

  /** Hides or shows the parts of an item or mesh that have these feature ids. */
  setFeaturesVisible(target: T.ItemRef | T.ObjectRef, featureIds: Iterable<number>, visible: boolean): Promise<void> {
    return this.#call((world) => {
      const pair = new Float64Array(check.target(target, "target"));
      const ids = new Uint32Array(check.each(featureIds, "featureIds", check.whole));
      world.set_features_visible(pair, ids, check.flag(visible, "visible"));
    });
  }

  /** Shows everything that was hidden. */
  showAll(): Promise<void> {
    return this.#call((world) => world.show_all());
  }

  /** What is not pickable neither answers nor blocks, but {@link geometry} still has it. */
  setPickable(subjects: Subjects, pickable: boolean): Promise<void> {
    return this.#call((world) => world.set_pickable(check.subjects(subjects), check.flag(pickable, "pickable")));
  }

  /** Places a model or mesh in the world, or moves an item within its model. Transforms do not add up. */
  setTransform(subjects: Subjects, transform: T.MatrixLike): Promise<void> {
    return this.#call((world) =>
      world.set_transform(check.subjects(subjects), new Float64Array(check.matrix(transform, "transform"))),
    );
  }

  /** Cuts models or meshes by planes in the world, besides those of the view. */
  setClipPlanes(subjects: Subjects, planes: readonly T.PlaneLike[], rule?: T.ClipRule): Promise<void> {
    return this.#call((world) => {
      const numbers = new Float64Array(check.each(planes, "planes", check.plane).flat());
      world.set_clip_planes(check.subjects(subjects), numbers, check.allCut(rule, "rule"));
    });
  }

  /** Removes models, items or meshes. */
  remove(subjects: Subjects): Promise<void> {
    return this.#call((world) => world.remove(check.subjects(subjects)));
  }

  /** Bounds the memory of the edges that snaps have traced. 256 MiB by default. */
  setEdgeCacheBudget(bytes: number): Promise<void> {
    return this.#call((world) => world.set_edge_cache_budget(check.whole(bytes, "bytes", Number.MAX_SAFE_INTEGER)));
  }

  /** Traces the edges of every mesh now, so that no snap has to. It blocks its thread, and gives the bytes then cached. */
  warmEdgeCache(): Promise<number> {
    return this.#call((world) => world.warm_edge_cache());
  }

  /** What is drawn under a cursor. */
  pick(view: T.View, cursor: T.CursorLike, options?: T.QueryOptions): Promise<T.Hit | null> {
    return this.#call((world) => {
      const [packed, [x, y]] = [packView(view), check.cursor(cursor, "cursor")];
      return world.pick(packed, x, y, this.#ask("pick", optionsOf(options, "engine")));
    });
  }

  /** {@link pick} for each cursor, in order. */
  pickMany(view: T.View, cursors: Iterable<T.CursorLike>, options?: T.QueryOptions): Promise<(T.Hit | null)[]> {
    return this.#call((world) => {
      const [packed, list] = [packView(view), check.each(cursors, "cursors", check.cursor).flat()];
      return world.pick_many(packed, new Float64Array(list), this.#ask("pickMany", optionsOf(options, "engine")));
    });
  }

  /** What shows within `radius` px of a cursor, best first, each once. For touch, and for thin things. */
  pickRadius(view: T.View, cursor: T.CursorLike, radius: number, options?: T.RadiusOptions): Promise<T.Hit[]> {
    return this.#call((world) => {
      const [packed, [x, y]] = [packView(view), check.cursor(cursor, "cursor")];
      const given = optionsOf(options, "engine", "ranking");
      const thinFirst = check.oneOf(given.ranking ?? "thinFirst", "ranking", ["thinFirst", "nearestCursor"]) === "thinFirst";
      return world.pick_radius(packed, x, y, check.finite(radius, "radius"), thinFirst, this.#ask("pickRadius", given));
    });
  }

  /** Everything under a cursor, nearest first, each once. */
  drill(view: T.View, cursor: T.CursorLike, options?: T.DrillOptions): Promise<T.Hit[]> {
    return this.#call((world) => {
      const [packed, [x, y]] = [packView(view), check.cursor(cursor, "cursor")];
      const { filter, limit } = optionsOf(options, "limit");
      return world.drill(packed, x, y, check.whole(limit ?? check.MAX_U32, "limit"), askWith(filter));
    });
  }

  /** The nearest visible corner, edge or other target around a cursor. */
  snap(view: T.View, cursor: T.CursorLike, options?: T.SnapOptions): Promise<T.SnapHit | null>;
  /** Likewise with a lock, or with the modes for drawing tools. */
  snap(view: T.View, cursor: T.CursorLike, options?: T.AnySnapOptions): Promise<T.AnySnapHit | null>;
  // `ReturnType` and `Parameters` read the last signature, so the first stands here again.
  snap(view: T.View, cursor: T.CursorLike, options?: T.SnapOptions): Promise<T.SnapHit | null>;
  snap(view: T.View, cursor: T.CursorLike, options?: T.AnySnapOptions): Promise<T.AnySnapHit | null> {
    return this.#call((world) => {
      const given = optionsOf(options, "engine", ...SNAP_OPTIONS);
      return world.snap(packView(view), snapRequest(cursor, given), this.#ask("snap", given));
    });
  }

  /** {@link snap}, and whether the work budget cut it short. */
  snapReport(view: T.View, cursor: T.CursorLike, options?: T.AnySnapOptions): Promise<T.SnapReport> {
    return this.#call((world) => {
      const given = optionsOf(options, "engine", ...SNAP_OPTIONS);
      return world.snap_report(packView(view), snapRequest(cursor, given), this.#ask("snap", given));
    });
  }

  /** What lies in a marquee, given by two opposite corners, or in a lasso of three or more. Sorted. */
  select(view: T.View, corners: Iterable<T.CursorLike>, options?: T.SelectOptions): Promise<T.Target[]> {
    return this.#select(view, corners, options, false);
  }

  /** Likewise features, such as the buildings of a tile. It runs on the CPU. */
  selectFeatures(view: T.View, corners: Iterable<T.CursorLike>, options?: T.SelectOptions): Promise<T.Feature[]> {
    return this.#select(view, corners, options, true);
  }

  /**
   * What a batch table or `EXT_structural_metadata` says of a hit or a feature; or the attributes of an item of a `.frag`, and
   * an object for each of its property sets. Integers beyond 2⁵³ are strings.
   */
  properties(feature: T.Feature): Promise<Record<string, unknown>> {
    return this.#call((world) => {
      const target = new Float64Array(check.target(feature, "feature"));
      const id = feature.featureId == null ? undefined : check.whole(feature.featureId, "feature.featureId");
      return JSON.parse(world.properties(target, check.whole(feature.instance ?? 0, "feature.instance"), id));
    });
  }

  /** Where a hit lies in the texture of a glTF's triangle, with (0, 0) at the top left. */
  textureCoordinates(hit: T.Hit): Promise<[u: number, v: number] | null> {
    return this.#call((world) => {
      const numbers = check.target(hit, "hit");
      if (hit.barycentrics === null) return null;
      numbers.push(...check.vec3(hit.barycentrics, "hit.barycentrics"));
      const [instance, primitive] = [check.whole(hit.instance, "hit.instance"), check.whole(hit.primitive, "hit.primitive")];
      const [u, v] = world.texture_coordinates(new Float64Array(numbers), instance, primitive);
      return u === undefined ? null : [u, v];
    });
  }

  /** The nearest surface along any ray. */
  cast(ray: T.Ray, options?: { filter?: T.Filter }): Promise<T.Hit | null> {
    return this.#call((world) => world.cast(packRay(ray), false, askWith(optionsOf(options).filter)));
  }

  /** Every item and mesh along a ray, nearest first, each once. */
  castAll(ray: T.Ray, options?: { filter?: T.Filter }): Promise<T.Hit[]> {
    return this.#call((world) => world.cast(packRay(ray), true, askWith(optionsOf(options).filter)));
  }

  /** Takes a measure of some hits, items or points. Where it has no `value`, it has the `reason`. */
  measure(measure: M.Measure, spots: Iterable<M.Spot>, options?: M.MeasureOptions): Promise<M.Measurement | M.NoAnswer> {
    return this.#call((world) => {
      const { view, up, filter } = optionsOf(options, "view", "up");
      const numbers = new Float64Array(check.each(spots, "spots", spot).flat());
      const upward = new Float64Array(up == null ? [] : check.vec3(up, "up"));
      return world.measure(check.text(measure, "measure"), numbers, viewOrNone(view), upward, askWith(filter));
    });
  }

  /** The face that a hit lies on. */
  face(hit: M.Spot, options?: M.GeometryOptions): Promise<M.Face | null> {
    return this.#call((world) => {
      const { view, filter } = optionsOf(options, "view");
      return world.face(new Float64Array(spot(hit, "hit")), viewOrNone(view), askWith(filter));
    });
  }

  /** The whole curve that a hit lies on, or is the centre of. */
  curve(hit: M.Spot, options?: M.GeometryOptions): Promise<M.Curve | null> {
    return this.#call((world) => {
      const { view, filter } = optionsOf(options, "view");
      return world.curve(new Float64Array(spot(hit, "hit")), viewOrNone(view), askWith(filter));
    });
  }

  /** The faces that close solids where the clip planes cut them, for drawing. Keep them until a plane moves. */
  caps(view: T.View, options?: { filter?: T.Filter }): Promise<M.Cap[]> {
    return this.#call((world) => world.caps(packView(view), askWith(optionsOf(options).filter)));
  }

  /** Every model, by id. */
  models(): Promise<T.ModelInfo[]> {
    return this.#call((world) => world.models());
  }

  /** Every item that a model was loaded with, with or without geometry. */
  items(model: number): Promise<T.Item[]> {
    return this.#call((world) => world.items(check.whole(model, "model")));
  }

  /** The storeys of a `.frag` model, from the lowest up. */
  storeys(model: number): Promise<T.Storey[]> {
    return this.#call((world) => world.storeys(check.whole(model, "model")));
  }

  /** A point of the world in the coordinates of a model's source, or `null` if it has no such coordinates. */
  sourceFromWorld(model: number, system: T.CoordinateSystem, point: T.Vec3Like): Promise<T.Vec3 | null> {
    return this.#convert(model, system, true, point);
  }

  /** The inverse of {@link sourceFromWorld}. */
  worldFromSource(model: number, system: T.CoordinateSystem, point: T.Vec3Like): Promise<T.Vec3 | null> {
    return this.#convert(model, system, false, point);
  }

  #convert(model: unknown, system: unknown, toSource: boolean, point: unknown): Promise<T.Vec3 | null> {
    return this.#call((world) => {
      const position = SYSTEMS.indexOf(check.oneOf(system, "system", SYSTEMS));
      return world.convert(check.whole(model, "model"), position, toSource, new Float64Array(check.vec3(point, "point")));
    });
  }

  /** Whether it is in the scene and not hidden. */
  isVisible(subject: T.Subject): Promise<boolean> {
    return this.#call((world) => world.is_visible(new Float64Array(check.subject(subject, "subject"))));
  }

  /** What {@link setTransform} sets. A `.frag` model starts lined up with the first one. */
  transform(subject: T.Subject): Promise<number[]> {
    return this.#call((world) => [...world.transform(new Float64Array(check.subject(subject, "subject")))]);
  }

  /** Holds all geometry, hidden or not. */
  bounds(): Promise<T.Box | null> {
    return this.#call((world) => world.bounds());
  }

  /** Away from the Earth's centre for models on the globe, Z for other tiles, and otherwise Y. */
  up(): Promise<T.Vec3> {
    return this.#call((world) => world.up());
  }

  /** A copy of what a model shows now, in full detail, for drawing it. */
  geometry(model: number): Promise<T.Batch[]> {
    return this.#call((world) => world.geometry(check.whole(model, "model")));
  }

  async #call<R>(work: (world: World) => R | Promise<R>): Promise<R> {
    if (!this.#world) throw new Error("the picker has been disposed; make a new one");
    try {
      return work(this.#world);
    } catch (error) {
      throw explain(error);
    }
  }

  /** Running out of memory stops the module in mid-call, which would leave this scene locked. */
  #callOnCopy<R>(work: (world: World) => R): Promise<R> {
    return this.#call((world) => {
      const next = world.snapshot();
      try {
        const result = work(next);
        this.#world = next;
        world.free();
        return result;
      } catch (error) {
        if (!(error instanceof WebAssembly.RuntimeError)) next.free();
        throw error;
      }
    });
  }

  #select<R>(view: unknown, corners: unknown, options: unknown, namesFeatures: boolean): Promise<R> {
    return this.#call((world) => {
      const [packed, list] = [packView(view), check.each(corners, "corners", check.cursor).flat()];
      const given = optionsOf(options, "engine", "mode");
      const mode = check.text(given.mode ?? "visible", "mode");
      return world.select(packed, new Float64Array(list), mode, namesFeatures, this.#ask("select", given));
    });
  }

  #ask(query: T.QueryName, { filter, engine }: Record<string, unknown>): Ask | undefined {
    const chosen = engine == null ? this.#engines.for(query) : check.oneOf(engine, "engine", ["gpu", "cpu"]);
    if (chosen === "cpu") return askWith(filter);
    const { opened } = this.#engines;
    if (!opened) throw new Error('this picker has no WebGPU device; leave `engine` out, or use "cpu"');
    const ask = askWith(filter) ?? new Ask();
    ask.use_gpu(opened.gpu, engine != null);
    return ask;
  }
}

// Every call on a scene, answered at once.

import * as check from "./check.js";
import type { Engines } from "./engines.js";
import { lend } from "./inputs.js";
import { load, withReaders } from "./load.js";
import type * as M from "./measures.js";
import { addMesh, updateMesh } from "./meshes.js";
import { packRay, SNAP_OPTIONS, snapRequest } from "./requests.js";
import type { Session } from "./session.js";
import { spot } from "./spots.js";
import type * as T from "./types.js";
import { packLod } from "./view.js";
import type { World } from "./wasm/snappick.js";

/** In the order of `CoordinateSystem::ALL`. */
const SYSTEMS = ["project", "map", "geographic"] as const;
const NO_OPTIONS: Record<string, unknown> = {};

type Subjects = T.Subject | T.InstanceRef | Iterable<T.Subject | T.InstanceRef>;
/** @internal Finds the way to a GPU for a query, given its option `engine`. With one, the query gives a promise of its answer. */
export type Router = Engines["route"];

const optionsOf = (options: unknown, ...known: string[]) =>
  options == null ? NO_OPTIONS : check.fields(options, "options", ["filter", ...known]);

/** @internal */
export const cpuOnly: Router = (_, engine) =>
  engine == null || engine === "cpu" ? undefined : check.refuse("engine", '"cpu" in a call that answers at once', engine);

/** The calls of a picker, which here answer at once and on the CPU. One that throws has changed nothing. */
export class SyncPicker {
  readonly #session: Session;
  readonly #route: Router;

  /** @internal */
  constructor(session: Session, route: Router) {
    this.#session = session;
    this.#route = route;
  }

  /** Adds a `.frag`, glTF or 3D Tiles file, recognised by its content. */
  load(bytes: T.Bytes, options?: Omit<T.LoadOptions, "fetch">): T.Loaded {
    return load(this.#session, bytes, options);
  }

  /** Adds a mesh under an id of your choice, in place of any that has this id. */
  addMesh(id: number, mesh: T.Mesh | T.MeshCopy): T.ObjectRef {
    return { object: this.#session.run((world) => addMesh(world, id, mesh)) };
  }

  /** Moves the vertices of a mesh, which is many times quicker than adding it anew. All that was set for it stays. */
  updateMesh(id: number, mesh: Pick<T.Mesh, "positions">): void {
    this.#session.run((world) => updateMesh(world, id, mesh));
  }

  /** Hides or shows. What is hidden neither answers nor blocks. */
  setVisible(subjects: Subjects, visible: boolean): void {
    return this.#session.run((world) => world.set_visible(check.subjects(subjects), check.flag(visible, "visible")));
  }

  /** Hides or shows the parts of an item or mesh that have these feature ids. */
  setFeaturesVisible(target: T.ItemRef | T.ObjectRef, featureIds: Iterable<number>, visible: boolean): void {
    return this.#session.run((world) => {
      const pair = new Float64Array(check.target(target, "target"));
      const ids = new Uint32Array(check.each(featureIds, "featureIds", check.whole));
      world.set_features_visible(pair, ids, check.flag(visible, "visible"));
    });
  }

  /** Shows everything that was hidden. */
  showAll(): void {
    return this.#session.run((world) => world.show_all());
  }

  /** Shows these, and hides all else. */
  isolate(subjects: Subjects): void {
    return this.#session.run((world) => world.isolate(check.subjects(subjects)));
  }

  /** A mesh on top answers before whatever hides it, as a gizmo that is drawn with no depth test. */
  setOnTop(meshes: T.ObjectRef | Iterable<T.ObjectRef>, onTop: boolean): void {
    const numbers = check.subjects(meshes);
    // A mesh has neither a model nor an instance.
    if (numbers.some((number, i) => i % 3 !== 1 && number !== check.NONE))
      throw new TypeError("only a whole mesh can be on top");
    return this.#session.run((world) => world.set_on_top(numbers, check.flag(onTop, "onTop")));
  }

  /** What is not pickable neither answers nor blocks, but {@link geometry} still has it. */
  setPickable(subjects: Subjects, pickable: boolean): void {
    return this.#session.run((world) => world.set_pickable(check.subjects(subjects), check.flag(pickable, "pickable")));
  }

  /**
   * Places a model or mesh in the world, moves an item within its model, or replaces the matrix of an instance.
   * Transforms do not add up. A scale of zero hides.
   */
  setTransform(subjects: Subjects, transform: T.MatrixLike): void {
    return this.#session.run((world) =>
      world.set_transform(check.subjects(subjects), check.asFloat64Array(check.matrix(transform, "transform"))),
    );
  }

  /** Cuts models, items or meshes by planes in the world, besides those of the view. */
  setClipPlanes(subjects: Subjects, planes: readonly T.PlaneLike[], rule?: T.ClipRule): void {
    return this.#session.run((world) => {
      const numbers = new Float64Array(check.each(planes, "planes", check.plane).flat());
      world.set_clip_planes(check.subjects(subjects), numbers, check.allCut(rule, "rule"));
    });
  }

  /** Gives a model its own level of detail, or with `false` full detail, in the views that have `lod`. */
  setLod(model: number, lod: boolean | T.Lod): void {
    return this.#ofModels((world) => world.set_lod(check.whole(model, "model"), new Float64Array(packLod(lod, "lod"))));
  }

  /** Removes models, items, meshes or instances. */
  remove(subjects: Subjects): void {
    return this.#session.run((world) => world.remove(check.subjects(subjects)));
  }

  /** Bounds the memory of the edges that snaps have traced. 256 MiB by default. */
  setEdgeCacheBudget(bytes: number): void {
    return this.#session.run((world) => world.set_edge_cache_budget(check.whole(bytes, "bytes", Number.MAX_SAFE_INTEGER)));
  }

  /** Traces the edges of every mesh now, so that no snap has to. It blocks its thread, and gives the bytes then cached. */
  warmEdgeCache(): number {
    return this.#session.run((world) => world.warm_edge_cache());
  }

  /** What is drawn under a cursor. */
  pick(view: T.View, cursor: T.CursorLike, options?: T.QueryOptions): T.Hit | null {
    const [{ filter, engine }, at] = [optionsOf(options, "engine"), check.cursor(cursor, "cursor")];
    return this.#session.ask(view, filter, (world) => world.pick(at[0], at[1], this.#route("pick", engine)));
  }

  /** {@link pick} for each cursor, in order. */
  pickMany(view: T.View, cursors: Iterable<T.CursorLike>, options?: T.QueryOptions): (T.Hit | null)[] {
    const [{ filter, engine }, numbers] = [optionsOf(options, "engine"), check.each(cursors, "cursors", check.cursor).flat()];
    return this.#session.ask(view, filter, (world) =>
      lend({ numbers }, () => world.pick_many(this.#route("pickMany", engine))),
    );
  }

  /** What shows within `radius` px of a cursor, best first, each once. For touch, and for thin things. */
  pickRadius(view: T.View, cursor: T.CursorLike, radius: number, options?: T.RadiusOptions): T.Hit[] {
    const [{ filter, engine, ranking }, [x, y]] = [optionsOf(options, "engine", "ranking"), check.cursor(cursor, "cursor")];
    const thinFirst = check.oneOf(ranking ?? "thinFirst", "ranking", ["thinFirst", "nearestCursor"]) === "thinFirst";
    return this.#session.ask(view, filter, (world) =>
      world.pick_radius(x, y, check.finite(radius, "radius"), thinFirst, this.#route("pickRadius", engine)),
    );
  }

  /** Everything under a cursor, nearest first, each once. */
  drill(view: T.View, cursor: T.CursorLike, options?: T.DrillOptions): T.Hit[] {
    const [{ filter, limit }, [x, y]] = [optionsOf(options, "limit"), check.cursor(cursor, "cursor")];
    return this.#session.ask(view, filter, (world) => world.drill(x, y, check.whole(limit ?? check.MAX_U32, "limit")));
  }

  /** The nearest visible corner, edge or other target around a cursor. */
  snap(view: T.View, cursor: T.CursorLike, options?: T.SnapOptions): T.SnapHit | null;
  /** Likewise with a lock, or with the modes for drawing tools. */
  snap(view: T.View, cursor: T.CursorLike, options?: T.AnySnapOptions): T.AnySnapHit | null;
  snap(view: T.View, cursor: T.CursorLike, options?: T.AnySnapOptions): T.AnySnapHit | null {
    return this.snapReport(view, cursor, options).hit;
  }

  /** {@link snap}, and whether the work budget cut it short. */
  snapReport(view: T.View, cursor: T.CursorLike, options?: T.AnySnapOptions): T.SnapReport {
    const given = optionsOf(options, "engine", ...SNAP_OPTIONS);
    return this.#session.ask(view, given.filter, (world) =>
      world.snap(snapRequest(this.#session.module.SnapRequest, cursor, given), this.#route("snap", given.engine)),
    );
  }

  /** A picture of what a pick sees at each physical pixel, for debugging. */
  render(view: T.View, options?: T.RenderOptions): T.Picture {
    const { filter, engine, channel } = optionsOf(options, "engine", "channel");
    return this.#session.ask(view, filter, (world) =>
      world.render(check.text(channel ?? "id", "channel"), this.#route("select", engine)),
    );
  }

  /** What lies in a marquee, given by two opposite corners, or in a lasso of three or more. Sorted. */
  select(view: T.View, corners: Iterable<T.CursorLike>, options?: T.SelectOptions): T.Target[] {
    return this.#select(view, corners, options, false);
  }

  /** Likewise features, such as the buildings of a tile. It runs on the CPU. */
  selectFeatures(view: T.View, corners: Iterable<T.CursorLike>, options?: T.SelectOptions): T.Feature[] {
    return this.#select(view, corners, options, true);
  }

  /**
   * What a batch table or `EXT_structural_metadata` says of a hit or a feature; or the attributes of an item of a `.frag`, and
   * an object for each of its property sets. Integers beyond 2⁵³ are strings.
   */
  properties(feature: T.Feature): Record<string, unknown> {
    return this.#ofModels((world) => {
      const target = new Float64Array(check.target(feature, "feature"));
      const id = feature.featureId == null ? undefined : check.whole(feature.featureId, "feature.featureId");
      return JSON.parse(world.properties(target, check.whole(feature.instance ?? 0, "feature.instance"), id));
    });
  }

  /** Where a hit lies in the texture of a glTF's triangle, with (0, 0) at the top left. */
  textureCoordinates(hit: T.Hit): [u: number, v: number] | null {
    return this.#ofModels((world) => {
      const numbers = check.target(hit, "hit");
      if (hit.barycentrics === null) return null;
      numbers.push(...check.vec3(hit.barycentrics, "hit.barycentrics"));
      const [instance, primitive] = [check.whole(hit.instance, "hit.instance"), check.whole(hit.primitive, "hit.primitive")];
      const [u, v] = world.texture_coordinates(new Float64Array(numbers), instance, primitive);
      return u === undefined ? null : [u, v];
    });
  }

  /** The nearest surface along any ray. */
  cast(ray: T.Ray, options?: { filter?: T.Filter }): T.Hit | null {
    return this.#session.askInAnyView(null, optionsOf(options).filter, (world) => world.cast(packRay(ray), false));
  }

  /** Every item and mesh along a ray, nearest first, each once. */
  castAll(ray: T.Ray, options?: { filter?: T.Filter }): T.Hit[] {
    return this.#session.askInAnyView(null, optionsOf(options).filter, (world) => world.cast(packRay(ray), true));
  }

  /** Takes a measure of some hits, items or points. Where it has no `value`, it has the `reason`. */
  measure(measure: M.Measure, spots: Iterable<M.Spot>, options?: M.MeasureOptions): M.Measurement | M.NoAnswer {
    const { view, up, filter } = optionsOf(options, "view", "up");
    const numbers = new Float64Array(check.each(spots, "spots", spot).flat());
    const upward = new Float64Array(up == null ? [] : check.vec3(up, "up"));
    return this.#session.askInAnyView(view, filter, (world) => world.measure(check.text(measure, "measure"), numbers, upward));
  }

  /** The face that a hit lies on. */
  face(hit: M.Spot, options?: M.GeometryOptions): M.Face | null {
    const { view, filter } = optionsOf(options, "view");
    return this.#session.askInAnyView(view, filter, (world) => world.face(new Float64Array(spot(hit, "hit"))));
  }

  /** The whole curve that a hit lies on, or is the centre of. */
  curve(hit: M.Spot, options?: M.GeometryOptions): M.Curve | null {
    const { view, filter } = optionsOf(options, "view");
    return this.#session.askInAnyView(view, filter, (world) => world.curve(new Float64Array(spot(hit, "hit"))));
  }

  /** The faces that close solids where the clip planes cut them, for drawing. Keep them until a plane moves. */
  caps(view: T.View, options?: { filter?: T.Filter }): M.Cap[] {
    return this.#session.ask(view, optionsOf(options).filter, (world) => world.caps());
  }

  /** Every model, by id. */
  models(): T.ModelInfo[] {
    return this.#ofModels((world) => world.models());
  }

  /** Every item that a model was loaded with, with or without geometry. */
  items(model: number): T.Item[] {
    return this.#ofModels((world) => world.items(check.whole(model, "model")));
  }

  /** The storeys of a `.frag` model, from the lowest up. */
  storeys(model: number): T.Storey[] {
    return this.#ofModels((world) => world.storeys(check.whole(model, "model")));
  }

  /** A point of the world in the coordinates of a model's source, or `null` if it has no such coordinates. */
  sourceFromWorld(model: number, system: T.CoordinateSystem, point: T.Vec3Like): T.Vec3 | null {
    return this.#convert(model, system, true, point);
  }

  /** The inverse of {@link sourceFromWorld}. */
  worldFromSource(model: number, system: T.CoordinateSystem, point: T.Vec3Like): T.Vec3 | null {
    return this.#convert(model, system, false, point);
  }

  #convert(model: unknown, system: unknown, toSource: boolean, point: unknown): T.Vec3 | null {
    return this.#ofModels((world) => {
      const position = SYSTEMS.indexOf(check.oneOf(system, "system", SYSTEMS));
      return world.convert(check.whole(model, "model"), position, toSource, new Float64Array(check.vec3(point, "point")));
    });
  }

  /** Whether it is in the scene and not hidden. */
  isVisible(subject: T.Subject | T.InstanceRef): boolean {
    return this.#session.run((world) => world.is_visible(new Float64Array(check.subject(subject, "subject"))));
  }

  /** What {@link setTransform} sets. A `.frag` model starts lined up with the first one. */
  transform(subject: T.Subject | T.InstanceRef): number[] {
    return this.#session.run((world) => [...world.transform(new Float64Array(check.subject(subject, "subject")))]);
  }

  /** Holds all geometry, hidden or not. */
  bounds(): T.Box | null {
    return this.#session.run((world) => world.bounds());
  }

  /** Away from the Earth's centre for models on the globe, Z for other tiles, and otherwise Y. */
  up(): T.Vec3 {
    return this.#session.run((world) => world.up());
  }

  /** A copy of what a model shows now, in full detail, for drawing it. */
  geometry(model: number): T.Batch[] {
    return this.#ofModels((world) => world.geometry(check.whole(model, "model")));
  }

  /** The same with a batch for each instance, for a host that tells instances or features apart. */
  instanceGeometry(model: number): T.InstanceBatch[] {
    return this.#ofModels((world) => world.instance_geometry(check.whole(model, "model")));
  }

  /** For what only a module with readers can answer. */
  #ofModels<R>(work: (world: World) => R): R {
    withReaders(this.#session.module);
    return this.#session.run(work);
  }

  #select<R>(view: unknown, corners: unknown, options: unknown, namesFeatures: boolean): R {
    const { filter, engine, mode } = optionsOf(options, "engine", "mode");
    const [list, name] = [check.each(corners, "corners", check.cursor).flat(), check.text(mode ?? "visible", "mode")];
    return this.#session.ask(view, filter, (world) =>
      world.select(new Float64Array(list), name, namesFeatures, this.#route("select", engine)),
    );
  }
}

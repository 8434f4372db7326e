// What goes in and comes out. Everything is plain data, so it survives `postMessage`.

/** x, y and z in the world, which is right-handed and in any unit. */
export type Vec3 = [x: number, y: number, z: number];
/** Continuous CSS pixels from the top left: (0.5, 0.5) is the centre of the first pixel. */
export type Cursor = [x: number, y: number];

export type Vec3Like = ArrayLike<number> | { x: number; y: number; z: number };
export type CursorLike = ArrayLike<number> | { x: number; y: number };
/** 16 numbers, column-major, or a three.js `Matrix4`. */
export type MatrixLike = ArrayLike<number> | { elements: ArrayLike<number> };
/** `[nx, ny, nz, d]` or a three.js `Plane`. It keeps the points where n · p + d ≥ 0. */
export type PlaneLike = ArrayLike<number> | { normal: Vec3Like; constant: number };
export type Bytes = ArrayBufferLike | ArrayBufferView;

export interface LookAtCamera {
  eye: Vec3Like;
  target: Vec3Like;
  /** Y by default. */
  up?: Vec3Like;
  /** Makes it a perspective camera. */
  fovYDegrees?: number;
  /** Makes it an orthographic camera that sees this much from top to bottom. */
  orthoHeight?: number;
  /** By default a ten-thousandth of the distance to `target`, or 0 if orthographic. */
  near?: number;
  /** Infinite by default. */
  far?: number;
}

/** Any projection will do: off-axis, oblique, reversed or infinite. */
export interface MatrixCamera {
  viewMatrix: MatrixLike;
  projectionMatrix: MatrixLike;
  /** The range of z / w that the projection keeps: −1 to 1 for `webgl`, the default, or 0 to 1. */
  depth?: "webgl" | "webgpu";
}

/** Where the scene is drawn, in the CSS pixels in which cursors are given. */
export interface Viewport {
  width: number;
  height: number;
  x?: number;
  y?: number;
  /** Physical pixels per CSS pixel. Only `visible` selections depend on it. */
  pixelRatio?: number;
}

/** What several clip planes cut away: what `any` of them cuts, the default, or only what `all` do. */
export type ClipRule = "any" | "all";

export interface Lod {
  /** From 0 to 1, which keeps the most detail. */
  quality: number;
  /** Sizes are judged as if the viewport's larger side were this long. */
  sizePx?: number;
  /** With `false`, what would be a wire is whole. */
  wires?: boolean;
}

export interface View {
  camera: LookAtCamera | MatrixCamera;
  viewport: Viewport;
  clipPlanes?: readonly PlaneLike[];
  clipRule?: ClipRule;
  /** Closes each solid with a flat face where a clip plane cuts it. */
  caps?: boolean;
  /** Picks small items of `.frag` models as wires, or not at all. */
  lod?: boolean | Lod;
  /** Draws each mesh as its feature edges alone, 5 px wide or as wide as given. Surfaces then neither answer nor block. */
  wireframe?: boolean | number;
}

export interface ModelRef {
  model: number;
}
/** The local id is the IFC `#` number in a `.frag`, and the node's index in glTF. */
export interface ItemRef {
  model: number;
  localId: number;
}
/** A mesh of your own, under the id that you gave it. */
export interface ObjectRef {
  object: number;
}
/** What an edit applies to. Any answer of a query is one. */
export type Subject = ModelRef | ItemRef | ObjectRef;
/** One placement of a mesh, for an edit of that alone. Any hit will do inside. */
export interface InstanceRef {
  instanceOf: (ItemRef | ObjectRef) & { instance?: number };
}

export interface Item extends ItemRef {
  /** Its IFC class, such as `IFCDOOR`. */
  category?: string;
  name?: string;
  guid?: string;
  /** The name of the storey that holds it. */
  storey?: string;
  object?: undefined;
}
export interface OwnObject extends ObjectRef {
  model?: undefined;
  localId?: undefined;
  category?: undefined;
  name?: undefined;
  guid?: undefined;
  storey?: undefined;
}
export interface Storey {
  localId: number;
  name: string;
  /** In the project's coordinates. */
  elevation: number | null;
}

/**
 * `project` is that of the IFC file behind a `.frag`: metres, Z up. `map` is easting, northing and height, where it has a map
 * conversion. `geographic` is longitude and latitude in degrees and the height in metres, for 3D Tiles on the globe.
 */
export type CoordinateSystem = "project" | "map" | "geographic";

/** What a query found. */
export type Target = Item | OwnObject;

export type Hit = Target & {
  on: "surface" | "line" | "point" | "lod";
  point: Vec3;
  /** Of unit length and against the ray. Only surfaces have one. */
  normal: Vec3 | null;
  /** From the ray's origin. */
  distance: number;
  /** Which placement of a mesh. */
  instance: number;
  /** Which triangle, segment or point of that mesh. */
  primitive: number;
  /** The weights of the primitive's vertices that give `point`. */
  barycentrics: Vec3 | null;
  /** The feature id or batch id, if the mesh has them. */
  featureId?: number;
  /** Set on the cap of a cut solid. */
  cap?: true;
};

export type SnapMode =
  | "vertex"
  | "edge"
  | "face"
  | "midpoint"
  | "center"
  | "intersection"
  | "perpendicular";

/** Those, and the modes for drawing tools. */
export type AnySnapMode = SnapMode | "face_center" | "axis" | "silhouette" | "quadrant" | "tangent" | "keypoint";

/** A true circle or a part of one. It turns right-handed about `normal`. */
export interface Arc {
  center: Vec3;
  normal: Vec3;
  radius: number;
  start: Vec3;
  spanDegrees: number;
}

export type SnapHit = Target & SnapPlace & { kind: SnapMode };
/** One of the kind `lock` has found no target, and is the point of its lock under the cursor. */
export type AnySnapHit = SnapPlace &
  ((Target & { kind: AnySnapMode }) | ({ [Field in keyof OwnObject]?: undefined } & { kind: "lock" }));

export interface SnapPlace {
  point: Vec3;
  /** The cursor that points at it. */
  screen: Cursor;
  /** The ends of the straight edge, chord or axis on which it lies. */
  edge: [Vec3, Vec3] | null;
  /** Of an adjacent face, towards the eye. */
  normal: Vec3 | null;
  /** A point inside that face. */
  facePoint: Vec3 | null;
  /** If asked for, the rings of that face: the outer one, then its holes. */
  faceOutline: Vec3[][];
  /** Which placement of a mesh. */
  instance: number;
  /** The feature id or batch id of that face, or of the line or point, if the mesh has them. */
  featureId?: number;
  /** The circle or arc that it lies on, or is the centre of. */
  arc?: Arc;
  /** Of that arc, or else of the cylinder or sphere that it lies on or is on the axis of. */
  radius?: number;
  /** Set if its face is the cap of a cut solid. */
  cap?: true;
  /** Under a lock: the target itself, of which `point` is the foot. */
  unlockedPoint?: Vec3;
}

export interface SnapReport {
  hit: AnySnapHit | null;
  /** `false` if the work budget cut the snap short. A hit is then still real and visible, but a better one may have been missed. */
  complete: boolean;
}

/** An item must pass the lists of items, models, categories and storeys; an object those of objects. */
export interface FilterLists {
  items?: Iterable<ItemRef>;
  models?: Iterable<number>;
  categories?: readonly string[] | ReadonlySet<string>;
  /** By name. */
  storeys?: readonly string[] | ReadonlySet<string>;
  objects?: Iterable<number>;
}

/** What a filter leaves out neither answers nor blocks. */
export interface Filter {
  include?: FilterLists;
  exclude?: FilterLists;
  /** Picks back faces too, whatever their material says. */
  twoSided?: boolean;
  /** Leaves out everything that is transparent. */
  throughGlass?: boolean;
  /** Lists each instance by itself in `drill`, `pickRadius`, `castAll` and `selectFeatures`, and measures it alone. */
  eachInstance?: boolean;
}

export type Engine = "gpu" | "cpu";
export type QueryName = "pick" | "pickMany" | "pickRadius" | "drill" | "snap" | "select";

export interface QueryOptions {
  filter?: Filter;
  /** Overrides the picker's choice for this call. */
  engine?: Engine;
}

export interface RadiusOptions extends QueryOptions {
  /** By default points and lines come before the surfaces behind them. */
  ranking?: "thinFirst" | "nearestCursor";
}

export interface DrillOptions {
  filter?: Filter;
  /** Keeps only this many of the nearest. */
  limit?: number;
}

export interface SnapOptions extends QueryOptions {
  /** In order of priority. `vertex`, `edge`, `face` by default. */
  modes?: readonly SnapMode[];
  /** The width and height around the cursor in which targets count. 25 px by default. */
  region?: number | readonly [width: number, height: number];
  /** A later mode wins if its target is nearer the cursor by more pixels than this. By default none does. */
  priority?: number;
  /** The point from which `perpendicular` and `tangent` are drawn. Without one, those modes are passed over. */
  anchor?: Vec3Like;
  /** Takes edges by this angle between triangles alone, in place of the recovered shape. */
  creaseDegrees?: number;
  /** Takes only the edges and lines that a file itself gives. */
  authoredEdgesOnly?: boolean;
  /** `false` for a wireframe view: surfaces then hide nothing, and are not snapped to. */
  surfaces?: boolean;
  faceOutline?: boolean;
  /** Lifts the work budget, so that the snap is complete however long it takes. For a click, not a hover. */
  exhaustive?: boolean;
  /** Keeps a marker from flickering: it yields only to an earlier mode or a clearly nearer target. */
  previous?: SnapHit | null;
  /** How much nearer that is. 3 px by default. */
  previousMargin?: number;
  /** {@link AnySnapOptions} has one. */
  lock?: undefined;
}

/** A line or a plane. That of an earlier snap's edge or face is its extension, or through `point` a parallel. */
export type Lock =
  | { point: Vec3Like; direction: Vec3Like }
  | { point: Vec3Like; normal: Vec3Like }
  | { edgeOf: AnySnapHit; point?: Vec3Like }
  | { faceOf: AnySnapHit | Hit; point?: Vec3Like };

export interface AnySnapOptions extends Omit<SnapOptions, "modes" | "previous" | "lock"> {
  modes?: readonly AnySnapMode[];
  previous?: AnySnapHit | null;
  /** Into how many equal parts `keypoint` divides an edge. 2 by default. */
  divisions?: number;
  /** Keeps the answer there: it is the target's foot, or without a target the point under the cursor. */
  lock?: Lock | null;
}

export interface SelectOptions extends QueryOptions {
  /**
   * `visible`, the default: shows at least one pixel inside. `crossing`: has any part inside, even
   * behind something. `window`: has all of it inside.
   */
  mode?: "visible" | "crossing" | "window";
}

export interface RenderOptions extends QueryOptions {
  /** A colour for each item, the default; from white to dark with depth; the normal as a colour; or feature edges. */
  channel?: "id" | "depth" | "normal" | "edges";
}

/** Four bytes a pixel, row after row, as `new ImageData(data, width)` takes them. Where nothing is drawn it is transparent. */
export interface Picture {
  width: number;
  height: number;
  data: Uint8ClampedArray<ArrayBuffer>;
}

/** A three.js `Ray` is one. */
export interface Ray {
  origin: Vec3Like;
  direction: Vec3Like;
  near?: number;
  far?: number;
  /** The hit at `origin`. The ray then does not meet that face. */
  startsOn?: { normal: Vec3Like | null };
}

/** What is accepted from one file. */
export interface Limits {
  inflatedBytes?: number;
  triangles?: number;
  instances?: number;
  polygonPoints?: number;
  nesting?: number;
  tiles?: number;
}

/** Gives a file by its whole URI, as the `fetch` of a page does. If it fails, that costs only the tile. */
export type Fetch = (uri: string) => Bytes | Fetched | Promise<Bytes | Fetched>;

/** A `Response`, or a `Blob`. */
export interface Fetched {
  ok?: boolean;
  status?: number;
  arrayBuffer(): Promise<ArrayBuffer>;
}

export interface StreamOptions {
  fetch: Fetch;
  /** The most that its tiles hold after an update. 512 MiB by default. */
  budgetBytes?: number;
  /** 16 px by default. */
  maxScreenSpaceError?: number;
  /** They hold for each file alone. */
  limits?: Limits;
}

/** A tileset that follows a view, which is in the tileset's frame. */
export interface TileStream {
  /** Takes in what has arrived, swaps levels, and starts to fetch what is still wanted. Call it each frame. */
  update(view: View): Promise<TileUpdate>;
  /** Updates until nothing is wanted. */
  settle(view: View): Promise<TileUpdate>;
  /** Takes its models out of the scene, and frees its memory. */
  close(): Promise<void>;
}

export interface TileUpdate {
  /** The URIs that are still to arrive, the most urgent first. */
  wanted: string[];
  /** The models that have come into the scene, and those that have left it. */
  added: number[];
  removed: number[];
  warnings: Warning[];
  /** Whether the budget keeps the tiles coarser than was asked. */
  overBudget: boolean;
  /** About what its tiles hold. */
  bytes: number;
}

/** One feature of an item or mesh. Any hit is one. Without `featureId` it is all of the target that has none. */
export type Feature = Target & { featureId?: number; instance?: number };

export interface LoadOptions {
  /** The files that a glTF or a tileset refers to, by their path from its folder. */
  files?: ReadonlyMap<string, Bytes> | Readonly<Record<string, Bytes>>;
  /** In place of `files`. Relative URIs count from the folder of the file that is loaded. */
  fetch?: Fetch;
  limits?: Limits;
  /** Loads only the tiles that a view needs, not the finest. The error is 16 px by default. */
  tiles?: { view: View; maxScreenSpaceError?: number };
  /** The model that this `.frag` is the delta of, in place of any earlier one; or `null` if it is none. By default its content tells. */
  parent?: number | null;
  /** The local ids of the items that the edits have deleted, which a delta does not list. */
  deleted?: Iterable<number>;
}

/** A part of a file that was left out. The rest has loaded. */
export interface Warning {
  kind: "brokenGeometry" | "unsupported" | "missingData";
  message: string;
  localId?: number;
}

export interface Loaded {
  /** One model, or for a tileset one for each content. */
  models: number[];
  warnings: Warning[];
}

/** Positions that lie among other numbers. A three.js `BufferAttribute` or `InterleavedBufferAttribute` is one. */
export interface Attribute {
  array: ArrayLike<number>;
  /** How many numbers there are from one vertex to the next. 3 by default. */
  stride?: number;
  /** How many come before the first. */
  offset?: number;
  /** Of vertices. By default as many as fit. */
  count?: number;
  /** Whether integers stand for −1 or 0 to 1. */
  normalized?: boolean;
}

export interface Mesh {
  /** x, y and z of each vertex. A mesh far from the origin keeps the precision of a `Float64Array`. */
  positions: ArrayLike<number> | Attribute;
  /** For `triangles` and `lines`. Without them the vertices are taken in order. */
  indices?: ArrayLike<number> | { array: ArrayLike<number> } | null;
  /** Pairs of vertices: edges to snap to, beside those of the shape itself. */
  edges?: ArrayLike<number>;
  /** `triangles` by default, counter-clockwise seen from the front. */
  kind?: "triangles" | "lines" | "lineStrip" | "lineLoop" | "points" | "sprites" | "worldSprites";
  /** The width of lines or points, or the width and height of sprites. In px, but for `worldSprites`. */
  size?: number | readonly [width: number, height: number];
  transform?: MatrixLike;
  /** Places the mesh once for each matrix, within `transform`. A typed array has them one after another. */
  instances?: readonly MatrixLike[] | Float32Array | Float64Array;
  /** One for each primitive. */
  featureIds?: ArrayLike<number>;
  twoSided?: boolean;
  /** Lets filters with `throughGlass` pass it. */
  glass?: boolean;
}

/** A mesh that shares the geometry which another has now, and so costs no time or memory. */
export interface MeshCopy extends Pick<Mesh, "transform" | "instances" | "twoSided" | "glass"> {
  /** The other's id. */
  copyOf: number;
}

export interface ModelInfo extends ModelRef {
  itemCount: number;
  /** After instancing. */
  triangleCount: number;
  /** The tile content that it was read from. */
  content?: string;
}

export interface Box {
  min: Vec3;
  max: Vec3;
}

/** One draw call's worth of a model, not indexed. */
export interface Batch {
  kind: "triangles" | "lines" | "points";
  /** Takes `positions` to the world. Column-major. */
  transform: number[];
  positions: Float32Array<ArrayBuffer>;
  /** One for each primitive. */
  localIds: Uint32Array<ArrayBuffer>;
  /** sRGB and alpha, from 0 to 255. */
  color: [r: number, g: number, b: number, a: number];
  /** Four for each primitive, if any has another colour. */
  colors: Uint8Array<ArrayBuffer> | null;
  twoSided: boolean;
}

/** One placement of a mesh, in the mesh's own frame. Where `transform` mirrors, front faces turn clockwise in the world. */
export interface InstanceBatch extends Batch {
  /** As a hit on it has. */
  instance: number;
  /** One for each primitive, if any has a feature id. NaN stands for none. */
  featureIds: Float64Array<ArrayBuffer> | null;
}

export interface Adapter {
  /** As much as the browser tells of it. */
  name: string;
  /** Whether it runs on the CPU. */
  software: boolean;
}

export interface PickerOptions {
  /**
   * `auto`, the default, gives each query to the engine that suits it, and opens WebGPU for the
   * first that goes there. `gpu` fails without an adapter. `cpu` never asks for one.
   */
  engine?: Engine | "auto";
  /**
   * The module, if it is not beside the script: its URL, a `Response`, its bytes or a
   * `WebAssembly.Module`. The first picker's is used by all.
   */
  wasm?: string | object;
}

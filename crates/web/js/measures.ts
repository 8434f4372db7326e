// What is measured, and what comes of it. All is plain data, in the world.

import type { AnySnapHit, Arc, Filter, Hit, ItemRef, ObjectRef, Target, Vec3, Vec3Like, View } from "./types.js";

export type Measure =
  /** Along a line through two points or more. */
  | "distance"
  /** Of an edge, an arc or a curve, or the sum of several. */
  | "length"
  /** Of an arc, a cylinder or a sphere. */
  | "radius"
  | "diameter"
  /** Between two faces or edges, or at the second of three points. */
  | "angle"
  /** From level: of a face, an edge, or the line between two points. */
  | "slope"
  /** Between two parallel flat faces. */
  | "gap"
  /** From a bar, pipe or column to a flat face that it runs along, or to another that is parallel. */
  | "cover"
  /** Along a face's outward normal, to the next surface. */
  | "clear"
  /** Along a face's inward normal, to where its item ends. */
  | "thickness"
  /** Of a face less its holes, or of a polygon. */
  | "area"
  | "perimeter"
  /** Of an item. The `center` is its centroid, and for `bounds` the `points` are two opposite corners. */
  | "surface_area"
  | "volume"
  | "bounds"
  /** Between two items, from a point to an item, or from one point to any other item. */
  | "least";

/** What a measure is taken of. */
export type Spot = Hit | AnySnapHit | ItemRef | ObjectRef | Vec3Like;

export interface GeometryOptions {
  /** Faces and edges are then as its clip planes leave them, and its caps are faces. */
  view?: View;
  filter?: Filter;
}

export interface MeasureOptions extends GeometryOptions {
  /** For `slope`. By default what `picker.up()` gives. */
  up?: Vec3Like;
}

export interface Measurement {
  /** In the world's unit, its square or its cube, or in degrees. */
  value: number;
  /** The place for a label: the middle of a distance, the apex of an angle, a centre or a centroid. */
  center: Vec3;
  /** To mark. */
  points: Vec3[];
  /** Polylines to draw. One that is closed has its first point again at the end. */
  lines: Vec3[][];
}

export interface NoAnswer {
  value: null;
  /** A short sentence, such as "the mesh is open, so it has no inside". */
  reason: string;
}

/** A true surface, which the mesh's facets lie inside. An axis runs from one end of the face to the other. */
export type FittedSurface =
  | { kind: "plane"; point: Vec3; normal: Vec3 }
  | { kind: "cylinder"; axis: [Vec3, Vec3]; radius: number }
  | { kind: "cone"; axis: [Vec3, Vec3]; radii: [number, number] }
  | { kind: "sphere"; center: Vec3; radius: number }
  | { kind: "torus"; center: Vec3; normal: Vec3; majorRadius: number; minorRadius: number }
  | { kind: "freeform" };

/** The `rings` are its rim: for a flat face the outer one, and then the holes. */
export type Face = FittedSurface & { rings: Vec3[][] };

export type Curve = { kind: "line"; ends: [Vec3, Vec3] } | ({ kind: "arc" } & Arc) | { kind: "freeform"; points: Vec3[] };

export type Cap = Target & {
  instance: number;
  /** Out of the solid. */
  normal: Vec3;
  /** The outer ring, counter-clockwise about the normal, and then the holes. */
  rings: Vec3[][];
  /** They fill it. */
  triangles: [Vec3, Vec3, Vec3][];
};

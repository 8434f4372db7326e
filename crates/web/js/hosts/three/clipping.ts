// The planes that cut one object: its material's under WebGLRenderer, and its ClippingGroups' under WebGPURenderer.

import type * as THREE from "three";
import type { ClipRule } from "../../types.js";
import type { Warn } from "../warnings.js";

export interface Cuts {
  /** Each cuts alone. */
  any: readonly THREE.Plane[];
  /** They cut only what all of them cut. */
  all: readonly THREE.Plane[];
}

interface Clipper {
  clippingPlanes?: readonly THREE.Plane[] | null;
  clipIntersection?: boolean;
}

export const NO_CUTS: Cuts = { any: [], all: [] };

/** Those, and the planes of a material or a group. */
export function withPlanesOf(cuts: Cuts, { clippingPlanes, clipIntersection }: Clipper): Cuts {
  if (!clippingPlanes?.length) return cuts;
  return clipIntersection
    ? { ...cuts, all: [...cuts.all, ...clippingPlanes] }
    : { ...cuts, any: [...cuts.any, ...clippingPlanes] };
}

/** The cuts of an object's children. */
export function cutsBelow(cuts: Cuts, object: THREE.Object3D): Cuts {
  const group = object as Clipper & { isClippingGroup?: boolean; enabled?: boolean };
  return group.isClippingGroup && group.enabled ? withPlanesOf(cuts, group) : cuts;
}

/** As one list with one rule, which is what a mesh of ours has. */
export function asOneList({ any, all }: Cuts, warn: Warn): [THREE.Plane[], ClipRule] {
  if (all.length < 2) return [[...any, ...all], "any"];
  if (any.length === 0) return [[...all], "all"];
  warn("an object is in ClippingGroups with and without `clipIntersection`; those with it are not followed");
  return [[...any], "any"];
}

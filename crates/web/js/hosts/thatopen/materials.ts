// What the materials of a model's tiles say about its picture: the planes that cut it, and the sides that show.

import type { FragmentsModel } from "@thatopen/fragments";
import { DoubleSide, type Material, type Plane, type WebGLRenderer } from "three";
import type { ClipRule } from "../../types.js";
import type { Warn } from "../warnings.js";

export interface Cut {
  planes: readonly Plane[];
  rule: ClipRule;
}

const UNCUT: Cut = { planes: [], rule: "any" };

/** The materials in use, each with the number of tiles that it draws on. */
export function materialsOf(model: FragmentsModel): Map<Material, number> {
  const tileCounts = new Map<Material, number>();
  for (const { material, geometry } of model.tiles.values()) {
    const list = [material].flat();
    // After its own, a tile keeps the materials of highlights, even of those that no group of triangles has any more.
    const used = new Set([list[0], ...geometry.groups.map((group) => list[group.materialIndex ?? 0])]);
    for (const one of used) if (one) tileCounts.set(one, (tileCounts.get(one) ?? 0) + 1);
  }
  return tileCounts;
}

export const showsBothSides = (material: Material) => material.side === DoubleSide || "isLodMaterial" in material;

function cutOf({ clippingPlanes, clipIntersection }: Material): Cut {
  return clippingPlanes?.length ? { planes: clippingPlanes, rule: clipIntersection ? "all" : "any" } : UNCUT;
}

const isSameCut = (a: Cut, b: Cut) =>
  a.rule === b.rule && a.planes.length === b.planes.length && a.planes.every((plane, i) => plane.equals(b.planes[i]));

/**
 * The local planes that cut a model. The renderer's list of planes will not do: the Clipper hands a local plane only to
 * materials that are made after `localClippingPlanes` was set.
 */
export function localCut(model: FragmentsModel, materials: Map<Material, number>, renderer: WebGLRenderer, warn: Warn): Cut {
  const kinds: { cut: Cut; tileCount: number }[] = [];
  for (const [material, tileCount] of renderer.localClippingEnabled ? materials : []) {
    const cut = cutOf(material);
    const kind = kinds.find((other) => isSameCut(other.cut, cut));
    if (kind) kind.tileCount += tileCount;
    else kinds.push({ cut, tileCount });
  }
  if (kinds.length > 1) {
    warn(`the materials of the model "${model.modelId}" have different clipping planes; picks use those that most tiles have`);
  }
  const cut = kinds.sort((a, b) => b.tileCount - a.tileCount)[0]?.cut ?? UNCUT;

  const cutting = [...renderer.clippingPlanes, ...cut.planes];
  const onlyCulls = (plane: Plane) => !cutting.some((other) => other.equals(plane));
  if (model.getClippingPlanesEvent().some(onlyCulls)) {
    warn(
      `getClippingPlanesEvent of the model "${model.modelId}" gives a plane that does not cut it; ` +
        "items wholly behind that plane are not drawn, but are still picked",
    );
  }
  return cut;
}

// What CesiumJS can draw and picks cannot follow.

import { Axis, I3SDataProvider, Model, SplitDirection, TimeDynamicPointCloud, VoxelPrimitive } from "cesium";
import type { Context } from "./content.js";
import type { ModelContent, Tileset } from "./internals.js";
import { exaggerationError } from "./placement.js";
import { metresPerPx } from "./view.js";

/** Whether a tileset is mirrored at all. */
export function isPickable({ warn }: Context, tileset: Tileset): boolean {
  if (tileset.classificationType !== undefined) {
    warn("a tileset with a `classificationType` is not picked; what it colours is");
  } else if (tileset._modelForwardAxis === Axis.Z) {
    warn("a tileset whose `modelForwardAxis` is Z is not picked, and hides nothing");
  } else {
    return true;
  }
  return false;
}

/** Of one that is drawn. */
export function warnOfTileset({ warn }: Context, tileset: Tileset): void {
  const { clippingPolygons, customShader } = tileset;
  if (clippingPolygons?.enabled && clippingPolygons.length > 0) {
    warn("clipping polygons are not followed: what they cut away is still picked");
  }
  const moves = /\bpositionMC\b/.test(customShader?.vertexShaderText ?? "");
  if (moves || /\bdiscard\b/.test(customShader?.fragmentShaderText ?? "")) {
    warn("a custom shader that moves vertices or discards fragments is not followed: tiles are picked as they are without it");
  }
  if (tileset.isSkippingLevelOfDetail && tileset._hasMixedContent) {
    warn("with `skipLevelOfDetail` two levels are drawn at once while tiles load, and the nearer of them is picked");
  }
  if (tileset.splitDirection !== SplitDirection.NONE) {
    warn("`splitDirection` is not followed: the tileset is picked on both sides");
  }
}

/** Of one that is drawn. */
export function warnOfContent({ scene, warn }: Context, content: ModelContent): void {
  if (scene.verticalExaggeration !== 1) {
    const sphere = content._model.boundingSphere;
    if (exaggerationError(scene, sphere) > metresPerPx(scene, sphere)) {
      warn("vertical exaggeration takes each tile to be level, and a tile is so wide that its picks may be over a pixel out");
    }
  }
  if (content.pointsLength === 0) return;
  const { style, pointCloudShading } = content.tileset as Tileset;
  const isStyledInShader = content.featuresLength === 0 && style !== undefined;
  if ((isStyledInShader && (style.show || style._colorShaderTranslucent)) || pointCloudShading.backFaceCulling) {
    warn("points that are hidden in the shader, by a style or by `backFaceCulling`, are still picked");
  }
  if (pointCloudShading.attenuation || (isStyledInShader && style.pointSize)) {
    warn("points are picked as 4 px wide, whatever their `pointSize` or attenuation");
  }
}

/** Of one that is shown and is no tileset. Markers, labels and lines are no news: picks should go through them. */
export function warnOfPrimitive({ warn }: Context, primitive: unknown): void {
  if ([Model, I3SDataProvider, TimeDynamicPointCloud, VoxelPrimitive].some((kind) => primitive instanceof kind)) {
    warn("only tilesets are picked: models, I3S layers, voxels and time-dynamic point clouds neither answer nor hide a tile");
  }
}

export function warnOfGlobe({ scene, warn }: Context): void {
  if (scene.globe?.show && scene.globe.depthTestAgainstTerrain) {
    warn("the globe hides nothing: with `depthTestAgainstTerrain`, tiles under or behind terrain are still picked");
  }
}

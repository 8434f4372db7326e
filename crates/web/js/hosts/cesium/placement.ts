// Where CesiumJS draws a tile, and what it cuts away.

import { type BoundingSphere, Cartesian3, Matrix4, Plane } from "cesium";
import type { ClipRule } from "../../types.js";
import type { Warn } from "../warnings.js";
import type { ModelContent, Scene, Tileset } from "./internals.js";

/** An exaggeration of 0 draws things flat, whereas the picker hides what has no extent. */
const LEAST_EXAGGERATION = 1e-5;

const product = (...factors: Matrix4[]) =>
  factors.reduce((left, right) => Matrix4.multiplyTransformation(left, right, new Matrix4()));

export function worldFromTile(scene: Scene, content: ModelContent, warn: Warn): Matrix4 {
  const { computedTransform } = content.tile;
  if (scene.verticalExaggeration === 1) return computedTransform;
  const { center } = content._model.boundingSphere;
  try {
    const turn = content._model.type === "I3DM" ? turnOfInstances(content, warn) : Matrix4.IDENTITY;
    const stretch = exaggerationAround(scene, Matrix4.multiplyByPoint(turn, center, new Cartesian3()));
    return product(Matrix4.inverse(turn, new Matrix4()), stretch, turn, computedTransform);
  } catch {
    // Only a matrix that flattens the content has no inverse, and then there is nothing to stretch.
    return computedTransform;
  }
}

/**
 * The shader of CesiumJS takes the height of an i3dm's vertex as if its node's matrix and the turn to Z up were applied a
 * second time, so that instances are stretched sideways. This is that extra motion, in the world.
 */
function turnOfInstances({ tile, _model: { sceneGraph } }: ModelContent, warn: Warn): Matrix4 {
  const [first, ...others] = sceneGraph._runtimeNodes.flatMap((node) =>
    node?.runtimePrimitives.map(({ drawCommand }) => drawCommand.command.modelMatrix) ?? []);
  if (!first) return Matrix4.IDENTITY;
  if (others.some((other) => !Matrix4.equals(other, first))) {
    warn("vertical exaggeration is followed only for the first node of an i3dm whose nodes have different matrices");
  }
  return product(first, Matrix4.inverse(product(tile.computedTransform, sceneGraph.components.transform), new Matrix4()));
}

/** CesiumJS moves each vertex along its own vertical. This moves all along that of one point, so that it is a matrix. */
function exaggerationAround(scene: Scene, center: Cartesian3): Matrix4 {
  const place = scene.ellipsoid.cartesianToCartographic(center);
  if (!place) return Matrix4.clone(Matrix4.IDENTITY);
  const up = scene.ellipsoid.geodeticSurfaceNormalCartographic(place);
  const gain = Math.max(scene.verticalExaggeration, LEAST_EXAGGERATION) - 1;
  const heightOfOrigin = place.height - Cartesian3.dot(up, center) - scene.verticalExaggerationRelativeHeight;
  const [x, y, z] = [up.x * gain, up.y * gain, up.z * gain];
  return new Matrix4(
    1 + x * up.x, x * up.y, x * up.z, x * heightOfOrigin,
    y * up.x, 1 + y * up.y, y * up.z, y * heightOfOrigin,
    z * up.x, z * up.y, 1 + z * up.z, z * heightOfOrigin,
    0, 0, 0, 1,
  );
}

/** About how far that matrix is out at the rim of a sphere, in metres: the ground falls away there, and its vertical leans. */
export function exaggerationError(scene: Scene, { center, radius }: BoundingSphere): number {
  const place = scene.ellipsoid.cartesianToCartographic(center);
  if (!place) return Infinity;
  const lift = Math.abs(place.height - scene.verticalExaggerationRelativeHeight);
  return (Math.abs(scene.verticalExaggeration - 1) * radius * (radius / 2 + lift)) / scene.ellipsoid.minimumRadius;
}

export interface Cut {
  planesInWorld: number[][];
  rule: ClipRule;
}

export const NO_CUT: Cut = { planesInWorld: [], rule: "any" };

/** Gives `previous` itself if nothing has changed. */
export function cutOf(tileset: Tileset, previous: Cut): Cut {
  const planes = tileset.clippingPlanes;
  if (!planes?.enabled || planes.length === 0) return NO_CUT;
  const worldFromPlanes = Matrix4.multiply(tileset.clippingPlanesOriginMatrix, planes.modelMatrix, new Matrix4());
  const planesInWorld = Array.from({ length: planes.length }, (_, i) => {
    const { normal, distance } = Plane.transform(planes.get(i), worldFromPlanes);
    return [normal.x, normal.y, normal.z, distance];
  });
  const rule = planes.unionClippingRegions ? "any" : "all";
  const isSame = rule === previous.rule && String(planesInWorld) === String(previous.planesInWorld);
  return isSame ? previous : { planesInWorld, rule };
}

// A view as the flat list that `src/numbers.rs` reads. NaN stands for what was not given.

import * as check from "./check.js";
import type { View } from "./types.js";

const [PERSPECTIVE, ORTHOGRAPHIC, WEBGL_MATRICES, WEBGPU_MATRICES] = [0, 1, 2, 3];
/** As in the Rust `Camera`, which takes `far` only together with `near`. */
const NEAR_SHARE = 1e-4;
/** Wide enough to hit with a mouse. */
const DEFAULT_WIREFRAME_PX = 5;

const VIEW = ["camera", "viewport", "clipPlanes", "clipRule", "caps", "lod", "wireframe"];
const VIEWPORT = ["width", "height", "x", "y", "pixelRatio"];
const LOOK_AT = ["eye", "target", "up", "fovYDegrees", "orthoHeight", "near", "far"];
const MATRICES = ["viewMatrix", "projectionMatrix", "depth"];

function lookAt(value: unknown): number[] {
  const { fovYDegrees, orthoHeight, near, far, ...place } = check.fields(value, "view.camera", LOOK_AT);
  if ((fovYDegrees === undefined) === (orthoHeight === undefined)) {
    throw new TypeError("`view.camera` needs either `fovYDegrees` or `orthoHeight`");
  }
  const perspective = orthoHeight === undefined;
  const eye = check.vec3(place.eye, "view.camera.eye");
  const target = check.vec3(place.target, "view.camera.target");
  const defaultNear = perspective ? NEAR_SHARE * Math.hypot(...eye.map((v, i) => v - target[i])) : 0;
  return [
    perspective ? PERSPECTIVE : ORTHOGRAPHIC,
    ...eye,
    ...target,
    ...check.vec3(place.up ?? [0, 1, 0], "view.camera.up"),
    perspective
      ? check.finite(fovYDegrees, "view.camera.fovYDegrees")
      : check.finite(orthoHeight, "view.camera.orthoHeight"),
    near === undefined ? (far === undefined ? NaN : defaultNear) : check.finite(near, "view.camera.near"),
    check.extended(far ?? Infinity, "view.camera.far"),
  ];
}

function camera(value: unknown): number[] {
  const given = check.fields(value, "view.camera");
  if (given.isCamera) throw new TypeError("`view.camera` is a three.js camera; make the view with `fromThree`");
  if (!("viewMatrix" in given || "projectionMatrix" in given)) return lookAt(given);
  const { viewMatrix, projectionMatrix, depth = "webgl" } = check.fields(given, "view.camera", MATRICES);
  const isWebGl = check.oneOf(depth, "view.camera.depth", ["webgl", "webgpu"]) === "webgl";
  return [isWebGl ? WEBGL_MATRICES : WEBGPU_MATRICES].concat(
    check.matrix(viewMatrix, "view.camera.viewMatrix"),
    check.matrix(projectionMatrix, "view.camera.projectionMatrix"),
    NaN,
    NaN,
  );
}

/** The quality, which is NaN for full detail; the size; and whether there are wires. */
export function packLod(value: unknown, name: string): number[] {
  if (typeof value === "boolean") return [value ? 0 : NaN, NaN, 1];
  const { quality, sizePx, wires = true } = check.fields(value, name, ["quality", "sizePx", "wires"]);
  const share = check.finite(quality, `${name}.quality`);
  if (share < 0 || share > 1) check.refuse(`${name}.quality`, "from 0 to 1", share);
  return [share, sizePx == null ? NaN : check.finite(sizePx, `${name}.sizePx`), Number(check.flag(wires, `${name}.wires`))];
}

function wireframePx(wireframe: unknown): number {
  if (typeof wireframe === "boolean") return wireframe ? DEFAULT_WIREFRAME_PX : NaN;
  const isWidth = check.finite(wireframe, "view.wireframe") > 0;
  return isWidth ? (wireframe as number) : check.refuse("view.wireframe", "a width above 0, true or false", wireframe);
}

/** The numbers of the views that {@link prepareView} has made. */
export const preparedViews = new WeakMap<object, Float64Array>();

/**
 * A frozen copy of a view that is checked and packed once. A query with any other view spends longer on that than on
 * a pick, so keep one for as long as the camera rests.
 */
export function prepareView(view: View): View {
  const prepared = frozenCopy(view) as View;
  preparedViews.set(prepared, packView(view));
  return prepared;
}

function frozenCopy(value: unknown): unknown {
  if (!check.isObject(value)) return value;
  if (check.isList(value)) return Object.freeze(Array.isArray(value) ? value.map(frozenCopy) : Array.from(value));
  const copy: Record<string, unknown> = {};
  for (const key of Object.keys(value)) copy[key] = frozenCopy(value[key]);
  return Object.freeze(copy);
}

export function packView(value: unknown): Float64Array {
  const prepared = preparedViews.get(value as object);
  if (prepared) return prepared;
  const view = check.fields(value, "view", VIEW);
  const list = camera(view.camera);
  const { width, height, x = 0, y = 0, pixelRatio = 1 } = check.fields(view.viewport, "view.viewport", VIEWPORT);
  list.push(
    check.finite(x, "view.viewport.x"),
    check.finite(y, "view.viewport.y"),
    check.finite(width, "view.viewport.width"),
    check.finite(height, "view.viewport.height"),
    check.finite(pixelRatio, "view.viewport.pixelRatio"),
    Number(check.flag(view.caps ?? false, "view.caps")),
    Number(check.allCut(view.clipRule, "view.clipRule")),
    wireframePx(view.wireframe ?? false),
    ...packLod(view.lod ?? false, "view.lod"),
  );
  const planes = view.clipPlanes == null ? [] : check.each(view.clipPlanes, "view.clipPlanes", check.plane);
  for (const plane of planes) list.push(...plane);
  return check.asFloat64Array(list);
}

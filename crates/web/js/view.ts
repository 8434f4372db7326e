// A view as the flat list that `src/numbers.rs` reads. NaN stands for what was not given.

import * as check from "./check.js";

const [PERSPECTIVE, ORTHOGRAPHIC, WEBGL_MATRICES, WEBGPU_MATRICES] = [0, 1, 2, 3];
/** As in the Rust `Camera`, which takes `far` only together with `near`. */
const NEAR_SHARE = 1e-4;

const VIEW = ["camera", "viewport", "clipPlanes", "clipRule", "caps", "lod"];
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

function quality(lod: unknown): number {
  if (typeof lod === "boolean") return lod ? 0 : NaN;
  const value = check.finite(check.fields(lod, "view.lod", ["quality"]).quality, "view.lod.quality");
  return value >= 0 && value <= 1 ? value : check.refuse("view.lod.quality", "from 0 to 1", value);
}

export function packView(value: unknown): Float64Array {
  const view = check.fields(value, "view", VIEW);
  const list = camera(view.camera);
  const { width, height, x = 0, y = 0, pixelRatio = 1 } = check.fields(view.viewport, "view.viewport", VIEWPORT);
  list.push(
    check.finite(x, "view.viewport.x"),
    check.finite(y, "view.viewport.y"),
    check.finite(width, "view.viewport.width"),
    check.finite(height, "view.viewport.height"),
    check.finite(pixelRatio, "view.viewport.pixelRatio"),
    quality(view.lod ?? false),
    Number(check.flag(view.caps ?? false, "view.caps")),
    Number(check.allCut(view.clipRule, "view.clipRule")),
  );
  const planes = view.clipPlanes == null ? [] : check.each(view.clipPlanes, "view.clipPlanes", check.plane);
  for (const plane of planes) list.push(...plane);
  return new Float64Array(list);
}

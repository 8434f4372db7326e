// The options of queries, as the module takes them.

import * as check from "./check.js";
import { lock } from "./spots.js";
import type { SnapRequest } from "./wasm/snappick.js";

const DEFAULT_PREVIOUS_MARGIN_PX = 3;

export const SNAP_OPTIONS = [
  "modes", "region", "anchor", "creaseDegrees", "surfaces", "faceOutline", "previous", "previousMargin",
  "priority", "authoredEdgesOnly", "exhaustive", "divisions", "lock",
];

export function snapRequest(Request: typeof SnapRequest, cursor: unknown, options: Record<string, unknown>): SnapRequest {
  const { modes, region, anchor, creaseDegrees, surfaces = true, faceOutline = false, previous } = options;
  const [x, y] = check.cursor(cursor, "cursor");
  const request = new Request(x, y);
  request.faces(check.flag(surfaces, "surfaces"), check.flag(faceOutline, "faceOutline"));
  if (modes != null) request.modes(check.each(modes, "modes", check.text));
  if (creaseDegrees != null) request.crease(check.finite(creaseDegrees, "creaseDegrees"));
  if (options.priority != null) request.priority(check.finite(options.priority, "priority"));
  request.authored(check.flag(options.authoredEdgesOnly ?? false, "authoredEdgesOnly"));
  request.exhaustive(check.flag(options.exhaustive ?? false, "exhaustive"));
  if (region != null) {
    const [width, height] = typeof region === "number" ? [region, region] : check.numbers(region, "region", 2);
    request.region(check.whole(width, "region"), check.whole(height, "region"));
  }
  if (anchor != null) {
    const [x, y, z] = check.vec3(anchor, "anchor");
    request.anchor(x, y, z);
  }
  if (options.divisions != null) request.divisions(check.whole(options.divisions, "divisions"));
  if (options.lock != null) request.lock(...lock(options.lock));
  // A snap that only lay on its lock has no target to hold.
  if (previous != null && check.fields(previous, "previous").kind !== "lock") {
    const { kind, point, unlockedPoint, screen, edge } = check.fields(previous, "previous");
    const numbers = check.target(previous, "previous").concat(
      check.vec3(unlockedPoint ?? point, "previous.point"),
      check.cursor(screen, "previous.screen"),
      ...check.each(edge ?? [], "previous.edge", check.vec3).slice(0, 2),
    );
    const margin = check.finite(options.previousMargin ?? DEFAULT_PREVIOUS_MARGIN_PX, "previousMargin");
    request.previous(check.text(kind, "previous.kind"), new Float64Array(numbers), margin);
  }
  return request;
}

export function packRay(ray: unknown): Float64Array {
  const { origin, direction, near = 0, far = Infinity, startsOn } = check.fields(ray, "ray");
  const numbers = check.vec3(origin, "ray.origin").concat(check.vec3(direction, "ray.direction"));
  numbers.push(check.extended(near, "ray.near"), check.extended(far, "ray.far"));
  if (startsOn != null) numbers.push(...check.vec3(check.fields(startsOn, "ray.startsOn").normal ?? direction, "ray.startsOn.normal"));
  return check.asFloat64Array(numbers);
}

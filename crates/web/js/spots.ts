// What is measured, and locks, as the flat lists that `src/numbers.rs` reads. NaN stands for what was not given.

import * as check from "./check.js";

const ABSENT = [NaN, NaN, NaN];

const optional = (value: unknown, name: string) => (value == null ? ABSENT : check.vec3(value, name));

/** A hit, a snap, an item, an object or a bare point. */
export function spot(value: unknown, name: string): number[] {
  const given = check.isList(value) ? { point: value } : check.fields(value, name);
  if ("x" in given) return spot({ point: given }, name);
  const isBare = "point" in given && given.model === undefined && given.object === undefined;
  const edge = given.edge == null ? [] : check.each(given.edge, `${name}.edge`, check.vec3);
  const arc = given.arc == null ? undefined : check.fields(given.arc, `${name}.arc`);
  return [
    ...(isBare ? [check.NONE, check.NONE] : check.target(given, name)),
    check.whole(given.instance ?? 0, `${name}.instance`),
    Number(check.flag(given.cap ?? false, `${name}.cap`)),
    ...optional(given.point, `${name}.point`),
    // A pick is inside its face.
    ...optional("facePoint" in given ? given.facePoint : given.point, `${name}.facePoint`),
    ...optional(given.normal, `${name}.normal`),
    ...(edge[0] ?? ABSENT),
    ...(edge[1] ?? ABSENT),
    ...["center", "normal", "start"].flatMap((field) => (arc ? check.vec3(arc[field], `${name}.arc.${field}`) : ABSENT)),
    arc ? (check.finite(arc.spanDegrees, `${name}.arc.spanDegrees`) * Math.PI) / 180 : NaN,
  ];
}

/** Whether it is a line, and then a point and its direction or normal. */
export function lock(value: unknown): [boolean, Float64Array] {
  const given = check.fields(value, "lock", ["point", "direction", "normal", "edgeOf", "faceOf"]);
  const ways = (["direction", "normal", "edgeOf", "faceOf"] as const).filter((way) => given[way] != null);
  if (ways.length !== 1) throw new TypeError("`lock` needs one of `direction`, `normal`, `edgeOf` and `faceOf`");
  const [way] = ways;
  let [own, direction]: [unknown, number[]] = [undefined, []];
  if (way === "edgeOf") {
    const [from, to] = check.each(check.fields(given.edgeOf, "lock.edgeOf").edge, "lock.edgeOf.edge", check.vec3);
    [own, direction] = [from, check.vec3(to, "lock.edgeOf.edge[1]").map((end, axis) => end - from[axis])];
  } else if (way === "faceOf") {
    const { facePoint, point, normal } = check.fields(given.faceOf, "lock.faceOf");
    [own, direction] = [facePoint ?? point, check.vec3(normal, "lock.faceOf.normal")];
  } else {
    direction = check.vec3(given[way], `lock.${way}`);
  }
  const isLine = way === "direction" || way === "edgeOf";
  return [isLine, Float64Array.of(...check.vec3(given.point ?? own, "lock.point"), ...direction)];
}

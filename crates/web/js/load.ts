// Files and meshes into a scene.

import * as check from "./check.js";
import { fetchAll, fetcher, type File } from "./fetching.js";
import type { Loaded } from "./types.js";
import { packView } from "./view.js";
import { Loading, Shape, type World } from "./wasm/snappick.js";

/** In the order that `src/load.rs` reads. */
const LIMITS = ["inflatedBytes", "triangles", "instances", "polygonPoints", "nesting", "tiles"];
export const DEFAULT_SCREEN_SPACE_ERROR_PX = 16;

const MESH = ["positions", "indices", "kind", "size", "transform", "instances", "featureIds", "twoSided", "glass"];
const KINDS = ["triangles", "lines", "lineStrip", "lineLoop", "points", "sprites", "worldSprites"] as const;
const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

function filesByPath(files: unknown): Map<string, Uint8Array> {
  const entries = files instanceof Map ? [...files] : Object.entries(check.fields(files, "files"));
  return new Map(
    entries.map(([path, bytes]) => [
      check.text(path, "a path in files").replace(/^(\.\/)+/, ""),
      check.bytes(bytes, `files[${JSON.stringify(path)}]`),
    ]),
  );
}

export function limitValues(limits: unknown): Float64Array {
  const given = check.fields(limits ?? {}, "limits", LIMITS);
  const limit = (name: string) => check.whole(given[name], `limits.${name}`, Number.MAX_SAFE_INTEGER);
  return Float64Array.from(LIMITS, (name) => (given[name] === undefined ? NaN : limit(name)));
}

/** Runs some work on the picker's scene, at once. */
export type Edit = <R>(work: (world: World) => R) => Promise<R>;

export async function load(edit: Edit, bytes: unknown, options: unknown): Promise<Loaded> {
  const { files, fetch, limits, tiles } = check.fields(options ?? {}, "options", ["files", "fetch", "limits", "tiles"]);
  const { view, maxScreenSpaceError } = check.fields(tiles ?? {}, "tiles", ["view", "maxScreenSpaceError"]);
  if (files != null && fetch != null) throw new TypeError("give `files` or `fetch`, not both");
  const [top, given] = [check.bytes(bytes, "bytes"), filesByPath(files ?? {})];
  const loading = new Loading(
    limitValues(limits),
    tiles == null ? new Float64Array() : packView(view),
    check.finite(maxScreenSpaceError ?? DEFAULT_SCREEN_SPACE_ERROR_PX, "tiles.maxScreenSpaceError"),
  );
  try {
    if (fetch == null) return await edit((world) => world.load(top, given, loading));
    // What a file refers to is known only once it is there, so this goes in rounds. Meanwhile the
    // caller may hand its buffer on.
    const [copy, get, fetched] = [new Uint8Array(top), fetcher(fetch), new Map<string, File>()];
    for (;;) {
      const outcome: Loaded | string[] = await edit((world) => world.load_fetched(copy, fetched, loading));
      if (!Array.isArray(outcome)) return outcome;
      await fetchAll(outcome, get, fetched);
    }
  } finally {
    loading.free();
  }
}

function requireMultiple(length: number, of: number, what: string) {
  if (length % of !== 0) throw new TypeError(`there are ${length} ${what}, which is no multiple of ${of}`);
}

function indicesOf(indices: unknown, kind: (typeof KINDS)[number], vertexCount: number): Uint32Array {
  if (kind !== "triangles" && kind !== "lines") {
    if (indices != null) throw new TypeError(`a mesh of the kind ${kind} takes no \`indices\``);
    return new Uint32Array();
  }
  const list = indices == null ? new Uint32Array(vertexCount).map((_, i) => i) : check.wholes(indices, "indices");
  requireMultiple(list.length, kind === "lines" ? 2 : 3, indices == null ? "vertices and no `indices`" : "`indices`");
  return list;
}

export function addMesh(world: World, id: unknown, value: unknown): number {
  const object = check.objectId(id, "id");
  const mesh = check.fields(value, "mesh", MESH);
  const kind = check.oneOf(mesh.kind ?? "triangles", "kind", KINDS);
  const positions = check.floats(mesh.positions, "positions");
  requireMultiple(positions.length, 3, "numbers in `positions`");
  const indices = indicesOf(mesh.indices, kind, positions.length / 3);
  const size = mesh.size ?? 1;
  const hasTwoSizes = typeof size !== "number" && (kind === "sprites" || kind === "worldSprites");
  const [width, height = width] = hasTwoSizes ? check.numbers(size, "size", 2) : [check.finite(size, "size")];
  const featureIds = mesh.featureIds == null ? undefined : check.wholes(mesh.featureIds, "featureIds");
  const matrices = [
    check.matrix(mesh.transform ?? IDENTITY, "transform"),
    ...check.each(mesh.instances ?? [IDENTITY], "instances", check.matrix),
  ];
  const [twoSided, glass] = ["twoSided", "glass"].map((name) => check.flag(mesh[name] ?? false, name));
  const shape = new Shape(kind, positions, indices, width, height, featureIds);
  world.add_object(object, shape, new Float64Array(matrices.flat()), twoSided, glass);
  return object;
}

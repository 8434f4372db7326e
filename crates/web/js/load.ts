// Files into a scene.

import * as check from "./check.js";
import { fetchAll, fetcher, type File } from "./fetching.js";
import { lend } from "./inputs.js";
import type { Module } from "./module.js";
import type { Session } from "./session.js";
import type { Loaded } from "./types.js";
import { packView } from "./view.js";
import type { Loading } from "./wasm/snappick.js";

/** In the order that `src/files/load.rs` reads. */
const LIMITS = ["inflatedBytes", "triangles", "instances", "polygonPoints", "nesting", "tiles"];
const OPTIONS = ["files", "fetch", "limits", "tiles", "parent", "deleted"];
export const DEFAULT_SCREEN_SPACE_ERROR_PX = 16;

/** The module, if it reads files. */
export function withReaders(module: Module): Required<Module> {
  if (!module.Loading) throw new Error('snappick/slim reads no files and has no models; import the picker from "snappick"');
  return module as Required<Module>;
}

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

function loadingFor(module: Module, { limits, tiles, parent, deleted }: Record<string, unknown>): Loading {
  const { view, maxScreenSpaceError } = check.fields(tiles ?? {}, "tiles", ["view", "maxScreenSpaceError"]);
  if (deleted != null && parent == null) throw new TypeError("`deleted` is for a delta; give its `parent` too");
  const parentId = parent == null ? undefined : check.whole(parent, "parent");
  const deletedIds = new Uint32Array(check.each(deleted ?? [], "deleted", check.whole));
  const loading = new (withReaders(module).Loading)(
    limitValues(limits),
    tiles == null ? new Float64Array() : packView(view),
    check.finite(maxScreenSpaceError ?? DEFAULT_SCREEN_SPACE_ERROR_PX, "tiles.maxScreenSpaceError"),
  );
  if (parent !== undefined) loading.parent(parentId, deletedIds);
  return loading;
}

export function load(session: Session, bytes: unknown, options: unknown): Loaded {
  const given = check.fields(options ?? {}, "options", OPTIONS);
  if (given.fetch != null) throw new TypeError("`fetch` takes time, so it is not for `sync.load`; give `files`");
  const [file, files] = [check.bytes(bytes, "bytes"), filesByPath(given.files ?? {})];
  return session.run((world) => lend({ file, files }, () => world.load(loadingFor(session.module, given))));
}

/** What a file refers to is known only once it is there, so this goes in rounds. */
export async function loadFetching(session: Session, bytes: unknown, options: unknown): Promise<Loaded> {
  const given = check.fields(options, "options", OPTIONS);
  if (given.files != null) throw new TypeError("give `files` or `fetch`, not both");
  // Meanwhile the caller may hand its buffer on.
  const [copy, fetch, fetched] = [check.bytes(bytes, "bytes").slice(), fetcher(given.fetch), new Map<string, File>()];
  const loading = session.run(() => loadingFor(session.module, given));
  for (;;) {
    const outcome: Loaded | string[] = session.run((world) =>
      lend({ file: copy, files: fetched }, () => world.load_fetched(loading)),
    );
    if (!Array.isArray(outcome)) return outcome;
    await fetchAll(outcome, fetch, fetched);
  }
}

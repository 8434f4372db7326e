// A tileset that follows a view, with the fetching that the module leaves to its host.

import * as check from "./check.js";
import { fetcher, MAX_IN_FLIGHT } from "./fetching.js";
import { lend } from "./inputs.js";
import { DEFAULT_SCREEN_SPACE_ERROR_PX, limitValues, withReaders } from "./load.js";
import { abandon, Interruption, type Session } from "./session.js";
import type { ModelInfo, TileStream, TileUpdate } from "./types.js";
import { packView } from "./view.js";
import type { Stream, World } from "./wasm/snappick.js";

export function openStream(session: Session, uri: unknown, options: unknown): TileStream {
  const given = check.fields(options, "options", ["fetch", "budgetBytes", "maxScreenSpaceError", "limits"]);
  const fetch = fetcher(given.fetch);
  let stream: Stream | null = new (withReaders(session.module).Stream)(
    check.text((uri as { href?: unknown } | null)?.href ?? uri, "uri"),
    limitValues(given.limits),
    check.finite(given.maxScreenSpaceError ?? DEFAULT_SCREEN_SPACE_ERROR_PX, "maxScreenSpaceError"),
    given.budgetBytes == null ? undefined : check.whole(given.budgetBytes, "budgetBytes", Number.MAX_SAFE_INTEGER),
  );
  const inFlight = new Map<string, Promise<void>>();
  const shown = new Set<number>();
  /** What has ended the stream while nothing waited for it. */
  let failure: unknown;

  async function request(uri: string) {
    const file = await fetch(uri);
    inFlight.delete(uri);
    try {
      if (stream && session.isOpen) use((stream) => lend({ files: new Map([[uri, file]]) }, () => stream.supply(uri)));
    } catch (error) {
      failure = error;
    }
  }

  /** A stream that has run out of memory is in no known state, so that ends it. */
  function use<R>(work: (stream: Stream, world: World) => R): R {
    const own = stream;
    if (!own) throw new Error("the stream has been closed; open a new one");
    try {
      return session.run((world) => work(own, world));
    } catch (error) {
      if (error instanceof Interruption) {
        abandon(own);
        stream = null;
        session.run((world) => {
          // The app may have removed some itself.
          const left = (world.models() as ModelInfo[]).filter(({ model }) => shown.has(model));
          world.remove(check.subjects(left));
        });
      }
      throw error;
    }
  }

  async function update(view: unknown): Promise<TileUpdate> {
    if (failure) throw failure;
    const done: TileUpdate = use((stream, world) => stream.update(world, packView(view)));
    done.removed.forEach((model) => shown.delete(model));
    done.added.forEach((model) => shown.add(model));
    const waiting = done.wanted.filter((uri) => !inFlight.has(uri));
    for (const uri of waiting.slice(0, MAX_IN_FLIGHT - inFlight.size)) inFlight.set(uri, request(uri));
    return done;
  }

  return {
    update,
    async settle(view) {
      let all = await update(view);
      while (all.wanted.length > 0) {
        if (inFlight.size > 0) await Promise.race(inFlight.values());
        all = merged(all, await update(view));
      }
      return all;
    },
    async close() {
      session.run((world) => stream?.close(world));
      stream = null;
    },
  };
}

/** Two updates as one. A model that came and went is in neither list. */
function merged(earlier: TileUpdate, later: TileUpdate): TileUpdate {
  const [came, went] = [new Set(earlier.added), new Set(later.removed)];
  return {
    ...later,
    added: earlier.added.filter((model) => !went.has(model)).concat(later.added),
    removed: earlier.removed.concat(later.removed.filter((model) => !came.has(model))),
    warnings: earlier.warnings.concat(later.warnings),
  };
}

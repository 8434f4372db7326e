// The calls of a picker as promises, which is how both a picker and one in a worker have them.

import { SyncPicker } from "./sync.js";
import type * as T from "./types.js";

type Promised<Calls> = {
  [Name in keyof Calls]: Calls[Name] extends (...args: infer Args) => infer Answer ? (...args: Args) => Promise<Answer> : never;
};

/**
 * Every call takes effect in order, whether or not its promise is awaited. A query's answer is that of the moment when it was
 * asked. A call that rejects has changed nothing.
 */
export interface Calls extends Promised<Omit<SyncPicker, "load" | "snap">> {
  /**
   * Adds a `.frag`, glTF or 3D Tiles file, recognised by its content. With `fetch` it takes effect once
   * all that it refers to has arrived.
   */
  load(bytes: T.Bytes, options?: T.LoadOptions): Promise<T.Loaded>;

  /** Opens the `tileset.json` at a URI, to follow a moving view. Nothing is fetched before its first update. */
  stream(uri: string | { href: string }, options: T.StreamOptions): Promise<T.TileStream>;

  /** The nearest visible corner, edge or other target around a cursor. */
  snap(view: T.View, cursor: T.CursorLike, options?: T.SnapOptions): Promise<T.SnapHit | null>;
  /** Likewise with a lock, or with the modes for drawing tools. */
  snap(view: T.View, cursor: T.CursorLike, options?: T.AnySnapOptions): Promise<T.AnySnapHit | null>;
  // `ReturnType` and `Parameters` read the last signature, so the first stands here again.
  snap(view: T.View, cursor: T.CursorLike, options?: T.SnapOptions): Promise<T.SnapHit | null>;

  /** Changes the engine, or opens a new device after one was lost. The scene stays. */
  setEngine(engine: T.Engine | "auto"): Promise<void>;
}

export type CallName = keyof SyncPicker;

/** Gives a class each call of a {@link SyncPicker} that it has not, as a method that hands it to `forward`. */
export function addCalls<Own>(prototype: Own & object, forward: (own: Own, name: CallName, args: unknown[]) => unknown): void {
  for (const name of Object.getOwnPropertyNames(SyncPicker.prototype) as CallName[]) {
    if (Object.hasOwn(prototype, name)) continue;
    const value = async function (this: Own, ...args: unknown[]) {
      return forward(this, name, args);
    };
    Object.defineProperty(prototype, name, { value, writable: true, configurable: true });
  }
}

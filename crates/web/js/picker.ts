// A picker in the thread that uses it, on either module.

import { addCalls, type Calls } from "./calls.js";
import * as check from "./check.js";
import { Engines } from "./engines.js";
import { loadFetching } from "./load.js";
import type { Starter } from "./module.js";
import { Session } from "./session.js";
import { openStream } from "./stream.js";
import { cpuOnly, SyncPicker } from "./sync.js";
import type * as T from "./types.js";

const CHOICES = ["auto", "gpu", "cpu"] as const;
const QUERIES = ["pick", "pickMany", "pickRadius", "drill", "snap", "select"] as const;

export interface BasePicker extends Calls {}

/** A scene, and the engines that answer queries about it. */
export class BasePicker {
  /** The same calls on the same scene, which answer at once. For hosts that cannot wait, as a `Raycaster` cannot. */
  readonly sync: SyncPicker;
  /** Where a query goes to the GPU, this gives a promise in place of the answer. */
  readonly #routed: SyncPicker;
  readonly #session: Session;
  #engines: Engines;
  /** Counts calls of `setEngine`, so that the last wins however long each takes. */
  #engineChanges = 0;

  static {
    addCalls(this.prototype, (picker, name, args) => Reflect.apply(picker.#routed[name], picker.#routed, args));
  }

  /** @internal */
  constructor(session: Session, engines: Engines) {
    this.#session = session;
    this.#engines = engines;
    this.sync = new SyncPicker(session, cpuOnly);
    this.#routed = new SyncPicker(session, (query, engine) => this.#engines.route(query, engine));
  }

  /** `gpu` if WebGPU is in use. See {@link engineFor} for which queries it gets. */
  get engine(): T.Engine {
    return this.adapter ? "gpu" : "cpu";
  }

  /** The WebGPU adapter in use. */
  get adapter(): T.Adapter | null {
    return this.#session.isOpen ? (this.#engines.usable?.adapter ?? null) : null;
  }

  /**
   * The engine that a query goes to. `crossing` and `window` selections need no GPU pass on either,
   * and `auto` answers a `pickMany` of under 1,024 cursors on the CPU.
   */
  engineFor(query: T.QueryName): T.Engine {
    check.oneOf(query, "query", QUERIES);
    return this.#session.isOpen ? this.#engines.for(query) : "cpu";
  }

  async setEngine(engine: T.Engine | "auto"): Promise<void> {
    const choice = check.oneOf(engine, "engine", CHOICES);
    const change = ++this.#engineChanges;
    let engines = await this.#session.run(() => Engines.open(this.#session.module, choice));
    if (this.#session.isOpen && change === this.#engineChanges) [this.#engines, engines] = [engines, this.#engines];
    engines.opened?.gpu.free();
  }

  /** Gives the memory back now, on the GPU too, and not when the picker is collected. Queries in flight still answer. */
  dispose(): void {
    if (!this.#session.isOpen) return;
    this.#session.close();
    this.#engines.opened?.gpu.free();
  }

  async load(bytes: T.Bytes, options?: T.LoadOptions): Promise<T.Loaded> {
    return options?.fetch == null ? this.sync.load(bytes, options) : loadFetching(this.#session, bytes, options);
  }

  async stream(uri: string | { href: string }, options: T.StreamOptions): Promise<T.TileStream> {
    return this.#session.run(() => openStream(this.#session, uri, options));
  }

  snap(view: T.View, cursor: T.CursorLike, options?: T.SnapOptions): Promise<T.SnapHit | null>;
  snap(view: T.View, cursor: T.CursorLike, options?: T.AnySnapOptions): Promise<T.AnySnapHit | null>;
  snap(view: T.View, cursor: T.CursorLike, options?: T.SnapOptions): Promise<T.SnapHit | null>;
  async snap(view: T.View, cursor: T.CursorLike, options?: T.AnySnapOptions): Promise<T.AnySnapHit | null> {
    return (await this.snapReport(view, cursor, options)).hit;
  }
}

/** @internal Starts a module if need be, and gives what a picker with an empty scene is made of. */
export async function open(start: Starter, options?: T.PickerOptions): Promise<[Session, Engines]> {
  const { engine } = check.fields(options ?? {}, "options", ["engine", "wasm"]);
  const choice = check.oneOf(engine ?? "auto", "engine", CHOICES);
  const module = await start(options?.wasm);
  const engines = await Engines.open(module, choice);
  return [new Session(module), engines];
}

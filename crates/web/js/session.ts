// One picker's world in a module. Every call goes through here, so that one which traps leaves the world usable.

import * as check from "./check.js";
import { packFilter, preparedFilters } from "./filter.js";
import type { Module } from "./module.js";
import { explain } from "./results.js";
import { packView, preparedViews } from "./view.js";
import type { KeptFilter, World } from "./wasm/snappick.js";

const NO_VIEW = new Float64Array();
/** Stands for a view or filter that was not prepared, and so may have changed since. */
const UNPREPARED = Symbol();

/** Lets go of one of the module's objects without freeing it, now or when it is collected. */
export const abandon = (handle: object): void => void (handle as { __destroy_into_raw(): number }).__destroy_into_raw();

/** Of a call that has stopped halfway. */
export class Interruption extends Error {}

export class Session {
  #world: World | null;
  readonly #address: number;
  /** What the world has for its next query. */
  #view: unknown = null;
  #filter: unknown = null;
  readonly #keptFilters = new WeakMap<object, KeptFilter>();

  constructor(readonly module: Module) {
    this.#world = new module.World();
    this.#address = this.#world.address();
  }

  get isOpen(): boolean {
    return this.#world !== null;
  }

  close(): void {
    this.#world?.free();
    this.#world = null;
  }

  run<R>(work: (world: World) => R): R {
    const world = this.#world;
    if (!world) throw new Error("the picker has been disposed; make a new one");
    try {
      return work(world);
    } catch (error) {
      // What JavaScript throws beneath the module, such as for an array that is too long, ends a call as a trap does.
      if (!this.module.resetStack() && !(error instanceof WebAssembly.RuntimeError)) throw error;
      abandon(world);
      this.#world = this.module.World.salvage(this.#address);
      throw new Interruption(explain(error), { cause: error });
    }
  }

  /** Runs a query in a view. */
  ask<R>(view: unknown, filter: unknown, work: (world: World) => R): R {
    return this.askInAnyView(view ?? check.refuse("view", "an object", view), filter, work);
  }

  /** Likewise, but there may be no view. */
  askInAnyView<R>(view: unknown, filter: unknown, work: (world: World) => R): R {
    return this.run((world) => {
      if ((view ?? null) !== this.#view) this.#setView(world, view ?? null);
      if ((filter ?? null) !== this.#filter) this.#setFilter(world, filter ?? null);
      return work(world);
    });
  }

  #setView(world: World, view: unknown): void {
    world.set_view(view === null ? NO_VIEW : packView(view));
    this.#view = view === null || preparedViews.has(view as object) ? view : UNPREPARED;
  }

  #setFilter(world: World, filter: unknown): void {
    const [prepared, kept] = [preparedFilters.get(filter as object), this.#keptFilters.get(filter as object)];
    this.#filter = UNPREPARED;
    if (kept) world.use_filter(kept);
    else (prepared ?? packFilter(filter ?? {}))(world);
    if (prepared && !kept) this.#keptFilters.set(filter as object, world.keep_filter());
    if (prepared || filter === null) this.#filter = filter;
  }
}

// A picker that lives in a Web Worker, so that nothing it does blocks the page.

import { addCalls, type CallName, type Calls } from "../calls.js";
import * as check from "../check.js";
import { fetcher, type File } from "../fetching.js";
import { preparedFilters } from "../filter.js";
import { positionsOf } from "../meshes.js";
import type * as T from "../types.js";
import { Link } from "./link.js";
import type { Page, Thread } from "./thread.js";

export * from "../common.js";

export interface WorkerOptions extends T.PickerOptions {
  /** A module worker that runs `snappick/worker/thread`, if your bundler does not find that by itself. */
  worker?: object;
}

/** A copy that survives `postMessage`, with arrays for sets and generators. */
function sendable(value: unknown): unknown {
  if (value instanceof Promise || typeof value === "function") check.refuse("what is sent to the worker", "plain data", value);
  if (!check.isObject(value) || ArrayBuffer.isView(value) || value instanceof Map || "byteLength" in value) return value;
  // A three.js vector can be iterated too.
  if (Symbol.iterator in value && !("x" in value)) return Array.from(value as Iterable<unknown>, sendable);
  return Object.fromEntries(Object.entries(value).map(([key, own]) => [key, sendable(own)]));
}

/** The fields of three.js's attributes are partly getters, which would be lost. */
function withPlainArrays(mesh: unknown): unknown {
  const { positions, indices } = check.fields(mesh, "mesh");
  return {
    ...(mesh as object),
    ...(positions !== undefined && { positions: positionsOf(positions) }),
    ...(check.isObject(indices) && "array" in indices && { indices: indices.array }),
  };
}

export interface Picker extends Calls {}

/** It has the calls of a picker, but for `sync` and `engineFor`. What they are given is copied. */
export class Picker {
  readonly #worker: Worker;
  readonly #link: Link<Thread>;
  readonly #fetches = new Map<number, (uri: string) => Promise<File>>();
  /** A prepared filter is sent once, and dropped when the page has done so. */
  readonly #filterIds = new WeakMap<object, number>();
  readonly #dropped = new FinalizationRegistry<number>((id) => this.#link.call("dropFilter", id).catch(() => {}));
  readonly #inFlight = new Set<Promise<unknown>>();
  #lastId = 0;
  #adapter: T.Adapter | null = null;
  #isDisposed = false;

  static {
    addCalls(this.prototype, (picker, name, args) => picker.#call(name, args));
  }

  private constructor(worker: object) {
    this.#worker = worker as Worker;
    const page: Page = { fetch: async (id, uri) => this.#fetches.get(id)?.(uri) ?? "the stream has been closed" };
    this.#link = new Link(this.#worker, page);
    this.#worker.onerror = ({ message }) =>
      this.#link.fail(new Error(`the worker has failed (${message ?? "its script did not load"}); see the option \`worker\``));
  }

  /** Starts a worker with an empty scene. A `wasm` must be a URL, bytes or a `WebAssembly.Module`. */
  static async create(options?: WorkerOptions): Promise<Picker> {
    const { worker, wasm, ...rest } = check.fields(options ?? {}, "options", ["engine", "wasm", "worker"]);
    if (typeof Worker === "undefined") throw new Error('there are no Web Workers here; import the picker from "snappick"');
    // Bundlers look for this very expression.
    const picker = new Picker(worker ?? new Worker(new URL("./thread.js", import.meta.url), { type: "module" }));
    // The worker would resolve a URL against its own.
    const source = typeof wasm === "string" || wasm instanceof URL ? new URL(wasm, location.href).href : (wasm as object);
    try {
      picker.#adapter = await picker.#link.call("create", { ...rest, wasm: source });
    } catch (error) {
      picker.dispose();
      throw error;
    }
    return picker;
  }

  /** `gpu` if WebGPU is in use. */
  get engine(): T.Engine {
    return this.adapter ? "gpu" : "cpu";
  }

  /** The WebGPU adapter in use. */
  get adapter(): T.Adapter | null {
    return this.#isDisposed ? null : this.#adapter;
  }

  /** Ends the worker, which gives all its memory back to the system. Calls in flight still answer. */
  dispose(): void {
    this.#isDisposed = true;
    void Promise.allSettled(this.#inFlight).then(() => this.#worker.terminate());
  }

  async setEngine(engine: T.Engine | "auto"): Promise<void> {
    await this.#call("setEngine", [engine]);
  }

  async load(bytes: T.Bytes, options?: T.LoadOptions): Promise<T.Loaded> {
    if (options?.fetch == null) return (await this.#call("load", [bytes, options])) as T.Loaded;
    const [rest, fetchId] = this.#withoutFetch(options);
    return this.#send("loadFetching", bytes, rest, fetchId).finally(() => this.#fetches.delete(fetchId));
  }

  async stream(uri: string | { href: string }, options: T.StreamOptions): Promise<T.TileStream> {
    const [rest, id] = this.#withoutFetch(options);
    await this.#send("openStream", Object(uri).href ?? uri, rest, id);
    return {
      update: (view) => this.#send("updateStream", id, "update", view),
      settle: (view) => this.#send("updateStream", id, "settle", view),
      close: () => this.#send("closeStream", id).finally(() => this.#fetches.delete(id)),
    };
  }

  #withoutFetch(options: unknown): [Record<string, unknown>, number] {
    const { fetch, ...rest } = check.fields(options, "options");
    this.#fetches.set(++this.#lastId, fetcher(fetch));
    return [sendable(rest) as typeof rest, this.#lastId];
  }

  async #call(name: CallName | "setEngine", given: unknown[]): Promise<unknown> {
    const args = name === "addMesh" || name === "updateMesh" ? [given[0], withPlainArrays(given[1])] : [...given];
    const { filter } = Object(args.at(-1));
    const filterId = preparedFilters.has(filter) ? this.#idOf(filter) : undefined;
    if (filterId !== undefined) args.push({ ...(args.pop() as object), filter: undefined });
    const [answer, adapter] = await this.#send("call", name, args.map(sendable), filterId);
    this.#adapter = adapter;
    return answer;
  }

  #idOf(filter: T.Filter): number {
    if (!this.#filterIds.has(filter)) {
      this.#filterIds.set(filter, ++this.#lastId);
      this.#dropped.register(filter, this.#lastId);
      this.#send("keepFilter", this.#lastId, sendable(filter) as T.Filter).catch(() => {});
    }
    return this.#filterIds.get(filter)!;
  }

  #send<Name extends keyof Thread>(name: Name, ...args: Parameters<Thread[Name]>): Promise<Awaited<ReturnType<Thread[Name]>>> {
    if (this.#isDisposed) return Promise.reject(new Error("the picker has been disposed; make a new one"));
    const answer = this.#link.call(name, ...args);
    const forget = () => this.#inFlight.delete(answer);
    this.#inFlight.add(answer);
    answer.then(forget, forget);
    return answer;
  }
}

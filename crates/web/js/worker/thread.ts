// The worker's own script: a picker, and what its page can ask of it.

import type { CallName } from "../calls.js";
import type { File } from "../fetching.js";
import { Picker, prepareFilter } from "../index.js";
import type * as T from "../types.js";
import { Link } from "./link.js";

/** @internal What the page serves. A `fetch` stays there, and is known here by a number. */
export type Page = { fetch(fetchId: number, uri: string): Promise<File> };
/** @internal */
export type Thread = typeof thread;

type Options = Record<string, unknown> | undefined;

let picker: Picker;
const filters = new Map<number, T.Filter>();
const streams = new Map<number, T.TileStream>();

const fetchOf = (fetchId: number) => async (uri: string) => {
  const file = await link.call("fetch", fetchId, uri);
  if (typeof file === "string") throw new Error(file);
  return file;
};

const thread = {
  async create(options: T.PickerOptions): Promise<T.Adapter | null> {
    picker = await Picker.create(options);
    return picker.adapter;
  },

  /** With `filterId`, the last argument gets that filter. The adapter may be lost in any query. */
  async call(name: CallName | "setEngine", args: unknown[], filterId?: number): Promise<[unknown, T.Adapter | null]> {
    if (filterId !== undefined) args.push({ ...(args.pop() as Options), filter: filters.get(filterId) });
    return [await Reflect.apply(picker[name], picker, args), picker.adapter];
  },

  keepFilter: (id: number, filter: T.Filter): void => void filters.set(id, prepareFilter(filter)),
  dropFilter: (id: number): void => void filters.delete(id),

  loadFetching: (bytes: T.Bytes, options: Options, fetchId: number) =>
    picker.load(bytes, { ...options, fetch: fetchOf(fetchId) }),

  /** The stream is known by the number of its `fetch`. */
  async openStream(uri: string, options: Options, fetchId: number): Promise<void> {
    streams.set(fetchId, await picker.stream(uri, { ...options, fetch: fetchOf(fetchId) }));
  },

  async updateStream(id: number, how: "update" | "settle", view: T.View): Promise<T.TileUpdate> {
    const stream = streams.get(id);
    if (!stream) throw new Error("the stream has been closed; open a new one");
    return stream[how](view);
  },

  async closeStream(id: number): Promise<void> {
    const stream = streams.get(id);
    streams.delete(id);
    await stream?.close();
  },
};

const link = new Link<Page>(globalThis as never, thread);

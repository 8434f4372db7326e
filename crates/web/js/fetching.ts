// Files through the host's own function.

import * as check from "./check.js";
import type { Fetch } from "./types.js";

/** More only queue in the browser, which refuses thousands. */
export const MAX_IN_FLIGHT = 16;

/** A file's bytes, or why it has none. */
export type File = Uint8Array | string;

export function fetcher(value: unknown): (uri: string) => Promise<File> {
  const fetch = typeof value === "function" ? (value as Fetch) : check.refuse("fetch", "a function", value);
  return async (uri) => {
    try {
      const reply = await fetch(uri);
      const isResponse = typeof reply === "object" && reply !== null && "arrayBuffer" in reply;
      if (isResponse && reply.ok === false) return `the server answered ${reply.status}`;
      return check.bytes(isResponse ? await reply.arrayBuffer() : reply, "what `fetch` gives");
    } catch (error) {
      return check.messageOf(error) || "it could not be fetched";
    }
  };
}

/** Fetches each URI into `files`, a few at a time. */
export async function fetchAll(uris: string[], fetch: (uri: string) => Promise<File>, files: Map<string, File>) {
  const queue = new Set(uris).values();
  const work = async () => {
    for (const uri of queue) files.set(uri, await fetch(uri));
  };
  await Promise.all(Array.from({ length: MAX_IN_FLIGHT }, work));
}

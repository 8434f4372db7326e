// The bytes of contents and of the files that they name: those that CesiumJS has fetched where possible, or else anew.

import { RequestType, Resource } from "cesium";
import { contentAt, mayNameFiles } from "./formats.js";
import { type Content, contentFactory, FORMATS, type Tileset } from "./internals.js";
import { observe } from "./observe.js";

/** Leaves room among the browser's connections for the tiles that CesiumJS is waiting for. */
const MAX_IN_FLIGHT = 4;
const MAX_RECENT_BYTES = 64 << 20;

export interface Source {
  bytes: Uint8Array;
  mayNameFiles: boolean;
}

export const sourceOf = (bytes: Uint8Array): Source => ({ bytes, mayNameFiles: mayNameFiles(bytes) });

/** Headers may choose between files at one URL. */
const keyOf = (resource: Resource) => JSON.stringify([resource.url, resource.headers]);

export class Downloads {
  #sources = new WeakMap<object, Source>();
  /** Files that contents may name, the oldest first. */
  #recent = new Map<string, { file: Promise<ArrayBuffer>; byteLength: number }>();
  #recentBytes = 0;
  /** Most tilesets name no files, and then none is kept. */
  #keepsFiles = false;
  #inFlight = 0;
  #turns: (() => void)[] = [];
  #stops: (() => void)[];

  constructor(isFollowed: (tileset: Tileset) => boolean) {
    this.#stops = FORMATS.map((format) =>
      observe(contentFactory, format, (_, tileset, _tile, _resource, given, byteOffset = 0) => {
        if (!isFollowed(tileset)) return;
        // A copy, since CesiumJS changes the JSON as it reads, and a view would hold all of a cmpt.
        const source = sourceOf(format === "gltf"
          ? new TextEncoder().encode(JSON.stringify(given))
          : contentAt(new Uint8Array(given as ArrayBuffer), byteOffset).slice());
        this.#keepsFiles ||= source.mayNameFiles;
        // A failure is for CesiumJS to report.
        return (made) => void Promise.resolve(made as Content).then((content) => this.#sources.set(content, source), () => {});
      }),
    );
    this.#stops.push(observe(Resource.prototype, "fetchArrayBuffer", (resource) => (file) => {
      if (file && this.#keepsFiles && resource.request.type === RequestType.OTHER) this.#keep(keyOf(resource), file);
    }));
  }

  /** What a content was made from, if that was seen. It is given once. */
  takeSource(content: Content): Source | undefined {
    const source = this.#sources.get(content);
    this.#sources.delete(content);
    return source;
  }

  /** Goes through the resource, and so with the tileset's headers, query, proxy and retries. */
  async fetch(resource: Resource, isWanted: () => boolean): Promise<Uint8Array> {
    const key = keyOf(resource);
    const recent = this.#recent.get(key);
    if (recent) return new Uint8Array(await recent.file);

    if (this.#inFlight < MAX_IN_FLIGHT) this.#inFlight++;
    else await new Promise<void>((resolve) => this.#turns.push(resolve));
    try {
      if (!isWanted()) throw new Error("it is no longer wanted");
      const file = this.#recent.get(key)?.file ?? resource.clone().fetchArrayBuffer();
      if (!file) throw new Error("CesiumJS has put the request off");
      this.#keep(key, file);
      return new Uint8Array(await file);
    } finally {
      const next = this.#turns.shift();
      if (next) next();
      else this.#inFlight--;
    }
  }

  /** For when nothing is loading. */
  forgetFiles(): void {
    this.#recent.clear();
    this.#recentBytes = 0;
  }

  stop(): void {
    for (const stop of this.#stops) stop();
    this.#sources = new WeakMap();
    this.forgetFiles();
  }

  #keep(key: string, file: Promise<ArrayBuffer>) {
    if (this.#recent.get(key)?.file === file) return;
    const entry = { file, byteLength: 0 };
    const isKept = () => this.#recent.get(key) === entry;
    this.#forget(key);
    this.#recent.set(key, entry);
    const count = ({ byteLength }: ArrayBuffer) => {
      if (!isKept()) return;
      entry.byteLength = byteLength;
      this.#recentBytes += byteLength;
      for (const oldest of this.#recent.keys()) {
        if (this.#recentBytes <= MAX_RECENT_BYTES) break;
        this.#forget(oldest);
      }
    };
    file.then(count).catch(() => isKept() && this.#forget(key));
  }

  #forget(key: string) {
    this.#recentBytes -= this.#recent.get(key)?.byteLength ?? 0;
    this.#recent.delete(key);
  }
}

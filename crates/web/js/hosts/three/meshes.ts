// Our meshes for a scene: their ids, and which of them can share a geometry.

import type { SyncPicker } from "../../sync.js";
import type { Mesh, MeshCopy } from "../../types.js";

export type Placing = Omit<MeshCopy, "copyOf">;

export class Meshes<Source> {
  readonly #sources = new Map<number, { source: Source; key: string | null }>();
  /** The meshes that have each geometry. */
  readonly #sharers = new Map<string, Set<number>>();
  #lastId = 0;

  constructor(readonly picker: SyncPicker) {}

  sourceOf(id: number | undefined): Source | undefined {
    return id === undefined ? undefined : this.#sources.get(id)?.source;
  }

  has(key: string | null): boolean {
    return key !== null && this.#sharers.has(key);
  }

  /**
   * Adds a mesh, in place of that with an id if there is one.
   * @param key Names its geometry, or is `null` if no other can have that.
   */
  put(id: number | undefined, source: Source, key: string | null, geometry: () => Mesh, placing: Placing): number {
    const [copyOf] = (key !== null && this.#sharers.get(key)) || [];
    const { object } = this.picker.addMesh(id ?? ++this.#lastId, {
      ...(copyOf === undefined ? geometry() : { copyOf }),
      ...placing,
    });
    this.#note(object, source, key);
    return object;
  }

  moveVertices(id: number, key: string | null, positions: Mesh["positions"]): void {
    this.picker.updateMesh(id, { positions });
    this.#note(id, this.sourceOf(id)!, key);
  }

  remove(id: number): void {
    this.picker.remove({ object: id });
    this.#forget(id);
  }

  #note(id: number, source: Source, key: string | null): void {
    this.#forget(id);
    this.#sources.set(id, { source, key });
    if (key !== null) this.#sharers.set(key, (this.#sharers.get(key) ?? new Set<number>()).add(id));
  }

  #forget(id: number): void {
    const key = this.#sources.get(id)?.key;
    this.#sources.delete(id);
    if (key != null && this.#sharers.get(key)?.delete(id) && this.#sharers.get(key)?.size === 0) this.#sharers.delete(key);
  }
}

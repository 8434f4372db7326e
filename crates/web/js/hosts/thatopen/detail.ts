// The level of detail at which ThatOpen draws a model.

import { type FragmentsModel, LodMode } from "@thatopen/fragments";
import type { Hooks } from "./hooks.js";

/** `false` is full detail. */
export type Lod = { quality: number; wires: boolean } | false;

function drawsWires(model: FragmentsModel): boolean {
  for (const { geometry } of model.tiles.values()) {
    // One flag for each wire of the tile.
    if (geometry.getAttribute("itemFilter")?.array.some(Boolean)) return true;
  }
  return false;
}

export class Detail {
  #model: FragmentsModel;
  /** ThatOpen has no getter for it, so it is unknown for a model that was there before the adapter. */
  #mode: LodMode | undefined;

  constructor(model: FragmentsModel, hooks: Hooks, age: "new" | "old") {
    this.#model = model;
    this.#mode = age === "new" ? LodMode.DEFAULT : undefined;
    hooks.observe(model, "setLodMode", (mode) => (this.#mode = mode));
  }

  get lod(): Lod {
    const model = this.#model;
    // Only the default mode has wires. Until one shows, the modes differ by specks at most.
    if (this.#mode === undefined && drawsWires(model)) this.#mode = LodMode.DEFAULT;
    // Sizes on screen come from a field of view. Without one, no item counts as small.
    const hasFieldOfView = model.camera !== null && "isPerspectiveCamera" in model.camera;
    if (this.#mode === undefined || this.#mode === LodMode.ALL_VISIBLE || !hasFieldOfView) return false;
    return { quality: model.graphicsQuality, wires: this.#mode === LodMode.DEFAULT };
  }
}

// The level of detail at which ThatOpen draws a model.

import { type FragmentsModel, LodMode } from "@thatopen/fragments";
import type { Camera } from "three";
import type { Lod } from "../../types.js";
import type { Warn } from "../warnings.js";
import type { Hooks } from "./hooks.js";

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

  /** `false` is full detail. */
  lodFor(camera: Camera, warn: Warn): Lod | false {
    const model = this.#model;
    if (model.camera !== camera || model.frozen) {
      warn(`the model "${model.modelId}" does not follow the world's camera; picks may find what it leaves out`);
    }
    // Only the default mode has wires. Until one shows, the modes differ by specks at most.
    if (this.#mode === undefined && drawsWires(model)) this.#mode = LodMode.DEFAULT;
    // Sizes on screen come from a field of view. Without one, no item counts as small.
    const hasFieldOfView = model.camera !== null && "isPerspectiveCamera" in model.camera;
    if (this.#mode === undefined || this.#mode === LodMode.ALL_VISIBLE || !hasFieldOfView) return false;
    const wires = this.#mode === LodMode.DEFAULT;
    // Wires are made on the screen, so a mirror does not turn them over. Three takes it that it does, and culls them.
    if (wires && model.object.matrixWorld.determinant() < 0) {
      warn(`the model "${model.modelId}" is mirrored, so its wires are not drawn; picks still find them`);
    }
    const quality = Math.min(Math.max(model.graphicsQuality, 0), 1);
    if (quality !== model.graphicsQuality) {
      warn(`the graphicsQuality of the model "${model.modelId}" is not from 0 to 1; picks use ${quality}`);
    }
    return { quality, wires };
  }
}

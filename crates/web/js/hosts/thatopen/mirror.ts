// Keeps a picker's scene equal to the models that one world draws.
//
// Events only say what has gone stale. What takes the worker is caught up on in turn, and the rest, of which no event
// tells, is read afresh for each query.

import type { World } from "@thatopen/components";
import type { FragmentsModel, FragmentsModels } from "@thatopen/fragments";
import type { Object3D, WebGLRenderer } from "three";
import type { Picker } from "../../index.js";
import { viewFromThree } from "../../three.js";
import type { View } from "../../types.js";
import type { Warn } from "../warnings.js";
import type { Hooks } from "./hooks.js";
import { localCut, materialsOf, showsBothSides } from "./materials.js";
import { MirroredModel } from "./model.js";

/** What a query needs to see what the world draws now. */
export interface Frame {
  view: View;
  twoSided: boolean;
}

function isDrawnIn(scene: Object3D, object: Object3D | null): boolean {
  return object !== null && object.visible && (object === scene || isDrawnIn(scene, object.parent));
}

export function rendererOf({ renderer }: World): WebGLRenderer {
  if (!renderer) throw new Error("the world has no renderer; set `world.renderer` first");
  return renderer.three;
}

export class Mirror {
  readonly picker: Picker;
  isReleased = false;
  #world: World;
  #caps: boolean;
  #warn: Warn;
  /** In the order of ThatOpen's list, so a delta comes after the parent from which it takes its names. */
  #models = new Map<FragmentsModel, MirroredModel>();
  #lastTurn = Promise.resolve();

  constructor(core: FragmentsModels, world: World, picker: Picker, hooks: Hooks, options: { caps: boolean; warn: Warn }) {
    [this.picker, this.#world, this.#caps, this.#warn] = [picker, world, options.caps, options.warn];
    const { list } = core.models;
    for (const host of list.values()) this.#add(host, "old");
    hooks.listen(list.onItemSet, ({ value }) => this.#add(value, "new"));
    hooks.listen(list.onItemUpdated, ({ value }) => this.#replace(value));
    hooks.listen(list.onBeforeDelete, ({ value }) => this.#remove(value));
    // A query would catch up by itself, but would have to wait for the copy.
    hooks.listen(core.onModelLoaded, () => void this.catchUp());
    hooks.listen(core.editor.onEdit, () => void this.catchUp());
  }

  /** Resolves once the picker has the models and the hidden items that ThatOpen had at the call. */
  catchUp(): Promise<void> {
    const turn = async () => {
      for (const model of this.#models.values()) await model.catchUp();
    };
    // A turn fails only if the app's `onWarning` throws, which must not end all later ones.
    return (this.#lastTurn = this.#lastTurn.then(turn, turn));
  }

  /** Places and cuts each model as it is drawn now. */
  frame(): Frame {
    const [renderer, camera, scene] = [rendererOf(this.#world), this.#world.camera.three, this.#world.scene.three];
    let twoSided = true;
    for (const model of this.#models.values()) {
      const { host, detail } = model;
      if (host.tiles.size === 0 || !isDrawnIn(scene, host.object)) {
        model.setLook(null);
        continue;
      }
      const materials = materialsOf(host);
      twoSided &&= [...materials.keys()].every(showsBothSides);
      host.object.updateWorldMatrix(true, false);
      const cut = localCut(host, materials, renderer, this.#warn);
      model.setLook({ worldFromModel: host.object.matrixWorld, cut, lod: detail.lodFor(camera, this.#warn) });
    }
    // ThatOpen judges sizes on screen by the window, whatever the size of the canvas. Each model has its own quality.
    const lod = { quality: 0, sizePx: Math.max(innerWidth, innerHeight) };
    return { view: { ...viewFromThree(camera, renderer), lod, caps: this.#caps }, twoSided };
  }

  /** The model that has this number in the picker. */
  modelOf(number: number | undefined): MirroredModel | undefined {
    return number === undefined ? undefined : [...this.#models.values()].find((model) => model.number === number);
  }

  release(): void {
    this.isReleased = true;
    for (const host of [...this.#models.keys()]) this.#remove(host);
  }

  #add(host: FragmentsModel, age: "new" | "old"): void {
    this.#models.set(host, new MirroredModel(host, age, this.picker, this.#warn));
    if (age === "old" || !host.isDeltaModel) return;
    for (const [{ modelId }, model] of this.#models) if (modelId === host.parentModelId) model.visibility.noteEdit();
  }

  /** A load under an id that is taken pushes the earlier model out of the list, with no event for that one. */
  #replace(host: FragmentsModel): void {
    if (this.#models.has(host)) return;
    for (const other of this.#models.keys()) if (other.modelId === host.modelId) this.#remove(other);
    this.#add(host, "new");
    this.#warn(`two models were loaded as "${host.modelId}"; ThatOpen may draw parts of both, and picks find only the later`);
  }

  #remove(host: FragmentsModel): void {
    this.#models.get(host)?.release();
    this.#models.delete(host);
  }
}

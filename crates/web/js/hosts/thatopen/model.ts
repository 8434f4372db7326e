// One model of ThatOpen's, and its copy in the picker.

import type { FragmentsModel } from "@thatopen/fragments";
import type { Matrix4 } from "three";
import type { Picker } from "../../index.js";
import type { Warn } from "../warnings.js";
import { Detail, type Lod } from "./detail.js";
import { Hooks } from "./hooks.js";
import type { Cut } from "./materials.js";
import { Visibility } from "./visibility.js";

/** How a model is drawn as a whole. */
export interface Look {
  worldFromModel: Matrix4;
  cut: Cut;
  lod: Lod;
}

export class MirroredModel {
  readonly host: FragmentsModel;
  readonly visibility: Visibility;
  readonly detail: Detail;
  /** Its number in the picker, while it is there. */
  number: number | undefined;
  /** The model whose delta it is there. */
  loadedUnder: MirroredModel | undefined;
  /** Set if the picker could not take it. It is not tried again. */
  hasFailed = false;

  #picker: Picker;
  #warn: Warn;
  #hooks = new Hooks();
  #isListed = true;
  /** ThatOpen's index of each item that has geometry, by its local id. */
  #itemIds = new Map<number, number>();
  #hidden = new Set<number>();
  /** The last look that the picker was given. */
  #lookKey = "";

  constructor(host: FragmentsModel, age: "new" | "old", picker: Picker, warn: Warn) {
    [this.host, this.#picker, this.#warn] = [host, picker, warn];
    this.visibility = new Visibility(host, this.#hooks);
    this.detail = new Detail(host, this.#hooks, age);
  }

  /** A model is listed, and frozen, before its worker has it. One that the app has frozen since has tiles. */
  get isSetUp(): boolean {
    return !this.host.frozen || this.host.tiles.size > 0;
  }

  itemIdOf(localId: number): number {
    return this.#itemIds.get(localId) ?? -1;
  }

  /** Copies the geometry from ThatOpen's worker, which has taken the app's buffer. */
  async load(parent: MirroredModel | undefined): Promise<void> {
    const [bytes, localIds] = await Promise.all([this.host.getBuffer(true), this.host.getItemsIdsWithGeometry()]);
    if (!this.#isListed) return;
    const options = parent?.number === undefined ? { parent: null } : { parent: parent.number, hidesEdited: false };
    const { models, warnings } = this.#picker.sync.load(bytes, options);
    const broken = warnings.find(({ kind }) => kind !== "missingData");
    if (broken) this.#warn(`parts of the model "${this.host.modelId}" cannot be picked: ${broken.message}`);

    [this.number, this.loadedUnder] = [models[0], parent];
    // An item that is placed several times has several indices. The first stands for it.
    this.#itemIds = new Map(localIds.map((localId, itemId) => [localId, itemId] as const).reverse());
    [this.#hidden, this.#lookKey, this.visibility.isStale] = [new Set(), "", true];
  }

  async copyVisibility(): Promise<void> {
    const shown = await this.visibility.read(this.#itemIds.keys(), () => this.#isListed);
    const model = this.number;
    if (model === undefined) return;
    const [before, now] = [this.#hidden, new Set([...this.#itemIds.keys()].filter((localId) => !shown.has(localId)))];
    const onlyIn = (one: Set<number>, other: Set<number>) =>
      [...one].filter((localId) => !other.has(localId)).map((localId) => ({ model, localId }));
    this.#picker.sync.setVisible(onlyIn(now, before), false);
    this.#picker.sync.setVisible(onlyIn(before, now), true);
    this.#hidden = now;
  }

  /** `null` is for a model that is not drawn. Returns whether anything has changed. */
  setLook(look: Look | null): boolean {
    const key = JSON.stringify(look);
    if (this.number === undefined || key === this.#lookKey) return false;
    const [{ sync }, subject] = [this.#picker, { model: this.number }];
    sync.setVisible(subject, look !== null);
    if (look) {
      sync.setTransform(subject, look.worldFromModel);
      sync.setClipPlanes(subject, look.cut.planes, look.cut.rule);
      sync.setLod(subject, look.lod);
    }
    this.#lookKey = key;
    return true;
  }

  forgetLook(): void {
    this.#lookKey = "";
  }

  unload(): void {
    if (this.number !== undefined) this.#picker.sync.remove({ model: this.number });
    this.number = this.loadedUnder = undefined;
  }

  /** Stops following the model. */
  release(): void {
    this.#isListed = false;
    this.#hooks.undo();
    this.unload();
  }
}

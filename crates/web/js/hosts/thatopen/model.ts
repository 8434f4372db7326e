// One model of ThatOpen's, and its copy in the picker.

import type { FragmentsModel } from "@thatopen/fragments";
import type { Matrix4 } from "three";
import { messageOf } from "../../check.js";
import type { Picker } from "../../index.js";
import type { Lod } from "../../types.js";
import type { Warn } from "../warnings.js";
import { Detail } from "./detail.js";
import { Hooks } from "./hooks.js";
import type { Cut } from "./materials.js";
import { Visibility } from "./visibility.js";

/** How a model is drawn as a whole. */
export interface Look {
  worldFromModel: Matrix4;
  cut: Cut;
  lod: Lod | false;
}

export class MirroredModel {
  readonly host: FragmentsModel;
  readonly visibility: Visibility;
  readonly detail: Detail;
  /** Its number in the picker, while it is there. */
  number: number | undefined;

  #picker: Picker;
  #warn: Warn;
  #hooks = new Hooks();
  /** Until ThatOpen disposes of it, or it turns out to be unreadable. */
  #isFollowed = true;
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

  itemIdOf(localId: number): number {
    return this.#itemIds.get(localId) ?? -1;
  }

  /** Copies from ThatOpen's worker what the picker lacks. */
  async catchUp(): Promise<void> {
    // A model is listed, and frozen, before its worker has it. One that the app has frozen since has tiles.
    const isSetUp = !this.host.frozen || this.host.tiles.size > 0;
    if (!this.#isFollowed || !isSetUp) return;
    try {
      if (this.number === undefined) await this.#copyGeometry();
      if (this.#isFollowed && this.visibility.isStale) await this.#copyVisibility();
    } catch (error) {
      if (!this.#isFollowed) return;
      this.release();
      this.#warn(`the model "${this.host.modelId}" cannot be picked: ${messageOf(error)}`);
    }
  }

  /** `null` is for a model that is not drawn. */
  setLook(look: Look | null): void {
    const key = JSON.stringify(look);
    if (this.number === undefined || key === this.#lookKey) return;
    const [{ sync }, subject] = [this.#picker, { model: this.number }];
    sync.setVisible(subject, look !== null);
    if (look) {
      sync.setTransform(subject, look.worldFromModel);
      sync.setClipPlanes(subject, look.cut.planes, look.cut.rule);
      sync.setLod(this.number, look.lod);
    }
    this.#lookKey = key;
  }

  /** Stops following the model, and takes it out of the picker. */
  release(): void {
    this.#isFollowed = false;
    this.#hooks.undo();
    if (this.number !== undefined) this.#picker.sync.remove({ model: this.number });
    this.number = undefined;
  }

  async #copyGeometry(): Promise<void> {
    const [bytes, localIds] = await Promise.all([this.host.getBuffer(true), this.host.getItemsIdsWithGeometry()]);
    if (!this.#isFollowed) return;
    // A delta stands alone too, as it does in ThatOpen: it has its own flags, planes and level of detail, can outlive its
    // parent, and does not keep the parent from drawing an edited item.
    const { models, warnings } = this.#picker.sync.load(bytes, { parent: null });
    this.number = models[0];
    // An item that is placed several times has several indices. The first stands for it.
    this.#itemIds = new Map(localIds.map((localId, itemId) => [localId, itemId] as const).reverse());
    const broken = warnings.find(({ kind }) => kind !== "missingData");
    if (broken) this.#warn(`parts of the model "${this.host.modelId}" cannot be picked: ${broken.message}`);
  }

  async #copyVisibility(): Promise<void> {
    const shown = await this.visibility.read(this.#itemIds.keys(), () => this.#isFollowed);
    const model = this.number;
    if (model === undefined) return;
    const [before, now] = [this.#hidden, new Set([...this.#itemIds.keys()].filter((localId) => !shown.has(localId)))];
    const onlyIn = (one: Set<number>, other: Set<number>) =>
      [...one].filter((localId) => !other.has(localId)).map((localId) => ({ model, localId }));
    this.#picker.sync.setVisible(onlyIn(now, before), false);
    this.#picker.sync.setVisible(onlyIn(before, now), true);
    this.#hidden = now;
  }
}

// One glTF, b3dm, i3dm or pnts of CesiumJS, and the picker's model of it.

import { Matrix4 } from "cesium";
import { messageOf } from "../../check.js";
import type { Picker } from "../../index.js";
import type { Loaded } from "../../types.js";
import type { Warn } from "../warnings.js";
import { type Downloads, type Source, sourceOf } from "./downloads.js";
import { Features } from "./features.js";
import { CONTENT_URI, innerContent, tilesetOfOne } from "./formats.js";
import type { BatchTexture, Content, ModelContent, Scene, Tileset } from "./internals.js";
import { type Cut, NO_CUT, worldFromTile } from "./placement.js";

/** What all contents of a scene share. */
export interface Context {
  scene: Scene;
  picker: Picker;
  downloads: Downloads;
  /** Those whose colours or `show` have changed since they were last mirrored. */
  restyled: WeakSet<BatchTexture>;
  byModel: Map<number, ContentMirror>;
  warn: Warn;
  /** For a fault that thousands of tiles may share. */
  warnOfTile(url: string, message: string): void;
}

/** Where a content's bytes are: in the file of `whole`, and within that at a path through any cmpt. */
export interface Address {
  whole: Content;
  path: number[];
}

export class ContentMirror {
  /** Set while files are being fetched for it. It never rejects. */
  fetching: Promise<void> | undefined;
  /** Set once it is in the picker. */
  model: number | undefined;
  features: Features | undefined;

  /** They wait here until it is drawn and there is time. */
  #bytes: Uint8Array | undefined;
  #isFreed = false;
  /** How the last frame drew it, if it did. */
  #wanted: { worldFromTile: Matrix4; cut: Cut } | undefined;
  #applied = { isVisible: true, worldFromTile: Matrix4.clone(Matrix4.IDENTITY), cut: NO_CUT };

  constructor(private readonly context: Context, readonly content: ModelContent, address: Address) {
    const source = context.downloads.takeSource(content);
    if (source && !source.mayNameFiles) {
      this.#bytes = source.bytes;
    } else {
      const fetched = this.#fetch(source, address).catch((error) => this.#fail(error));
      this.fetching = fetched.then(() => (this.fetching = undefined));
    }
  }

  get isDrawn(): boolean {
    return this.#wanted !== undefined;
  }

  /** Whether it is drawn, and only waits for {@link read}. */
  get isUnread(): boolean {
    return this.isDrawn && this.#bytes !== undefined;
  }

  draw(cut: Cut): void {
    const placed = worldFromTile(this.context.scene, this.content, this.context.warn);
    this.#wanted = { worldFromTile: Matrix4.clone(placed, this.#wanted?.worldFromTile), cut };
    this.#apply();
  }

  hide(): void {
    this.#wanted = undefined;
    this.#apply();
  }

  read(): void {
    const bytes = this.#bytes;
    if (!bytes) return;
    this.#bytes = undefined;
    try {
      this.#adopt(this.context.picker.sync.load(this.#tilesetOfOne(), { files: { [CONTENT_URI]: bytes } }));
    } catch (error) {
      this.#fail(error);
    }
  }

  free(): void {
    this.#isFreed = true;
    this.#bytes = this.#wanted = undefined;
    this.#removeModel();
  }

  get #isAlive() {
    return !this.#isFreed && !this.content.isDestroyed();
  }

  #tilesetOfOne() {
    return tilesetOfOne((this.content.tileset as Tileset)._modelUpAxis);
  }

  async #fetch(source: Source | undefined, { whole, path }: Address) {
    const { downloads, picker } = this.context;
    const isWanted = () => this.#isAlive;
    source ??= sourceOf(path.reduce(innerContent, await downloads.fetch(whole._resource, isWanted)));
    const { bytes, mayNameFiles } = source;
    if (!this.#isAlive) return;
    if (!mayNameFiles) {
      this.#bytes = bytes;
      return;
    }
    // Only reading tells which files it names, so this cannot wait for its turn.
    const fetch = (url: string) =>
      url === CONTENT_URI ? bytes : downloads.fetch(this.content._resource.getDerivedResource({ url }), isWanted);
    this.#adopt(await picker.load(this.#tilesetOfOne(), { fetch }));
  }

  #adopt({ models: [model], warnings }: Loaded) {
    const { picker, byModel, warn, warnOfTile } = this.context;
    this.model = model;
    if (!this.#isAlive) return this.#removeModel();
    byModel.set(model, this);
    this.features = new Features(picker, this.content, model, warn);
    this.#apply();
    for (const { message } of warnings) warnOfTile(this.content.url, `a part of a tile is not followed: ${message}`);
  }

  #apply() {
    if (this.model === undefined) return;
    const [{ sync }, subject, wanted, applied] = [this.context.picker, { model: this.model }, this.#wanted, this.#applied];
    try {
      if (applied.isVisible !== this.isDrawn) sync.setVisible(subject, (applied.isVisible = this.isDrawn));
      if (!wanted) return;
      if (!Matrix4.equals(applied.worldFromTile, wanted.worldFromTile)) {
        sync.setTransform(subject, Matrix4.toArray(Matrix4.clone(wanted.worldFromTile, applied.worldFromTile)));
      }
      if (applied.cut !== wanted.cut) sync.setClipPlanes(subject, wanted.cut.planesInWorld, wanted.cut.rule);
      applied.cut = wanted.cut;
      this.features?.update(this.context.restyled);
    } catch (error) {
      // Thrown into a frame, it would stop CesiumJS for good.
      this.#removeModel();
      this.#fail(error);
    }
  }

  #removeModel() {
    const { model } = this;
    if (model === undefined) return;
    this.model = this.features = undefined;
    this.context.byModel.delete(model);
    // It rejects only if the model has gone already, by the app's hand or with the picker.
    this.context.picker.remove({ model }).catch(() => {});
  }

  #fail(error: unknown) {
    if (!this.#isAlive) return;
    this.context.warnOfTile(this.content.url, `a tile cannot be picked: ${messageOf(error)}`);
  }
}

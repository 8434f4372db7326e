// Keeps a picker in step with the tilesets of a scene, frame by frame.

import { type BoundingSphere, Cesium3DTileset, PrimitiveCollection, SceneMode } from "cesium";
import type { Picker } from "../../index.js";
import type { Warn } from "../warnings.js";
import type { ContentMirror, Context } from "./content.js";
import { Downloads } from "./downloads.js";
import { BatchTexture, type Scene, type Tileset } from "./internals.js";
import { warnOfGlobe, warnOfPrimitive } from "./limits.js";
import { observe } from "./observe.js";
import { TilesetMirror } from "./tileset.js";

/** No further content is read in a frame once this has passed. */
const READ_BUDGET_MS = 4;

function tileWarnings(warn: Warn): Context["warnOfTile"] {
  const said = new Set<string>();
  return (url, message) => {
    // Tiles that share a fault differ only in numbers and quoted names.
    const fault = message.replace(/\d+|"[^"]*"|`[^`]*`/g, "");
    if (said.has(fault)) return;
    said.add(fault);
    // The query may hold a key, and a data URI is the whole file.
    warn(`${message} (first met in ${url.startsWith("data:") ? "a data URI" : url.split("?")[0]})`);
  };
}

export class SceneMirror {
  readonly context: Context;
  #tilesets = new Map<Tileset, TilesetMirror>();
  #stops: (() => void)[];

  constructor(scene: Scene, picker: Picker, warn: Warn) {
    const downloads = new Downloads((tileset) => this.#tilesets.has(tileset));
    const restyled = new WeakSet<BatchTexture>();
    this.context = { scene, picker, downloads, restyled, byModel: new Map(), warn, warnOfTile: tileWarnings(warn) };
    this.#stops = [
      () => downloads.stop(),
      // Every change of a feature, by a style or by hand, passes here on its way to the GPU.
      observe(BatchTexture.prototype, "update", (texture) => void (texture._batchValuesDirty && restyled.add(texture))),
      // With `requestRenderMode` this is raised even while no frame is drawn.
      scene.postUpdate.addEventListener(() => this.#tick()),
      // The app's own listeners of `postRender` must find the frame mirrored, even those that were added before ours.
      scene.preRender.addEventListener(() => scene.frameState.afterRender.push(() => this.#endFrame())),
    ];
    this.#findTilesets(true);
  }

  /** Those that the last frame drew. */
  *drawn(): Generator<ContentMirror> {
    for (const { drawn } of this.#tilesets.values()) yield* drawn;
  }

  /** The tilesets of which it drew anything. */
  drawnTilesets(): Tileset[] {
    return [...this.#tilesets.values()].filter(({ drawn }) => drawn.size > 0).map(({ tileset }) => tileset);
  }

  /** Reads at once what a query may meet, and says whether all of that is now in the picker. */
  prepare(mayMeet: (sphere: BoundingSphere) => boolean): boolean {
    for (const mirror of this.#tilesets.values()) {
      if (mirror.tileset.isDestroyed()) this.#drop(mirror);
    }
    let isComplete = true;
    for (const mirror of this.drawn()) {
      if (!(mirror.isUnread || mirror.fetching) || !mayMeet(mirror.content.tile.boundingSphere)) continue;
      if (mirror.fetching) isComplete = false;
      else mirror.read();
    }
    return isComplete;
  }

  async ready(): Promise<void> {
    while (!this.prepare(() => true)) await Promise.all(Array.from(this.drawn(), ({ fetching }) => fetching));
  }

  stop(): void {
    for (const stop of this.#stops) stop();
    for (const mirror of this.#tilesets.values()) this.#drop(mirror);
  }

  #tick() {
    this.#findTilesets(false);
    const mirrors = [...this.#tilesets.values()];
    for (const mirror of mirrors) mirror.freeUnloaded();
    if (!mirrors.some(({ isLoading }) => isLoading)) this.context.downloads.forgetFiles();

    const deadline = performance.now() + READ_BUDGET_MS;
    for (const mirror of this.drawn()) {
      if (!mirror.isUnread) continue;
      mirror.read();
      if (performance.now() >= deadline) break;
    }
  }

  #endFrame() {
    for (const mirror of this.#tilesets.values()) mirror.endFrame();
    if (this.#tilesets.size > 0) warnOfGlobe(this.context);
  }

  #findTilesets(isAtAttach: boolean) {
    const { scene } = this.context;
    const gone = new Set(this.#tilesets.values());
    const visit = (primitive: { show?: boolean }, isParentShown: boolean) => {
      const isShown = isParentShown && primitive.show !== false;
      if (primitive instanceof PrimitiveCollection) {
        for (let i = 0; i < primitive.length; i++) visit(primitive.get(i), isShown);
      } else if (primitive instanceof Cesium3DTileset && !primitive.isDestroyed()) {
        const [tileset, wasDrawn] = [primitive as Tileset, isAtAttach && isShown && scene.mode === SceneMode.SCENE3D];
        const known = this.#tilesets.get(tileset);
        if (known) gone.delete(known);
        else this.#tilesets.set(tileset, new TilesetMirror(this.context, tileset, wasDrawn));
      } else if (isShown) {
        warnOfPrimitive(this.context, primitive);
      }
    };
    visit(scene.primitives, true);
    visit(scene.groundPrimitives, true);
    for (const mirror of gone) this.#drop(mirror);
  }

  #drop(mirror: TilesetMirror) {
    mirror.free();
    this.#tilesets.delete(mirror.tileset);
  }
}

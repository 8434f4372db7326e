// One tileset: which contents it holds, and which of them the last frame drew.

import { type Address, ContentMirror, type Context } from "./content.js";
import type { Content, ModelContent, Tile, Tileset } from "./internals.js";
import { Composite3DTileContent, Model3DTileContent } from "./internals.js";
import { isPickable, warnOfContent, warnOfTileset } from "./limits.js";
import { cutOf, NO_CUT } from "./placement.js";

/** Visits what a content comes down to, through multiple contents and composites. */
function eachLeaf(content: Content, visit: (leaf: Content, address: Address) => void, address?: Address) {
  const own = address ?? { whole: content, path: [] };
  if (!content.innerContents) return visit(content, own);
  content.innerContents.forEach((inner, index) => {
    const isInSameFile = content instanceof Composite3DTileContent;
    eachLeaf(inner, visit, isInSameFile ? { whole: own.whole, path: [...own.path, index] } : undefined);
  });
}

function loadedTiles(tileset: Tileset): Tile[] {
  const tiles = [tileset.root as Tile];
  for (const tile of tiles) {
    for (const child of tile._children) tiles.push(child);
  }
  return tiles.filter((tile) => tile.hasRenderableContent && tile.contentReady);
}

export class TilesetMirror {
  drawn = new Set<ContentMirror>();
  #contents = new Map<Content, ContentMirror>();
  /** Those of the frame in progress. */
  #visibleTiles: Tile[] = [];
  #cut = NO_CUT;
  #stops: (() => void)[];

  /** `wasDrawn` says whether the tileset was in the last frame. */
  constructor(private readonly context: Context, readonly tileset: Tileset, wasDrawn: boolean) {
    this.#stops = [
      tileset.tileLoad.addEventListener((tile: Tile) => this.#mirrorsOf(tile)),
      tileset.tileVisible.addEventListener((tile: Tile) => this.#visibleTiles.push(tile)),
    ];
    // What is loaded already has to be fetched again, and what is drawn is first in line.
    const tiles = loadedTiles(tileset);
    if (wasDrawn) this.#visibleTiles = tiles.filter((tile) => tile._selectedFrame === context.scene.frameState.frameNumber);
    this.endFrame();
    for (const tile of tiles) this.#mirrorsOf(tile);
  }

  get isLoading(): boolean {
    if (!this.tileset.tilesLoaded) return true;
    for (const mirror of this.#contents.values()) {
      if (mirror.fetching) return true;
    }
    return false;
  }

  endFrame(): void {
    const [tiles, drawn] = [this.#visibleTiles, new Set<ContentMirror>()];
    this.#visibleTiles = [];
    this.freeUnloaded();
    if (tiles.length > 0 && !this.tileset.isDestroyed()) {
      warnOfTileset(this.context, this.tileset);
      this.#cut = cutOf(this.tileset, this.#cut);
      for (const mirror of tiles.flatMap((tile) => this.#mirrorsOf(tile))) {
        // A style hides a content that has no features as a whole.
        if (!mirror.content._model.show || mirror.content._model.isInvisible()) continue;
        warnOfContent(this.context, mirror.content);
        mirror.draw(this.#cut);
        drawn.add(mirror);
      }
    }
    for (const mirror of this.drawn) {
      if (!drawn.has(mirror)) mirror.hide();
    }
    this.drawn = drawn;
  }

  /** `tileUnload` would not tell of contents that expire, nor of those of a destroyed tileset. */
  freeUnloaded(): void {
    for (const [content, mirror] of this.#contents) {
      if (!content.isDestroyed()) continue;
      mirror.free();
      this.#contents.delete(content);
      this.drawn.delete(mirror);
    }
  }

  free(): void {
    for (const stop of this.#stops) stop();
    for (const mirror of this.#contents.values()) mirror.free();
    this.#contents.clear();
    this.drawn.clear();
  }

  /** Makes those that are new. */
  #mirrorsOf(tile: Tile): ContentMirror[] {
    const mirrors: ContentMirror[] = [];
    const whole = tile.contentReady ? (tile.content as Content) : tile._expiredContent;
    if (!whole || !tile.hasRenderableContent || !isPickable(this.context, this.tileset)) return mirrors;
    eachLeaf(whole, (content, address) => {
      if (content instanceof Model3DTileContent && content._model.type !== "TILE_GEOJSON") {
        mirrors.push(this.#contents.get(content) ?? this.#add(content, address));
      } else if (content.featuresLength + content.pointsLength + content.trianglesLength > 0) {
        this.context.warn("vector, geometry, GeoJSON and Gaussian splat tiles are not picked, and hide nothing");
      }
    });
    return mirrors;
  }

  #add(content: ModelContent, address: Address): ContentMirror {
    const mirror = new ContentMirror(this.context, content, address);
    this.#contents.set(content, mirror);
    return mirror;
  }
}

// One object of three.js, and our meshes that follow it.

import { Matrix4 } from "three";
import { messageOf } from "../../check.js";
import type { Warn } from "../warnings.js";
import { asOneList, type Cuts, NO_CUTS, withPlanesOf } from "./clipping.js";
import { geometryKey, geometryOf, isDeformed, type Lens, positionsOf, type Style, styleOf, watchPose } from "./geometry.js";
import { matricesOf, movedInstances, watchInstances } from "./instances.js";
import type { Meshes } from "./meshes.js";
import { canMirror, type Drawable, hasSurface, isTwoSided, materialOf, type Piece, piecesOf, watchPieces } from "./pieces.js";
import { Watch } from "./watch.js";

/** What is the same for all objects of a frame. */
export interface Frame {
  lens: Lens;
  cutsByMaterial: boolean;
  warn: Warn;
}

/** A piece that is one of our meshes. */
export interface Part extends Piece {
  object: Drawable;
  id?: number;
  style: Style;
  matrices?: Float32Array;
}

export class Twin {
  /** The update of the mirror that last found its object in the scene. */
  lastSeen = 0;
  #parts: Part[] = [];
  #isShown = true;
  #isRefused = false;
  #groupCuts = NO_CUTS;
  readonly #pieces = new Watch();
  readonly #styles = new Watch();
  readonly #pose = new Watch();
  readonly #instances = new Watch();
  /** Apart from the watches, since it is compared for every object and every ray. */
  readonly #place = new Float64Array(16).fill(NaN);
  #hasSurfaces = false;
  readonly #cuts = new Watch();

  constructor(
    readonly object: Drawable,
    readonly meshes: Meshes<Part>,
  ) {}

  /** Whether a ray of ours finds all that three.js's own would. */
  get takesRays(): boolean {
    return this.#isShown && this.#hasSurfaces;
  }

  /** A quick look for what apps change between frames and then cast a ray at: places, sides, vertices and instances. */
  get isStale(): boolean {
    return (
      this.#hasMoved ||
      watchPieces(this.#pieces, this.object).wouldChange() ||
      watchPose(this.#pose, this.object).wouldChange() ||
      watchInstances(this.#instances, this.object).wouldChange()
    );
  }

  get #hasMoved(): boolean {
    const { elements } = this.object.matrixWorld;
    for (let i = 0; i < 16; i++) if (elements[i] !== this.#place[i]) return true;
    return false;
  }

  /** What is hidden is not followed until it is shown. Says whether anything has changed. */
  show(isShown: boolean): boolean {
    if (isShown === this.#isShown) return false;
    this.#isShown = isShown;
    for (const { id } of this.#parts) this.meshes.picker.setVisible({ object: id! }, isShown);
    return true;
  }

  /** Says whether anything has changed. An object that is refused has no meshes until it changes again. */
  follow(frame: Frame, cuts: Cuts = this.#groupCuts): boolean {
    this.#groupCuts = cuts;
    try {
      const isReshaped = this.#followShape(frame);
      const [isMoved, isCut] = [this.#followPlace(), this.#followCuts(frame, cuts)];
      return isReshaped || isMoved || isCut;
    } catch (error) {
      frame.warn(`the ${this.object.type} ${JSON.stringify(this.object.name)} is not picked: ${messageOf(error)}`);
      this.remove();
      this.#isRefused = true;
      // A matrix with NaN in it never equals itself, and so is tried again with each frame.
      this.#place.set(this.object.matrixWorld.elements);
      return true;
    }
  }

  remove(): void {
    this.#hasSurfaces = false;
    for (const { id } of this.#parts.splice(0)) if (id !== undefined) this.meshes.remove(id);
  }

  #followShape({ lens, warn }: Frame): boolean {
    const { object } = this;
    const hasNewPose = watchPose(this.#pose, object).changed();
    const hasNewInstances = watchInstances(this.#instances, object).changed();
    const mayBeMended = this.#isRefused && (hasNewPose || hasNewInstances || this.#hasMoved);
    // The geometries of a batch are replaced in place.
    const isNew = watchPieces(this.#pieces, object).changed() || mayBeMended || (hasNewPose && object.isBatchedMesh);
    if (isNew) {
      const pieces = canMirror(object, warn) ? piecesOf(object) : [];
      // The ids stay, so that earlier picks can still be measured.
      for (const { id } of this.#parts.slice(pieces.length)) this.meshes.remove(id!);
      this.#parts = pieces.map((piece, i) => ({ ...piece, object, style: {}, id: this.#parts[i]?.id }));
      this.#isRefused = false;
      this.#hasSurfaces = pieces.length > 0 && pieces.every((piece) => hasSurface(object, piece));
    }
    for (const part of this.#parts) {
      part.material = materialOf(object, part);
      part.style = styleOf(object, part.material, lens, warn);
      this.#styles.see(part.style.kind).see(part.style.size && String(part.style.size));
    }
    if (this.#styles.changed() || isNew) {
      this.#parts.forEach((part) => this.#put(part));
      return true;
    }
    if (hasNewPose) this.#parts.forEach((part) => this.#moveVertices(part));
    if (hasNewInstances) this.#parts.forEach((part) => this.#moveInstances(part));
    return hasNewPose || hasNewInstances;
  }

  #keyOf(part: Part): string | null {
    return isDeformed(this.object) ? null : geometryKey(this.object, part, part.style);
  }

  #put(part: Part): void {
    const { object } = this;
    part.matrices = matricesOf(object, part);
    const placing = { instances: part.matrices, twoSided: isTwoSided(part), glass: part.material.transparent };
    part.id = this.meshes.put(part.id, part, this.#keyOf(part), () => geometryOf(object, part, part.style), placing);
    this.#place.fill(NaN);
    this.#cuts.forget();
  }

  /** Of the objects that share a geometry, the first is refitted and the others take its mesh. */
  #moveVertices(part: Part): void {
    const key = this.#keyOf(part);
    if (this.meshes.has(key)) this.#put(part);
    else this.meshes.moveVertices(part.id!, key, positionsOf(this.object, part));
  }

  #moveInstances(part: Part): void {
    const matrices = matricesOf(this.object, part);
    const moved = matrices && part.matrices && movedInstances(part.matrices, matrices);
    if (!moved) return this.#put(part);
    for (const instance of moved) {
      const matrix = matrices.subarray(16 * instance, 16 * instance + 16);
      this.meshes.picker.setTransform({ instanceOf: { object: part.id!, instance } }, matrix);
    }
    part.matrices = matrices;
  }

  #followPlace(): boolean {
    const { matrixWorld } = this.object;
    if (!this.#hasMoved) return false;
    this.#place.set(matrixWorld.elements);
    // A sprite's scale is in its size.
    const transform = this.object.isSprite ? new Matrix4().copyPosition(matrixWorld) : matrixWorld;
    for (const { id } of this.#parts) this.meshes.picker.setTransform({ object: id! }, transform);
    return true;
  }

  /** Also whether each piece is on top. What has no depth test and is drawn first is a backdrop. */
  #followCuts({ cutsByMaterial, warn }: Frame, ofGroups: Cuts): boolean {
    const cutsOf = ({ material }: Part) => (cutsByMaterial ? withPlanesOf(ofGroups, material) : ofGroups);
    const isOnTop = ({ material }: Part) => !material.depthTest && this.object.renderOrder >= 0;
    for (const part of this.#parts) {
      const { any, all } = cutsOf(part);
      this.#cuts.see(isOnTop(part)).see(any.length).seePlanes(any).seePlanes(all);
    }
    if (!this.#cuts.changed()) return false;
    for (const part of this.#parts) {
      this.meshes.picker.setClipPlanes({ object: part.id! }, ...asOneList(cutsOf(part), warn));
      this.meshes.picker.setOnTop({ object: part.id! }, isOnTop(part));
    }
    return true;
  }
}

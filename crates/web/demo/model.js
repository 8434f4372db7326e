// What was opened, as a tree of three.js objects: a group for each thing that a click selects.

import * as THREE from "three";
import { Coordinates } from "./coordinates.js";
import { lookOf, paint, shapeOf } from "./shapes.js";

/** @import { Feature, InstanceBatch, Item, SyncPicker } from "snappick" */
/** @import { Run, Shape, Tint } from "./shapes.js" */

/** A cloud in which each point is a feature stays whole, since each element is a draw call. */
const MAX_FEATURES_IN_CLOUD = 1000;
/** Of the model's size. That is two or three pixels. */
const SPECK_SHARE = 0.004;

/** A BIM item, a node of a glTF, one instance of that, or one feature, such as a building of a tile. */
export class Element extends THREE.Group {
  /** In the scene. */
  bounds = new THREE.Box3();
  #picker;

  /**
   * @param {SyncPicker} picker
   * @param {Feature & Item} source
   * @param {{ tile?: string, ordinal?: number }} where Its tile's name, and which it is of a node's several instances.
   */
  constructor(picker, source, where) {
    super();
    this.#picker = picker;
    this.source = source;
    this.where = where;
  }

  get shapes() {
    return /** @type {Shape[]} */ (this.children);
  }

  get title() {
    const { name, category, localId, featureId } = this.source;
    if (featureId !== undefined) {
      const own = this.#picker.properties(this.source);
      return String([own.name, own.Name].find((name) => name && typeof name !== "object") ?? `Feature ${featureId}`);
    }
    const title = name || `${category || "Item"} #${localId}`;
    return this.where.ordinal ? `${title}, instance ${this.where.ordinal}` : title;
  }

  /** What identifies it, and then all that its file says of it. */
  get properties() {
    const { category, storey, guid, localId, featureId } = this.source;
    const id = featureId === undefined ? { Id: `#${localId}` } : { "Feature id": featureId };
    const known = { Class: category, Storey: storey, Tile: this.where.tile, ...id, GUID: guid };
    const entries = [...Object.entries(known), ...Object.entries(this.#picker.properties(this.source))];
    const { title } = this;
    return entries.filter(([name, value]) => value !== undefined && !(/^name$/i.test(name) && value === title));
  }

  /** @param {Tint} tint */
  paint(tint) {
    for (const shape of this.shapes) paint(shape, tint);
  }
}

/** @param {{ object?: THREE.Object3D } | null | undefined} found A pick or a snap. */
export const elementOf = (found) => (found?.object?.parent instanceof Element ? found.object.parent : null);

/**
 * @param {InstanceBatch} batch
 * @returns {(Run & { featureId?: number })[]}
 */
function runsByFeature(batch) {
  const [all, { featureIds }] = [batch.localIds.map((_, primitive) => primitive), batch];
  if (!featureIds || (batch.kind === "points" && new Set(featureIds).size > MAX_FEATURES_IN_CLOUD)) {
    return [{ batch, primitives: all }];
  }
  const groups = Map.groupBy(all, (primitive) => featureIds[primitive]);
  return [...groups].map(([id, primitives]) => ({ batch, primitives, featureId: Number.isNaN(id) ? undefined : id }));
}

/**
 * @param {SyncPicker} picker
 * @param {number} model
 * @param {string} [tile]
 */
function elementsOf(picker, model, tile) {
  const items = new Map(picker.items(model).map((item) => [item.localId, item]));
  const isBim = picker.sourceFromWorld(model, "project", [0, 0, 0]) !== null;
  const batchesByItem = Map.groupBy(picker.instanceGeometry(model), ({ localIds }) => localIds[0]);
  const parts = [...batchesByItem].flatMap(([localId, batches]) => {
    // The instances of a BIM item are its parts, as the posts of a railing. Those of a node are copies, as the trees of a park.
    const copies = isBim ? [batches] : [...Map.groupBy(batches, ({ transform }) => transform.join()).values()];
    return copies.flatMap((copy, index) =>
      copy.flatMap(runsByFeature).map((run) => ({
        ...run,
        source: { ...items.get(localId), model, localId, featureId: run.featureId, instance: run.batch.instance },
        ordinal: copies.length > 1 ? index + 1 : undefined,
      })),
    );
  });
  // A feature may span several nodes, as a tree's trunk and crown. Its id alone may be one of another table.
  const partsByElement = Map.groupBy(parts, ({ source, featureId, ordinal }) =>
    JSON.stringify(featureId === undefined ? [ordinal, source.localId] : [ordinal, featureId, picker.properties(source)]),
  );
  return [...partsByElement.values()].map((runs) => {
    const [{ source, ordinal }] = runs;
    const shapes = [...Map.groupBy(runs, ({ batch }) => lookOf(batch)).values()].map(shapeOf);
    return new Element(picker, source, { tile, ordinal }).add(...shapes);
  });
}

/** @param {THREE.Box3} box */
const diagonalOf = ({ min, max }) => min.distanceTo(max);

export class Model extends THREE.Group {
  bounds = new THREE.Box3();

  /** @param {SyncPicker} picker It has read the files. */
  constructor(picker) {
    super();
    this.coordinates = new Coordinates(picker);
    const all = picker.models().flatMap(({ model, content }) => elementsOf(picker, model, content));
    // Rooms are boxes of air, which would be picked in place of what stands in them.
    const solid = all.filter(({ source }) => source.category !== "IFCSPACE");
    this.elements = solid.length > 0 ? solid : all;
    for (const element of this.elements) this.add(element);
    this.applyMatrix4(this.coordinates.worldFromScene.clone().invert());
    this.updateMatrixWorld();
    for (const element of this.elements) this.bounds.union(element.bounds.setFromObject(element, true));
  }

  get primitiveCounts() {
    const counts = { triangle: 0, line: 0, point: 0 };
    for (const shape of this.elements.flatMap(({ shapes }) => shapes)) {
      const { count } = shape.geometry.attributes.position;
      if (shape instanceof THREE.Mesh) counts.triangle += count / 3;
      else if (shape instanceof THREE.Points) counts.point += count;
      else counts.line += count / 2;
    }
    return counts;
  }

  /** The largest element, if even that could not be made out in a picture of the whole, as with the signs along a railway. */
  get largestSpeck() {
    const largest = this.elements.reduce((a, b) => (diagonalOf(b.bounds) > diagonalOf(a.bounds) ? b : a));
    // Points keep their size on screen.
    return diagonalOf(largest.bounds) < SPECK_SHARE * diagonalOf(this.bounds) && this.primitiveCounts.point === 0 ? largest : null;
  }

  /** Takes it out of the scene, and frees its memory on the GPU. */
  discard() {
    this.removeFromParent();
    for (const { shapes } of this.elements) for (const { geometry } of shapes) geometry.dispose();
  }
}

// The features of one content: which are hidden, and what CesiumJS calls the thing that a hit lies on.

import type { Picker } from "../../index.js";
import type { Feature } from "../../types.js";
import type { Warn } from "../warnings.js";
import type { BatchTexture, FeatureIdSet, GltfNode, Model, ModelContent } from "./internals.js";

const OTHER_IDS = "feature ids from a texture, or from any set but the first, are not followed: " +
  "hits there name no feature, and hidden features are still picked";

/** Whether a node's ids are those of the content's features, for CesiumJS and the picker alike. */
function hasFeatures(model: Model, node: GltfNode, warn: Warn): boolean {
  const named = (sets: FeatureIdSet[], label: string) => sets.find((set) => [set.label, set.positionalLabel].includes(label));
  const instanceSets = node.instances?.featureIds ?? [];
  const pairs = node.primitives.map(({ featureIds }) => ({
    drawn: named(instanceSets, model.instanceFeatureIdLabel) ?? named(featureIds, model.featureIdLabel),
    picked: instanceSets[0] ?? featureIds.find((set) => !set.textureReader),
  }));
  const withTable = pairs.filter(({ drawn }) => drawn?.propertyTableId !== undefined);
  const differ = withTable.some(({ drawn, picked }) => drawn !== picked);
  if (differ) warn(OTHER_IDS);
  return withTable.length > 0 && !differ;
}

export class Features {
  /** The local ids of the items that have features. */
  #items = new Set<number>();
  #hidden = new Set<number>();
  /** Those for which `#items` holds. */
  #labels: string | undefined;

  constructor(
    private readonly picker: Picker,
    private readonly content: ModelContent,
    private readonly model: number,
    private readonly warn: Warn,
  ) {}

  /** Takes the content's own entry out of `restyled`. */
  update(restyled: WeakSet<BatchTexture>): void {
    const drawn = this.content._model;
    const texture = this.content.batchTable?.batchTexture;
    const labels = `${drawn.featureIdLabel}\n${drawn.instanceFeatureIdLabel}`;
    const isRestyled = texture !== undefined && restyled.delete(texture);
    if (labels !== this.#labels) {
      this.#labels = labels;
      this.#hideOnly(new Set());
      this.#items = this.#itemsWithFeatures();
    } else if (!isRestyled) {
      return;
    }
    const [hidden, colors, count] = [new Set<number>(), texture?._batchValues, this.content.featuresLength];
    for (let id = 0; colors && id < count; id++) {
      if (colors[4 * id + 3] === 0) hidden.add(id);
    }
    this.#hideOnly(hidden);
  }

  /** What `scene.pick` gives there. */
  objectAt({ localId, featureId, instance }: Feature): object {
    const { content } = this;
    const isFeature = featureId !== undefined && featureId < content.featuresLength && this.#items.has(localId!);
    if (isFeature) return content.getFeature(featureId);
    const instanceId = this.#instanceId(localId!, instance ?? 0);
    const own = content._model._pipelineResources.find(
      ({ object }) => object?.detail?.node.node.index === localId && object?.instanceId === instanceId,
    );
    return own?.object ?? { primitive: content.tileset, content };
  }

  /**
   * CesiumJS counts the instances of each node, and the picker the placed meshes of the whole model. The primitives of a node
   * may have become fewer meshes, so the one follows from the other only while each node has a single primitive.
   */
  #instanceId(localId: number, placement: number): number | undefined {
    const { nodes } = this.content._model.sceneGraph.components;
    if (!nodes[localId]?.instances) return undefined;
    for (const item of this.picker.sync.items(this.model)) {
      const { primitives, instances } = nodes[item.localId];
      if (primitives.length !== 1) break;
      if (item.localId === localId) return placement;
      placement -= instances?.attributes[0].count ?? 1;
    }
    this.warn("an instance that is no feature has no `instanceId` if its glTF has a mesh of several primitives");
    return undefined;
  }

  #itemsWithFeatures(): Set<number> {
    if (this.content.featuresLength === 0) return new Set();
    const drawn = this.content._model;
    const { nodes } = drawn.sceneGraph.components;
    const localIds = this.picker.sync.items(this.model).map(({ localId }) => localId);
    return new Set(localIds.filter((localId) => nodes[localId] && hasFeatures(drawn, nodes[localId], this.warn)));
  }

  #hideOnly(hidden: Set<number>) {
    const toShow = [...this.#hidden].filter((id) => !hidden.has(id));
    const toHide = [...hidden].filter((id) => !this.#hidden.has(id));
    for (const localId of this.#items) {
      const item = { model: this.model, localId };
      if (toShow.length > 0) this.picker.sync.setFeaturesVisible(item, toShow, true);
      if (toHide.length > 0) this.picker.sync.setFeaturesVisible(item, toHide, false);
    }
    this.#hidden = hidden;
  }
}

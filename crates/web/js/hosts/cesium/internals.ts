// What the adapter reads of CesiumJS beyond its published types. A new release of it is checked against this file.

import * as Cesium from "cesium";

/** A set of feature ids, of a primitive's vertices or of a node's instances. */
export interface FeatureIdSet {
  label?: string;
  positionalLabel: string;
  propertyTableId?: number;
  textureReader?: object;
}

export interface GltfNode {
  /** In the glTF, and so the local id of its item. */
  index: number;
  primitives: { featureIds: FeatureIdSet[] }[];
  instances?: { featureIds: FeatureIdSet[]; attributes: { count: number }[]; transformInWorldSpace: boolean };
}

export interface BatchTexture {
  /** RGBA of each feature, once one has been styled. Alpha is 0 where it is not shown. */
  _batchValues?: Uint8Array;
  _batchValuesDirty: boolean;
}

/** What `scene.pick` gives for a part of a tile that is no feature. */
export interface PickObject {
  detail?: { node: { node: GltfNode } };
  instanceId?: number;
}

export interface Model {
  /** Such as `B3DM` or `TILE_GEOJSON`. */
  type: string;
  show: boolean;
  /** In the world. Unlike its tile's, it is not exaggerated. */
  boundingSphere: Cesium.BoundingSphere;
  featureIdLabel: string;
  instanceFeatureIdLabel: string;
  isInvisible(): boolean;
  sceneGraph: {
    /** The transform is the move to the content's own centre. */
    components: { nodes: GltfNode[]; transform: Cesium.Matrix4 };
    _runtimeNodes: ({ runtimePrimitives: { drawCommand: { command: { modelMatrix: Cesium.Matrix4 } } }[] } | undefined)[];
  };
  /** Among them are its pick ids. */
  _pipelineResources: { object?: PickObject }[];
}

export type Content = Cesium.Cesium3DTileContent & {
  isDestroyed(): boolean;
  batchTable?: { batchTexture?: BatchTexture };
  _resource: Cesium.Resource;
};

/** A glTF, b3dm, i3dm or pnts. */
export type ModelContent = Content & { _model: Model };

export type Tile = Cesium.Cesium3DTile & {
  contentReady: boolean;
  hasRenderableContent: boolean;
  /** Unlike `children`, this does not make those of an implicit tile. */
  _children: Tile[];
  /** It is drawn until its successor is ready. */
  _expiredContent?: Content;
  _selectedFrame: number;
};

export type Tileset = Cesium.Cesium3DTileset & {
  clippingPlanesOriginMatrix: Cesium.Matrix4;
  isSkippingLevelOfDetail: boolean;
  style?: { _colorShaderTranslucent: boolean };
  _hasMixedContent: boolean;
  _modelUpAxis: Cesium.Axis;
  _modelForwardAxis: Cesium.Axis;
};

export type Scene = Cesium.Scene & {
  frameState: {
    frameNumber: number;
    /** They run once the frame is drawn, before `postRender` is raised. */
    afterRender: (() => void)[];
  };
};

export const FORMATS = ["b3dm", "i3dm", "pnts", "glb", "gltf"] as const;

/** `source` is an `ArrayBuffer` in which the content starts at `byteOffset`, or the parsed JSON of a `.gltf`. */
type MakeContent = (tileset: Tileset, tile: Tile, resource: Cesium.Resource, source: object, byteOffset?: number) => unknown;

interface Unpublished {
  Cesium3DTileContentFactory: Record<(typeof FORMATS)[number], MakeContent>;
  BatchTexture: { prototype: BatchTexture & { update(): void } };
  Model3DTileContent: abstract new () => ModelContent;
  Composite3DTileContent: abstract new () => Content;
}

// Each is named alone, so that a bundler can still leave out the rest of CesiumJS.
export const contentFactory = (Cesium as unknown as Unpublished).Cesium3DTileContentFactory;
export const BatchTexture = (Cesium as unknown as Unpublished).BatchTexture;
export const Model3DTileContent = (Cesium as unknown as Unpublished).Model3DTileContent;
export const Composite3DTileContent = (Cesium as unknown as Unpublished).Composite3DTileContent;

//! The parts of a glTF's JSON that bear on picking. Numbers stay f64.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::json::{Int, Real};

/// Attribute name to accessor.
pub(crate) type Attributes = BTreeMap<String, Int>;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Document {
    pub(crate) asset: Option<AssetInfo>,
    pub(crate) extensions_used: Vec<String>,
    pub(crate) extensions_required: Vec<String>,
    pub(crate) extensions: DocumentExtensions,
    pub(crate) scene: Option<Int>,
    pub(crate) scenes: Vec<Scene>,
    pub(crate) nodes: Vec<Node>,
    pub(crate) meshes: Vec<Mesh>,
    pub(crate) materials: Vec<Material>,
    pub(crate) skins: Vec<Skin>,
    pub(crate) animations: Vec<IgnoredAny>,
    pub(crate) accessors: Vec<Accessor>,
    pub(crate) buffer_views: Vec<BufferView>,
    pub(crate) buffers: Vec<Buffer>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct AssetInfo {
    pub(crate) version: serde_json::Value,
}

#[derive(Default, Deserialize)]
pub(crate) struct DocumentExtensions {
    #[serde(rename = "CESIUM_RTC")]
    pub(crate) rtc: Option<Rtc>,
}

#[derive(Deserialize)]
pub(crate) struct Rtc {
    pub(crate) center: [f64; 3],
}

#[derive(Deserialize)]
pub(crate) struct Scene {
    #[serde(default)]
    pub(crate) nodes: Vec<Int>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Node {
    pub(crate) name: Option<String>,
    pub(crate) children: Vec<Int>,
    pub(crate) mesh: Option<Int>,
    pub(crate) skin: Option<Int>,
    pub(crate) weights: Option<Vec<Real>>,
    pub(crate) matrix: Option<Box<[Real; 16]>>,
    pub(crate) translation: Option<[Real; 3]>,
    pub(crate) rotation: Option<[Real; 4]>,
    pub(crate) scale: Option<[Real; 3]>,
    pub(crate) extensions: NodeExtensions,
}

#[derive(Default, Deserialize)]
pub(crate) struct NodeExtensions {
    #[serde(rename = "EXT_mesh_gpu_instancing")]
    pub(crate) instancing: Option<Instancing>,
    #[serde(rename = "KHR_node_visibility")]
    pub(crate) visibility: Option<NodeVisibility>,
}

#[derive(Deserialize)]
pub(crate) struct Instancing {
    #[serde(default)]
    pub(crate) attributes: Attributes,
}

#[derive(Deserialize)]
pub(crate) struct NodeVisibility {
    pub(crate) visible: Option<bool>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Mesh {
    pub(crate) primitives: Vec<Primitive>,
    pub(crate) weights: Vec<Real>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Primitive {
    pub(crate) attributes: Attributes,
    pub(crate) indices: Option<Int>,
    pub(crate) material: Option<Int>,
    pub(crate) mode: Option<Int>,
    pub(crate) targets: Vec<Attributes>,
    pub(crate) extensions: PrimitiveExtensions,
}

#[derive(Default, Deserialize)]
pub(crate) struct PrimitiveExtensions {
    #[serde(rename = "KHR_draco_mesh_compression")]
    pub(crate) draco: Option<Draco>,
    #[serde(rename = "EXT_mesh_features")]
    pub(crate) features: Option<MeshFeatures>,
    #[serde(rename = "EXT_mesh_primitive_edge_visibility")]
    pub(crate) edge_visibility: Option<EdgeVisibility>,
    #[serde(rename = "CESIUM_primitive_outline")]
    pub(crate) outline: Option<IndexList>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Draco {
    pub(crate) buffer_view: Int,
    /// Attribute name to the attribute's id in the Draco stream.
    pub(crate) attributes: Attributes,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct MeshFeatures {
    pub(crate) feature_ids: Vec<FeatureIdSet>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct FeatureIdSet {
    pub(crate) attribute: Option<Int>,
    pub(crate) null_feature_id: Option<Int>,
    pub(crate) texture: Option<IgnoredAny>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct EdgeVisibility {
    pub(crate) visibility: Option<Int>,
    pub(crate) line_strings: Vec<IndexList>,
}

#[derive(Deserialize)]
pub(crate) struct IndexList {
    pub(crate) indices: Option<Int>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Material {
    pub(crate) pbr_metallic_roughness: BaseColor,
    pub(crate) alpha_mode: Option<String>,
    pub(crate) double_sided: bool,
    pub(crate) extensions: MaterialExtensions,
}

#[derive(Default, Deserialize)]
pub(crate) struct MaterialExtensions {
    #[serde(rename = "KHR_materials_pbrSpecularGlossiness")]
    pub(crate) specular_glossiness: Option<BaseColor>,
    #[serde(rename = "KHR_materials_transmission", default)]
    pub(crate) transmission: Transmission,
}

#[derive(Default, Deserialize)]
pub(crate) struct Transmission {
    #[serde(rename = "transmissionFactor")]
    pub(crate) factor: Option<f64>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct BaseColor {
    /// Exporters write `null` for NaN and some leave alpha out; neither is worth refusing a file.
    #[serde(rename = "baseColorFactor", alias = "diffuseFactor")]
    pub(crate) factor: Vec<Option<f64>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Skin {
    pub(crate) joints: Vec<Int>,
    pub(crate) inverse_bind_matrices: Option<Int>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Accessor {
    pub(crate) buffer_view: Option<Int>,
    #[serde(default)]
    pub(crate) byte_offset: Int,
    pub(crate) component_type: Int,
    #[serde(default)]
    pub(crate) normalized: bool,
    pub(crate) count: Int,
    #[serde(rename = "type")]
    pub(crate) shape: String,
    pub(crate) sparse: Option<Sparse>,
}

#[derive(Deserialize)]
pub(crate) struct Sparse {
    pub(crate) count: Int,
    pub(crate) indices: SparseArray,
    pub(crate) values: SparseArray,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct SparseArray {
    pub(crate) buffer_view: Int,
    #[serde(default)]
    pub(crate) byte_offset: Int,
    #[serde(default)]
    pub(crate) component_type: Int,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct BufferView {
    pub(crate) buffer: Int,
    #[serde(default)]
    pub(crate) byte_offset: Int,
    pub(crate) byte_length: Int,
    #[serde(default)]
    pub(crate) byte_stride: Int,
    #[serde(default)]
    pub(crate) extensions: BufferViewExtensions,
}

#[derive(Default, Deserialize)]
pub(crate) struct BufferViewExtensions {
    #[serde(rename = "EXT_meshopt_compression")]
    pub(crate) ext_meshopt: Option<Meshopt>,
    #[serde(rename = "KHR_meshopt_compression")]
    pub(crate) khr_meshopt: Option<Meshopt>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Meshopt {
    pub(crate) buffer: Int,
    #[serde(default)]
    pub(crate) byte_offset: Int,
    pub(crate) byte_length: Int,
    pub(crate) byte_stride: Int,
    pub(crate) count: Int,
    pub(crate) mode: String,
    pub(crate) filter: Option<String>,
}

#[derive(Deserialize)]
pub(crate) struct Buffer {
    pub(crate) uri: Option<String>,
}

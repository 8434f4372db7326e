//! The parts of a glTF's JSON that bear on picking. Numbers stay f64.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use crate::error::Result;
use crate::json::{Flag, Int, List, Part, Real, Word, objects};
use crate::properties::StructuralMetadata;

/// Attribute name to accessor. Few are used, so the others may hold anything.
#[derive(Default, Deserialize)]
#[serde(transparent)]
pub(crate) struct Attributes(BTreeMap<String, Option<Part<Int>>>);

impl Attributes {
    pub(crate) fn get(&self, name: &str) -> Result<Option<Int>> {
        let part = self.0.get(name).and_then(Option::as_ref);
        part.map(|part| part.get().copied().map_err(|error| error.at(format_args!("{name}"))))
            .transpose()
    }

    /// The accessors of those that are not broken.
    pub(crate) fn accessors(&self) -> impl Iterator<Item = Int> {
        self.0.values().flatten().filter_map(Part::ok).copied()
    }
}

objects! {
    struct Document {
        "asset" => asset: Option<AssetInfo>,
        "extensionsUsed" => extensions_used: List<String>,
        "extensionsRequired" => extensions_required: List<String>,
        "extensions" => extensions: DocumentExtensions,
        "scene" => scene: Option<Int>,
        "scenes" => scenes: List<Scene>,
        "nodes" => nodes: List<Node>,
        "meshes" => meshes: List<Mesh>,
        "materials" => materials: List<Material>,
        "textures" => textures: Part<List<Texture>>,
        "images" => images: Part<List<Image>>,
        "samplers" => samplers: Part<List<Sampler>>,
        "skins" => skins: List<Skin>,
        "animations" => animations: Part<Vec<IgnoredAny>>,
        "accessors" => accessors: List<Accessor>,
        "bufferViews" => buffer_views: List<BufferView>,
        "buffers" => buffers: List<Buffer>,
    }

    struct AssetInfo {
        "version" => version: Value,
    }

    struct DocumentExtensions {
        "CESIUM_RTC" => rtc: Option<Rtc>,
        "EXT_structural_metadata" => metadata: Part<StructuralMetadata>,
    }

    struct Rtc {
        "center" => center: [f64; 3],
    }

    struct Scene {
        "nodes" => nodes: Vec<Int>,
    }

    struct Node {
        "name" => name: Value,
        "children" => children: Vec<Int>,
        "mesh" => mesh: Option<Int>,
        "skin" => skin: Option<Int>,
        "weights" => weights: Option<Vec<Real>>,
        "matrix" => matrix: Option<Box<[Real; 16]>>,
        "translation" => translation: Option<[Real; 3]>,
        "rotation" => rotation: Option<[Real; 4]>,
        "scale" => scale: Option<[Real; 3]>,
        "extensions" => extensions: NodeExtensions,
    }

    struct NodeExtensions {
        "EXT_mesh_gpu_instancing" => instancing: Option<Instancing>,
        "EXT_instance_features" => features: Part<Features>,
        "KHR_node_visibility" => visibility: NodeVisibility,
        "KHR_node_selectability" => selectability: NodeSelectability,
    }

    struct Instancing {
        "attributes" => attributes: Attributes,
    }

    struct NodeVisibility {
        "visible" => visible: Option<Flag>,
    }

    struct NodeSelectability {
        "selectable" => selectable: Option<Flag>,
    }

    struct Mesh {
        "primitives" => primitives: Vec<Primitive>,
        "weights" => weights: Vec<Real>,
    }

    struct Primitive {
        "attributes" => attributes: Attributes,
        "indices" => indices: Option<Int>,
        "material" => material: Option<Int>,
        "mode" => mode: Option<Int>,
        "targets" => targets: Vec<Attributes>,
        "extensions" => extensions: PrimitiveExtensions,
    }

    struct PrimitiveExtensions {
        "KHR_draco_mesh_compression" => draco: Option<Draco>,
        "EXT_mesh_features" => features: Part<Features>,
        "EXT_structural_metadata" => metadata: Part<PrimitiveMetadata>,
        "EXT_mesh_primitive_edge_visibility" => edge_visibility: Option<EdgeVisibility>,
        "CESIUM_primitive_outline" => outline: Option<IndexList>,
    }

    struct Draco {
        "bufferView" => buffer_view: Int = required,
        /// Attribute name to the attribute's id in the Draco stream.
        "attributes" => attributes: Attributes,
    }

    struct Features {
        "featureIds" => feature_ids: Vec<FeatureIdSet>,
    }

    struct FeatureIdSet {
        "attribute" => attribute: Option<Int>,
        /// Some write −1, which no id is.
        "nullFeatureId" => null_feature_id: Option<f64>,
        "propertyTable" => property_table: Option<Int>,
        "texture" => texture: Option<IgnoredAny>,
    }

    struct PrimitiveMetadata {
        "propertyAttributes" => property_attributes: Vec<Int>,
    }

    struct EdgeVisibility {
        "visibility" => visibility: Option<Int>,
        "lineStrings" => line_strings: Vec<IndexList>,
    }

    struct IndexList {
        "indices" => indices: Option<Int>,
    }

    /// A material has no part that is worth refusing a file for.
    struct Material {
        "pbrMetallicRoughness" => metallic_roughness: Part<MetallicRoughness>,
        "alphaMode" => alpha_mode: Part<Word>,
        "alphaCutoff" => alpha_cutoff: Part<Option<f64>>,
        "doubleSided" => double_sided: Flag,
        "extensions" => extensions: Part<MaterialExtensions>,
    }

    struct MaterialExtensions {
        "KHR_materials_pbrSpecularGlossiness" => specular_glossiness: Option<SpecularGlossiness>,
        "KHR_materials_transmission" => transmission: Transmission,
        "KHR_materials_common" => common: CommonMaterial,
    }

    /// From glTF 1.0, but old tilers write it in 2.0 too.
    struct CommonMaterial {
        "doubleSided" => double_sided: Flag,
    }

    struct Transmission {
        "transmissionFactor" => factor: f64,
    }

    struct MetallicRoughness {
        /// Exporters write `null` for NaN, and some leave alpha out.
        "baseColorFactor" => factor: Vec<Option<f64>>,
        "baseColorTexture" => texture: Option<Part<TextureUse>>,
    }

    struct SpecularGlossiness {
        "diffuseFactor" => factor: Vec<Option<f64>>,
        "diffuseTexture" => texture: Option<Part<TextureUse>>,
    }

    struct TextureUse {
        "index" => index: Int = required,
        "texCoord" => set: Int,
        "extensions" => extensions: TextureUseExtensions,
    }

    struct TextureUseExtensions {
        "KHR_texture_transform" => transform: TextureTransform,
    }

    struct TextureTransform {
        "offset" => offset: [f64; 2],
        "rotation" => rotation: f64,
        "scale" => scale: Option<[f64; 2]>,
        "texCoord" => set: Option<Int>,
    }

    struct Texture {
        "source" => source: Option<Int>,
        "sampler" => sampler: Option<Int>,
        "extensions" => extensions: TextureExtensions,
    }

    struct TextureExtensions {
        "EXT_texture_webp" => webp: ImageChoice,
    }

    struct ImageChoice {
        "source" => source: Option<Int>,
    }

    struct Image {
        "uri" => uri: Option<String>,
        "bufferView" => buffer_view: Option<Int>,
    }

    struct Sampler {
        "magFilter" => mag_filter: Int,
        "wrapS" => wrap_s: Int,
        "wrapT" => wrap_t: Int,
    }

    struct Skin {
        "joints" => joints: Vec<Int> = required,
        "inverseBindMatrices" => inverse_bind_matrices: Option<Int>,
    }

    struct Accessor {
        "bufferView" => buffer_view: Option<Int>,
        "byteOffset" => byte_offset: Int,
        "componentType" => component_type: Int = required,
        "normalized" => normalized: Flag,
        "count" => count: Int = required,
        "type" => shape: Word = required,
        "sparse" => sparse: Option<Sparse>,
    }

    struct Sparse {
        "count" => count: Int = required,
        "indices" => indices: SparseArray = required,
        "values" => values: SparseArray = required,
    }

    struct SparseArray {
        "bufferView" => buffer_view: Int = required,
        "byteOffset" => byte_offset: Int,
        "componentType" => component_type: Int,
    }

    struct BufferView {
        "buffer" => buffer: Int = required,
        "byteOffset" => byte_offset: Int,
        "byteLength" => byte_length: Option<Int>,
        "byteStride" => byte_stride: Int,
        "extensions" => extensions: BufferViewExtensions,
    }

    struct BufferViewExtensions {
        "EXT_meshopt_compression" => ext_meshopt: Option<Meshopt>,
        "KHR_meshopt_compression" => khr_meshopt: Option<Meshopt>,
    }

    struct Meshopt {
        "buffer" => buffer: Int = required,
        "byteOffset" => byte_offset: Int,
        "byteLength" => byte_length: Int = required,
        "byteStride" => byte_stride: Int = required,
        "count" => count: Int = required,
        "mode" => mode: Word = required,
        "filter" => filter: Word,
    }

    struct Buffer {
        "uri" => uri: Option<String>,
    }
}

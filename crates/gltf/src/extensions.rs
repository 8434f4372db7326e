//! Which glTF extensions are read or harmless, and what to say about the rest of a file.

use crate::error::{GltfError, Result, invalid, one_line};
use crate::schema::Document;
use crate::warnings::Warnings;

const READ: &[&str] = &[
    "CESIUM_RTC",
    "CESIUM_primitive_outline",
    "EXT_instance_features",
    "EXT_mesh_features",
    "EXT_mesh_gpu_instancing",
    "EXT_mesh_primitive_edge_visibility",
    "EXT_mesh_primitive_restart",
    "EXT_meshopt_compression",
    "EXT_structural_metadata",
    "KHR_draco_mesh_compression",
    "KHR_mesh_primitive_restart",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_selectability",
    "KHR_node_visibility",
];

/// Extensions that cannot move geometry, by the start of their name after the vendor's prefix.
const HARMLESS: &[&str] = &[
    "articulations",
    "audio",
    "blend",
    "image",
    "lights_",
    "material",
    "node_hoverability",
    "packing_",
    "stk_metadata",
    "technique",
    "texture_",
    "xmp",
];

/// A file that requires it loses only its properties, and is warned of that.
const OLD_METADATA: &str = "EXT_feature_metadata";

fn is_known(name: &str) -> bool {
    let topic = name.split_once('_').map_or(name, |(_vendor, topic)| topic);
    READ.contains(&name) || HARMLESS.iter().any(|start| topic.starts_with(start))
}

pub(crate) fn check_version(version: &serde_json::Value) -> Result<()> {
    let version = version.as_str().map_or_else(|| version.to_string(), str::to_owned);
    if matches!(version.split('.').next(), Some("2" | "null")) {
        return Ok(());
    }
    let message = format!("glTF {} is not read; convert it to glTF 2.0", one_line(&version));
    Err(GltfError::Unsupported(message))
}

/// Refuses a file that cannot be read faithfully, and warns of what is passed over.
pub(crate) fn check(document: &Document, warnings: &mut Warnings) -> Result<()> {
    let asset = document.asset.as_ref();
    check_version(
        &asset.ok_or_else(|| invalid!("this JSON is no glTF: it has no asset"))?.version,
    )?;
    let mut required = document.extensions_required.iter().flatten();
    if let Some(name) = required.find(|name| !is_known(name) && *name != OLD_METADATA) {
        return Err(GltfError::Unsupported(format!(
            "the required extension {} is not supported; export the file without it",
            one_line(name)
        )));
    }
    for name in document.extensions_used.iter().flatten().filter(|name| !is_known(name)) {
        warnings.unsupported(format!("the extension {} is not read", one_line(name)));
    }
    if document.animations.ok().is_some_and(|list| !list.is_empty()) {
        warnings.unsupported("animations are not played: nodes stay in their default pose".into());
    }
    if document.scenes.len() > 1 {
        let count = document.scenes.len();
        warnings.unsupported(format!("of {count} scenes only the default one is read"));
    }
    let primitives = document.meshes.iter().flatten().flat_map(|mesh| &mesh.primitives);
    let features = primitives.filter_map(|primitive| primitive.extensions.features.ok());
    if features.flat_map(|features| &features.feature_ids).any(|set| set.texture.is_some()) {
        warnings.unsupported("feature ids in textures are not read".into());
    }
    Ok(())
}

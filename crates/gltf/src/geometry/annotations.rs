//! What an author adds to a primitive: feature ids and edges.

use super::source::Source;
use super::topology::Mode;
use crate::error::{Result, invalid};
use crate::features::{FeatureIds, first_set};

/// By vertex: the first set of `EXT_mesh_features` that is not a texture, or else the batch ids.
pub(super) fn feature_ids<'a>(source: &Source<'a>) -> Result<Option<FeatureIds<'a>>> {
    if let Some(set) = first_set(&source.primitive.extensions.features)? {
        return FeatureIds::of_set(set, |name| source.attribute(name, 1)).map(Some);
    }
    for name in ["_BATCHID", "BATCHID", "_FEATURE_ID_0"] {
        if let attribute @ Some(_) = source.attribute(name, 1)? {
            return Ok(Some(FeatureIds::new(attribute)));
        }
    }
    Ok(None)
}

/// Whether a primitive says of every side whether it is an edge.
pub(super) fn states_every_side(source: &Source) -> bool {
    source
        .primitive
        .extensions
        .edge_visibility
        .as_ref()
        .is_some_and(|edges| edges.visibility.is_some())
}

/// The hard edges that a primitive declares, as two vertex indices each.
///
/// Silhouette edges are left out: they are the facets of a round surface.
pub(super) fn authored_edges(source: &Source, triangle_corners: &[u32]) -> Result<Vec<u32>> {
    /// In `visibility`, 0 is hidden, 1 a silhouette, and 3 repeats an edge that is 2 elsewhere.
    const HARD: u32 = 2;

    let (data, extensions) = (source.data, &source.primitive.extensions);
    let mut edges = Vec::new();
    let outline = extensions.outline.iter().map(|list| (Mode::Lines, list));
    let strings = extensions.edge_visibility.iter().flat_map(|edges| &edges.line_strings);
    for (mode, list) in outline.chain(strings.map(|list| (Mode::LineStrip, list))) {
        let Some(accessor) = list.indices else { continue };
        let array = data.array(accessor, 1)?;
        data.decoded_bytes.charge(array.len() as u64 * size_of::<[u32; 2]>() as u64)?;
        let indices = (0..array.len()).map(|i| array.index(i, 0)).collect();
        edges.extend(mode.to_list(indices, array.restart_index()));
    }
    if let Some(accessor) = extensions.edge_visibility.as_ref().and_then(|edges| edges.visibility) {
        let bytes = data.array(accessor, 1)?;
        let sides = triangle_corners.len();
        if bytes.len() < sides.div_ceil(4) {
            return Err(invalid!("edge visibility accessor {accessor} is short of {sides} sides"));
        }
        for side in 0..sides {
            if (bytes.index(side / 4, 0) >> (2 * (side % 4))) & 3 >= HARD {
                let next = side - side % 3 + (side + 1) % 3;
                edges.extend([triangle_corners[side], triangle_corners[next]]);
            }
        }
    }
    Ok(edges)
}

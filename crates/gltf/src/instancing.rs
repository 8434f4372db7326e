//! `EXT_mesh_gpu_instancing` and `EXT_instance_features`.

use glam::DAffine3;

use crate::data::Data;
use crate::error::{Result, invalid};
use crate::features::{FeatureIds, first_set};
use crate::json::Int;
use crate::nodes::compose;
use crate::schema::Node;

const TRANSFORMS: [(&str, usize); 3] = [("TRANSLATION", 3), ("ROTATION", 4), ("SCALE", 3)];

/// How often the node's mesh is drawn; `None` without instancing.
pub(crate) fn count(node: &Node, data: &Data) -> Result<Option<Int>> {
    let Some(instancing) = &node.extensions.instancing else { return Ok(None) };
    let mut count = None;
    for (name, _) in TRANSFORMS {
        let Some(accessor) = instancing.attributes.get(name)? else { continue };
        let own = data.accessor(accessor)?.count;
        if *count.get_or_insert(own) != own {
            return Err(invalid!("its instancing attributes differ in count"));
        }
    }
    let of_any = || {
        instancing
            .attributes
            .accessors()
            .find_map(|accessor| Some(data.accessor(accessor).ok()?.count))
    };
    Ok(count.or_else(of_any))
}

/// `node_from_instance` for each time that the node's mesh is drawn.
pub(crate) fn transforms(node: &Node, data: &Data) -> Result<Vec<DAffine3>> {
    let (Some(count), Some(instancing)) = (count(node, data)?, &node.extensions.instancing) else {
        return Ok(vec![DAffine3::IDENTITY]);
    };
    let [translations, rotations, scales] = TRANSFORMS.map(|(name, width)| {
        instancing.attributes.get(name)?.map(|accessor| data.array(accessor, width)).transpose()
    });
    let (translations, rotations, scales) = (translations?, rotations?, scales?);
    let transform = |i| {
        compose(
            translations.as_ref().map(|array| array.numbers(i)),
            rotations.as_ref().map(|array| array.numbers(i)),
            scales.as_ref().map(|array| array.numbers(i)),
        )
    };
    Ok((0..count.index()).map(transform).collect())
}

/// The feature ids of its instances, and the property table that they name.
pub(crate) fn features<'a>(
    node: &Node,
    data: &'a Data,
) -> Result<Option<(FeatureIds<'a>, Option<Int>)>> {
    let Some(instancing) = &node.extensions.instancing else { return Ok(None) };
    let Some(set) = first_set(&node.extensions.features)? else { return Ok(None) };
    let attribute = |name: &str| {
        instancing.attributes.get(name)?.map(|accessor| data.array(accessor, 1)).transpose()
    };
    Ok(Some((FeatureIds::of_set(set, attribute)?, set.property_table)))
}

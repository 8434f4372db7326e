//! i3dm: one glTF at many places. Each instance is a feature.

use glam::{DAffine3, DMat3, DVec2, DVec3};
use pick_geometry::globe::east_north_up;
use pick_scene::Limit;

use super::Reader;
use super::tables::Tables;
use crate::address::Address;
use crate::asset::Asset;
use crate::binary::Cursor;
use crate::data::Component;
use crate::error::{Result, invalid};
use crate::features::{FeatureIds, IDS_LOST};
use crate::json::Int;
use crate::needs::Occurrence;
use crate::piece::Piece;
use crate::warnings::Warnings;

pub(super) fn read(bytes: &[u8], address: &Address, reader: &Reader) -> Result<Piece> {
    let (mut cursor, budget) = (Cursor::past_length(bytes, "i3dm", 1)?, &reader.budget);
    let [lengths @ .., is_embedded] = cursor.words::<5>("header")?;
    let (tables, mut warnings) = (Tables::take(&mut cursor, lengths)?, Warnings::default());
    let count = tables
        .count("INSTANCES_LENGTH")?
        .ok_or_else(|| invalid!("the feature table has no INSTANCES_LENGTH"))?;
    budget.limits.check(Limit::Instances, count.wide())?;
    let asset = if is_embedded == 0 {
        let uri = String::from_utf8_lossy(cursor.rest);
        reader.shared_gltf(address.resolve(uri.trim_matches([' ', '\0'])))?
    } else {
        Asset::read(cursor.glb()?, reader.place(address), budget)?.into()
    };
    asset.cost.charge(budget, count.wide().saturating_sub(1))?;
    budget.limits.check_room(asset.cost.instances.max(1).saturating_mul(count.wide()), [], 1)?;

    let ids = warnings
        .survive(tables.array("BATCH_ID", count, Component::U16, 1), IDS_LOST)?
        .map(FeatureIds::new);
    let feature_id = |index: u32| ids.as_ref()?.at(index);
    let occurrence =
        |(outer_from_own, index)| Occurrence { outer_from_own, feature_id: feature_id(index) };
    let copies: Vec<Occurrence> =
        transforms(&tables, count)?.into_iter().zip(0..).map(occurrence).collect();
    let rows = copies.iter().filter_map(|copy| copy.feature_id).max().map_or(0, |last| last + 1);
    let table = tables.batch_table(Int(rows), None, budget, &mut warnings)?;
    Ok(Piece { asset, copies, table, warnings: warnings.into_vec() })
}

/// `tile_from_instance` of each.
fn transforms(tables: &Tables, count: Int) -> Result<Vec<DAffine3>> {
    let (center, positions) = (tables.center()?, tables.positions(count)?);
    let floats =
        |semantic: &str, width: usize| tables.array(semantic, count, Component::F32, width);
    let pairs = |semantic: &str| tables.array(semantic, count, Component::U16, 2);
    let normals = floats("NORMAL_RIGHT", 3)?.zip(floats("NORMAL_UP", 3)?);
    let encoded_normals = pairs("NORMAL_RIGHT_OCT32P")?.zip(pairs("NORMAL_UP_OCT32P")?);
    let is_on_globe = tables.get("EAST_NORTH_UP").is_some_and(|flag| flag == true || flag == 1);
    let (scales, stretches) = (floats("SCALE", 1)?, floats("SCALE_NON_UNIFORM", 3)?);
    let transform = |i: usize| {
        let position = center + positions.offset + positions.past_offset(i);
        let turn = match (&normals, &encoded_normals) {
            (Some((right, up)), _) => basis([right, up].map(|own| own.numbers(i).into())),
            (_, Some((right, up))) => {
                basis([right, up].map(|own| from_octahedron(own.numbers(i).into())))
            }
            _ if is_on_globe => east_north_up(position),
            _ => DMat3::IDENTITY,
        };
        let scale = scales.as_ref().map_or(1.0, |own| own.raw(i, 0));
        let stretch = stretches.as_ref().map_or(DVec3::ONE, |own| own.numbers(i).into());
        DAffine3::from_mat3_translation(turn * DMat3::from_diagonal(scale * stretch), position)
    };
    Ok((0..count.index()).map(transform).collect())
}

/// A standing model's top follows the third axis, not the one that is called up.
fn basis([right, up]: [DVec3; 2]) -> DMat3 {
    DMat3::from_cols(right, up, right.cross(up).normalize_or_zero())
}

/// A unit vector from its place on an unfolded octahedron, in 16 bits each way (Cigolle et al. 2014).
fn from_octahedron(code: DVec2) -> DVec3 {
    let flat = code / f64::from(u16::MAX) * 2.0 - 1.0;
    let z = 1.0 - flat.abs().element_sum();
    let folded = (1.0 - DVec2::new(flat.y, flat.x).abs()) * flat.signum();
    (if z < 0.0 { folded } else { flat }).extend(z).normalize()
}

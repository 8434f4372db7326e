//! pnts: a point cloud, plain, quantised or in Draco.

use std::collections::BTreeMap;

use glam::{DAffine3, DVec3, Vec3};
use pick_scene::Material;
use serde::Deserialize;

use super::tables::{Positions, Tables};
use crate::asset::Asset;
use crate::binary::Cursor;
use crate::budget::{Budget, Meter};
use crate::data::draco::{Declared, DracoMesh};
use crate::data::{Array, Component};
use crate::error::{Result, invalid, one_line};
use crate::features::{FeatureIds, IDS_LOST};
use crate::geometry::{CORNER_BYTES, cloud};
use crate::json::{Int, objects};
use crate::needs::Cost;
use crate::piece::Piece;
use crate::warnings::Warnings;

objects! {
    struct Compression {
        "byteOffset" => byte_offset: Int,
        /// From a semantic to the id of its attribute.
        "properties" => ids: BTreeMap<String, Int>,
    }
}

/// The points' Draco stream.
struct Compressed<'a> {
    stream: DracoMesh,
    ids: BTreeMap<String, Int>,
    meter: Meter<'a>,
}

impl<'a> Compressed<'a> {
    fn of(tables: &Tables, count: Int, budget: &Budget<'a>) -> Result<Option<Self>> {
        let extension = tables.get("extensions").map(|all| &all["3DTILES_draco_point_compression"]);
        let Some(extension) = extension.filter(|own| !own.is_null()) else { return Ok(None) };
        let Compression { byte_offset, ids } =
            Compression::deserialize(extension).map_err(|cause| {
                invalid!("3DTILES_draco_point_compression: {}", one_line(&cause.to_string()))
            })?;
        let (bytes, meter) = (
            tables.binary.get(byte_offset.index()..).unwrap_or_default(),
            Meter::of_file(budget.limits),
        );
        let stream =
            DracoMesh::decode(bytes, Declared::Points(count.wide()), budget.limits, &meter)?;
        Ok(Some(Self { stream, ids, meter }))
    }

    fn array(&self, semantic: &str, width: usize) -> Option<Result<Array<'static>>> {
        Some(self.stream.attribute(*self.ids.get(semantic)?, width, false, &self.meter))
    }
}

pub(super) fn read(bytes: &[u8], budget: &Budget) -> Result<Piece> {
    let mut cursor = Cursor::past_length(bytes, "pnts", 1)?;
    let lengths = cursor.words("header")?;
    let (tables, mut warnings) = (Tables::take(&mut cursor, lengths)?, Warnings::default());
    let count = tables
        .count("POINTS_LENGTH")?
        .ok_or_else(|| invalid!("the feature table has no POINTS_LENGTH"))?;
    let cost = Cost { triangles: count.wide(), instances: 1, bytes: 0 };
    cost.charge(budget, 1)?;
    budget.kept_bytes.charge(count.wide() * CORNER_BYTES)?;
    budget.limits.check_room(1, [count.wide() * CORNER_BYTES], 1)?;

    let draco = Compressed::of(&tables, count, budget)?;
    let compressed = |semantic: &str, width: usize| draco.as_ref()?.array(semantic, width);
    let positions = match compressed("POSITION", 3) {
        Some(stored) => Positions { stored: stored?, offset: DVec3::ZERO, step: DVec3::ONE },
        None => tables.positions(count)?,
    };
    let batch_ids = compressed("BATCH_ID", 1)
        .or_else(|| tables.array("BATCH_ID", count, Component::U16, 1).transpose());
    // Without batch ids, the batch table has a row for each point.
    let rows = if batch_ids.is_some() { tables.batch_length().unwrap_or_default() } else { count };
    let table =
        tables.batch_table(rows, draco.as_ref().map(|own| &own.stream), budget, &mut warnings)?;
    let ids = warnings
        .survive(batch_ids.transpose(), IDS_LOST)?
        .filter(|ids| ids.is_some() || table.is_some());

    let points: Vec<Vec3> =
        (0..positions.stored.len()).map(|i| positions.past_offset(i).as_vec3()).collect();
    let part = cloud(
        positions.offset,
        points,
        ids.map(FeatureIds::new).as_ref(),
        material(&tables),
        &mut warnings,
    )?;
    let copies = vec![DAffine3::from_translation(tables.center()?).into()];
    Ok(Piece {
        asset: Asset::of_points(part, cost).into(),
        copies,
        table,
        warnings: warnings.into_vec(),
    })
}

fn material(tables: &Tables) -> Material {
    let color = tables.array("CONSTANT_RGBA", Int(1), Component::U8, 4).ok().flatten();
    color.map_or_else(Material::default, |color| {
        Material::new(color.numbers(0).map(|channel| channel as u8))
    })
}

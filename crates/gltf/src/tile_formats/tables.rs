//! The feature table and the batch table, with which b3dm, i3dm and pnts start.

use std::borrow::Cow;

use glam::DVec3;
use serde_json::{Map, Value};

use crate::binary::Cursor;
use crate::budget::{Budget, Meter};
use crate::data::draco::DracoMesh;
use crate::data::{Array, Component, Layout};
use crate::error::{Result, invalid};
use crate::json::{self, Int};
use crate::properties::{Body, PROPERTIES_LOST, Table};
use crate::warnings::Warnings;

/// A quantised position is a share of its volume, in this many steps.
const QUANTISED_STEPS: f64 = 65_535.0;

pub(super) struct Tables<'a> {
    /// The feature table, by *semantic*.
    json: Map<String, Value>,
    pub(super) binary: &'a [u8],
    batch_json: &'a [u8],
    batch_binary: &'a [u8],
}

/// Whether a part holds only padding.
fn is_blank(bytes: &[u8]) -> bool {
    bytes.iter().all(|byte| byte.is_ascii_whitespace() || *byte == 0)
}

impl<'a> Tables<'a> {
    /// Takes the four parts, which have these lengths.
    pub(super) fn take(
        cursor: &mut Cursor<'a>,
        [json, binary, batch_json, batch_binary]: [u32; 4],
    ) -> Result<Self> {
        let json = cursor.take(json, "feature table")?;
        let json = if is_blank(json) { Ok(Map::new()) } else { json::parse(json) };
        Ok(Self {
            json: json.map_err(|error| error.at(format_args!("the feature table")))?,
            binary: cursor.take_up_to(binary),
            batch_json: cursor.take_up_to(batch_json),
            batch_binary: cursor.take_up_to(batch_binary),
        })
    }

    pub(super) fn get(&self, semantic: &str) -> Option<&Value> {
        self.json.get(semantic).filter(|value| !value.is_null())
    }

    /// `count` values of a semantic, from the binary part or the JSON. `usual` is their type unless it names one.
    pub(super) fn array(
        &self,
        semantic: &str,
        count: Int,
        usual: Component,
        width: usize,
    ) -> Result<Option<Array<'a>>> {
        let read = |value: &Value| {
            let Some(offset) = value.get("byteOffset") else { return inline(value, count, width) };
            let named = value["componentType"]
                .as_str()
                .map(|name| Component::from_name(&name.to_ascii_uppercase()));
            Array::within(
                self.binary,
                Int::from_json(offset)?,
                count,
                Layout::new(named.unwrap_or(Ok(usual))?, width),
            )
        };
        self.get(semantic)
            .map(read)
            .transpose()
            .map_err(|error| error.at(format_args!("{semantic}")))
    }

    /// A number that holds for the whole tile.
    pub(super) fn count(&self, semantic: &str) -> Result<Option<Int>> {
        Ok(self.array(semantic, Int(1), Component::U32, 1)?.map(|array| Int(array.index(0, 0))))
    }

    /// A batch table can do without it, so it may be broken.
    pub(super) fn batch_length(&self) -> Option<Int> {
        self.count("BATCH_LENGTH").ok()?
    }

    /// Three numbers that hold for the whole tile.
    pub(super) fn vector(&self, semantic: &str) -> Result<Option<DVec3>> {
        let vector = self
            .array(semantic, Int(1), Component::F32, 3)?
            .map(|array| DVec3::from(array.numbers(0)));
        if vector.is_none_or(DVec3::is_finite) {
            Ok(vector)
        } else {
            Err(invalid!("{semantic} is not finite"))
        }
    }

    pub(super) fn center(&self) -> Result<DVec3> {
        Ok(self.vector("RTC_CENTER")?.unwrap_or_default())
    }

    /// Plain or quantised.
    pub(super) fn positions(&self, count: Int) -> Result<Positions<'a>> {
        if let Some(stored) = self.array("POSITION", count, Component::F32, 3)? {
            return Ok(Positions { stored, offset: DVec3::ZERO, step: DVec3::ONE });
        }
        let missing = |semantic: &str| invalid!("the feature table has no {semantic}");
        let vector = |semantic: &str| self.vector(semantic)?.ok_or_else(|| missing(semantic));
        Ok(Positions {
            stored: self
                .array("POSITION_QUANTIZED", count, Component::U16, 3)?
                .ok_or_else(|| missing("POSITION"))?,
            offset: vector("QUANTIZED_VOLUME_OFFSET")?,
            step: vector("QUANTIZED_VOLUME_SCALE")? / QUANTISED_STEPS,
        })
    }

    /// The batch table and what it takes, if there is one. Its binary columns have so many rows, if that is not 0.
    pub(super) fn batch_table(
        &self,
        rows: Int,
        draco: Option<&DracoMesh>,
        budget: &Budget,
        warnings: &mut Warnings,
    ) -> Result<Option<(Table, u64)>> {
        if is_blank(self.batch_json) {
            return Ok(None);
        }
        let meter = Meter::of_file(budget.limits);
        let table = Body { binary: self.batch_binary, draco, meter: &meter }.table(
            self.batch_json,
            rows,
            warnings,
        );
        budget.kept_bytes.charge(meter.used())?;
        Ok(warnings.survive(table, PROPERTIES_LOST)?.map(|table| (table, meter.used())))
    }
}

/// Each is `offset + stored × step`. The offset may be on the globe, so that is for f64.
pub(super) struct Positions<'a> {
    pub(super) stored: Array<'a>,
    pub(super) offset: DVec3,
    pub(super) step: DVec3,
}

impl Positions<'_> {
    pub(super) fn past_offset(&self, index: usize) -> DVec3 {
        DVec3::from(self.stored.numbers(index)) * self.step
    }
}

fn inline(value: &Value, count: Int, width: usize) -> Result<Array<'static>> {
    let numbers = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    let bytes: Option<Vec<[u8; 8]>> =
        numbers.iter().map(|number| number.as_f64().map(f64::to_le_bytes)).collect();
    let wanted = count.wide() * width as u64;
    let bytes = bytes
        .filter(|bytes| bytes.len() as u64 == wanted)
        .ok_or_else(|| invalid!("expected {wanted} number(s) or a byteOffset"))?;
    Ok(Array::packed(Cow::Owned(bytes.into_flattened()), Layout::new(Component::F64, width)))
}

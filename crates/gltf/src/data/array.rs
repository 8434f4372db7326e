//! Typed values in bytes whose bounds have been checked.

use std::borrow::Cow;

use serde_json::Value;

use crate::budget::Meter;
use crate::error::{Result, invalid, quoted};
use crate::json::{Int, Word};
use crate::schema::Accessor;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Component {
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F32,
    F64,
}

impl Component {
    pub(super) fn from_gltf(code: Int) -> Result<Self> {
        Ok(match code.0 {
            5120 => Self::I8,
            5121 => Self::U8,
            5122 => Self::I16,
            5123 => Self::U16,
            5124 => Self::I32,
            5125 => Self::U32,
            5126 => Self::F32,
            _ => return Err(invalid!("componentType {code} is unknown")),
        })
    }

    /// By its name in a tile's tables, or in `EXT_structural_metadata`.
    pub(crate) fn from_name(name: &str) -> Result<Self> {
        Ok(match name {
            "BYTE" | "INT8" => Self::I8,
            "UNSIGNED_BYTE" | "UINT8" => Self::U8,
            "SHORT" | "INT16" => Self::I16,
            "UNSIGNED_SHORT" | "UINT16" => Self::U16,
            "INT" | "INT32" => Self::I32,
            "UNSIGNED_INT" | "UINT32" => Self::U32,
            "INT64" => Self::I64,
            "UINT64" => Self::U64,
            "FLOAT" | "FLOAT32" => Self::F32,
            "DOUBLE" | "FLOAT64" => Self::F64,
            _ => return Err(invalid!("componentType {} is unknown", quoted(name))),
        })
    }

    /// Likewise if it has a name, or else the one that is usual there.
    pub(crate) fn named_or(name: &Word, usual: Self) -> Result<Self> {
        if name.as_str().is_empty() { Ok(usual) } else { Self::from_name(name.as_str()) }
    }

    fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::I32 | Self::U32 | Self::F32 => 4,
            Self::I64 | Self::U64 | Self::F64 => 8,
        }
    }

    /// The largest integer of the type, which stands for 1 when normalised.
    pub(crate) fn max(self) -> Option<u64> {
        match self {
            Self::I8 => Some(0x7f),
            Self::U8 => Some(0xff),
            Self::I16 => Some(0x7fff),
            Self::U16 => Some(0xffff),
            Self::I32 => Some(0x7fff_ffff),
            Self::U32 => Some(0xffff_ffff),
            Self::I64 => Some(u64::MAX >> 1),
            Self::U64 => Some(u64::MAX),
            Self::F32 | Self::F64 => None,
        }
    }
}

const SHAPES: [(&str, usize); 7] =
    [("SCALAR", 1), ("VEC2", 2), ("VEC3", 3), ("VEC4", 4), ("MAT2", 4), ("MAT3", 9), ("MAT4", 16)];

/// The type of one value.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Layout {
    pub(crate) component: Component,
    /// Components per value.
    pub(crate) width: usize,
    pub(crate) normalized: bool,
}

impl Layout {
    /// Of plain numbers.
    pub(crate) const fn new(component: Component, width: usize) -> Self {
        Self { component, width, normalized: false }
    }

    /// The components of a type such as `VEC3`.
    pub(crate) fn width_of(shape: &Word) -> Result<usize> {
        let known = SHAPES.iter().find(|(name, _)| *name == shape.as_str());
        known
            .map(|(_, width)| *width)
            .ok_or_else(|| invalid!("the type {} is unknown", quoted(shape.as_str())))
    }

    pub(super) fn of(accessor: &Accessor, width: usize) -> Result<Self> {
        if Self::width_of(&accessor.shape).ok() != Some(width) {
            let wanted = SHAPES.iter().find(|(_, own)| *own == width).map_or("", |(name, _)| name);
            return Err(invalid!(
                "its type is {}, but {wanted} is needed",
                quoted(accessor.shape.as_str())
            ));
        }
        let component = Component::from_gltf(accessor.component_type)?;
        Ok(Self { component, width, normalized: accessor.normalized.0 })
    }

    pub(crate) fn size(self) -> usize {
        self.width * self.component.size()
    }
}

/// The values of one accessor or column. Readers take an index below [`Array::len`].
pub(crate) struct Array<'a> {
    bytes: Cow<'a, [u8]>,
    stride: usize,
    len: usize,
    layout: Layout,
}

impl<'a> Array<'a> {
    pub(super) fn strided(bytes: &'a [u8], stride: usize, len: usize, layout: Layout) -> Self {
        Self { bytes: Cow::Borrowed(bytes), stride, len, layout }
    }

    pub(crate) fn packed(bytes: Cow<'a, [u8]>, layout: Layout) -> Self {
        Self { stride: layout.size(), len: bytes.len() / layout.size(), bytes, layout }
    }

    /// `count` values from an offset on, if there are so many.
    pub(crate) fn within(bytes: &'a [u8], offset: Int, count: Int, layout: Layout) -> Result<Self> {
        let length = usize::try_from(count.wide() * layout.size() as u64).ok();
        let values = length.and_then(|length| bytes.get(offset.index()..)?.get(..length));
        let stray = || {
            invalid!("{count} values at byte {offset} are out of range of {} bytes", bytes.len())
        };
        Ok(Self::packed(Cow::Borrowed(values.ok_or_else(stray)?), layout))
    }

    /// A copy to keep, which is charged to `meter`.
    pub(crate) fn kept(&self, meter: &Meter) -> Result<Array<'static>> {
        meter.charge(self.len as u64 * self.layout.size() as u64)?;
        let mut bytes = Vec::with_capacity(self.len * self.layout.size());
        (0..self.len).for_each(|i| bytes.extend_from_slice(self.value_bytes(i)));
        Ok(Array::packed(Cow::Owned(bytes), self.layout))
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// Value `i` as stored, if there is one: a number, or a list of them. Integers stay exact.
    pub(crate) fn json(&self, i: usize) -> Option<Value> {
        let component = |c: usize| match self.layout.component {
            Component::U64 => u64::from_le_bytes(self.eight_bytes(i, c)).into(),
            Component::I64 => i64::from_le_bytes(self.eight_bytes(i, c)).into(),
            Component::F32 | Component::F64 => self.raw(i, c).into(),
            _ => Value::from(self.raw(i, c) as i64),
        };
        let width = self.layout.width;
        (i < self.len)
            .then(|| if width == 1 { component(0) } else { (0..width).map(component).collect() })
    }

    fn eight_bytes(&self, i: usize, c: usize) -> [u8; 8] {
        self.value_bytes(i).as_chunks().0[c]
    }

    pub(super) fn value_bytes(&self, i: usize) -> &[u8] {
        &self.bytes[i * self.stride..][..self.layout.size()]
    }

    /// Component `c` of value `i`, as stored.
    pub(crate) fn raw(&self, i: usize, c: usize) -> f64 {
        let b = &self.bytes[i * self.stride + c * self.layout.component.size()..];
        match self.layout.component {
            Component::I8 => b[0].cast_signed().into(),
            Component::U8 => b[0].into(),
            Component::I16 => i16::from_le_bytes([b[0], b[1]]).into(),
            Component::U16 => u16::from_le_bytes([b[0], b[1]]).into(),
            Component::I32 => i32::from_le_bytes([b[0], b[1], b[2], b[3]]).into(),
            Component::U32 => u32::from_le_bytes([b[0], b[1], b[2], b[3]]).into(),
            Component::F32 => f32::from_le_bytes([b[0], b[1], b[2], b[3]]).into(),
            Component::I64 => i64::from_le_bytes(self.eight_bytes(i, c)) as f64,
            Component::U64 => u64::from_le_bytes(self.eight_bytes(i, c)) as f64,
            Component::F64 => f64::from_le_bytes(self.eight_bytes(i, c)),
        }
    }

    /// Value `i`, normalised if the accessor says so.
    pub(crate) fn numbers<const N: usize>(&self, i: usize) -> [f64; N] {
        let max = self.layout.component.max().filter(|_| self.layout.normalized);
        std::array::from_fn(|c| match max {
            Some(max) => (self.raw(i, c) / max as f64).max(-1.0),
            None => self.raw(i, c),
        })
    }

    /// Likewise if there is such a value.
    pub(crate) fn get<const N: usize>(&self, i: u32) -> Option<[f64; N]> {
        ((i as usize) < self.len).then(|| self.numbers(i as usize))
    }

    /// Component `c` of value `i` as an index. What cannot be one becomes `u32::MAX`.
    pub(crate) fn index(&self, i: usize, c: usize) -> u32 {
        // Rounded, since ids stored as floats come out of quantisation a little off.
        let number = self.raw(i, c) + 0.5;
        if number >= 0.0 { number as u32 } else { u32::MAX }
    }

    /// What 1 as stored stands for, if it holds integers.
    pub(crate) fn integer_unit(&self) -> Option<f64> {
        let max = self.layout.component.max()?;
        Some(if self.layout.normalized { 1.0 / max as f64 } else { 1.0 })
    }

    /// The index that ends a strip: the largest that the type holds.
    pub(crate) fn restart_index(&self) -> Option<u32> {
        self.layout.component.max()?.try_into().ok()
    }
}

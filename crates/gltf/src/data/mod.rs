//! A glTF's binary data: buffers, views and accessors, each fetched and decoded on first use.
//!
//! So a buffer that holds only animations is never asked for.

mod array;
pub(crate) mod draco;
mod meshopt;

use std::borrow::Cow;
use std::sync::{Mutex, OnceLock, PoisonError};

use pick_scene::Limits;

pub(crate) use self::array::{Array, Component, Layout};
use crate::budget::Meter;
use crate::error::{Result, invalid, quoted};
use crate::json::Int;
use crate::schema::{Accessor, Document, Sparse, SparseArray};
use crate::source::Place;

/// A value that is made once, however many threads ask. A failure is not kept.
pub(crate) struct Lazy<T> {
    value: OnceLock<T>,
    making: Mutex<()>,
}

impl<T> Default for Lazy<T> {
    fn default() -> Self {
        Self { value: OnceLock::new(), making: Mutex::new(()) }
    }
}

impl<T> Lazy<T> {
    pub(crate) fn list(length: usize) -> Vec<Self> {
        (0..length).map(|_| Self::default()).collect()
    }

    pub(crate) fn get(&self, make: impl FnOnce() -> Result<T>) -> Result<&T> {
        let _guard = self.making.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(value) = self.value.get() {
            return Ok(value);
        }
        let value = make()?;
        Ok(self.value.get_or_init(|| value))
    }
}

pub(crate) struct Data<'a> {
    pub(crate) document: &'a Document,
    pub(crate) limits: &'a Limits,
    /// What this one file has fetched and unpacked.
    pub(crate) decoded_bytes: Meter<'a>,
    pub(crate) place: Place<'a>,
    binary_chunk: Option<&'a [u8]>,
    buffers: Vec<Lazy<Vec<u8>>>,
    unpacked_views: Vec<Lazy<Vec<u8>>>,
    filled_accessors: Vec<Lazy<Vec<u8>>>,
}

impl<'a> Data<'a> {
    pub(crate) fn new(
        document: &'a Document,
        binary_chunk: Option<&'a [u8]>,
        place: Place<'a>,
        limits: &'a Limits,
    ) -> Self {
        Self {
            document,
            limits,
            decoded_bytes: Meter::of_file(limits),
            place,
            binary_chunk,
            buffers: Lazy::list(document.buffers.len()),
            unpacked_views: Lazy::list(document.buffer_views.len()),
            filled_accessors: Lazy::list(document.accessors.len()),
        }
    }

    fn buffer(&self, index: Int) -> Result<&[u8]> {
        let Some(uri) = &self.document.buffers.at(index, "buffer")?.uri else {
            let chunk = self.binary_chunk.filter(|_| index.0 == 0);
            return chunk.ok_or_else(|| {
                invalid!("buffer {index} has no uri, and its binary chunk is missing or cut short")
            });
        };
        let bytes = self.buffers[index.index()].get(|| {
            self.place
                .read_beside(uri, &self.decoded_bytes)
                .map_err(|e| e.at(format_args!("buffer {index}")))
        })?;
        Ok(bytes)
    }

    /// As much of a range as the buffer has, since a length that is too long harms only who reads so far.
    fn buffer_range(&self, index: Int, offset: Int, length: Option<Int>) -> Result<&[u8]> {
        let rest = self.buffer(index)?.get(offset.index()..).unwrap_or_default();
        Ok(length.and_then(|length| rest.get(..length.index())).unwrap_or(rest))
    }

    /// Why a view has fewer bytes than it says, if it has.
    fn shortfall(&self, index: Int) -> Option<String> {
        let view = &self.document.buffer_views[index];
        let (buffer, end) = (view.buffer, view.byte_offset.wide() + view.byte_length?.wide());
        let length = self.buffer(buffer).ok()?.len();
        let address =
            self.document.buffers[buffer].uri.as_deref().map(|uri| self.place.address.resolve(uri));
        let name =
            address.map(|address| format!(" ({})", quoted(address.label()))).unwrap_or_default();
        (end > length as u64)
            .then(|| format!("; buffer {buffer}{name} is cut short: it has {length} of {end}"))
    }

    pub(crate) fn view(&self, index: Int) -> Result<&[u8]> {
        let view = self.document.buffer_views.at(index, "bufferView")?;
        match view.extensions.khr_meshopt.as_ref().or(view.extensions.ext_meshopt.as_ref()) {
            None => self.buffer_range(view.buffer, view.byte_offset, view.byte_length),
            Some(packed) => self.unpacked_views[index.index()]
                .get(|| {
                    let source = self.buffer_range(
                        packed.buffer,
                        packed.byte_offset,
                        Some(packed.byte_length),
                    )?;
                    self.decoded_bytes
                        .charge_for_buffer(packed.count.wide() * packed.byte_stride.wide())?;
                    meshopt::decode(packed, source)
                })
                .map(Vec::as_slice),
        }
        .map_err(|error| error.at(format_args!("bufferView {index}")))
    }

    pub(crate) fn accessor(&self, index: Int) -> Result<&'a Accessor> {
        self.document.accessors.at(index, "accessor")
    }

    /// The values of an accessor that must have `width` components.
    pub(crate) fn array(&self, index: Int, width: usize) -> Result<Array<'_>> {
        let accessor = self.accessor(index)?;
        let array = || {
            let layout = Layout::of(accessor, width)?;
            if let (Some(view), None) = (accessor.buffer_view, &accessor.sparse) {
                return self.strided(view, accessor.byte_offset, accessor.count, layout);
            }
            let bytes = self.filled_accessors[index.index()].get(|| self.fill(accessor, layout))?;
            Ok(Array::packed(Cow::Borrowed(bytes), layout))
        };
        array().map_err(|error| error.at(format_args!("accessor {index}")))
    }

    fn strided(&self, view: Int, offset: Int, count: Int, layout: Layout) -> Result<Array<'_>> {
        let bytes = self.view(view)?;
        let size = layout.size() as u64;
        let stride = match self.document.buffer_views[view].byte_stride.wide() {
            0 => size,
            stride if stride >= size => stride,
            stride => return Err(invalid!("byteStride {stride} is less than a value's {size}")),
        };
        let length = count.wide().checked_sub(1).map_or(0, |last| last * stride + size);
        let bytes = range(bytes, offset, length).ok_or_else(|| {
            invalid!(
                "{count} values at byte {offset} are out of range of bufferView {view}, \
                 which has {} bytes{}",
                bytes.len(),
                self.shortfall(view).unwrap_or_default()
            )
        })?;
        Ok(Array::strided(bytes, stride as usize, count.index(), layout))
    }

    /// Packs an accessor that is sparse or has no view, and so starts as zeros.
    fn fill(&self, accessor: &Accessor, layout: Layout) -> Result<Vec<u8>> {
        let Accessor { buffer_view, byte_offset, count, .. } = *accessor;
        let base = buffer_view.map(|v| self.strided(v, byte_offset, count, layout)).transpose()?;
        let mut bytes = self.decoded_bytes.zeros(count.wide() * layout.size() as u64)?;
        if let Some(base) = base {
            for (i, value) in bytes.chunks_exact_mut(layout.size()).enumerate() {
                value.copy_from_slice(base.value_bytes(i));
            }
        }
        let Some(Sparse { count: changes, indices, values }) = &accessor.sparse else {
            return Ok(bytes);
        };
        if *changes > count {
            return Err(invalid!("its sparse count {changes} is more than its count {count}"));
        }
        let read = |array: &SparseArray, layout| {
            self.strided(array.buffer_view, array.byte_offset, *changes, layout)
        };
        let component = Component::from_gltf(indices.component_type)?;
        let indices = read(indices, Layout::new(component, 1))?;
        let values = read(values, layout)?;
        for i in 0..indices.len() {
            let target = indices.index(i, 0);
            bytes
                .chunks_exact_mut(layout.size())
                .nth(target as usize)
                .ok_or_else(|| invalid!("sparse index {target} is out of range of {count} values"))?
                .copy_from_slice(values.value_bytes(i));
        }
        Ok(bytes)
    }
}

fn range(bytes: &[u8], offset: Int, length: u64) -> Option<&[u8]> {
    bytes.get(offset.index()..)?.get(..usize::try_from(length).ok()?)
}

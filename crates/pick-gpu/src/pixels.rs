//! What was read back.

use glam::{DVec3, UVec2};
use pick_core::pixel::{self, IdPixel};
use pick_core::{ItemIndex, Target};
use pick_scene::cull::Stage;

use crate::targets::TEXEL_BYTES;

/// Where things lie in the readback buffer: each attachment that was asked for, or the reduced
/// set, and then the request's serial number.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ReadLayout {
    pub(crate) size: UVec2,
    pub(crate) attachments: usize,
    pub(crate) seen_bytes: u64,
}

impl ReadLayout {
    pub(crate) fn row_bytes(&self, attachment: usize) -> u32 {
        (self.size.x * TEXEL_BYTES[attachment]).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT)
    }

    pub(crate) fn offset(&self, attachment: usize) -> u64 {
        (0..attachment)
            .map(|before| u64::from(self.row_bytes(before)) * u64::from(self.size.y))
            .sum()
    }

    pub(crate) fn serial_offset(&self) -> u64 {
        self.offset(self.attachments) + self.seen_bytes
    }

    pub(crate) fn byte_len(&self) -> u64 {
        (self.serial_offset() + 4).next_multiple_of(wgpu::MAP_ALIGNMENT)
    }
}

/// The pixels of a finished [`Job`](crate::Job), numbered row after row. With one texel to a
/// window, that is the order of the windows.
#[derive(Clone, Copy, Debug)]
pub struct Pixels<'a> {
    pub(crate) bytes: &'a [u8],
    pub(crate) layout: ReadLayout,
}

impl Pixels<'_> {
    fn texel<T: bytemuck::Pod>(&self, attachment: usize, index: usize) -> Option<T> {
        let width = self.layout.size.x as usize;
        (attachment < self.layout.attachments).then(|| {
            let row = index / width * self.layout.row_bytes(attachment) as usize;
            let start =
                self.layout.offset(attachment) as usize + row + index % width * size_of::<T>();
            bytemuck::pod_read_unaligned(&self.bytes[start..][..size_of::<T>()])
        })
    }

    /// `None` where nothing was drawn.
    pub fn id(&self, index: usize) -> Option<IdPixel> {
        IdPixel::decode(self.texel(0, index)?)
    }

    /// The linear eye depth, if it was read.
    pub fn depth(&self, index: usize) -> Option<f64> {
        pixel::decode_depth(self.texel(1, index)?)
    }

    /// The normal, if it was read and there is one.
    pub fn normal(&self, index: usize) -> Option<DVec3> {
        pixel::decode_normal(self.texel(2, index)?)
    }

    /// After [`Read::Seen`](crate::Read::Seen): what shows, in no particular order.
    pub fn seen(&self, stage: &Stage<'_>) -> Vec<Target> {
        let items = (0..)
            .zip(stage.item_counts())
            .flat_map(|(slot, count)| (0..count).map(move |item| (slot, item)));
        let seen = items.enumerate().filter(|(bit, _)| self.bytes[bit / 8] >> (bit % 8) & 1 == 1);
        seen.filter_map(|(_, (slot, item))| stage.target_at(slot, ItemIndex(item))).collect()
    }
}

//! `EXT_meshopt_compression` and `KHR_meshopt_compression`.

use meshoptimizer_rs::{Limits, Workspace, codec};

use crate::error::{Result, invalid, quoted};
use crate::schema::Meshopt;

/// Unpacks one view, whose size the caller has held against the limit.
///
/// The decoder checks that `source` is long enough for the count before it allocates.
pub(super) fn decode(view: &Meshopt, source: &[u8]) -> Result<Vec<u8>> {
    let (count, stride) = (view.count.index(), view.byte_stride.index());
    let workspace = &mut Workspace::new(Limits { max_bytes: usize::MAX, max_work: u64::MAX });
    let broken = |cause| invalid!("its meshopt data is broken: {cause}");
    let mut bytes = match view.mode.as_str() {
        "ATTRIBUTES" => codec::decode_vertex_buffer(count, stride, source, workspace),
        "TRIANGLES" => codec::decode_index_buffer(count, stride, source, workspace),
        "INDICES" => codec::decode_index_sequence(count, stride, source, workspace),
        mode => return Err(invalid!("the meshopt mode {} is unknown", quoted(mode))),
    }
    .map_err(broken)?;
    match view.filter.as_str() {
        "" | "NONE" => Ok(()),
        "OCTAHEDRAL" => codec::decode_filter_oct(&mut bytes, count, stride, workspace),
        "QUATERNION" => codec::decode_filter_quat(&mut bytes, count, stride, workspace),
        "EXPONENTIAL" => codec::decode_filter_exp(&mut bytes, count, stride, workspace),
        "COLOR" => codec::decode_filter_color(&mut bytes, count, stride, workspace),
        filter => return Err(invalid!("the meshopt filter {} is unknown", quoted(filter))),
    }
    .map_err(broken)?;
    Ok(bytes)
}

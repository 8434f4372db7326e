//! A mesh's indices as a plain list of primitives.

use bevy_mesh::{Indices, PrimitiveTopology};

/// How many vertices each primitive has.
pub(crate) const fn corner_count(topology: PrimitiveTopology) -> usize {
    match topology {
        PrimitiveTopology::PointList => 1,
        PrimitiveTopology::LineList | PrimitiveTopology::LineStrip => 2,
        PrimitiveTopology::TriangleList | PrimitiveTopology::TriangleStrip => 3,
    }
}

/// The vertices of each primitive that is drawn, in turn.
pub(crate) fn corners(
    topology: PrimitiveTopology,
    indices: Option<Indices>,
    vertex_count: usize,
) -> Vec<u32> {
    // The greatest index of its type ends a strip.
    let (mut indices, restart): (Vec<u32>, u32) = match indices {
        Some(Indices::U16(short)) => (short.into_iter().map(u32::from).collect(), u16::MAX.into()),
        Some(Indices::U32(long)) => (long, u32::MAX),
        None => ((0..vertex_count as u32).collect(), u32::MAX),
    };
    let strips = indices.split(|&index| index == restart);
    match topology {
        PrimitiveTopology::LineStrip => {
            strips.flat_map(|strip| strip.windows(2)).flatten().copied().collect()
        }
        PrimitiveTopology::TriangleStrip => strips.flat_map(strip_triangles).flatten().collect(),
        _ => {
            indices.truncate(indices.len() - indices.len() % corner_count(topology));
            indices
        }
    }
}

/// Every second one is turned over, so that all face the same way.
fn strip_triangles(strip: &[u32]) -> impl Iterator<Item = [u32; 3]> {
    let turned =
        |(i, &[a, b, c]): (usize, &[u32; 3])| if i % 2 == 0 { [a, b, c] } else { [b, a, c] };
    strip.array_windows().enumerate().map(turned)
}

#[cfg(test)]
mod tests {
    use PrimitiveTopology::*;

    use super::*;

    #[test]
    fn a_strip_starts_anew_after_the_greatest_index() {
        let short = Indices::U16(vec![0, 1, 2, 3, 4, u16::MAX, 5, 6, 7, u16::MAX, 8]);
        assert_eq!(corners(TriangleStrip, Some(short), 9), [0, 1, 2, 2, 1, 3, 2, 3, 4, 5, 6, 7]);
        let long = Indices::U32(vec![0, 65_535, 1, u32::MAX, 2, 3]);
        assert_eq!(corners(LineStrip, Some(long), 70_000), [0, 65_535, 65_535, 1, 2, 3]);
    }

    #[test]
    fn what_is_left_over_in_a_list_is_not_drawn() {
        assert_eq!(corners(TriangleList, None, 5), [0, 1, 2]);
        assert_eq!(corners(LineList, None, 5), [0, 1, 2, 3]);
        assert_eq!(corners(PointList, None, 2), [0, 1]);
        assert_eq!(corners(TriangleStrip, None, 2), [0; 0]);
    }
}

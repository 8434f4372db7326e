//! The WGSL of snappick. [`ENCODE`] and [`LINE`] are chunks for hosts to put before their own source.

/// `PickOutput` and `pick_object`, with which a fragment shader draws into the pick pass.
pub const ENCODE: &str = include_str!("encode.wgsl");

/// `line_corner`, which expands a segment to a rectangle on screen as the pick pass does.
pub const LINE: &str = include_str!("line.wgsl");

/// The whole pick pass: surfaces, and strokes.
#[doc(hidden)]
pub const PASS: &str = concat!(
    include_str!("encode.wgsl"),
    include_str!("line.wgsl"),
    include_str!("frame.wgsl"),
    include_str!("surface.wgsl"),
    include_str!("stroke.wgsl"),
);

/// The compute pass that reduces an id image to the set of items in it.
#[doc(hidden)]
pub const REDUCE: &str = concat!(include_str!("encode.wgsl"), include_str!("reduce.wgsl"));

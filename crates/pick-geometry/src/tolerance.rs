//! Every tolerance that says when two things are the same, with its unit and its reason.
//!
//! A name that ends in `_PX` is in logical pixels, and one in `_SHARE` is a fraction of the length
//! that its comment names. Other lengths are in world units, and assume metres.

// Rounding in f64.

/// Of the coordinates involved: some fifty steps of f64, which a few transforms can lose.
pub const F64_SHARE: f64 = 1e-14;
/// A point that was computed to lie in a plane is no farther from it than this, plus [`F64_SHARE`].
pub const IN_PLANE: f64 = 1e-10;
/// Of a segment's length. A foot this far past an end is on that end.
pub const ON_END_SHARE: f64 = 1e-7;

// Rounding in f32.

/// Of the coordinates involved. A BVH's boxes grow by this, several times what f32 can lose.
pub const BOX_PADDING_SHARE: f64 = 1e-6;
/// Of a mesh's largest coordinate. Its points are one within four steps of f32.
pub const WELD_SHARE: f64 = 4.0 * f32::EPSILON as f64;
/// Of a mesh's diagonal. Far from its origin, welding by more would collapse its shape.
pub const MAX_WELD_SHARE: f64 = 1e-4;
/// Of a box's diagonal. A centre that was fitted to a rim on the box may lie this far outside it.
pub const ENCLOSED_SHARE: f64 = 0.01;
/// Of a tube's radius. Rounded corners of its facets reach this far from its axis.
pub const TUBE_SKIN_SHARE: f64 = 1.05;

// The precision of a mesh.

/// Of a mesh's diagonal: a step of a 14-bit grid, and a little more. A mesh may be this coarse
/// although its file does not say so.
pub const LOST_GRID_SHARE: f64 = 1e-4;
/// Of a mesh's diagonal. On a coarser grid its points were placed, not rounded.
pub const MAX_NOISE_SHARE: f64 = 0.02;
/// In a mesh's noise. A rounded vertex is this near a surface that was fitted to its neighbours.
pub const ON_SURFACE_NOISES: f64 = 1.5;
/// Of a facet's width. One that leaves a surface by less leans from it by under 0.3°.
pub const ON_SURFACE_SHARE: f64 = 0.005;

// Angles.

/// Triangles of one flat face lean by less than a quarter of a degree.
pub const FLAT_COSINE: f64 = 0.999_99;
/// A face's unit normal is rounded to this, a tenth of that lean, so that its triangles agree on it.
pub const FACE_NORMAL_STEP: f64 = 1.0 / 2048.0;
/// Taken from a crease angle's cosine, so that exactly that angle is smooth however it rounds.
pub const CREASE_COSINE_MARGIN: f64 = 1e-6;
/// A face whose normal has a smaller cosine with the line of sight is seen edge on.
pub const EDGE_ON_COSINE: f64 = 1e-6;
/// Places on a circle that are nearer each other are one, as f32 vertices have rounded them.
pub const SAME_RADIANS: f64 = 1e-5;
/// Faces that lean by less, 0.06°, are parallel, and a polygon that is bent by less is flat.
pub const PARALLEL_SINE: f64 = 1e-3;
/// Edges that meet at less than half a degree run together, and do not cross.
pub const MIN_CROSSING_SINE: f64 = 0.01;
/// For each of two faces that is curved: 16°, by which a coarse facet leans from its true surface.
/// Faces that cross at less may only touch, or be one surface that was tessellated twice.
pub const FACET_LEAN_SINE: f64 = 0.28;
/// Of a placement's squared scale. Rounded axes are off by 0.06 %, and this much changes an angle
/// by under a degree, so the placement counts as keeping angles.
pub const MAX_DISTORTION_SHARE: f64 = 0.02;

// On screen.

/// A shorter segment is seen end on, and its direction is rounding.
pub const END_ON_PX: f64 = 1e-5;
/// A shorter line is drawn along the screen's x axis. `line.wgsl` has the same value, in f32.
pub const POINT_LIKE_PX: f64 = 1e-3;
/// Distances from the cursor that differ by less are equal.
pub const SAME_DISTANCE_PX: f64 = 1e-6;
/// A point this near to an outline touches it, and is neither inside nor outside.
pub const TOUCH_PX: f64 = 1e-7;
/// Square pixels. A triangle that shows less is seen edge on, and has no usable plane on screen.
pub const EDGE_ON_AREA_PX2: f64 = 1e-9;
/// A narrower gap between neighbouring triangles is rounding, and nothing shows in it.
pub const COVER_GAP_PX: f64 = 1e-6;

// Occlusion.

/// How far behind a surface a snap target is still visible: a tenth of a millimetre, which the
/// rounded coordinates of flush parts need.
pub const OCCLUSION: f64 = 1e-4;
/// In other units, or very near or far, [`OCCLUSION`] stays between these sizes on screen.
pub const OCCLUSION_RANGE_PX: [f64; 2] = [4e-4, 0.2];
/// Of the occlusion tolerance. Depths and lengths that differ by less are equal.
pub const SAME_DEPTH_SHARE: f64 = 1e-3;
/// A point this near to the silhouette of something before it is hidden.
pub const SILHOUETTE_PX: f64 = 1e-3;
/// A shadow is wider than its triangle by this, so that a segment along a side is hidden as its
/// rays are.
pub const SHADOW_RIM_PX: f64 = 1e-9;
/// The search along an edge goes on this far past a shadow, so that its next ray clears the rim.
pub const SHADOW_CLEARANCE_PX: f64 = 2e-5;
/// Of a depth that the host drew. That holds for a pixel's centre only, so it hides only what lies
/// this much deeper.
pub const HOST_DEPTH_SHARE: f64 = 2e-3;
/// An image shows an edge this far behind a texel's plane, since on a curved surface the texel
/// may show a neighbour of the edge's own facet.
pub const EDGE_IMAGE_PX: f64 = 0.3;

/// The gap within which two parts are flush, where a pixel has this size: [`OCCLUSION`] or their
/// `rounding`, kept within [`OCCLUSION_RANGE_PX`].
#[inline]
pub fn flush_gap(world_per_px: f64, rounding: f64) -> f64 {
    let [least, most] = OCCLUSION_RANGE_PX.map(|px| px * world_per_px);
    OCCLUSION.max(rounding).min(most).max(least)
}

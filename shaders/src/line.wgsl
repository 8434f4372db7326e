// Screen-space lines. A host that draws with this shows exactly what the pick pass picks.

// Shorter than this on screen, a segment lies along the screen's x axis.
const LINE_POINT_LIKE_PX: f32 = 1e-3;

// Moves `end` along the segment to where `inside` is 0, if it is outside.
fn line_clip_end(end: vec4<f32>, other: vec4<f32>, inside: f32, other_inside: f32) -> vec4<f32> {
    if inside < 0.0 && other_inside > 0.0 {
        return mix(end, other, inside / (inside - other_inside));
    }
    return end;
}

fn line_clip_depth(end: vec4<f32>, other: vec4<f32>) -> vec4<f32> {
    let above = line_clip_end(end, other, end.z, other.z);
    return line_clip_end(above, other, above.w - above.z, other.w - other.z);
}

// The clip position of vertex `corner` (0 to 5) of the two triangles around a segment.
// `half_size_px` is the reach past each end and to each side, so half the width for a line.
// `half_target_px` is half the size of what NDC covers, in the same pixels.
fn line_corner(
    clip_a: vec4<f32>,
    clip_b: vec4<f32>,
    corner: u32,
    half_size_px: vec2<f32>,
    half_target_px: vec2<f32>,
) -> vec4<f32> {
    let a = line_clip_depth(clip_a, clip_b);
    let b = line_clip_depth(clip_b, clip_a);
    let span_px = (b.xy / b.w - a.xy / a.w) * half_target_px;
    let length_px = length(span_px);
    let axis = select(span_px / length_px, vec2(1.0, 0.0), length_px < LINE_POINT_LIKE_PX);

    // Corners run a−, b−, b+, a−, b+, a+.
    let at_b = ((0x16u >> corner) & 1u) == 1u;
    let on_left = ((0x34u >> corner) & 1u) == 1u;
    let reach = half_size_px * select(vec2(-1.0), vec2(1.0), vec2(at_b, on_left));
    let offset_px = axis * reach.x + vec2(-axis.y, axis.x) * reach.y;
    let end = select(a, b, at_b);
    return vec4(end.xy + offset_px / half_target_px * end.w, end.zw);
}

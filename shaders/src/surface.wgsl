// Triangles. The cull has dropped back faces, and the rasteriser decides coverage only. Depth comes
// from the fragment's ray and the triangle's plane, because interpolation across a narrowed
// projection is poor on some drivers.
//
// Two frames keep large numbers out of f32; `compose.rs` in pick-gpu says why. *Anchored* space is the
// mesh's, counted from its anchor. *Relative* space is window space with depths counted from the
// anchor's.

// One instance in one window. Transforms are stored by rows.
struct Draw {
    window_from_anchored: mat3x4<f32>,
    anchored_from_relative: mat3x4<f32>,
    // By columns, and up to scale.
    world_from_mesh_normal: mat3x3<f32>,
    anchor: vec3<f32>,
    // The anchor's depth, counted from where the depth test counts.
    anchor_past_origin: f32,
    id: vec4<u32>,
    // Its part of `planes`.
    plane_range: vec2<u32>,
    // That part starts with two cutaways, of so many planes. Each cuts only what all its planes cut.
    cutaway_sizes: vec2<u32>,
}

struct Corner {
    position: vec3<f32>,
    // The three corners hold the three components of the normal. It is found in f64, since the sides
    // of a sliver are too nearly parallel for f32.
    normal_component: f32,
}

// A triangle to draw. Browsers have no `primitive_index`, so the list carries it.
struct Listed {
    // In the page of `corners`.
    triangle: u32,
    draw: u32,
    // In its mesh.
    primitive: u32,
}

@group(0) @binding(1) var<storage, read> draws: array<Draw>;
@group(0) @binding(2) var<storage, read> listed: array<Listed>;
// Clip planes in relative space. They give distances in the mesh's units.
@group(0) @binding(3) var<storage, read> planes: array<vec4<f32>>;
// A page of clusters, three corners to a triangle.
@group(1) @binding(0) var<storage, read> corners: array<Corner>;

// Of the coordinates involved: three steps of f32. A face that lies in a clip plane must survive
// that rounding. The cull drops, in f64, those that lie just behind it.
const PLANE_SLACK_SHARE: f32 = 4e-7;

// The same at all three corners. Fragments then read no buffer, which is slow on software drivers.
struct SurfaceVarying {
    @builtin(position) position: vec4<f32>,
    @location(0) @interpolate(flat, either) id: vec4<u32>,
    // The triangle's, in relative space.
    @location(1) @interpolate(flat, either) plane: vec4<f32>,
    @location(2) @interpolate(flat, either) anchor_past_eye: f32,
    @location(3) @interpolate(flat, either) anchor_past_origin: f32,
    // The least and greatest depth of its corners, in relative space.
    @location(4) @interpolate(flat, either) depth_range: vec2<f32>,
    // The size of the coordinates that went into `plane`, which bounds its rounding.
    @location(5) @interpolate(flat, either) magnitude: f32,
    // In `planes`: where each cutaway starts, where the planes that cut alone do, and where those end.
    @location(6) @interpolate(flat, either) plane_starts: vec4<u32>,
    @location(7) @interpolate(flat, either) normal_bits: u32,
}

@vertex
fn surface_vertex(@builtin(vertex_index) vertex: u32) -> SurfaceVarying {
    let entry = listed[vertex / 3u];
    let draw = draws[entry.draw];
    let a = corners[entry.triangle * 3u];
    let b = corners[entry.triangle * 3u + 1u];
    let c = corners[entry.triangle * 3u + 2u];
    let anchored = mat3x3(a.position - draw.anchor, b.position - draw.anchor, c.position - draw.anchor);
    let normal = vec3(a.normal_component, b.normal_component, c.normal_component);
    let own = select(select(anchored[0], anchored[1], vertex % 3u == 1u), anchored[2], vertex % 3u == 2u);

    var out: SurfaceVarying;
    out.position = window_to_clip(vec4(own, 1.0) * draw.window_from_anchored);
    out.id = draw.id | vec4(0u, 0u, entry.primitive, 0u);
    // A plane is transformed by the transpose of the inverse. The matrix is stored by rows, so `M * v`
    // applies its transpose.
    out.plane = draw.anchored_from_relative * normal - vec4(0.0, 0.0, 0.0, dot(normal, anchored[0]));

    let depth_row = draw.window_from_anchored[2];
    let depths = depth_row.xyz * anchored;
    out.anchor_past_eye = depth_row.w;
    out.anchor_past_origin = draw.anchor_past_origin;
    out.depth_range = vec2(min(depths.x, min(depths.y, depths.z)), max(depths.x, max(depths.y, depths.z)));
    let relative_origin = vec4(0.0, 0.0, 0.0, 1.0) * draw.anchored_from_relative;
    out.magnitude = dot(abs(anchored[0]) + abs(relative_origin), vec3(1.0));
    let sizes = draw.cutaway_sizes;
    out.plane_starts = vec4(draw.plane_range[0] + vec3(0u, sizes.x, sizes.x + sizes.y), draw.plane_range[1]);

    // The plane's value at the eye, which for an orthographic view is infinitely far back.
    let at_eye = select(-out.plane.z, out.plane.w - out.plane.z * depth_row.w, is_perspective());
    out.normal_bits = pick_encode_normal(draw.world_from_mesh_normal * select(-normal, normal, at_eye >= 0.0));
    return out;
}

// How many of a range of `planes` cut a point away.
fn count_cutting(range: vec2<u32>, point: vec4<f32>, magnitude: f32) -> u32 {
    var count = 0u;
    for (var i = range[0]; i < range[1]; i++) {
        let plane = planes[i];
        count += u32(dot(plane, point) < -PLANE_SLACK_SHARE * (magnitude + dot(abs(plane), abs(point))));
    }
    return count;
}

fn all_cut(range: vec2<u32>, point: vec4<f32>, magnitude: f32) -> bool {
    return range[1] > range[0] && count_cutting(range, point, magnitude) == range[1] - range[0];
}

@fragment
fn surface_fragment(in: SurfaceVarying) -> PickOutput {
    // The fragment's ray in relative space. It starts at the anchor's depth; a step is one unit of depth.
    let offset_px = fragment_offset_px(in.position.xy);
    let start = vec4(offset_px * window_w(in.anchor_past_eye), 0.0, 1.0);
    let step = vec4(select(vec2(0.0), offset_px, is_perspective()), 1.0, 0.0);
    let rate = dot(in.plane, step);
    if rate == 0.0 {
        discard;
    }
    // At a grazing angle the rasteriser may cover a ray that just misses, so stay within the corners.
    let past_anchor = clamp(-dot(in.plane, start) / rate, in.depth_range[0], in.depth_range[1]);

    let point = start + step * past_anchor;
    let starts = in.plane_starts;
    if starts.w > starts.x && (
        all_cut(starts.xy, point, in.magnitude) || all_cut(starts.yz, point, in.magnitude)
        || count_cutting(starts.zw, point, in.magnitude) > 0u
    ) {
        discard;
    }
    let from_eye = in.anchor_past_eye + past_anchor;
    let from_origin = in.anchor_past_origin + past_anchor;
    return PickOutput(in.id, bitcast<u32>(from_eye), in.normal_bits, pick_depth_order(from_origin));
}

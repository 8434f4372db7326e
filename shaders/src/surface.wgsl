// Triangles. The rasteriser decides coverage only. The cull has dropped back faces. Depth comes from the fragment's ray and
// the triangle's plane, because interpolation across a narrowed projection is poor on some drivers.

// One instance in one window. Positions in the mesh are relative to `anchor`.
struct Draw {
    // Rows.
    window_from_mesh: mat3x4<f32>,
    // Rows, for depths relative to that of the anchor.
    mesh_from_window: mat3x4<f32>,
    // Up to scale.
    world_from_mesh_normal: mat3x3<f32>,
    // A point of the mesh near the eye. Subtracting it first keeps large coordinates exact.
    anchor: vec3<f32>,
    padding_0: u32,
    id: vec4<u32>,
    plane_range: vec2<u32>,
    padding_1: vec2<u32>,
}

struct Corner {
    position: vec3<f32>,
    // The three corners hold the three components. It is found in f64, since the sides of a sliver
    // are too nearly parallel for f32.
    normal_component: f32,
}

struct Listed {
    triangle: u32,
    draw: u32,
    primitive: u32,
}

@group(0) @binding(1) var<storage, read> draws: array<Draw>;
@group(0) @binding(2) var<storage, read> listed: array<Listed>;
// For depths relative to the anchor's. They give distances in the mesh's units.
@group(0) @binding(3) var<storage, read> planes: array<vec4<f32>>;
// A page of clusters, three corners to a triangle.
@group(1) @binding(0) var<storage, read> corners: array<Corner>;

// A face that lies in a clip plane must survive f32 rounding. The cull drops, in f64, those that
// lie just behind it.
const PLANE_SLACK: f32 = 4e-7;

// The same at all three corners. Fragments then read no buffer, which is slow on software drivers.
struct SurfaceVarying {
    @builtin(position) position: vec4<f32>,
    @location(0) @interpolate(flat, either) id: vec4<u32>,
    // The triangle's plane, for depths relative to the anchor's.
    @location(1) @interpolate(flat, either) plane: vec4<f32>,
    // The anchor's depth, the least and greatest of the corners' relative to it, and the size of the
    // coordinates that went into `plane`.
    @location(2) @interpolate(flat, either) depths: vec4<f32>,
    // The range of its clip planes, and its encoded normal.
    @location(3) @interpolate(flat, either) rest: vec3<u32>,
}

@vertex
fn surface_vertex(@builtin(vertex_index) vertex: u32) -> SurfaceVarying {
    let entry = listed[vertex / 3u];
    let draw = draws[entry.draw];
    let a = corners[entry.triangle * 3u];
    let b = corners[entry.triangle * 3u + 1u];
    let c = corners[entry.triangle * 3u + 2u];
    let local = mat3x3(a.position - draw.anchor, b.position - draw.anchor, c.position - draw.anchor);
    let normal = vec3(a.normal_component, b.normal_component, c.normal_component);

    let plane = draw.mesh_from_window * normal - vec4(0.0, 0.0, 0.0, dot(normal, local[0]));
    let anchor_depth = draw.window_from_mesh[2].w;
    let depths = draw.window_from_mesh[2].xyz * local;
    let size = dot(abs(local[0]) + abs(vec4(0.0, 0.0, 0.0, 1.0) * draw.mesh_from_window), vec3(1.0));
    let at_eye = select(-plane.z, plane.w - plane.z * anchor_depth, frame.clip_depth > 0.0);
    let towards_eye = draw.world_from_mesh_normal * select(-normal, normal, at_eye >= 0.0);

    let own = select(select(local[0], local[1], vertex % 3u == 1u), local[2], vertex % 3u == 2u);
    return SurfaceVarying(
        window_to_clip(vec4(own, 1.0) * draw.window_from_mesh),
        draw.id | vec4(0u, 0u, entry.primitive, 0u),
        plane,
        vec4(anchor_depth, min(depths.x, min(depths.y, depths.z)), max(depths.x, max(depths.y, depths.z)), size),
        vec3(draw.plane_range, pick_encode_normal(towards_eye)),
    );
}

@fragment
fn surface_fragment(in: SurfaceVarying) -> PickOutput {
    // The ray starts at the anchor's depth, and a step is one unit of depth.
    let offset = fragment_offset_px(in.position.xy);
    let start = vec4(offset * window_w(in.depths.xxx), 0.0, 1.0);
    let step = vec4(select(vec2(0.0), offset, frame.clip_depth > 0.0), 1.0, 0.0);
    let rate = dot(in.plane, step);
    if rate == 0.0 {
        discard;
    }
    // At a grazing angle the rasteriser may cover a ray that just misses, so stay within the corners.
    let steps = clamp(-dot(in.plane, start) / rate, in.depths.y, in.depths.z);

    let point = start + step * steps;
    for (var i = in.rest.x; i < in.rest.y; i++) {
        let plane = planes[i];
        if dot(plane, point) < -PLANE_SLACK * (in.depths.w + dot(abs(plane), abs(point))) {
            discard;
        }
    }
    let depth = in.depths.x + steps;
    return PickOutput(in.id, bitcast<u32>(depth), in.rest.z, pick_depth_order(depth));
}

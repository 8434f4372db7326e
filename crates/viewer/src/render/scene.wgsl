// Draws tiles. Positions reach the shader relative to the eye, so nothing jitters far from the origin.

struct Frame {
    clip_from_view: mat4x4<f32>,
    sun: vec4<f32>,
    // A plane in view space that gives 0 at the bottom of the scene, and 1 at its top.
    height: vec4<f32>,
    half_size_px: vec2<f32>,
    // How much white is mixed into surfaces.
    fade: f32,
}

struct Tile {
    view_from_tile: mat4x4<f32>,
    // In view space. It keeps what is on its positive side.
    section: vec4<f32>,
    stroke_size_px: f32,
}

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<uniform> tile: Tile;

struct Varying {
    // Marks are tested against the depth that the same vertices wrote.
    @builtin(position) @invariant clip: vec4<f32>,
    @location(0) position: vec3<f32>,
    @location(1) color: vec4<f32>,
}

struct Shaded {
    @location(0) color: vec4<f32>,
    // Alpha is 0 where no outline is wanted.
    @location(1) normal: vec4<f32>,
}

@vertex
fn surface_vertex(@location(0) position: vec3<f32>, @location(1) color: vec4<f32>) -> Varying {
    let in_view = tile.view_from_tile * vec4(position, 1.0);
    return Varying(frame.clip_from_view * in_view, in_view.xyz, color);
}

// A point is a segment of no length.
@vertex
fn stroke_vertex(
    @builtin(vertex_index) corner: u32,
    @location(0) start: vec3<f32>,
    @location(1) color: vec4<f32>,
    @location(2) end: vec3<f32>,
) -> Varying {
    let a = tile.view_from_tile * vec4(start, 1.0);
    let b = tile.view_from_tile * vec4(end, 1.0);
    let clip_a = frame.clip_from_view * a;
    let clip_b = frame.clip_from_view * b;
    let on_axis = line_corner(clip_a, clip_b, corner, vec2(0.0), frame.half_size_px);
    let span = clip_b - clip_a;
    let along = dot(on_axis - clip_a, span) / max(dot(span, span), 1e-30);
    let clip = line_corner(clip_a, clip_b, corner, vec2(tile.stroke_size_px / 2.0), frame.half_size_px);
    return Varying(clip, mix(a.xyz, b.xyz, along), color);
}

fn is_cut_away(position: vec3<f32>) -> bool {
    // The slack keeps a face that lies in the plane, as a pick does.
    return dot(tile.section, vec4(position, 1.0)) < -1e-5 * length(position);
}

fn flat_normal(position: vec3<f32>) -> vec3<f32> {
    return normalize(cross(normalize(dpdy(position)), normalize(dpdx(position))));
}

@fragment
fn surface_fragment(in: Varying) -> Shaded {
    let normal = flat_normal(in.position);
    if is_cut_away(in.position) {
        discard;
    }
    let light = 0.7 + 0.22 * dot(normal, frame.sun.xyz) + 0.12 * max(normal.z, 0.0);
    // Black is lifted, or its faces could not be told apart.
    let color = mix(vec3(0.1), vec3(1.0), in.color.rgb);
    return Shaded(vec4(mix(color * light, vec3(1.0), frame.fade), in.color.a), vec4(normal * 0.5 + 0.5, 1.0));
}

@fragment
fn stroke_fragment(in: Varying) -> Shaded {
    if is_cut_away(in.position) {
        discard;
    }
    // Darkened, so that a white line shows against the background.
    return Shaded(vec4(in.color.rgb * 0.5 + 0.08, 1.0), vec4(0.0));
}

// Points have no normals, and their own colours are not read. So height gives them a hue.
@fragment
fn point_fragment(in: Varying) -> Shaded {
    if is_cut_away(in.position) {
        discard;
    }
    let height = saturate(dot(frame.height, vec4(in.position, 1.0)));
    let low = mix(vec3(0.2, 0.3, 0.65), vec3(0.15, 0.7, 0.55), saturate(2.0 * height));
    let hue = mix(low, vec3(0.95, 0.75, 0.2), saturate(2.0 * height - 1.0));
    // With a normal, a step in depth is outlined, which shades a cloud as eye-dome lighting does.
    return Shaded(vec4(hue * mix(vec3(0.4), vec3(1.0), in.color.rgb), 1.0), vec4(0.5, 0.5, 1.0, 1.0));
}

// Darker than what lies beyond it, as on a drawing. Glass and rooms stay clear.
@fragment
fn cap_fragment(in: Varying) -> Shaded {
    let solid = vec4(in.color.rgb * 0.3 + vec3(0.1, 0.1, 0.12), 1.0);
    return Shaded(select(solid, in.color, in.color.a < 1.0), vec4(0.0));
}

@fragment
fn outline_fragment(in: Varying) -> Shaded {
    return Shaded(in.color, vec4(0.0));
}

// The pipeline's write mask chooses the mark.
@fragment
fn mark_fragment(in: Varying) -> @location(0) vec4<f32> {
    if is_cut_away(in.position) {
        discard;
    }
    return vec4(1.0);
}

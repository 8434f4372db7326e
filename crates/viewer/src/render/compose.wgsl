// Adds outlines and highlights to the shaded scene, and averages its samples.

struct Compose {
    // The change of stored depth over one sample's width is x · depth + y.
    depth_per_sample: vec2<f32>,
    samples_across: i32,
    line_samples: i32,
}

@group(0) @binding(0) var<uniform> compose: Compose;
@group(0) @binding(1) var colors: texture_2d<f32>;
@group(0) @binding(2) var normals: texture_2d<f32>;
@group(0) @binding(3) var depths: texture_2d<f32>;
// Red: selected, through everything. Green: selected and visible. Blue: hovered. Alpha: a lit face.
@group(0) @binding(4) var marks: texture_2d<f32>;

const SELECTED = vec3(0.0, 0.42, 0.95);
const HOVERED = vec3(1.0, 0.62, 0.0);
const LIT = vec3(0.0, 0.7, 0.33);
// Of 35°, the angle from which a crease can be snapped to.
const CREASE_COSINE = 0.819;
// A step in depth of this many samples' widths is outlined.
const STEP_SAMPLES = 2.5;

@vertex
fn vertex(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4<f32> {
    return vec4(f32(corner & 1u) * 4.0 - 1.0, f32(corner >> 1u) * 4.0 - 1.0, 0.0, 1.0);
}

fn load(image: texture_2d<f32>, at: vec2<i32>) -> vec4<f32> {
    return textureLoad(image, clamp(at, vec2(0), vec2<i32>(textureDimensions(image)) - 1), 0);
}

fn is_edge(at: vec2<i32>, step: vec2<i32>, normal: vec4<f32>, depth: f32) -> bool {
    let next = load(normals, at + step);
    let is_crease = next.a > 0.0 && dot(normal.xyz * 2.0 - 1.0, next.xyz * 2.0 - 1.0) < CREASE_COSINE;
    // Across a plane stored depth is linear on screen, so this is 0 there.
    let bulge = 2.0 * depth - load(depths, at + step).r - load(depths, at - step).r;
    let limit = STEP_SAMPLES * f32(compose.line_samples) * dot(compose.depth_per_sample, vec2(depth, 1.0));
    return is_crease || bulge > max(limit, 1e-6 * depth);
}

fn shade(at: vec2<i32>) -> vec3<f32> {
    let right = vec2(compose.line_samples, 0);
    let down = right.yx;
    let normal = load(normals, at);
    let depth = load(depths, at).r;
    var color = load(colors, at).rgb;
    if normal.a > 0.0 && (is_edge(at, right, normal, depth) || is_edge(at, down, normal, depth)) {
        color *= 0.68;
    }

    let mark = load(marks, at);
    let corner = (right + down) * compose.samples_across;
    let other = (right - down) * compose.samples_across;
    let around = load(marks, at + corner) + load(marks, at - corner) + load(marks, at + other) + load(marks, at - other);
    let rim = step(vec4(0.5), abs(4.0 * mark - around));
    color = mix(color, SELECTED, max(rim.r, 0.2 * mark.r + 0.3 * mark.g));
    color = mix(color, LIT, max(rim.a, 0.25 * mark.a));
    return mix(color, HOVERED, max(rim.b, 0.3 * mark.b * (1.0 - mark.g)));
}

@fragment
fn fragment(@builtin(position) pixel: vec4<f32>) -> @location(0) vec4<f32> {
    let across = compose.samples_across;
    var sum = vec3(0.0);
    for (var i = 0; i < across * across; i++) {
        sum += shade(vec2<i32>(pixel.xy) * across + vec2(i % across, i / across));
    }
    return vec4(sum / f32(across * across), 1.0);
}

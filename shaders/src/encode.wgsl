// The attachments of the pick pass. `pick_core::pixel` decodes them.

const PICK_OWNER_OBJECTS: u32 = 0xffffffffu;
const PICK_PRIMITIVE_BITS: u32 = 29u;

struct PickOutput {
    // Owner, id + 1, kind and primitive, instance.
    @location(0) id: vec4<u32>,
    @location(1) depth_bits: u32,
    @location(2) normal_bits: u32,
    @builtin(frag_depth) order: f32,
}

// Reversed Z without near or far: a value in (0, 1] that falls as the depth grows, and keeps the
// relative precision of an f32 on both sides of the eye.
fn pick_depth_order(eye_depth: f32) -> f32 {
    let knee = 0x1p-16f;
    let ahead = 0x1p-60f / max(eye_depth, knee);
    let behind = 0x1p-44f + (knee - eye_depth) * 0x1p-40f;
    return clamp(select(behind, ahead, eye_depth > knee), 0x1p-126f, 1.0);
}

// Octahedral, in 2 × 16 bits. A zero vector gives 0, which means no normal.
fn pick_encode_normal(normal: vec3<f32>) -> u32 {
    let norm = abs(normal.x) + abs(normal.y) + abs(normal.z);
    if !(norm > 0.0) {
        return 0u;
    }
    let upper = normal.xy / norm;
    let lower = (1.0 - abs(upper.yx)) * select(vec2(-1.0), vec2(1.0), upper >= vec2(0.0));
    let code = vec2<u32>(round(select(upper, lower, normal.z < 0.0) * 32767.0 + 32768.0));
    return code.x | (code.y << 16u);
}

// A fragment of one of the host's objects. `slot` comes from `HostPass::object_slot`, `eye_depth`
// is the distance along the view axis, and `normal` is in the world, or zero.
fn pick_object(slot: u32, primitive: u32, instance: u32, eye_depth: f32, normal: vec3<f32>) -> PickOutput {
    let id = vec4(PICK_OWNER_OBJECTS, slot + 1u, primitive & ((1u << PICK_PRIMITIVE_BITS) - 1u), instance);
    return PickOutput(id, bitcast<u32>(eye_depth), pick_encode_normal(normal), pick_depth_order(eye_depth));
}

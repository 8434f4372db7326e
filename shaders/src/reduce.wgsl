// Sets a bit for each item or object that shows a pixel inside a mask.

@group(0) @binding(0) var ids: texture_2d<u32>;
// A bit for each pixel, row after row.
@group(0) @binding(1) var<storage, read> mask: array<u32>;
// For each slot of the scene, the bit of its first item.
@group(0) @binding(2) var<storage, read> first_bits: array<u32>;
@group(0) @binding(3) var<storage, read_write> seen: array<atomic<u32>>;

@compute @workgroup_size(8, 8)
fn reduce(@builtin(global_invocation_id) texel: vec3<u32>) {
    let size = textureDimensions(ids);
    if any(texel.xy >= size) {
        return;
    }
    let pixel = texel.y * size.x + texel.x;
    let id = textureLoad(ids, texel.xy, 0);
    if id.x == 0u || (mask[pixel / 32u] & (1u << (pixel % 32u))) == 0u {
        return;
    }
    let is_object = id.x == PICK_OWNER_OBJECTS;
    let bit = first_bits[select(id.x, id.y, is_object) - 1u] + select(id.y - 1u, 0u, is_object);
    let flag = 1u << (bit % 32u);
    // Most pixels repeat their neighbour's item, and a load is cheaper than a write.
    if (atomicLoad(&seen[bit / 32u]) & flag) == 0u {
        atomicOr(&seen[bit / 32u], flag);
    }
}

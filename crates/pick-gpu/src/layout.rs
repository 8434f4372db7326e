//! The structs that the shaders read. A test holds each against naga's view of its WGSL twin.

use bytemuck::{Pod, Zeroable};

#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Frame {
    pub(crate) half_size_px: [f32; 2],
    pub(crate) size_texels: [u32; 2],
    pub(crate) clip_depth: f32,
    pub(crate) serial: u32,
    pub(crate) padding: [u32; 2],
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Draw {
    pub(crate) window_from_anchored: [[f32; 4]; 3],
    pub(crate) anchored_from_relative: [[f32; 4]; 3],
    pub(crate) world_from_mesh_normal: [[f32; 4]; 3],
    pub(crate) anchor: [f32; 3],
    pub(crate) anchor_past_origin: f32,
    pub(crate) id: [u32; 4],
    pub(crate) plane_range: [u32; 2],
    pub(crate) cutaway_sizes: [u32; 2],
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Corner {
    pub(crate) position: [f32; 3],
    pub(crate) normal_component: f32,
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Listed {
    pub(crate) triangle: u32,
    pub(crate) draw: u32,
    pub(crate) primitive: u32,
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Stroke {
    pub(crate) a: [f32; 3],
    pub(crate) half_length_px: f32,
    pub(crate) b: [f32; 3],
    pub(crate) half_width_px: f32,
    pub(crate) id: [u32; 4],
    pub(crate) bias: f32,
    pub(crate) depth_origin: f32,
    pub(crate) padding: [u32; 2],
}

#[cfg(test)]
mod tests {
    use std::mem::offset_of;

    use super::*;

    fn module() -> naga::Module {
        naga::front::wgsl::parse_str(pick_shaders::PASS).unwrap()
    }

    /// Its size, and each member's name and offset.
    fn wgsl_layout(name: &str) -> (usize, Vec<(String, usize)>) {
        let module = module();
        let (_, found) =
            module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some(name)).unwrap();
        let naga::TypeInner::Struct { members, span } = &found.inner else { panic!("{name}") };
        (
            *span as usize,
            members.iter().map(|m| (m.name.clone().unwrap(), m.offset as usize)).collect(),
        )
    }

    macro_rules! assert_layout {
        ($name:ident: $($field:ident),*) => {
            let fields = vec![$((stringify!($field).to_owned(), offset_of!($name, $field))),*];
            assert_eq!((size_of::<$name>(), fields), wgsl_layout(stringify!($name)));
        };
    }

    #[test]
    fn structs_match_the_shader() {
        assert_layout!(Frame: half_size_px, size_texels, clip_depth, serial, padding);
        assert_layout!(Draw: window_from_anchored, anchored_from_relative, world_from_mesh_normal, anchor, anchor_past_origin, id, plane_range, cutaway_sizes);
        assert_layout!(Corner: position, normal_component);
        assert_layout!(Listed: triangle, draw, primitive);
        assert_layout!(Stroke: a, half_length_px, b, half_width_px, id, bias, depth_origin, padding);
    }

    #[test]
    fn constants_match_the_shader() {
        let module = module();
        let value = |name: &str| {
            let (_, found) =
                module.constants.iter().find(|(_, c)| c.name.as_deref() == Some(name)).unwrap();
            module.global_expressions[found.init].clone()
        };
        let literal = |value| naga::Expression::Literal(naga::Literal::U32(value));
        assert_eq!(value("PICK_OWNER_OBJECTS"), literal(pick_core::pixel::OWNER_OBJECTS));
        assert_eq!(value("PICK_PRIMITIVE_BITS"), literal(pick_core::pixel::PRIMITIVE_BITS));
        let point_like_px = naga::Literal::F32(pick_geometry::tolerance::POINT_LIKE_PX as f32);
        assert_eq!(value("LINE_POINT_LIKE_PX"), naga::Expression::Literal(point_like_px));
    }
}

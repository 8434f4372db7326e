//! Whatever is encoded or projected comes back.

use pick_core::glam::{DMat4, DVec2, DVec3, Vec4Swizzles};
use pick_core::pixel::{self, IdPixel, Kind, Owner};
use pick_core::rank::{self, Ranking};
use pick_core::{Camera, ClipDepth, Hit, HitOn, ObjectId, View, Viewport, Window};
use proptest::array::{uniform2, uniform3};
use proptest::prelude::*;

fn direction() -> impl Strategy<Value = DVec3> {
    uniform3(-1.0..1.0).prop_filter_map("too short", |v| {
        Some(DVec3::from(v)).filter(|v| v.length() > 0.1).map(DVec3::normalize)
    })
}

/// Any lens, anywhere on Earth, in an offset viewport.
fn view() -> impl Strategy<Value = View> {
    (uniform3(-7e6..7e6), direction(), any::<bool>(), 0.2..2.5, uniform2(0.0..300.0)).prop_map(
        |(eye, forward, perspective, lens, offset)| {
            let (eye, up) = (DVec3::from(eye), forward.any_orthonormal_vector());
            let camera = if perspective {
                Camera::perspective(eye, eye + forward, up, lens)
            } else {
                Camera::orthographic(eye, eye + forward, up, 20.0 * lens)
            };
            View::new(camera, Viewport::new(800.0, 600.0).with_offset(offset))
                .expect("a usable camera")
        },
    )
}

fn hit() -> impl Strategy<Value = (f64, Hit)> {
    let on = prop::sample::select(vec![HitOn::Surface, HitOn::Line, HitOn::Point]);
    (0..3_u8, 0..4_u64, on, 0..3_u8).prop_map(|(px, id, on, distance)| {
        (px.into(), Hit::new(ObjectId(id).into(), on, DVec3::ZERO, distance.into()))
    })
}

proptest! {
    #[test]
    fn ids(
        model in prop::option::of(0..u32::MAX - 1),
        id in 0..u32::MAX,
        kind in prop::sample::select(vec![Kind::Surface, Kind::Line, Kind::Point, Kind::Wire, Kind::Edge]),
        primitive in 0..1_u32 << pixel::PRIMITIVE_BITS,
        instance: u32,
    ) {
        let pixel = IdPixel { owner: model.map_or(Owner::Objects, Owner::Model), id, kind, primitive, instance };
        prop_assert_eq!(IdPixel::decode(pixel.encode()), Some(pixel));
    }

    #[test]
    fn any_id_that_decodes_is_its_own_encoding(channels: [u32; 4]) {
        prop_assert!(IdPixel::decode(channels).is_none_or(|pixel| pixel.encode() == channels));
    }

    #[test]
    fn depths(depth in -1e9..1e9_f64) {
        let decoded = pixel::decode_depth(pixel::encode_depth(depth)).unwrap();
        prop_assert!((decoded - depth).abs() <= depth.abs() * f64::from(f32::EPSILON));
    }

    #[test]
    fn normals(normal in direction()) {
        let decoded = pixel::decode_normal(pixel::encode_normal(normal)).unwrap();
        prop_assert!(decoded.distance(normal) < 0.01_f64.to_radians());
    }

    #[test]
    fn unprojection(view in view(), x in 0.0..800.0, y in 0.0..600.0, depth in 1.0..500.0) {
        let cursor = view.viewport().offset_px() + DVec2::new(x, y);
        let point = view.unproject(cursor, depth);
        prop_assert!(view.project(point).unwrap().distance(cursor) < 1e-4);
        prop_assert!((view.depth_of(point) - depth).abs() < 1e-8);
        let ray = view.ray(cursor).unwrap().unwrap();
        prop_assert!((point - ray.origin()).cross(ray.direction()).length() < 1e-8);
    }

    #[test]
    fn the_pick_matrix_spreads_a_window_over_the_target(
        centre in uniform2(0.0..600.0), size in uniform2(0.01..50.0), ndc in uniform2(-1.0..1.0), depth in 1.0..500.0,
    ) {
        let clip_from_view = DMat4::from_cols_array(&[
            1.3, 0.0, 0.0, 0.0, 0.0, 1.7, 0.0, 0.0, 0.2, -0.1, 0.0, -1.0, 0.0, 0.0, 0.1, 0.0,
        ]);
        let camera = Camera::from_matrices(DMat4::IDENTITY, clip_from_view, ClipDepth::ZeroToOne);
        let view = View::new(camera, Viewport::new(800.0, 600.0).with_offset([30.0, 7.0])).unwrap();
        let [centre, size, ndc] = [centre, size, ndc].map(DVec2::from);
        let point = view.unproject(centre + ndc * size * DVec2::new(0.5, -0.5), depth);
        let clip = Window::new(&view, centre, size).pick_matrix() * clip_from_view * point.extend(1.0);
        prop_assert!((clip.xy() / clip.w).distance(ndc) < 1e-8);
    }

    #[test]
    fn ranking_ignores_the_order_given(hits in prop::collection::vec(hit(), 0..12)) {
        let ranked = |mut hits: Vec<(f64, Hit)>| {
            hits.sort_by(|a, b| Ranking::ThinFirst.compare((a.0, &a.1), (b.0, &b.1)));
            let mut hits = hits.into_iter().map(|(_, hit)| hit).collect();
            rank::first_of_each_target(&mut hits);
            hits
        };
        let forwards = ranked(hits.clone());
        prop_assert!(forwards.is_sorted_by_key(|hit| [HitOn::Point, HitOn::Line].map(|on| hit.on != on)));
        prop_assert_eq!(forwards, ranked(hits.into_iter().rev().collect()));
    }
}

#[test]
fn a_cleared_pixel_is_nothing_and_axes_are_exact() {
    assert_eq!((IdPixel::decode([0; 4]), pixel::decode_normal(0)), (None, None));
    assert_eq!(pixel::decode_depth(f32::NAN.to_bits()), None);
    for axis in DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
        assert_eq!(pixel::decode_normal(pixel::encode_normal(axis)), Some(axis));
    }
}

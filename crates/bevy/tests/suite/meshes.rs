//! Each kind of mesh, and meshes that cannot be read.

use bevy_asset::RenderAssetUsages;
use bevy_math::prelude::*;
use bevy_mesh::PrimitiveTopology::*;
use bevy_mesh::{Indices, Mesh, MeshCompressionArgs, MeshVertexAttribute, VertexFormat};
use bevy_shape::{Cuboid, Rectangle};
use bevy_snappick::SnappickPlugin;
use bevy_snappick::snappick::HitOn;

use crate::headless::{CENTRE, Headless, SEE_THROUGH, assert_near, at, mesh_of};
use crate::log;

const ZIGZAG: [[f32; 3]; 4] =
    [[-2.0, 1.0, 0.0], [-2.0, -1.0, 0.0], [2.0, 1.0, 0.0], [2.0, -1.0, 0.0]];

#[test]
fn lines_are_picked_within_their_width_and_before_the_face_that_they_lie_on() {
    for (topology, has_diagonal) in [(LineList, false), (LineStrip, true)] {
        let mut app = Headless::new();
        let wall = app.spawn(Rectangle::from_length(8.0), ());
        let lines = app.spawn(mesh_of(topology, &ZIGZAG), ());
        let on_line = app.pixel_of(2.0, 0.5, 0.0);
        assert_eq!(app.hover(on_line + Vec2::X * 2.4), [lines]);
        assert_eq!(app.hover(on_line + Vec2::X * 2.6), [wall]);
        assert_eq!(app.hover(CENTRE), [if has_diagonal { lines } else { wall }]);

        let hit = app.hit_over(2.01, 0.5, 0.0);
        assert_eq!((hit.on, hit.primitive), (HitOn::Line, 1 + u32::from(has_diagonal)));
        assert_near(hit.point, [2.0, 0.5, 0.0]);
    }
}

#[test]
fn a_line_that_lets_the_pointer_through_keeps_its_width_on_a_face() {
    let mut app = Headless::new();
    app.spawn(Rectangle::from_length(8.0), ());
    let lines = app.spawn(mesh_of(LineList, &ZIGZAG), SEE_THROUGH);
    let on_line = app.pixel_of(2.0, 0.5, 0.0);
    for offset_px in [-2.0, -0.2, 0.2, 2.0] {
        let hovered = app.hover(on_line + Vec2::X * offset_px);
        assert!(hovered.len() == 2 && hovered.contains(&lines), "{offset_px}: {hovered:?}");
    }
}

#[test]
fn points_are_picked_within_the_width_that_the_plugin_is_given() {
    let mut app = Headless::with(SnappickPlugin::default().with_stroke_width_px(20.0));
    let points =
        app.spawn(mesh_of(PointList, &ZIGZAG).with_inserted_indices(Indices::U16(vec![3, 0])), ());
    let on_point = app.pixel_of(-2.0, 1.0, 0.0);
    assert_eq!(app.hover(on_point + 9.0), [points]);
    assert_eq!(app.hover(on_point + 11.0), []);
    assert_eq!(app.hover_over(2.0, 1.0, 0.0), [], "no index names it");
    let hit = app.hit_over(-2.05, 1.0, 0.0);
    assert_eq!((hit.on, hit.primitive, hit.point), (HitOn::Point, 1, [-2.0, 1.0, 0.0].into()));
}

#[test]
fn both_triangles_of_a_strip_face_the_same_way() {
    let mut app = Headless::new();
    app.spawn(mesh_of(TriangleStrip, &ZIGZAG), ());
    assert_eq!([-1.0, 1.0].map(|x| app.hit_over(x, 0.0, 0.0).primitive), [0, 1]);
}

#[test]
fn a_compressed_mesh_is_picked_where_it_is_drawn() {
    let mut app = Headless::new();
    let mut mesh = Mesh::from(Cuboid::new(1.0, 2.0, 3.0)).translated_by(Vec3::new(2.0, 1.0, 0.0));
    mesh.compress_mesh(&MeshCompressionArgs::regular()).unwrap();
    assert!(mesh.attribute(Mesh::ATTRIBUTE_POSITION).unwrap().as_float3().is_none());
    app.spawn(mesh, ());
    assert_near(app.hit_over(2.4, 1.9, 1.5).point, [2.4, 1.9, 1.5]);
    assert_eq!(app.hover_over(2.6, 1.9, 1.5), []);
}

#[test]
fn bad_triangles_are_left_out_and_the_rest_keep_their_numbers() {
    let mut app = Headless::new();
    let positions = [&ZIGZAG[..], &[[f32::NAN; 3]]].concat();
    let indices = Indices::U32(vec![0, 1, 99, 0, 1, 4, 2, 1, 3, 0]);
    let entity = app.spawn(mesh_of(TriangleList, &positions).with_inserted_indices(indices), ());
    let lines = log::lines_of(&mut app, |app| {
        assert_eq!(app.hit_over(1.0, 0.0, 0.0).primitive, 2);
        assert_eq!(app.hover_over(-1.0, 0.0, 0.0), []);
    });
    log::assert_says_once(&lines, &format!("of {entity} has 2 primitives with a vertex that is"));
}

#[test]
fn a_mesh_that_cannot_be_read_is_named_once_and_blocks_nothing() {
    let mut for_the_gpu = Mesh::from(Cuboid::from_length(2.0));
    for_the_gpu.asset_usage = RenderAssetUsages::RENDER_WORLD;
    let empty = || Mesh::new(TriangleList, RenderAssetUsages::default());
    let in_2d = MeshVertexAttribute::new("Vertex_Position", 0, VertexFormat::Float32x2);
    for (mesh, cause) in [
        (for_the_gpu, "lacks `MAIN_WORLD`"),
        (empty(), "it has no positions"),
        (empty().with_inserted_attribute(in_2d, vec![[0.0; 2]; 3]), "has the format Float32x2"),
        (mesh_of(PointList, &[[f32::NAN; 3]]), "has 1 primitives"),
    ] {
        let mut app = Headless::new();
        let (_, behind) = (app.spawn(mesh, ()), app.cube(at(0.0, 0.0, -3.0)));
        let lines = log::lines_of(&mut app, |app| {
            assert_eq!(app.hover(CENTRE), [behind]);
            app.meshes().iter_mut().for_each(drop);
            assert_eq!(app.hover(CENTRE), [behind]);
        });
        log::assert_says_once(&lines, cause);
    }
}

#[test]
fn an_empty_mesh_is_no_fault_and_a_width_of_zero_is() {
    let mut app = Headless::with(SnappickPlugin::default().with_stroke_width_px(0.0));
    app.spawn(mesh_of(TriangleList, &[]), ());
    app.spawn(mesh_of(LineStrip, &ZIGZAG), ());
    let lines = log::lines_of(&mut app, |app| assert_eq!(app.hover(CENTRE), []));
    log::assert_says_once(&lines, "above 0");
}

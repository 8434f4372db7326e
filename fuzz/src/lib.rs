//! What the fuzz targets share.

use snappick::{
    Filter, Limits, Lod, Model, PickBatch, Picker, Scene, Select, SelectFeatures, SelectMode, Snap,
    SnapMode, View, framing_camera,
};

/// A glTF with feature ids and an outline, to stand for any content.
pub const SQUARE: &[u8] = include_bytes!("../../fixtures/square.gltf");

/// Low, so that a slow input or a large allocation is a fault of ours.
pub fn limits() -> Limits {
    let limits = Limits::default().with_inflated_bytes(8 << 20).with_triangles(50_000);
    limits.with_instances(2_000).with_polygon_points(2_000).with_tiles(200)
}

/// Whatever loads must also stand being asked about.
pub fn ask_about(models: impl IntoIterator<Item = Model>) {
    let (mut scene, picker) = (Scene::new(), Picker::cpu());
    models.into_iter().for_each(|model| _ = scene.add_model(model));
    let Ok(view) = View::new(framing_camera(&scene, 1.0, 1.0), [32.0, 32.0]) else { return };
    let both_sides = Filter::default().with_two_sided(true);
    let diagonal = PickBatch::at((8..24).map(|i| [f64::from(i); 2])).with_filter(both_sides);
    for view in [view.clone(), view.clone().with_lod(Lod::default())] {
        let hits = picker.query_blocking(&scene, &view, &diagonal).expect("usable cursors");
        for hit in hits.iter().flatten() {
            assert!(hit.point.is_finite() && scene.is_visible(hit.target));
            serde_json::to_string(&scene.properties(hit)).expect("properties are JSON");
            hit.target.item().and_then(|item| scene.storey(item));
            assert!(scene.texture_coordinates(hit).is_none_or(|uv| uv.is_finite()));
        }
    }
    for mode in [SnapMode::Vertex, SnapMode::Edge] {
        let snap = Snap::at([16.0; 2]).with_modes([mode]).with_face_outline(true);
        let found = picker.query_blocking(&scene, &view, &snap).expect("a usable request");
        assert!(found.is_none_or(|snap| snap.point.is_finite()));
    }
    let marquee = Select::marquee([4.0; 2], [20.0; 2]).with_mode(SelectMode::Window);
    picker.query_blocking(&scene, &view, &marquee).expect("a usable polygon");
    let features = SelectFeatures(marquee.with_mode(SelectMode::Crossing));
    for feature in picker.query_blocking(&scene, &view, &features).expect("a usable polygon") {
        scene.properties(feature);
    }
}

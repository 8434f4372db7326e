//! Every subtree of an implicit tileset, which is read at once and then streamed.
#![no_main]

use serde_json::json;
use snappick::gltf::{TileStream, TilesetOptions, read_tileset};
use snappick::{Camera, Scene, View};
use snappick_fuzz::{SQUARE, ask_about, limits};

const BUDGET_BYTES: u64 = 100_000;

fn tileset(scheme: &str) -> Vec<u8> {
    let root = json!({
        "boundingVolume": {"box": [0, 0, 0, 9, 0, 0, 0, 9, 0, 0, 0, 9]},
        "geometricError": 8,
        "content": {"uri": "{level}/{x}/{y}/{z}.gltf"},
        "implicitTiling": {
            "subdivisionScheme": scheme,
            "subtreeLevels": 3,
            "availableLevels": 7,
            "subtrees": {"uri": "{level}/{x}/{y}/{z}.subtree"},
        },
    });
    json!({"asset": {"version": "1.1"}, "root": root}).to_string().into_bytes()
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let file = |path: &str| Ok(if path.ends_with(".gltf") { SQUARE } else { bytes }.to_vec());
    for top in ["QUADTREE", "OCTREE"].map(tileset) {
        if let Ok(tileset) = read_tileset(&top, &file, &TilesetOptions::default(), &limits()) {
            ask_about(tileset.models.into_iter().take(2));
        }
        let stream = TileStream::new("top").with_limits(limits());
        let (mut scene, mut stream) = (Scene::new(), stream.with_budget_bytes(BUDGET_BYTES));
        stream.supply("top", std::io::Result::Ok(top));
        for height in [300.0, 60.0, 60.0, 20.0, 20.0, 300.0] {
            let camera = Camera::perspective([0.0, 0.0, height], [0.0; 3], [0.0, 1.0, 0.0], 1.0);
            let view = View::new(camera, [400.0; 2]).expect("a usable camera");
            let Ok(update) = stream.update(&mut scene, &view) else { break };
            assert!(stream.byte_len() <= BUDGET_BYTES);
            update.wanted.iter().for_each(|own| stream.supply(&own.uri, file(&own.uri)));
        }
        stream.close(&mut scene);
        assert_eq!(scene.models().count(), 0);
    }
});

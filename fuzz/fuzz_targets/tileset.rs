#![no_main]

use snappick::gltf::{TilesetOptions, read_tileset};
use snappick::{Camera, View};
use snappick_fuzz::{SQUARE, ask_about, limits};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // Every other name gives the input again, which makes nested tilesets and cycles.
    let resolver = |path: &str| Ok(if path.ends_with(".gltf") { SQUARE } else { bytes }.to_vec());
    let camera = Camera::perspective(
        [6.378138e6, 1.00002e6, 0.0],
        [6.378138e6, 0.0, 0.0],
        [0.0, 0.0, 1.0],
        1.0,
    );
    let view = View::new(camera, [800.0, 600.0]).expect("a usable camera");
    for options in [TilesetOptions::default(), TilesetOptions::default().with_view(view, 16.0)] {
        if let Ok(tileset) = read_tileset(bytes, &resolver, &options, &limits()) {
            ask_about(tileset.models);
        }
    }
});

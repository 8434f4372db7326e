//! One b3dm, i3dm, pnts or cmpt, gzipped or not, with its tables.
#![no_main]

use snappick::gltf::{TilesetOptions, is_tileset, read, read_tileset};
use snappick_fuzz::{SQUARE, ask_about, limits};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // An i3dm may name its glTF.
    let resolver = |_: &str| Ok(SQUARE.to_vec());
    if !is_tileset(bytes) {
        ask_about(read(bytes, &resolver, &limits()));
    } else if let Ok(parts) = read_tileset(bytes, &resolver, &TilesetOptions::default(), &limits())
    {
        ask_about(parts.models);
    }
});

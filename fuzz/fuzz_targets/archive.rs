//! A 3tz.
#![no_main]

use libfuzzer_sys::Corpus;
use snappick::gltf::{NoResolver, TilesetOptions, read_tileset};
use snappick_fuzz::{ask_about, limits};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| -> Corpus {
    if !bytes.starts_with(b"PK") {
        return Corpus::Reject;
    }
    if let Ok(tileset) = read_tileset(bytes, &NoResolver, &TilesetOptions::default(), &limits()) {
        ask_about(tileset.models);
    }
    Corpus::Keep
});

#![no_main]

use snappick::gltf::{NoResolver, read};
use snappick_fuzz::{ask_about, limits};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| ask_about(read(bytes, &NoResolver, &limits())));

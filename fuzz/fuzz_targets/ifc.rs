#![no_main]

use snappick_fuzz::{ask_about, limits};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| ask_about(snappick::ifc::read(bytes, &limits())));

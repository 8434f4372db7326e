#![no_main]

use snappick::fragments::{read, read_delta};
use snappick_fuzz::{ask_about, limits};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(model) = read(bytes, &limits()) {
        let delta = read_delta(bytes, &model, &limits());
        ask_about([model].into_iter().chain(delta));
    }
});

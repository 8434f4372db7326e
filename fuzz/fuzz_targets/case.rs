#![no_main]

use serde_json::{Value, json};
use snappick::cases::{Case, RunOptions};
use snappick::{Loader, Picker};

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../fixtures");

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let parsed = Case::parse(bytes, FIXTURES).ok().and_then(|_| serde_json::from_slice(bytes).ok());
    let Some(Value::Object(mut fields)) = parsed else { return };
    // The input must not choose which files are opened, nor ask for millions of rays.
    fields.insert("models".into(), json!(["parts.frag"]));
    fields.insert("scale_factor".into(), json!(0.05));
    let Ok(case) = Case::parse(json!(fields).to_string().as_bytes(), FIXTURES) else { return };
    if let Ok((world, view)) = case.load(&Loader::new()) {
        _ = case.run(&Picker::cpu(), &world, &view, &RunOptions::default());
    }
});

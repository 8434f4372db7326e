//! Every shader is valid without any optional capability, and every chunk stands alone.

use naga::valid::{Capabilities, ValidationFlags, Validator};

#[test]
fn shaders_are_valid() {
    use pick_shaders::{ENCODE, LINE, PASS, REDUCE};
    for (name, source) in [("ENCODE", ENCODE), ("LINE", LINE), ("PASS", PASS), ("REDUCE", REDUCE)] {
        let module = naga::front::wgsl::parse_str(source)
            .unwrap_or_else(|error| panic!("{name}: {}", error.emit_to_string(source)));
        let result =
            Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module);
        assert_eq!(result.err().map(|error| error.emit_to_string(source)), None, "{name}");
    }
}

//! Files that are refused, each with one line that says why.

use flate2::{Compress, FlushCompress};
use pick_scene::Limit;

use super::*;
use crate::write::deflate;
use crate::{Compression, is_frag};

fn passed_limit(bytes: &[u8], limits: Limits) -> Option<Limit> {
    match read(bytes, &limits) {
        Ok(_) => None,
        Err(FragError::Limit(error)) => Some(error.limit),
        Err(other) => panic!("{other}"),
    }
}

#[test]
fn other_kinds_of_file_are_named() {
    let utf16: Vec<u8> =
        "\u{feff}ISO-10303-21;".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let files: [(&[u8], &str); 8] = [
        (b"", "empty"),
        (b"ISO-10303-21;\nHEADER;", "IFC file (STEP)"),
        (b"\xef\xbb\xbf\r\nISO-10303-21;", "IFC file (STEP)"),
        (&utf16, "IFC file (STEP)"),
        (b"PK\x03\x04\x14\0\0\0\x08\0\0\0\0\0house.IFC", "IFC file (ifcZIP)"),
        (b"<?xml version=\"1.0\"?>\n<ifcXML xmlns=\"\">", "IFC file (ifcXML)"),
        (b"glTF\x02\0\0\0\x10\0\0\0\0\0\0\0", "not a .frag file"),
        (b"{\"asset\": {}}", "not a .frag file"),
    ];
    for (bytes, cause) in files {
        let message = try_read(bytes).unwrap_err().to_string();
        assert!(message.contains(cause) && message.contains("; "), "{message}");
        assert!(!message.contains('\n') && !is_frag(bytes), "{message}");
    }
    assert!(matches!(try_read(&deflate(b"compressed, but no model")), Err(FragError::NotFrag)));
}

#[test]
fn a_file_cut_anywhere_is_called_cut_short() {
    for compression in [Compression::Zlib, Compression::Raw] {
        let bytes = small_model().to_bytes(compression).unwrap();
        for length in 2..bytes.len() {
            let message = try_read(&bytes[..length]).unwrap_err().to_string();
            assert!(message.contains("cut short"), "{compression:?} at {length}: {message}");
        }
    }
}

#[test]
fn a_wrong_checksum_is_damage() {
    let mut bytes = small_model().to_bytes(Compression::Zlib).unwrap();
    *bytes.last_mut().unwrap() ^= 1;
    assert!(matches!(try_read(&bytes), Err(FragError::Damaged(_))));
}

#[test]
fn a_stream_of_3_gb_passes_the_default_limit() {
    // After a full flush a block stands alone, so one mebibyte of zeros can be repeated.
    let mut compressor = Compress::new(flate2::Compression::default(), false);
    let mut block = Vec::with_capacity(1 << 16);
    compressor.compress_vec(&vec![0; 1 << 20], &mut block, FlushCompress::Full).unwrap();
    let bomb = [&[0x78, 0x9c], &block.repeat(3000)[..]].concat();
    assert!(is_frag(&bomb));
    assert_eq!(passed_limit(&bomb, Limits::default()), Some(Limit::InflatedBytes));
}

#[test]
fn a_file_that_compresses_unusually_well_still_loads() {
    let mut document = small_model().document;
    document.attributes[0].push(" ".repeat(3 << 20));
    let (raw, limits) = (document.encode(), Limits::default());
    let size = raw.len() as u64;
    for bytes in [deflate(&raw), raw] {
        assert_eq!(read(&bytes, &limits.with_inflated_bytes(size)).unwrap().triangle_count(), 44);
        let tight = limits.with_inflated_bytes(size - 1);
        assert_eq!(passed_limit(&bytes, tight), Some(Limit::InflatedBytes));
    }
}

#[test]
fn each_limit_is_exact_and_named() {
    let mut document = one_shell(cuboid([1.0; 3]).with_hole([0, 1, 2]));
    document.samples = document.samples.repeat(5);
    let bytes = document.encode();
    let limits = Limits::default().with_triangles(5 * 17).with_instances(5).with_polygon_points(7);
    assert_eq!(passed_limit(&bytes, limits), None);
    assert_eq!(passed_limit(&bytes, limits.with_triangles(84)), Some(Limit::Triangles));
    assert_eq!(passed_limit(&bytes, limits.with_instances(4)), Some(Limit::Instances));
    assert_eq!(passed_limit(&bytes, limits.with_polygon_points(6)), Some(Limit::PolygonPoints));
}

#[test]
fn many_huge_polygons_count_as_one_larger() {
    let indices = || (0..60_000).map(|i| i % 8);
    let shell = (0..3).fold(cuboid([1.0; 3]), |shell, _| shell.with_face(indices()));
    let bytes = one_shell(shell).encode();
    assert_eq!(passed_limit(&bytes, Limits::default()), Some(Limit::PolygonPoints));
}

#[test]
fn arcs_cannot_expand_a_small_file_into_gigabytes() {
    let mut document = one_tube(1.0, vec![bend(100.0)]);
    document.tubes[0] = crate::write::document::Tube::new(1.0, &vec![bend(100.0); 20_000]);
    assert_eq!(passed_limit(&document.encode(), Limits::default()), Some(Limit::InflatedBytes));
}

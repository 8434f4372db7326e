//! gzip and 3tz.

use std::io::Write;

use flate2::Compression;
use flate2::write::{DeflateEncoder, GzEncoder};
use pick_scene::{Limit, Limits};
use rawzip::{CompressionMethod, ZipArchiveWriter};
use ruzstd::encoding::{CompressionLevel, compress_to_vec};
use serde_json::json;

use super::file::{File, square_corners};
use super::folder::{Folder, leaf, tileset};
use super::{assert_limit, assert_refused, corners};
use crate::{NoResolver, is_gltf, is_tileset, read};

pub(super) fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn zip(files: &[(String, Vec<u8>)], method: CompressionMethod) -> Vec<u8> {
    let mut archive = ZipArchiveWriter::new(Vec::new());
    for (name, bytes) in files {
        let (mut entry, config) =
            archive.new_file(name.as_str()).compression_method(method).start().unwrap();
        let mut counted = config.wrap(std::io::sink());
        counted.write_all(bytes).unwrap();
        match method {
            CompressionMethod::DEFLATE => {
                DeflateEncoder::new(&mut entry, Compression::fast()).write_all(bytes)
            }
            CompressionMethod::ZSTD => {
                entry.write_all(&compress_to_vec(&bytes[..], CompressionLevel::Fastest))
            }
            _ => entry.write_all(bytes),
        }
        .unwrap();
        entry.finish(counted.finish().unwrap().1).unwrap();
    }
    archive.finish().unwrap()
}

/// A tileset, a nested one, a glTF and its buffer, each passed through `pack`.
fn files(folder: &str, pack: fn(&[u8]) -> Vec<u8>) -> Vec<(String, Vec<u8>)> {
    let file = File::square();
    let files = [
        ("tileset.json", tileset(leaf("a%20b/tileset.json"))),
        ("a b/tileset.json", tileset(leaf("../c.gltf?v=1"))),
        ("c.gltf", file.with_buffer_uri(Some("c.bin"))),
        ("c.bin", file.binary),
    ];
    files.map(|(name, bytes)| (format!("{folder}{name}"), pack(&bytes))).into()
}

pub(super) const METHODS: [CompressionMethod; 3] =
    [CompressionMethod::STORE, CompressionMethod::DEFLATE, CompressionMethod::ZSTD];

pub(super) fn archive(method: CompressionMethod) -> Vec<u8> {
    zip(&files("", <[u8]>::to_vec), method)
}

#[test]
fn any_file_may_be_gzipped_under_its_own_name() {
    let folder = Folder { files: files("", gzip).into_iter().collect(), ..Folder::default() };
    let top = &folder.files["tileset.json"];
    assert!(is_tileset(top) && !is_gltf(top));
    assert_eq!(
        corners(&folder.read(top).unwrap().models[0]),
        square_corners(|[x, y, _]| [x, 0.0, y])
    );
    let glb = gzip(&File::square().glb());
    assert!(is_gltf(&glb) && !is_tileset(&glb));
    assert_eq!(
        corners(&read(&glb, &NoResolver, &Limits::default()).unwrap()),
        square_corners(|p| p)
    );
    assert_refused(
        read(&glb[..glb.len() / 2], &NoResolver, &Limits::default()),
        &["gzip", "cut short"],
    );
}

#[test]
fn a_buffer_may_start_as_gzip_does() {
    let mut file = File::square();
    file.binary[..2].copy_from_slice(b"\x1f\x8b");
    assert_eq!(read(&file.gltf(), &NoResolver, &Limits::default()).unwrap().triangle_count(), 2);
}

#[test]
fn an_archive_may_be_stored_deflated_or_zstandard_and_of_a_whole_folder() {
    let others = [zip(&files("model.ifc/", gzip), METHODS[0]), gzip(&archive(METHODS[0]))];
    for (i, bytes) in METHODS.map(archive).into_iter().chain(others).enumerate() {
        assert!(is_tileset(&bytes) && !is_gltf(&bytes), "{i}");
        let folder = Folder::default();
        let models = folder.read(&bytes).unwrap().models;
        assert_eq!(
            (models[0].content(), models[0].triangle_count()),
            (Some("a b/tileset.json > c.gltf"), 2)
        );
        assert!(folder.asked.lock().unwrap().is_empty());
    }
}

#[test]
fn what_is_wrong_with_an_archive_is_named() {
    let (folder, whole) = (Folder::default(), archive(METHODS[0]));
    assert_refused(folder.read(&whole[..whole.len() / 2]), &["ZIP", "cut short"]);
    assert_refused(folder.read(&zip(&files("", gzip)[2..], METHODS[0])), &["no tileset.json"]);
    assert_refused(
        folder.read(&zip(&files("", gzip)[..3], METHODS[0])),
        &["c.bin", "not in the archive"],
    );
    assert_refused(folder.read(&archive(CompressionMethod::BZIP2)), &["ZIP method 12"]);
    let mut damaged = whole.clone();
    damaged[whole.windows(3).position(|word| word == b"1.1").unwrap()] = b'2';
    assert_refused(folder.read(&damaged), &["tileset.json", "damaged"]);
}

#[test]
fn what_unpacks_past_the_limit_is_refused() {
    let folder =
        Folder { limits: Limits::default().with_inflated_bytes(1 << 20), ..Folder::default() }
            .with("bomb", gzip(&[0; 3 << 20]));
    let root = tileset(json!({"children": [leaf("a.glb"), leaf("bomb")]}));
    assert_limit(folder.read(&root), Limit::InflatedBytes);
    assert_limit(folder.read(&folder.files["bomb"]), Limit::InflatedBytes);
    for method in METHODS {
        let files =
            [("tileset.json".to_owned(), root.clone()), ("bomb".to_owned(), vec![0; 3 << 20])];
        assert_limit(folder.read(&zip(&files, method)), Limit::InflatedBytes);
    }
}

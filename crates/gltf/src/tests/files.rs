use std::path::Path;
use std::{fs, io};

use pick_scene::{Limit, Limits, Model};
use serde_json::json;

use super::file::File;
use super::{assert_limit, assert_refused};
use crate::{
    FileResolver, GltfError, NoResolver, Resolver, TilesetOptions, is_gltf, read, read_tileset,
};

fn read_with_uri(uri: &str, resolver: &dyn Resolver) -> Result<Model, GltfError> {
    read(&File::square().with_buffer_uri(Some(uri)), resolver, &Limits::default())
}

fn write_buffer(folder: &Path, name: &str) {
    fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
    fs::write(folder.join(name), File::square().binary).unwrap();
}

#[test]
fn names_as_exporters_write_them_are_found() {
    let folder = tempfile::tempdir().unwrap();
    for (uri, name) in [
        ("caf%C3%A9%20wall.BIN", "café wall.BIN"),
        ("façade 2.bin", "façade 2.bin"),
        ("100%.bin", "100%.bin"),
        ("a%20b.bin", "a%20b.bin"),
        ("part#1.bin", "part#1.bin"),
        ("query.bin?v=2", "query.bin"),
        (".\\data\\x\\..\\old.bin", "data/old.bin"),
    ] {
        write_buffer(folder.path(), name);
        let model = read_with_uri(uri, &FileResolver::new(folder.path())).unwrap();
        assert_eq!(model.triangle_count(), 2);
    }
}

#[test]
fn a_missing_or_short_buffer_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let resolver = FileResolver::new(folder.path());
    assert_refused(read_with_uri("my%20box.bin", &resolver), &["cannot read \"my box.bin\""]);
    assert_refused(read_with_uri("box.bin", &NoResolver), &["box.bin", "resolver"]);
    fs::write(folder.path().join("short.bin"), [0; 5]).unwrap();
    assert_refused(read_with_uri("short.bin", &resolver), &["short.bin", "has 5"]);
    fs::create_dir(folder.path().join("folder")).unwrap();
    assert_refused(read_with_uri("folder", &resolver), &["not a regular file"]);
}

/// Knows the lengths of files, and must not be asked for one.
struct Unread(FileResolver);

impl Resolver for Unread {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        assert_eq!(self.byte_len(path), None, "{path} was read");
        self.0.read(path)
    }

    fn byte_len(&self, path: &str) -> Option<u64> {
        self.0.byte_len(path)
    }
}

#[test]
fn a_file_that_passes_the_limit_is_refused_before_it_is_read() {
    let folder = tempfile::tempdir().unwrap();
    let (limits, resolver) =
        (Limits::default().with_inflated_bytes(1 << 20), Unread(FileResolver::new(folder.path())));
    for name in ["large.bin", "not%20escaped.bin"] {
        fs::write(folder.path().join(name), vec![0; (1 << 20) + 1]).unwrap();
        let gltf = File::square().with_buffer_uri(Some(name));
        assert_limit(read(&gltf, &resolver, &limits), Limit::InflatedBytes);

        let root = json!({"boundingVolume": {"sphere": [0, 0, 0, 1]}, "geometricError": 0, "content": {"uri": name}});
        let tileset =
            json!({"asset": {"version": "1.1"}, "geometricError": 1, "root": root}).to_string();
        let options = TilesetOptions::default();
        assert_limit(
            read_tileset(tileset.as_bytes(), &resolver, &options, &limits),
            Limit::InflatedBytes,
        );
    }
}

#[test]
fn the_file_resolver_stays_inside_unless_told_otherwise() {
    let outer = tempfile::tempdir().unwrap();
    let inner = outer.path().join("model");
    write_buffer(&inner, "in.bin");
    write_buffer(outer.path(), "model-2/out.bin");
    let mut escapes = vec!["../model-2/out.bin", "x/%2E%2E/..%2Fmodel-2/out.bin"];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(outer.path().join("model-2"), inner.join("link")).unwrap();
        escapes.push("link/out.bin");
    }
    let resolver = FileResolver::new(&inner);
    for uri in escapes {
        assert_refused(read_with_uri(uri, &resolver), &["outside the model's folder"]);
        assert!(read_with_uri(uri, &resolver.clone().with_outside_allowed(true)).is_ok());
    }
    assert_refused(read_with_uri("../none.bin", &resolver), &["outside the model's folder"]);
    assert!(read_with_uri("../model/in.bin", &resolver).is_ok());
    assert!(resolver.read(inner.join("in.bin").to_str().unwrap()).is_err());
}

#[test]
fn the_parent_of_a_bare_file_name_is_the_current_folder() {
    let folder = Path::new("box.gltf").parent().unwrap();
    assert_eq!(
        FileResolver::new(folder).read("Cargo.toml").unwrap(),
        fs::read("Cargo.toml").unwrap()
    );
}

#[test]
fn urls_and_absolute_paths_never_reach_a_resolver() {
    let resolver = |path: &str| panic!("asked for {path}");
    for uri in [
        "https://a.invalid/a.bin",
        "//a.invalid/a",
        "/a.bin",
        "%2Fa.bin",
        "C:\\a.bin",
        "file:///a.bin",
    ] {
        assert_refused(read_with_uri(uri, &resolver), &["not a relative path"]);
    }
}

#[test]
fn data_uris_may_be_unpadded_or_percent_encoded() {
    let binary = File::square().binary;
    let base64 = super::file::data_uri(&binary);
    let escaped: String = binary.iter().map(|byte| format!("%{byte:02x}")).collect();
    for uri in [base64.trim_end_matches('='), &format!("DATA:,{escaped}")] {
        assert_eq!(read_with_uri(uri, &NoResolver).unwrap().triangle_count(), 2);
    }
    assert_refused(read_with_uri("data:;base64,@@", &NoResolver), &["buffer 0", "base64"]);
}

#[test]
fn a_byte_order_mark_and_a_latin_1_name_do_no_harm() {
    let mut file = File::square();
    file.json["nodes"][0]["name"] = "T~r".into();
    let latin_1 = file.gltf().into_iter().map(|byte| if byte == b'~' { 0xfc } else { byte });
    let bytes: Vec<u8> = b"\xef\xbb\xbf\r\n".iter().copied().chain(latin_1).collect();
    assert!(is_gltf(&bytes));
    let model = read(&bytes, &NoResolver, &Limits::default()).unwrap();
    assert_eq!(model.items().next().unwrap().1.name, Some("T\u{fffd}r"));
}

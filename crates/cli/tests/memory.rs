//! What is within every limit may still not fit in memory. It is then refused, and does not abort.
#![cfg(target_os = "linux")]
#![allow(clippy::unwrap_used, reason = "a test's helpers may panic")]

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

/// The exit code and what was printed to stderr, with 2 GiB of address space.
fn under_a_cap(folder: &Path, words: &str) -> (Option<i32>, String) {
    let output = Command::new("sh")
        .args(["-c", r#"ulimit -v 2097152 && exec "$0" "$@""#, env!("CARGO_BIN_EXE_snappick")])
        .args(words.split_whitespace())
        .current_dir(folder)
        // Each thread's stack and arena count against the cap.
        .envs([("RAYON_NUM_THREADS", "2"), ("MALLOC_ARENA_MAX", "1")])
        .output()
        .unwrap();
    (output.status.code(), String::from_utf8(output.stderr).unwrap())
}

#[track_caller]
fn assert_refused((code, message): (Option<i32>, String), name: &str) {
    assert_eq!((code, message.lines().count()), (Some(1), 1), "{message}");
    assert!(message.contains(name) && message.contains("more memory than there is"), "{message}");
    assert!(!message.contains("--set-limit"), "{message}");
}

/// One node, whose mesh is drawn `copies` times. An accessor without a view is all zeros.
fn gltf(triangles: u32, copies: u32) -> Value {
    let instancing = json!({"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 2}}});
    json!({
        "asset": {"version": "2.0"},
        "nodes": [{"mesh": 0, "extensions": instancing}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
        "accessors": [
            {"componentType": 5121, "type": "VEC3", "count": 3, "bufferView": 0},
            {"componentType": 5121, "type": "SCALAR", "count": 3 * triangles},
            {"componentType": 5126, "type": "VEC3", "count": copies},
        ],
        "bufferViews": [{"buffer": 0, "byteLength": 9}],
        "buffers": [{"uri": "data:;base64,AAAAAQAAAAEA", "byteLength": 9}],
    })
}

#[test]
fn a_small_file_of_too_much_is_refused_by_the_name_of_its_limit() {
    let mut repeated_nodes = gltf(1, 1);
    repeated_nodes["nodes"] =
        json!([{"mesh": 0}, {"children": vec![0; 1000]}, {"children": vec![1; 9980]}]);
    let sphere = json!({"sphere": [0, 0, 0, 1]});
    let tile =
        json!({"boundingVolume": sphere, "geometricError": 0, "content": {"uri": "tile.gltf"}});
    let root = json!({"boundingVolume": sphere, "geometricError": 1, "children": vec![tile; 999]});
    let repeated_tiles = json!({"asset": {"version": "1.1"}, "geometricError": 2, "root": root});

    let folder = tempfile::tempdir().unwrap();
    let info = |name: &str, file: &Value| {
        std::fs::write(folder.path().join(name), file.to_string()).unwrap();
        under_a_cap(folder.path(), &format!("info {name}"))
    };
    assert_eq!(info("tile.gltf", &gltf(1, 10_000)).0, Some(0));
    for file in [gltf(1, 9_990_000), repeated_nodes, repeated_tiles] {
        assert_refused(info("many.json", &file), "`instances`");
    }
    assert_refused(info("large.gltf", &gltf(25_000_000, 1)), "`inflated_bytes`");
}

#[test]
fn the_largest_image_is_refused_by_its_size() {
    let (folder, fixtures) = (tempfile::tempdir().unwrap(), Path::new("../../fixtures"));
    std::fs::copy(fixtures.join("square.gltf"), folder.path().join("square.gltf")).unwrap();
    let render = |size: &str| {
        under_a_cap(
            folder.path(),
            &format!("render square.gltf --engine cpu -o a.png --size {size}"),
        )
    };
    assert_refused(render("8192x8192"), "8192 × 8192");
    assert!(!folder.path().join("a.png").exists());
    assert_eq!(render("512x512"), (Some(0), String::new()));
}

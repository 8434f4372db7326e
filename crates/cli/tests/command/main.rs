//! The command, run as people run it.
#![allow(clippy::unwrap_used, reason = "a test's helpers may panic")]

mod features;
mod ifc;
mod measure;

use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use serde_json::{Value, json};

/// Looks straight at the entrance door, at 100 px to the metre with its middle at (640, 360).
const AT_DOOR: &str = "--eye -2.5,1.1,20 --target -2.5,1.1,0 --ortho-height 7.2";
const DOOR: u64 = 2161;

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn building() -> PathBuf {
    root().join("fixtures/building.frag")
}

/// `words` are split at spaces; `model` and `rest` are not.
fn command(words: &str, model: &Path, rest: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_snappick"));
    command.args(words.split_whitespace()).arg(model).args(rest);
    command
}

#[track_caller]
fn succeeds(mut command: Command) -> String {
    let Output { status, stdout, stderr } = command.output().unwrap();
    assert!(
        status.success() && stderr.is_empty(),
        "{status}: {}",
        String::from_utf8_lossy(&stderr)
    );
    String::from_utf8(stdout).unwrap()
}

/// The one line of a refusal.
#[track_caller]
fn refused(mut command: Command) -> String {
    let Output { status, stdout, stderr } = command.output().unwrap();
    let message = String::from_utf8(stderr).unwrap();
    assert_eq!(
        (status.code(), stdout.len(), message.lines().count()),
        (Some(1), 0, 1),
        "{message}"
    );
    message
}

#[track_caller]
fn at_door(words: &str) -> Value {
    serde_json::from_str(&succeeds(command(&format!("{words} {AT_DOOR} --json"), &building(), &[])))
        .unwrap()
}

#[test]
fn the_readmes_first_command_prints_what_the_readme_shows() {
    let readme = std::fs::read_to_string(root().join("README.md")).unwrap();
    let (_, after) = readme.split_once("cargo quick ").unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_snappick"));
    command.args(after.lines().next().unwrap().split_whitespace()).current_dir(root());
    let printed = succeeds(command);
    assert!(printed.contains("GUID") && readme.contains(&printed), "{printed}");
}

#[test]
fn each_question_has_its_answer_on_both_engines() {
    for engine in ["gpu", "cpu"] {
        let ask = |words: &str| at_door(&format!("{words} --engine {engine}"));
        let pick = ask("pick --at 650,340");
        assert_eq!((&pick["engine"], &pick["hit"]["local_id"]), (&json!(engine), &json!(DOOR)));
        assert_eq!(
            (&pick["hit"]["name"], &pick["hit"]["normal"]),
            (&json!("Entrance door"), &json!([0.0, 0.0, 1.0]))
        );
        assert_ne!(ask("pick --at 650,340 --hide 2161")["hit"]["local_id"], DOOR);
        assert_ne!(ask("pick --at 650,340 --exclude ifcdoor")["hit"]["local_id"], DOOR);
        assert_ne!(ask("pick --at 650,340 --clip 0,0,-1,6")["hit"]["local_id"], DOOR);
        assert_eq!(ask("pick --at 650,340 --radius 5")["items"], json!([[0, DOOR]]));
        assert_eq!(ask("drill --at 650,340 --limit 2")["items"].as_array().unwrap().len(), 2);
        assert_eq!(ask("snap --at 642,257 --modes MIDPOINT,Edge")["hit"]["kind"], "midpoint");
        let beside_middle =
            |flag: &str| ask(&format!("snap --at 650,255 --modes midpoint,edge,face {flag}"));
        let kinds = ["", "--priority 4", "--authored-edges"]
            .map(|flag| beside_middle(flag)["hit"]["kind"].clone());
        assert_eq!(kinds, ["midpoint", "edge", "face"]);
        assert_eq!(ask("select --from 650,340 --to 630,320")["items"], json!([[0, DOOR]]));
        let diagonal = ask("measure --from 597,463 --to 683,257")["distance"].as_f64().unwrap();
        assert!((diagonal - 0.9_f64.hypot(2.1)).abs() < 1e-5, "{diagonal}");
    }
}

#[test]
fn a_name_that_matches_nothing_gets_a_warning() {
    for (flag, words) in
        [("--exclude IFCPLAT", "IFCPLAT"), ("--hide 2161/9", "no such item or feature")]
    {
        let output = command(&format!("pick --at 1,1 {flag}"), &building(), &[]).output().unwrap();
        assert!(output.status.success() && String::from_utf8_lossy(&output.stderr).contains(words));
    }
}

#[test]
fn the_default_camera_frames_the_model_at_any_field_of_view() {
    let all = |fov: u32| {
        succeeds(command(
            &format!("select --from 0,0 --to 1280,720 --mode window --fov {fov}"),
            &building(),
            &[],
        ))
    };
    assert_eq!(all(20), all(60));
}

#[test]
fn choosing_tiles_for_a_view_loses_none_that_it_shows() {
    let tile = |i: i32| {
        let (x, transform) =
            (3 * i, [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 3 * i - 6_378_137, -1_000_000, 0, 1]);
        let volume = json!({"sphere": [6_378_137.5, 1e6, 0.75, 1]});
        json!({"transform": transform, "boundingVolume": volume, "content": {"uri": format!("square.gltf?{x}")}})
    };
    let root =
        json!({"geometricError": 9, "children": (-15..15).map(tile).collect::<Vec<Value>>()});
    let folder = tempfile::tempdir().unwrap();
    let tileset = folder.path().join("tileset.json");
    std::fs::write(&tileset, json!({"asset": {"version": "1.1"}, "root": root}).to_string())
        .unwrap();
    std::fs::copy(self::root().join("fixtures/square.gltf"), folder.path().join("square.gltf"))
        .unwrap();
    let select = |flags: &str| {
        let words = "select --from 0,0 --to 1280,720 --eye 1,-30,0 --target 0,0,0 --engine cpu";
        command(&format!("{words} {flags}"), &tileset, &[])
    };
    let finest = succeeds(select(""));
    assert!(finest.lines().count() > 20, "{finest}");
    assert_eq!(succeeds(select("--tile-error 0")), finest);
    assert!(refused(select("--tile-error NaN")).contains("0 px or more"));
}

#[test]
fn a_miss_exits_with_0() {
    assert_eq!(succeeds(command("pick --at 1,1", &building(), &[])), "Nothing at 1, 1\n");
    assert!(succeeds(command("pick --at -5,-5", &building(), &[])).contains("outside"));
}

#[test]
fn render_writes_a_picture_and_never_over_a_model() {
    let folder = tempfile::tempdir().unwrap();
    let (model, picture) =
        (folder.path().join("Bâtiment n° 1.FRAG"), folder.path().join("é d.png"));
    std::fs::copy(building(), &model).unwrap();
    succeeds(command("render --size 64x48", &model, &["-o", picture.to_str().unwrap()]));
    let png = png::Decoder::new(std::io::Cursor::new(std::fs::read(picture).unwrap()));
    assert_eq!(png.read_info().unwrap().info().size(), (64, 48));
    refused(command("render", &model, &["-o", model.to_str().unwrap()]));
    refused(command("render", &model, &["-o", folder.path().join("a.JPG").to_str().unwrap()]));
    assert!(succeeds(command("info", &model, &[])).contains("21244"));
    assert!(succeeds(command("pick", &model, &["--at", "640, 360"])).contains("local id"));
}

#[test]
fn a_bad_file_gets_one_line_with_its_name_and_the_cause() {
    let (folder, whole) = (tempfile::tempdir().unwrap(), std::fs::read(building()).unwrap());
    let files: [(&str, &[u8], &str); 12] = [
        ("tileset.json", b"\x1f\x8b\x08\0\0\0\0\0\0\x03", "gzip"),
        ("trees.i3dm", b"i3dm\x01\0\0\0\x0c\0\0\0", "cut short"),
        ("roads.vctr", b"vctr\x01\0\0\0\x0c\0\0\0", "not read"),
        ("city.3tz", b"PK\x03\x04\x14\0\0\0", "cut short"),
        ("large.glb", b"version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
        ("empty.frag", b"", "empty"),
        ("short.frag", &whole[..whole.len() / 2], "cut short"),
        ("empty.ifc", b"", "empty"),
        ("short.ifc", b"ISO-10303-21;\nHEADER;", "IFC file is cut short"),
        ("model.ifcxml", b"<?xml version=\"1.0\"?>\n<ifcXML>", "ifcXML is not read"),
        ("notes.txt", b"Not a model, but some notes on one.", "not a model"),
        ("short.glb", b"glTF\x02\0\0\0\xff\0\0\0", "cut short"),
    ];
    for (name, bytes, cause) in files {
        std::fs::write(folder.path().join(name), bytes).unwrap();
        let message = refused(command("pick --at 1,1", &folder.path().join(name), &[]));
        assert!(message.split_once(name).unwrap().1.contains(cause), "{message}");
    }
    assert!(
        refused(command("info", Path::new("gone.frag"), &[]))
            .contains("gone.frag: there is no such file")
    );
    assert!(refused(command("info --set-limit triangles=1e2", &building(), &[])).contains(
        "`triangles` of 100; raise the limit if you trust the file (--set-limit triangles=N)"
    ));
    assert!(refused(command("pick --at NaN,1", &building(), &[])).contains("not finite"));
    assert!(refused(command("pick --at 1,1 --size 0x0", &building(), &[])).contains("viewport"));
}

#[test]
fn an_engine_that_is_named_never_falls_back() {
    let without_gpu = |engine: &str| {
        let mut command =
            command(&format!("pick --at 640,360 --json --engine {engine}"), &building(), &[]);
        command.env("WGPU_BACKEND", "webgpu");
        command
    };
    assert!(refused(without_gpu("gpu")).contains("no usable GPU"));
    assert!(succeeds(without_gpu("auto")).contains(r#""engine":"cpu""#));
}

#[test]
fn the_example_case_is_answered_however_it_is_saved() {
    let case = root().join("fixtures/door.json");
    let reply = succeeds(command("query --engine cpu", &case, &[]));
    let parsed: Value = serde_json::from_str(&reply).unwrap();
    assert_eq!(
        (&parsed["picks"][0]["hit"]["local_id"], &parsed["snaps"][0]["hit"]["kind"]),
        (&json!(DOOR), &json!("vertex"))
    );
    assert_eq!(
        (&parsed["drills"][0]["items"][0], &parsed["selections"][0]["items"]),
        (&json!([0, DOOR]), &json!([[0, DOOR]]))
    );
    let timed: Value =
        serde_json::from_str(&succeeds(command("query --engine gpu --timing", &case, &[])))
            .unwrap();
    assert!(timed["floor_micros"].is_f64() && timed["snaps"][0]["micros"].is_f64());

    let (folder, text) = (tempfile::tempdir().unwrap(), std::fs::read_to_string(case).unwrap());
    std::fs::copy(building(), folder.path().join("building.frag")).unwrap();
    let query = |bytes: Vec<u8>| {
        std::fs::write(folder.path().join("my case.JSON"), bytes).unwrap();
        command("query --engine cpu", &folder.path().join("my case.JSON"), &[])
    };
    let windows =
        format!("\u{feff}{}", text.replace('\n', "\r\n").replace("\"vertex\"", "\"VERTEX\""));
    assert_eq!(succeeds(query(windows.encode_utf16().flat_map(u16::to_le_bytes).collect())), reply);
    assert_eq!(succeeds(query(windows.into_bytes())), reply);
    for (from, to, field) in [
        ("\"vertex\"", "\"corner\"", "snaps[0].modes[0]"),
        ("[1280, 720]", "\"hd\"", "viewport"),
        ("[1280, 720]", "[1280, 720, 1]", "`viewport` has too many"),
        ("building.frag", "gone.frag", "gone.frag"),
        ("\"picks\"", "\"exhaustive\": \"yes\", \"picks\"", "`exhaustive`"),
    ] {
        let message = refused(query(text.replace(from, to).into_bytes()));
        assert!(message.contains("my case.JSON") && message.contains(field), "{message}");
    }
}

#[test]
fn timing_gives_every_answer_the_times_of_both_passes() {
    let reply = |words: &str| -> Value {
        let printed = succeeds(command(words, &root().join("fixtures/door.json"), &[]));
        serde_json::from_str(&printed).unwrap()
    };
    let mut timed = reply("query --engine cpu --timing");
    for list in ["picks", "snaps", "drills", "selections"] {
        for field in ["micros", "first_micros"] {
            let time = timed[list][0].as_object_mut().unwrap().remove(field);
            assert!(time.is_some_and(|time| time.is_f64()), "{list} have no {field}");
        }
    }
    assert_eq!(timed, reply("query --engine cpu"));
}

#[test]
fn a_complete_snap_depends_on_neither_the_work_budget_nor_the_edge_cache() {
    let snap = |flags: &str| at_door(&format!("snap --at 683,257 --engine cpu {flags}"));
    let plain = snap("");
    assert_eq!((&plain["hit"]["kind"], plain.get("complete")), (&json!("vertex"), None));
    for flags in ["--exhaustive", "--warm-edge-cache", "--edge-cache-budget 0"] {
        assert_eq!(snap(flags), plain, "{flags}");
    }
}

#[test]
fn control_characters_in_a_name_do_not_reach_the_terminal() {
    use snappick::fragments::{Compression, ItemInfo, LocalId, Material, Shell, Writer};
    use snappick::glam::{DAffine3, Vec3};

    let mut writer = Writer::new("hostile");
    let shape =
        writer.add_shell(Shell::new([Vec3::ZERO, Vec3::X, Vec3::Y]).with_face([0, 1, 2])).unwrap();
    let info = ItemInfo::default().with_name("a\u{1b}[2J\u{9b}b\n").with_category("c\u{7}");
    writer.add_item(LocalId(1), info).unwrap();
    writer.add_instance(LocalId(1), shape, DAffine3::IDENTITY, Material::default()).unwrap();
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, writer.to_bytes(Compression::Zlib).unwrap()).unwrap();
    let pick = "pick --at 640,360 --eye 0.2,0.2,3 --target 0.2,0.2,0";
    for words in
        [pick, &format!("{pick} --json"), "info", "select --from 0,0 --to 1280,720 --mode crossing"]
    {
        let printed = succeeds(command(words, file.path(), &[]));
        assert!(
            printed.contains("c\\u") && !printed.chars().any(|c| c.is_control() && c != '\n'),
            "{printed:?}"
        );
    }
}

#[test]
fn a_closed_pipe_is_no_panic() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut info = command("info", &building(), &[]);
    info.stdout(Stdio::from(writer));
    succeeds(info);
}

#[test]
fn help_has_examples_and_shells_have_completions() {
    assert!(succeeds(command("", Path::new("--help"), &[])).contains("Examples:"));
    assert!(succeeds(command("completions", Path::new("bash"), &[])).contains("--two-sided"));
}

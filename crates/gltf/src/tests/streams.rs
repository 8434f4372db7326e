//! Single steps of a stream. A whole flight is in the facade's suite.

use std::collections::HashMap;

use pick_scene::{Limits, Model, Scene};
use serde_json::json;

use super::assert_refused;
use super::file::{File, data_uri};
use super::folder::{down_from, leaf, tileset};
use super::tilesets::two_levels;
use crate::{Resolver, TileStream, TileUpdate, TilesetOptions, read_tileset};

const NEAR: [f64; 3] = [1000.0, 0.0, 400.0];

struct Host {
    stream: TileStream,
    scene: Scene,
}

impl Host {
    fn new(uri: &str, top: Vec<u8>) -> Self {
        let mut host = Self { stream: TileStream::new(uri), scene: Scene::new() };
        assert_eq!(host.wanted(NEAR), [uri]);
        host.supply(uri, top);
        host
    }

    fn supply(&mut self, uri: &str, bytes: Vec<u8>) {
        self.stream.supply(uri, Ok::<_, &str>(bytes));
    }

    fn update(&mut self, eye: [f64; 3]) -> TileUpdate {
        self.stream.update(&mut self.scene, &down_from(eye)).unwrap()
    }

    fn wanted(&mut self, eye: [f64; 3]) -> Vec<String> {
        self.update(eye).wanted.into_iter().map(|request| request.uri).collect()
    }

    fn shown(&mut self, eye: [f64; 3]) -> Vec<String> {
        self.update(eye);
        self.scene.models().filter_map(|(_, model)| model.content().map(str::to_owned)).collect()
    }
}

/// A parent and its two children, whose files differ only after the `?`.
fn levels_by_query() -> Vec<u8> {
    let mut root = two_levels();
    root["children"][0]["content"]["uri"] = "a.glb?west".into();
    root["children"][1]["content"]["uri"] = "a.glb?east".into();
    tileset(root)
}

#[test]
fn a_parent_stands_in_until_its_children_are_there_and_is_kept_for_the_way_back() {
    let (mut host, square) = (Host::new("t.json", levels_by_query()), File::square().glb());
    assert_eq!(host.wanted(NEAR), ["a.glb", "a.glb?east"]);
    host.supply("a.glb", square.clone());
    assert_eq!(host.shown(NEAR), ["a.glb"]);
    host.supply("a.glb?east", square);
    let update = host.update(NEAR);
    assert_eq!((update.added.len(), update.removed.len(), update.wanted.len()), (1, 1, 0));
    assert_eq!(host.shown(NEAR), ["a.glb#3"]);
    for eye in [[1000.0, 0.0, 600.0], [-1000.0, 0.0, 400.0]] {
        assert_eq!(host.shown(eye), ["a.glb"]);
    }
    host.stream.supply("a.glb?west", Err("404 Not Found"));
    let update = host.update([-1000.0, 0.0, 400.0]);
    assert!(
        update.wanted.is_empty() && update.warnings[0].message.contains("\"a.glb?west\": 404"),
        "{update:?}"
    );
    assert_eq!(host.shown(NEAR), ["a.glb#3"]);
    host.stream.close(&mut host.scene);
    assert_eq!(host.scene.models().count(), 0);
}

#[test]
fn a_content_waits_for_the_files_that_it_names_and_a_data_uri_for_nothing() {
    let file = File::square();
    let root = json!({"contents": [{"uri": "t/a%20b.gltf"}, {"uri": data_uri(&file.glb())}]});
    let mut host = Host::new("https://maps.invalid/city/t.json?key=1", tileset(root));
    host.update(NEAR);
    host.supply(
        "https://maps.invalid/city/t/a%20b.gltf?key=1",
        file.with_buffer_uri(Some("../b%20c.bin")),
    );
    let [request] = &host.update(NEAR).wanted[..] else { panic!("the buffer is wanted") };
    assert_eq!(
        (&*request.uri, request.path.as_deref()),
        ("https://maps.invalid/city/b%20c.bin?key=1", Some("b c.bin"))
    );
    host.supply(&request.uri, file.binary);
    assert_eq!(host.shown(NEAR), ["t/a b.gltf", "data:"]);
}

#[test]
fn uris_resolve_as_on_the_web_and_only_one_host_gets_the_query() {
    let uris = [
        "/v1/a.glb?key=2&s=3#part",
        "../b.glb",
        "//other.invalid/c.glb",
        "http://other.invalid/d/e.json?t=1",
    ];
    let mut host = Host::new(
        "https://maps.invalid/x/y/t.json?key=1&v=2",
        tileset(json!({"children": uris.map(leaf)})),
    );
    let wanted = [
        "https://maps.invalid/v1/a.glb?key=2&s=3&v=2",
        "https://maps.invalid/x/b.glb?key=1&v=2",
        uris[2],
        uris[3],
    ];
    assert_eq!(host.wanted(NEAR), wanted);
    host.supply(uris[3], tileset(leaf("f.glb")));
    assert_eq!(host.wanted(NEAR)[3], "http://other.invalid/d/f.glb?t=1");
}

#[test]
fn a_budget_keeps_the_parent_and_does_not_ask_again_for_what_does_not_fit() {
    let mut host = Host::new("t.json", levels_by_query());
    host.supply("a.glb", File::square().glb());
    host.update(NEAR);
    let budget = host.stream.byte_len() + 100;
    host.stream = host.stream.with_budget_bytes(budget);
    host.supply("a.glb?east", File::square().glb());
    for _ in 0..2 {
        let update = host.update(NEAR);
        assert!(
            update.is_over_budget && update.wanted.is_empty() && host.stream.byte_len() <= budget
        );
        assert_eq!(host.shown(NEAR), ["a.glb"]);
    }
}

#[test]
fn a_top_file_that_cannot_be_read_is_an_error_and_is_wanted_again() {
    let update = |host: &mut Host| host.stream.update(&mut host.scene, &down_from(NEAR));
    for (bytes, word) in
        [(b"{".to_vec(), "cut short"), (File::square().glb(), "only a tileset.json")]
    {
        let mut host = Host::new("t.json", bytes);
        assert_refused(update(&mut host), &["t.json", word]);
        assert_eq!(host.wanted(NEAR), ["t.json"]);
    }
    let mut host = Host::new("t.json", tileset(leaf("u.json")));
    host.supply("u.json", tileset(leaf("u.json")));
    assert_refused(update(&mut host), &["cycle"]);
}

struct Server(HashMap<&'static str, Vec<u8>>);

impl Resolver for Server {
    fn read(&self, uri: &str) -> std::io::Result<Vec<u8>> {
        Ok(self.0[uri].clone())
    }

    fn takes_uris(&self) -> bool {
        true
    }
}

#[test]
fn a_resolver_that_takes_uris_gets_them_whole() {
    let mut empty = File::square();
    empty.json["scenes"][0]["nodes"] = json!([]);
    let server = Server([("a.glb?west", File::square().glb()), ("a.glb?east", empty.glb())].into());
    let models =
        read_tileset(&levels_by_query(), &server, &TilesetOptions::default(), &Limits::default())
            .unwrap()
            .models;
    assert_eq!(Vec::from_iter(models.iter().map(Model::triangle_count)), [2, 0]);
}

#[test]
fn a_parent_stays_when_the_children_in_view_have_failed() {
    let mut host = Host::new("t.json", levels_by_query());
    host.update(NEAR);
    host.supply("a.glb", File::square().glb());
    host.stream.supply("a.glb?east", Err("the server answered 404"));
    let update = host.update(NEAR);
    assert_eq!((update.wanted.len(), update.warnings.len()), (0, 1));
    assert_eq!(host.shown(NEAR), ["a.glb"]);
}

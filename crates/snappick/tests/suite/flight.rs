//! A stream over a city of 10,000 tiles, whose bytes arrive late and out of order.

use std::collections::BTreeMap;
use std::io::ErrorKind;

use serde_json::{Value, json};
use snappick::glam::{DVec2, DVec3};
use snappick::gltf::{TileStream, TileUpdate, TilesetOptions};
use snappick::*;
use snappick_testkit::Random;
use snappick_testkit::city::{self, City};

use crate::ask;

const CITY: City = City(2);
const STEPS: u32 = 300;

fn load(top: &[u8], options: TilesetOptions) -> Scene {
    let (mut scene, files) =
        (Scene::new(), |path: &str| CITY.file(path).ok_or(ErrorKind::NotFound.into()));
    let loaded =
        Loader::new().with_tileset_options(options).add_bytes_with(&mut scene, top, &files);
    assert_eq!(loaded.unwrap().warnings, []);
    scene
}

fn contents(scene: &Scene) -> Vec<&str> {
    let mut names: Vec<&str> = scene.models().filter_map(|(_, model)| model.content()).collect();
    names.sort_unstable();
    names
}

/// The tiles that a scene has, loaded at once from a tileset that only lists them.
fn same_tiles(scene: &Scene) -> Scene {
    let listed: Value = contents(scene).into_iter().map(|uri| json!({"uri": uri})).collect();
    load(
        json!({"asset": {"gltfUpAxis": "Z"}, "root": {"contents": listed}}).to_string().as_bytes(),
        TilesetOptions::default(),
    )
}

struct Host {
    stream: TileStream,
    scene: Scene,
    /// By URI: in how many steps each arrives.
    on_the_way: BTreeMap<String, u32>,
    fetched: usize,
    random: Random,
}

impl Host {
    fn new(budget_bytes: u64) -> Self {
        let stream = TileStream::new(city::TOP).with_budget_bytes(budget_bytes);
        Self {
            stream,
            scene: Scene::new(),
            on_the_way: BTreeMap::new(),
            fetched: 0,
            random: Random(1),
        }
    }

    fn step(&mut self, view: &View) -> TileUpdate {
        self.on_the_way.retain(|uri, steps| {
            *steps -= 1;
            if *steps == 0 {
                self.stream.supply(uri, CITY.file(uri).ok_or("no such file"));
                self.fetched += 1;
            }
            *steps > 0
        });
        let update = self.stream.update(&mut self.scene, view).unwrap();
        for request in &update.wanted {
            self.on_the_way
                .entry(request.uri.clone())
                .or_insert(self.random.between(1.0, 7.0) as u32);
        }
        assert_eq!(update.warnings, []);
        update
    }

    fn settle(&mut self, view: &View) -> TileUpdate {
        (0..200)
            .map(|_| self.step(view))
            .find(|update| update.wanted.is_empty())
            .expect("a still view is served")
    }

    fn check_picks(&mut self, view: &View) {
        let cursors: Vec<[f64; 2]> = (0..20).map(|_| self.random.cursor([1280.0, 720.0])).collect();
        let named = |scene: &Scene| {
            let hits = ask(scene, view, &PickBatch::at(cursors.iter().copied())).into_iter();
            let content =
                |hit: &Hit| scene.model(hit.target.item()?.model)?.content().map(str::to_owned);
            Vec::from_iter(
                hits.map(|hit| hit.map(|hit| (content(&hit), hit.feature_id, hit.point))),
            )
        };
        assert_eq!(named(&self.scene), named(&same_tiles(&self.scene)));
        // Wherever the view shows the city, one level covers it.
        for ray in cursors.iter().filter_map(|&cursor| view.ray(cursor).unwrap()) {
            let ground = ray.at(-ray.origin().z / ray.direction().z).truncate();
            if ground.cmpgt(DVec2::ZERO).all() && ground.cmplt(city::SIZE).all() {
                let down = Ray::new(ground.extend(100.0), DVec3::NEG_Z).unwrap();
                assert_eq!(
                    cast_all(&self.scene, &down, &Filter::default()).len(),
                    1,
                    "at {ground}"
                );
            }
        }
    }
}

/// Gives how many files were fetched, and at how many steps the budget kept tiles coarse.
fn fly(budget_bytes: u64) -> (usize, u32) {
    let (mut host, mut coarse_steps) = (Host::new(budget_bytes), 0);
    while host.step(&city::flight(0.0).view()).added.is_empty() {}
    for step in 0..=STEPS {
        let view = city::flight(f64::from(step) / f64::from(STEPS)).view();
        let update = if step % 25 == 0 { host.settle(&view) } else { host.step(&view) };
        assert!(host.stream.byte_len() <= budget_bytes);
        host.check_picks(&view);
        coarse_steps += u32::from(update.is_over_budget);
        if update.wanted.is_empty() && !update.is_over_budget {
            let at_once = load(
                &CITY.file(city::TOP).unwrap(),
                TilesetOptions::default().with_view(view, 16.0),
            );
            assert_eq!(contents(&host.scene), contents(&at_once));
        }
    }
    (host.fetched, coarse_steps)
}

#[test]
fn the_city_has_ten_thousand_tiles_and_its_leaves_load_at_once() {
    assert_eq!(City::tile_count(), 10_243);
    assert_eq!(
        load(&CITY.file(city::TOP).unwrap(), TilesetOptions::default()).models().count(),
        120 * 64
    );
}

#[test]
fn a_flight_has_the_picks_of_loading_at_once_and_evicts_within_its_budget() {
    const BUDGET_BYTES: u64 = 4 << 20;
    let (fetched, coarse_steps) = fly(BUDGET_BYTES);
    // No tile takes under 4 kB, so not all that were fetched can have been kept.
    assert!(
        coarse_steps == 0 && fetched as u64 * 4096 > BUDGET_BYTES,
        "{fetched} files, {coarse_steps} coarse"
    );
}

#[test]
fn a_budget_that_is_too_small_gives_coarser_tiles_and_no_hole() {
    assert!(fly(300 << 10).1 > STEPS / 4);
}

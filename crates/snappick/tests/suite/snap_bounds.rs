//! A snap's work is bounded, and its answer depends neither on the cache nor on what came before.

use snappick::*;
use snappick_testkit::hard::{Hard, HardScene};
use snappick_testkit::{Oracle, Random};

use crate::ask;

/// Large enough for every kind to be traced in parts, or found in rounds.
const SIZE: f64 = 0.01;

fn report(hard: &HardScene, snap: &Snap) -> SnapReport {
    let query = ReportedSnap(snap.clone());
    Picker::cpu().query_blocking(&hard.scene, &hard.camera.view(), &query).unwrap()
}

/// The default snap and each mode, at each of some cursors.
fn snaps(hard: &HardScene, cursors: usize) -> Vec<Snap> {
    let in_every_mode = |cursor: [f64; 2]| {
        let snap = Snap::at(cursor).with_anchor(hard.camera.target);
        let alone = SnapMode::ALL.iter().map(|&mode| snap.clone().with_modes([mode]));
        alone.chain([snap.clone()]).collect::<Vec<Snap>>()
    };
    hard.cursors(cursors).into_iter().flat_map(in_every_mode).collect()
}

#[test]
fn a_snap_depends_neither_on_the_cache_nor_on_earlier_queries() {
    let (mut found, mut cut) = (0, 0);
    for (kind, seed) in Hard::ALL.into_iter().flat_map(|kind| [(kind, 1), (kind, 2)]) {
        let [in_order, shuffled, warm, starved] = [(); 4].map(|()| kind.generate(seed, SIZE));
        warm.scene.warm_edge_cache();
        starved.scene.set_edge_cache_budget(0);

        let mut snaps = snaps(&in_order, 4);
        // So that the budget cuts some short.
        let wide = Vec::from_iter(
            snaps[..=SnapMode::ALL.len()].iter().map(|snap| snap.clone().with_region(512, 512)),
        );
        snaps.extend(wide);
        let mut answers: Vec<_> =
            snaps.iter().map(|snap| (snap, report(&in_order, snap))).collect();
        Random(seed).shuffle(&mut answers);
        for (snap, expected) in answers {
            for (history, hard) in [("shuffled", &shuffled), ("warm", &warm), ("starved", &starved)]
            {
                assert_eq!(report(hard, snap), expected, "{kind:?}, {history}: {snap:?}");
            }
            found += usize::from(expected.hit.is_some());
            cut += usize::from(!expected.is_complete);
        }
    }
    assert!(found > 200 && cut > 0, "{found} found and {cut} cut short");
}

#[test]
fn a_complete_snap_is_the_one_without_a_budget() {
    for kind in Hard::ALL {
        let (hard, mut complete) = (kind.generate(3, SIZE), 0);
        for snap in snaps(&hard, 10) {
            let bounded = report(&hard, &snap);
            if bounded.is_complete {
                complete += 1;
                assert_eq!(bounded, report(&hard, &snap.with_exhaustive(true)), "{kind:?}");
            }
        }
        assert!(2 * complete >= 10 * (SnapMode::ALL.len() + 1), "{kind:?}: only {complete}");
    }
}

/// Six-sided bars may have centres until each is traced, so a wide search for one costs much.
#[test]
fn a_snap_that_is_cut_short_goes_on_to_a_visible_face() {
    let hard = Hard::Cage.generate(1, 0.5);
    let (view, oracle) = (hard.camera.view(), Oracle::new(&hard.scene, &hard.camera, true));
    let mut cut = 0;
    for cursor in hard.cursors(10) {
        let modes = [SnapMode::Center, SnapMode::Face];
        let snap = Snap::at(cursor).with_modes(modes).with_region(512, 512);
        let SnapReport { hit, is_complete, .. } = ask(&hard.scene, &view, &ReportedSnap(snap));
        let hit = hit.expect("a bar is near every cursor");
        assert!(hit.kind == SnapMode::Face && oracle.depth_behind(hit.point).abs() < 1e-6);
        cut += usize::from(!is_complete);
    }
    assert!(cut > 0);
}

#[test]
fn removing_a_model_frees_its_edges() {
    let mut hard = Hard::FarTower.generate(1, SIZE);
    let (first, model) = hard.scene.models().map(|(id, model)| (id, model.clone())).next().unwrap();
    hard.scene.warm_edge_cache();
    let bytes = hard.scene.edge_cache_bytes();
    assert!(bytes > 0);

    // A second placing of the same meshes still needs them.
    let second = hard.scene.add_model(model);
    hard.scene.warm_edge_cache();
    hard.scene.remove(first).unwrap();
    hard.scene.warm_edge_cache();
    assert_eq!(hard.scene.edge_cache_bytes(), bytes);
    hard.scene.remove(second).unwrap();
    assert_eq!(hard.scene.edge_cache_bytes(), 0);
}

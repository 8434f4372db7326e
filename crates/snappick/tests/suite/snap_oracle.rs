//! Snaps in random scenes, against an oracle that lists every target by brute force.

use std::collections::HashMap;
use std::ops::Range;

use snappick::glam::DVec3;
use snappick::*;
use snappick_testkit::Random;
use snappick_testkit::snaps::{Fault, MODES, Question, Sample, SnapOracle, SnapTarget, Standing};

use crate::{gpu, item};

const QUESTIONS_PER_SCENE: usize = 30;

/// What makes a scene of a seed, and the seeds.
type Scenes = (fn(u64) -> Sample, Range<u64>);

/// Visits the questions of each scene.
fn for_each_question(
    (sample_of, seeds): Scenes,
    mut visit: impl FnMut(u64, &Sample, &SnapOracle<'_>, &Question),
) {
    for seed in seeds {
        let sample = sample_of(seed);
        let (oracle, mut random) = (SnapOracle::new(&sample), Random(!seed));
        for _ in 0..QUESTIONS_PER_SCENE {
            visit(seed, &sample, &oracle, &Question::random(&oracle, &mut random));
        }
    }
}

/// With the budget lifted, which must change no complete snap.
fn answer(picker: &Picker, sample: &Sample, question: &Question) -> Option<SnapHit> {
    let ask = |snap: Snap| {
        picker.query_blocking(&sample.scene, &sample.camera.view(), &ReportedSnap(snap)).unwrap()
    };
    let [bounded, exhaustive] = [false, true].map(|all| ask(question.snap().with_exhaustive(all)));
    assert!(!bounded.is_complete || bounded == exhaustive, "{question:?}");
    exhaustive.hit
}

/// What the questions that begin with one mode have put to the test.
#[derive(Debug, Default)]
struct Tally {
    /// Those that it answered.
    found: usize,
    /// Those in which a hidden target would have won.
    decoyed: usize,
}

fn sweep(picker: &Picker, scenes: Scenes) {
    let questions_per_mode = scenes.1.clone().count() * QUESTIONS_PER_SCENE / MODES.len();
    let (mut tallies, mut faults) = (HashMap::<SnapMode, Tally>::new(), Vec::new());
    for_each_question(scenes, |seed, sample, oracle, question| {
        let (hit, mode) = (answer(picker, sample, question), question.modes[0]);
        match oracle.judge(question, hit.as_ref()) {
            Ok(decoys) => {
                let tally = tallies.entry(mode).or_default();
                tally.found += usize::from(hit.is_some_and(|hit| hit.kind == mode));
                tally.decoyed += usize::from(decoys > 0);
            }
            Err(fault) => faults.push(format!("seed {seed}: {fault:?}\n  {question:?}\n  {hit:?}")),
        }
    });
    assert!(faults.is_empty(), "{} wrong snaps:\n{}", faults.len(), faults.join("\n"));
    for mode in &MODES {
        let Tally { found, decoyed } = tallies[mode];
        assert!(found * 5 >= questions_per_mode, "{mode:?} was found only {found} times");
        // A hidden face has a visible one before it, at the same place on screen.
        let has_decoys = *mode == SnapMode::Face || decoyed * 20 >= questions_per_mode;
        assert!(has_decoys, "{mode:?} had a hidden decoy only {decoyed} times");
    }
}

/// `SNAPPICK_ORACLE_SCENES` asks for a longer run.
fn seeds(usual_count: u64) -> Range<u64> {
    0..std::env::var("SNAPPICK_ORACLE_SCENES").map_or(usual_count, |count| count.parse().unwrap())
}

#[test]
fn the_cpu_misses_no_target_and_invents_none() {
    sweep(&Picker::cpu(), (Sample::new, seeds(400)));
}

#[test]
fn the_cpu_misses_and_invents_none_on_meshes_that_are_traced_in_parts() {
    sweep(&Picker::cpu(), (Sample::finely_meshed, seeds(40)));
}

#[test]
fn the_gpu_misses_no_target_and_invents_none() {
    sweep(&gpu(), (Sample::new, 0..50));
}

/// Wrong answers that can be made from a right one, each with the name of the fault that it has.
fn spoiled(
    right: &SnapHit,
    targets: &[SnapTarget],
    sample: &Sample,
) -> Vec<(&'static str, Option<SnapHit>)> {
    let changed = |target: Target, point: DVec3| {
        let mut hit = right.clone();
        (hit.target, hit.point) = (target, point);
        Some(hit)
    };
    let aside = DVec3::new(0.03, 0.04, 0.05) * sample.camera.world_per_px(right.point);
    let mut wrong = vec![
        ("invented", changed(item(u32::MAX), right.point)),
        ("invented", changed(right.target, right.point + aside)),
    ];
    let mut required = targets.iter().filter(|target| target.standing == Standing::Required);
    if let Some(nearest) = required.next() {
        wrong.push(("missed", None));
        let farther = required.find(|target| target.least_distance_px > nearest.distance_px + 0.02);
        wrong.extend(farther.map(|target| ("missed", changed(target.item, target.point))));
    }
    let hidden = targets.iter().find(|target| target.standing == Standing::Forbidden);
    wrong.extend(hidden.map(|target| ("hidden", changed(target.item, target.point))));
    wrong
}

#[test]
fn the_oracle_refuses_wrong_answers() {
    let mut refused = HashMap::<(SnapMode, &str), usize>::new();
    for_each_question((Sample::new, 0..40), |seed, sample, oracle, question| {
        let Some(right) = answer(&Picker::cpu(), sample, question) else { return };
        for (expected, wrong) in spoiled(&right, &oracle.targets(question, right.kind), sample) {
            let verdict = match oracle.judge(question, wrong.as_ref()) {
                Ok(_) => "right",
                Err(Fault::Missed(..)) => "missed",
                Err(Fault::Hidden(_)) => "hidden",
                Err(Fault::Invented) => "invented",
            };
            assert_eq!(verdict, expected, "seed {seed}: {question:?} {wrong:?}");
            *refused.entry((right.kind, verdict)).or_default() += 1;
        }
    });
    assert_eq!(refused.len(), 3 * MODES.len(), "each fault in each mode: {refused:?}");
}

//! A ticket answers for the moment of its request, however it is waited for.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use snappick::glam::{DAffine3, DVec3};
use snappick::*;
use snappick_testkit::scenes::{front_ortho, model, plate, scene_of};

use crate::{assert_near, engines, item, own_gpu};

const CURSOR: [f64; 2] = [520.0, 470.0];

#[test]
fn edits_after_the_request_change_no_answer() {
    for picker in engines() {
        let (mut scene, mut view) =
            (scene_of(&[plate([0.0; 2], [1.0; 2], 0.0)]), front_ortho().view());
        let before = picker.request(&scene, &view, &Pick::at(CURSOR)).unwrap();
        let corner = picker.request(&scene, &view, &Snap::at([505.0, 495.0])).unwrap();

        scene.remove(ModelId(0)).unwrap();
        let between = picker.request(&scene, &view, &Pick::at(CURSOR)).unwrap();
        // The new model takes the old one's slot, so its pixels look the same.
        let replacement = scene.add_model(model(&[plate([-4.0; 2], [4.0; 2], 2.0)]));
        view = front_ortho().moved(&DAffine3::from_translation(DVec3::X)).view();
        let after = picker.request(&scene, &view, &Pick::at(CURSOR)).unwrap();
        drop((scene, view));

        let [after, between, before] = [after, between, before].map(|t| t.wait_blocking().unwrap());
        assert_eq!((before.unwrap().target, between), (item(0), None));
        assert_near(before.unwrap().point, [0.2, 0.3, 0.0]);
        assert_eq!(after.unwrap().target, ItemId::new(replacement, LocalId(0)).into());
        assert_near(after.unwrap().point, [1.2, 0.3, 2.0]);
        assert_eq!(corner.wait_blocking().unwrap().unwrap().point, DVec3::ZERO);
    }
}

#[test]
fn many_tickets_are_polled_awaited_or_waited_for_in_any_order() {
    let (scene, view) = (scene_of(&[plate([-5.0; 2], [5.0; 2], 0.0)]), front_ortho().view());
    for picker in engines() {
        let request =
            |i: u32| (i, picker.request(&scene, &view, &Pick::at([f64::from(i), 470.0])).unwrap());
        for (i, mut ticket) in (1..200).map(request).collect::<Vec<_>>().into_iter().rev() {
            let answer = match i % 3 {
                0 => ticket.wait_blocking(),
                1 => pollster::block_on(ticket),
                _ => {
                    let answer = std::iter::repeat_with(|| ticket.try_take()).flatten().next();
                    assert!(matches!(ticket.try_take(), Some(Err(Error::TicketSpent))));
                    answer.unwrap()
                }
            };
            assert_near(answer.unwrap().unwrap().point, [f64::from(i) / 100.0 - 5.0, 0.3, 0.0]);
        }
        assert!(pollster::block_on(request(9).1).unwrap().is_some());
    }
}

#[test]
fn dropped_tickets_give_their_buffers_back() {
    let (scene, view) = (scene_of(&[plate([0.0; 2], [1.0; 2], 0.0)]), front_ortho().view());
    let picker = own_gpu();
    let pick = || picker.query_blocking(&scene, &view, &Pick::at(CURSOR)).unwrap().unwrap();
    let first = pick();
    let one_request = picker.gpu_stats().pooled_bytes;
    for _ in 0..100 {
        (0..5).for_each(|_| drop(picker.request(&scene, &view, &Pick::at([10.0, 10.0])).unwrap()));
        assert_eq!(pick(), first);
    }
    assert!((1..=6 * one_request).contains(&picker.gpu_stats().pooled_bytes));
}

#[test]
fn threads_pick_and_snap_while_another_edits() {
    let scene = scene_of(&[plate([0.0; 2], [1.0; 2], 0.0)]);
    // The scene, and the z of its one visible plate.
    let (live, done) = (Mutex::new((scene, 0.0)), AtomicBool::new(false));
    let edit = |step: u32| {
        let (scene, z) = &mut *live.lock().unwrap();
        *z = f64::from(step % 64) / 16.0;
        let (old, _) = scene.models().next().unwrap();
        if step.is_multiple_of(3) {
            scene.remove(old).unwrap();
            let new = scene.add_model(model(&[
                plate([0.0; 2], [1.0; 2], 0.0),
                plate([0.0; 2], [1.0; 2], 5.0),
            ]));
            scene.set_visible(ItemId::new(new, LocalId(1)), false).unwrap();
        }
        let (current, _) = scene.models().next().unwrap();
        scene
            .set_transform(
                ItemId::new(current, LocalId(0)),
                DAffine3::from_translation(DVec3::Z * *z),
            )
            .unwrap();
    };
    let ask = |picker: Picker| {
        let view = front_ortho().view();
        let mut seen = std::collections::BTreeSet::new();
        while seen.len() < 40 {
            let (pick, snap, z) = {
                let (scene, z) = &*live.lock().unwrap();
                let snap = picker.request(scene, &view, &Snap::at([596.0, 403.0])).unwrap();
                (picker.request(scene, &view, &Pick::at(CURSOR)).unwrap(), snap, *z)
            };
            assert_near(pick.wait_blocking().unwrap().unwrap().point, [0.2, 0.3, z]);
            assert_near(pollster::block_on(snap).unwrap().unwrap().point, [1.0, 1.0, z]);
            seen.insert(z.to_bits());
            std::thread::yield_now();
        }
    };
    std::thread::scope(|scope| {
        scope.spawn(|| {
            for step in (0..).take_while(|_| !done.load(Ordering::Relaxed)) {
                edit(step);
                std::thread::sleep(std::time::Duration::from_micros(100));
            }
        });
        let askers: Vec<_> =
            [engines(), engines()].concat().into_iter().map(|p| scope.spawn(|| ask(p))).collect();
        let passed = askers.into_iter().filter_map(|asker| asker.join().ok()).count();
        done.store(true, Ordering::Relaxed);
        assert_eq!(passed, 4);
    });
}

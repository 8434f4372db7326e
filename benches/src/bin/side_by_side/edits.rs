//! Edits of a crowded scene, each with the pick that follows it, on the CPU engine and one thread.

use std::collections::VecDeque;
use std::sync::Arc;

use anyhow::{Result, ensure};
use snappick::glam::{DAffine3, DVec3};
use snappick::{
    ItemId, ItemInfo, LocalId, Material, Mesh, Model, ModelBuilder, ModelId, Object, ObjectId,
    Pick, Picker, Scene, Subject, Target,
};
use snappick_testkit::{Lens, LookAt, Random, percentile, scenes};

use crate::args::Workload;
use crate::frame::Frame;
use crate::table::Goal::{AtMost, Report};
use crate::table::{Table, median, on_one_thread, queries, timed};

/// How often each edit is timed.
const ROUNDS: usize = 500;

pub(crate) fn run(workload: &Workload, frame: &Frame, table: &mut Table) -> Result<()> {
    on_one_thread(|| {
        for (things, count) in [(Things::Objects, 100_000), (Things::Models, 10_000)] {
            Field::new(workload.count(count), workload.seed).edits(things, frame, table)?;
        }
        let field = Field::new(workload.count(100_000), workload.seed);
        field.costly_replacements(frame, table)?;
        field.scattered_items(frame, table)?;
        field.scattered_objects(frame, table)
    })
}

#[derive(Clone, Copy)]
enum Things {
    Objects,
    Models,
}

/// Unit cubes on the lots of a square, seen from above. Each has a lot to itself.
struct Field {
    count: usize,
    cube: Arc<Mesh>,
    /// Row after row. There are twice as many as cubes, and enough for every edit besides.
    lots: Vec<DVec3>,
    /// The same in random order.
    shuffled: Vec<DVec3>,
    camera: LookAt,
}

impl Field {
    fn new(count: usize, seed: u64) -> Self {
        const PITCH: f64 = 2.0;
        let side = (2 * count + 2 * ROUNDS).isqrt() + 1;
        let lot = |i: usize| PITCH * DVec3::new((i % side) as f64, (i / side) as f64, 0.0);
        let lots: Vec<DVec3> = (0..side * side).map(lot).collect();
        let (mut shuffled, middle) = (lots.clone(), lot(side * side - 1) / 2.0);
        Random(seed).shuffle(&mut shuffled);
        let lens = Lens::Orthographic(PITCH * side as f64);
        let camera = LookAt { lens, ..LookAt::new(middle + 100.0 * DVec3::Z, middle) };
        let cube = Arc::new(scenes::soup(&scenes::cuboid([-0.5; 3], [0.5; 3])));
        Self { count, cube, lots, shuffled, camera }
    }

    fn object(&self, lot: DVec3) -> Object {
        Object::new(Arc::clone(&self.cube)).with_transform(DAffine3::from_translation(lot))
    }

    fn scene_of_objects(&self, lots: &[DVec3]) -> Result<Scene> {
        let mut scene = Scene::new();
        for (id, &lot) in (0..).zip(lots) {
            scene.add_object(ObjectId(id), self.object(lot))?;
        }
        Ok(scene)
    }

    fn model(&self, lots: &[DVec3]) -> Result<Model> {
        let mut builder = ModelBuilder::new();
        for (id, &lot) in (0..).zip(lots) {
            let item = builder.add_item(LocalId(id), ItemInfo::default());
            builder.add_instance(
                item,
                &self.cube,
                DAffine3::from_translation(lot),
                Material::default(),
            )?;
        }
        Ok(builder.build())
    }

    fn scene_of_items(&self, lots: &[DVec3]) -> Result<Scene> {
        let mut scene = Scene::new();
        scene.add_model(self.model(lots)?);
        Ok(scene)
    }

    fn target_on(&self, scene: &Scene, lot: DVec3) -> Result<Option<Target>> {
        let pick = Pick::at(self.camera.project(lot));
        Ok(Picker::cpu().query_blocking(scene, &self.camera.view(), &pick)?.map(|hit| hit.target))
    }

    /// Puts a cube on a lot, in place of `old` or else under the id `fresh`.
    fn put(
        &self,
        scene: &mut Scene,
        things: Things,
        lot: DVec3,
        old: Option<Subject>,
        fresh: u64,
    ) -> Result<Subject> {
        match things {
            Things::Objects => {
                let id = if let Some(Subject::Target(Target::Object(id))) = old {
                    id
                } else {
                    ObjectId(fresh)
                };
                scene.add_object(id, self.object(lot))?;
                Ok(id.into())
            }
            Things::Models => {
                old.map(|old| scene.remove(old)).transpose()?;
                Ok(scene.add_model(self.model(&[lot])?).into())
            }
        }
    }

    /// Each round adds a cube, replaces it by one elsewhere, and removes the oldest.
    fn edits(&self, things: Things, frame: &Frame, table: &mut Table) -> Result<()> {
        let (taken, free) = self.shuffled.split_at(self.count);
        let (mut scene, mut cubes) = (Scene::new(), VecDeque::new());
        for (id, &lot) in (0..).zip(taken) {
            cubes.push_back((self.put(&mut scene, things, lot, None, id)?, lot));
        }
        self.target_on(&scene, taken[0])?;

        let mut micros = [(); 3].map(|()| Vec::new());
        let mut then_pick =
            |edit: usize, lot: DVec3, work: &mut dyn FnMut(&mut Scene) -> Result<Subject>| {
                let (done, time) =
                    timed(|| anyhow::Ok((work(&mut scene)?, self.target_on(&scene, lot)?)));
                let (subject, target) = done?;
                ensure!(
                    target.is_some() == scene.is_visible(subject),
                    "a pick does not show an edit"
                );
                micros[edit].push(time);
                Ok(subject)
            };
        for (id, &[first, second]) in (self.count as u64..).zip(&free.as_chunks().0[..ROUNDS]) {
            let added = then_pick(0, first, &mut |scene| self.put(scene, things, first, None, id))?;
            let new = then_pick(1, second, &mut |scene| {
                self.put(scene, things, second, Some(added), id)
            })?;
            cubes.push_back((new, second));
            let (oldest, lot) = cubes.pop_front().expect("one was just added");
            then_pick(2, lot, &mut |scene| Ok(scene.remove(oldest).map(|()| oldest)?))?;
        }

        let (frame, count) = (frame.micros(), self.count);
        let things = match things {
            Things::Objects => "objects",
            Things::Models => "models",
        };
        for (edit, micros) in ["Add", "Replace", "Remove"].into_iter().zip(micros) {
            for (which, share) in [("median", 0.5), ("p99", 0.99), ("max", 1.0)] {
                let name = format!("{edit} one of {count} {things} and pick, {which} / frame");
                table.ratio(&name, percentile(&micros, share), frame, AtMost(0.02));
            }
        }
        Ok(())
    }

    /// What a few edits do not show: now and then one builds much of the index again, and the first
    /// after a snapshot copies it.
    fn costly_replacements(&self, frame: &Frame, table: &mut Table) -> Result<()> {
        let (count, (taken, free)) = (self.count, self.shuffled.split_at(self.count));
        let mut scene = self.scene_of_objects(taken)?;
        self.target_on(&scene, taken[0])?;
        let replace = |scene: &mut Scene, i: usize, lot: DVec3| {
            let (done, micros) = timed(|| {
                scene.add_object(ObjectId(i as u64), self.object(lot))?;
                self.target_on(scene, lot)
            });
            done.map(|_| micros)
        };
        let in_turn: Vec<f64> =
            (0..count).map(|i| replace(&mut scene, i, free[i])).collect::<Result<_>>()?;
        let after_snapshot = (0..count.min(15)).map(|i| {
            let _snapshot = scene.clone();
            replace(&mut scene, i, taken[i])
        });
        let after_snapshot: Vec<f64> = after_snapshot.collect::<Result<_>>()?;

        let frame = frame.micros();
        for (which, share) in [("p99", 0.99), ("max", 1.0)] {
            let name = format!("Replace all {count} objects, each with a pick, {which} / frame");
            table.ratio(&name, percentile(&in_turn, share), frame, AtMost(0.02));
        }
        let name = "Replace one that a snapshot holds and pick, median / frame";
        table.ratio(name, median(&after_snapshot), frame, Report);
        Ok(())
    }

    fn scattered_items(&self, frame: &Frame, table: &mut Table) -> Result<()> {
        let scatter = |scene: &mut Scene, i: usize| {
            let by = DAffine3::from_translation(self.shuffled[i] - self.lots[i]);
            Ok(scene.set_transform(ItemId::new(ModelId(0), LocalId(i as u32)), by)?)
        };
        self.scattered("items", Self::scene_of_items, scatter, frame, table)
    }

    fn scattered_objects(&self, frame: &Frame, table: &mut Table) -> Result<()> {
        let scatter = |scene: &mut Scene, i: usize| {
            Ok(scene
                .set_transform(ObjectId(i as u64), DAffine3::from_translation(self.shuffled[i]))?)
        };
        self.scattered("objects", Self::scene_of_objects, scatter, frame, table)
    }

    /// Cubes that stood in rows and were moved to random lots, against ones that were put there.
    fn scattered(
        &self,
        things: &str,
        build: fn(&Self, &[DVec3]) -> Result<Scene>,
        scatter: impl Fn(&mut Scene, usize) -> Result<()>,
        frame: &Frame,
        table: &mut Table,
    ) -> Result<()> {
        let (count, lots) = (self.count, &self.shuffled[..self.count]);
        let (mut moved, fresh) = (build(self, &self.lots[..count])?, build(self, lots)?);
        self.target_on(&moved, lots[0])?;
        let (first, micros) = timed(|| {
            (0..count).try_for_each(|i| scatter(&mut moved, i))?;
            self.target_on(&moved, lots[0])
        });
        ensure!(first? == self.target_on(&fresh, lots[0])?, "the two scenes differ");
        table.ratio(
            &format!("Scatter {count} {things} and pick / frame"),
            micros,
            frame.micros(),
            Report,
        );

        let cursors: Vec<[f64; 2]> = lots
            .iter()
            .step_by(count.div_ceil(1024))
            .map(|&lot| self.camera.project(lot).into())
            .collect();
        let (view, mut micros) = (self.camera.view(), [Vec::new(), Vec::new()]);
        for turn in [0, 1, 1, 0] {
            micros[turn].extend(queries(
                &Picker::cpu(),
                [&moved, &fresh][turn],
                &view,
                &cursors,
                Pick::at,
            )?);
        }
        let name = format!("Pick among the scattered {things} / in a fresh scene");
        table.ratio(&name, median(&micros[0]), median(&micros[1]), AtMost(2.0));
        Ok(())
    }
}

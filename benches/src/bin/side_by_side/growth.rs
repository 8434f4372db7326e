//! Unusually large requests, which must cost no more than their job. On the CPU engine and one thread.

use std::f64::consts::TAU;

use anyhow::{Context, Result, ensure};
use snappick::glam::{DAffine3, DVec2, DVec3, Vec3};
use snappick::{
    Drill, Mesh, Object, ObjectId, Pick, Picker, Query, Scene, Select, SelectMode, Snap, SnapMode,
};
use snappick_benches::{Building, cursors_that_hit};
use snappick_testkit::hard::Hard;
use snappick_testkit::{LookAt, scenes};

use crate::args::Workload;
use crate::frame::Frame;
use crate::table::Goal::{AtMost, Report};
use crate::table::{Table, median, on_one_thread, queries, timed};

const PLATE: ObjectId = ObjectId(0);

pub(crate) fn run(
    building: &Building,
    workload: &Workload,
    frame: &Frame,
    table: &mut Table,
) -> Result<()> {
    on_one_thread(|| {
        wide_intersection(workload, frame, table)?;
        coincident_copies(workload, table)?;
        picks_among_slivers(workload, frame, table)?;
        face_outline(workload, frame, table)?;
        long_lasso(building, workload, table)?;
        hidden_feature(workload, frame, table)?;
        limited_drill(workload, table)?;
        many_clip_planes(building, table)
    })
}

/// The answer, and its time in µs.
fn once<Q: Query>(scene: &Scene, camera: &LookAt, query: &Q) -> Result<(Q::Answer, f64)> {
    let view = camera.view();
    let (answer, micros) = timed(|| Picker::cpu().query_blocking(scene, &view, query));
    Ok((answer?, micros))
}

fn warm_median<Q: Query>(
    scene: &Scene,
    camera: &LookAt,
    cursors: &[[f64; 2]],
    query: impl Fn([f64; 2]) -> Q,
) -> Result<f64> {
    Ok(median(&queries(&Picker::cpu(), scene, &camera.view(), cursors, query)?))
}

fn wide_intersection(workload: &Workload, frame: &Frame, table: &mut Table) -> Result<()> {
    let cage = Hard::Cage.generate(workload.seed, workload.size);
    let snap = |at| Snap::at(at).with_modes([SnapMode::Intersection]).with_region(512, 512);
    let bounded = warm_median(&cage.scene, &cage.camera, &cage.cursors(3), snap)?;
    let exhaustive = snap(cage.cursors(1)[0]).with_exhaustive(true);
    let (_, unbounded) = once(&cage.scene, &cage.camera, &exhaustive)?;
    let frame = frame.micros();
    table.ratio(
        "`intersection` on the cage in a 512 px region / frame",
        bounded,
        frame,
        AtMost(1.0),
    );
    table.ratio("… with the budget lifted / frame", unbounded, frame, Report);
    Ok(())
}

/// With the budget lifted, which would hide the growth. Linear growth gives 4, and quadratic 16.
fn coincident_copies(workload: &Workload, table: &mut Table) -> Result<()> {
    let time = |size: f64| {
        let copies = Hard::Duplicates.generate(workload.seed, size);
        let snaps = copies.cursors(8).into_iter().map(|at| Snap::at(at).with_exhaustive(true));
        snaps.map(|snap| Ok(once(&copies.scene, &copies.camera, &snap)?.1)).sum::<Result<f64>>()
    };
    let name = format!("8 snaps on {} coincident copies / on a quarter", workload.count(2000));
    table.ratio(&name, time(workload.size)?, time(workload.size / 4.0)?, AtMost(6.0));
    Ok(())
}

fn picks_among_slivers(workload: &Workload, frame: &Frame, table: &mut Table) -> Result<()> {
    let slivers = Hard::Slivers.generate(workload.seed, workload.size);
    let micros = warm_median(&slivers.scene, &slivers.camera, &slivers.cursors(100), Pick::at)?;
    table.ratio("Pick among slivers / frame", micros, frame.micros(), Report);
    Ok(())
}

/// A flat grid that fills the middle of the front views, with a feature for each row of cells.
fn fine_plate(triangles: usize) -> Result<Scene> {
    let cells = (triangles as u32 / 2).isqrt().max(2);
    let row = cells + 1;
    let place = |i: u32| 8.0 * i as f32 / cells as f32 - 4.0;
    let positions: Vec<Vec3> =
        (0..row * row).map(|i| Vec3::new(place(i % row), place(i / row), 0.0)).collect();
    let first_corners = (0..cells * cells).map(|cell| cell + cell / cells);
    let indices: Vec<[u32; 3]> =
        first_corners.flat_map(|i| [[i, i + 1, i + row], [i + 1, i + row + 1, i + row]]).collect();
    let features = indices.iter().map(|corners| corners[0] / row).collect();
    let mut scene = Scene::new();
    scene.add_object(
        PLATE,
        Object::new(Mesh::triangles(&positions, &indices)?.with_feature_ids(features)?),
    )?;
    Ok(scene)
}

fn face_outline(workload: &Workload, frame: &Frame, table: &mut Table) -> Result<()> {
    let triangles = workload.count(500_000);
    let (scene, camera) = (fine_plate(triangles)?, scenes::front_perspective());
    let snap = |at| Snap::at(at).with_modes([SnapMode::Face]).with_face_outline(true);
    let (hit, first) = once(&scene, &camera, &snap([503.0, 507.0]))?;
    ensure!(hit.is_some_and(|hit| hit.face_outline.len() == 1), "the plate has one ring");
    let again = warm_median(&scene, &camera, &[[403.0, 607.0]], snap)?;
    let frame = frame.micros();
    table.ratio(
        &format!("Face outline on {triangles} flat triangles, first / frame"),
        first,
        frame,
        Report,
    );
    table.ratio("… again / frame", again, frame, AtMost(0.06));
    Ok(())
}

fn hidden_feature(workload: &Workload, frame: &Frame, table: &mut Table) -> Result<()> {
    let triangles = workload.count(1_000_000);
    let (mut scene, camera) = (fine_plate(triangles)?, scenes::front_perspective());
    let mut micros = Vec::new();
    for y in [350.3, 425.3, 500.3, 575.3, 650.3] {
        let pick = Pick::at([503.0, y]);
        let feature = once(&scene, &camera, &pick)?.0.and_then(|hit| hit.feature_id);
        let feature = feature.context("the plate has features")?;
        let (hidden, hiding) = timed(|| scene.set_features_visible(PLATE, [feature], false));
        let (hit, picking) = once(&scene, &camera, &pick)?;
        ensure!(hidden.is_ok() && hit.is_none(), "a hidden feature was picked");
        micros.push(hiding + picking);
        scene.show_all();
    }
    let name = format!("Hide one feature of {triangles} triangles and pick / frame");
    table.ratio(&name, median(&micros), frame.micros(), Report);
    Ok(())
}

/// The same wavy ring through the building, drawn with many points and with few.
fn long_lasso(building: &Building, workload: &Workload, table: &mut Table) -> Result<()> {
    let Building { scene, camera, .. } = building;
    let size_px = DVec2::from(camera.size);
    let ring = |points: usize| {
        Select::lasso((0..points).map(|i| {
            let angle = TAU * i as f64 / points as f64;
            size_px / 2.0
                + size_px.y * (0.25 + 0.03 * (9.0 * angle).sin()) * DVec2::from_angle(angle)
        }))
    };
    let points = workload.count(10_000).max(3);
    for mode in [SelectMode::Visible, SelectMode::Crossing, SelectMode::Window] {
        let time = |select: Select| {
            warm_median(scene, camera, &[[0.0; 2]], |_| select.clone().with_mode(mode))
        };
        let name = format!("`{}` lasso of {points} points / of 100", mode.name());
        table.ratio(&name, time(ring(points))?, time(ring(100))?, AtMost(2.0));
    }
    Ok(())
}

fn limited_drill(workload: &Workload, table: &mut Table) -> Result<()> {
    let (layers, mut scene) = (workload.count(1000), Scene::new());
    let plate = std::sync::Arc::new(scenes::soup(&scenes::plate([-4.0; 2], [4.0; 2], 0.0)));
    for layer in 0..layers {
        let behind = DAffine3::from_translation(DVec3::NEG_Z * 0.1 * layer as f64);
        scene.add_object(
            ObjectId(layer as u64),
            Object::new(plate.clone()).with_transform(behind),
        )?;
    }
    let camera = scenes::front_ortho();
    let cursors = cursors_that_hit(&scene, &camera, 64);
    let time = |limit| warm_median(&scene, &camera, &cursors, |at| Drill::at(at).with_limit(limit));
    let name = format!("Drill into {layers} layers with the limit 1 / with none");
    table.ratio(&name, time(1)?, time(usize::MAX)?, AtMost(0.05));
    Ok(())
}

/// Upright planes around the middle of the building, of which the first faces the eye.
fn many_clip_planes(building: &Building, table: &mut Table) -> Result<()> {
    let Building { scene, camera, .. } = building;
    let to_eye = (camera.eye - camera.target).with_y(0.0);
    let cut_by = |count: u32| {
        let plane = |i: u32| {
            let outward = to_eye.normalize().rotate_y(TAU * f64::from(i) / f64::from(count));
            (-outward).extend(outward.dot(camera.target) + 0.3 * to_eye.length()).to_array()
        };
        LookAt { clip_planes: (0..count).map(plane).collect(), ..camera.clone() }
    };
    // Both leave nearly the same, so the ratio is that of the planes if the cost is linear in them.
    let (many, few, linear) = (cut_by(256), cut_by(16), AtMost(16.0));
    let cursors = cursors_that_hit(scene, &many, 256);
    let picks = |camera| warm_median(scene, camera, &cursors, Pick::at);
    table.ratio("Pick with 256 clip planes / with 16", picks(&many)?, picks(&few)?, linear);
    let snaps = |camera| warm_median(scene, camera, &cursors[..32], Snap::at);
    table.ratio("Snap with 256 clip planes / with 16", snaps(&many)?, snaps(&few)?, linear);
    let marquee = |_| Select::marquee([0.0; 2], camera.size).with_mode(SelectMode::Window);
    let marquees = |camera| warm_median(scene, camera, &cursors[..1], marquee);
    let name = "`window` marquee with 256 clip planes / with 16";
    table.ratio(name, marquees(&many)?, marquees(&few)?, linear);
    Ok(())
}

//! What is drawn, and where.

use std::collections::HashSet;
use std::sync::{Arc, mpsc};

use snappick::glam::DAffine3;
use snappick::{Camera, CoordinateSystem, Measure, Picker, Ruler, Snap, SnapMode, View};

use super::*;

#[test]
fn the_model_is_in_metres_with_y_up_and_its_items_have_their_numbers() {
    let (text, scene) = (house(), load(house()));
    let bounds = model(&scene).bounds().unwrap();
    assert!(bounds.min.abs_diff_eq([0.0, -0.2, -5.0].into(), 1e-6), "{bounds:?}");
    assert!(bounds.max.abs_diff_eq([8.0, 5.8, 0.0].into(), 1e-6), "{bounds:?}");

    let door = named(&scene, "Door 1.0");
    let info = scene.item(door).unwrap();
    assert!(text.contains(&format!(
        "\n#{}=IFCDOOR('{}',$,'Door 1.0'",
        door.local_id.0,
        info.guid.unwrap()
    )));
    assert_eq!(info.category, Some("IFCDOOR"));
}

#[test]
fn openings_are_cut_and_not_drawn_and_glass_and_rooms_are_looked_through() {
    let scene = load(house());
    let (all, through_glass) = (Filter::default(), Filter::default().with_through_glass(true));
    let no_windows = Filter::default().exclude_categories(["IFCWINDOW"]);
    assert_eq!(seen_at(&scene, 1.0, 1.0, &all).unwrap(), "Door 0.0");
    assert_eq!(seen_at(&scene, 2.0, 1.0, &through_glass).unwrap(), "Wall 0.0");
    let in_the_window =
        [all, no_windows, through_glass].map(|own| seen_at(&scene, 3.0, 1.5, &own).unwrap());
    assert_eq!(in_the_window, ["Window 0.0", "Room 0.0", "Column 0.0"]);
    assert!(model(&scene).items().all(|(_, item)| item.category != Some("IFCOPENINGELEMENT")));
}

#[test]
fn repeated_shapes_share_one_mesh_with_or_without_a_representation_map() {
    let meshes = |house: House, kind: &str| {
        let scene = load(house.ifc());
        let is_of_kind = |id| model(&scene).item(id).unwrap().name.unwrap().starts_with(kind);
        let instances = model(&scene).instances().iter().filter(|own| is_of_kind(own.local_id()));
        instances.map(|own| Arc::as_ptr(own.mesh())).collect::<HashSet<_>>().len()
    };
    assert_eq!(meshes(House::default(), ""), 6);
    let turned = House { site_x_axis: [0.8, 0.6], site_origin: [9.0; 3], ..House::default() };
    assert_eq!(["Door", "Column"].map(|kind| meshes(turned, kind)), [1, 1]);
}

#[test]
fn a_house_that_is_turned_and_five_thousand_kilometres_away_is_as_exact() {
    let site_origin = [500_000.25, 5_000_000.5, 300.0];
    let scene = load(House { site_origin, site_x_axis: [0.8, 0.6], ..House::default() }.ifc());
    let project_from_site = DAffine3::from_translation(site_origin.into())
        * DAffine3::from_rotation_z(0.6_f64.atan2(0.8));
    let in_world = |in_site: [f64; 3]| {
        let in_project = project_from_site.transform_point3(in_site.into());
        scene.world_from_source(MODEL, CoordinateSystem::Project, in_project).unwrap()
    };
    for (name, [x, y, z]) in [("Door 1.1", [5.0, 0.1, 4.0]), ("Wall 1.1", [6.0, 0.0, 4.0])] {
        let (from, on_it) = (in_world([x, -5.0, z]), in_world([x, y, z]));
        let (found, point) = cast(&scene, from, on_it - from, &Filter::default()).unwrap();
        assert!(found == name && point.distance(on_it) < 1e-6, "{found} at {point}");
    }
}

#[test]
fn a_column_snaps_and_measures_as_the_round_solid_that_it_is() {
    let scene = load(house());
    let from_above =
        Camera::orthographic([3.0, 9.0, -3.0], [3.0, 0.0, -3.0], [0.0, 0.0, -1.0], 2.0);
    let view = View::new(from_above, [200.0; 2]).unwrap();
    let centre = Snap::at([104.0, 97.0]).with_modes([SnapMode::Center]);
    let snap = Picker::cpu().query_blocking(&scene, &view, &centre).unwrap().unwrap();
    assert!(
        snap.point.distance([3.0, 5.8, -3.0].into()) < 1e-6
            && (snap.radius.unwrap() - 0.15).abs() < 1e-6
    );

    let volume = Ruler::new(&scene).measure(Measure::Volume, [named(&scene, "Wall 1.1")]).unwrap();
    assert!((volume.value - (4.0 * 2.8 - 2.0 - 1.0) * 0.2).abs() < 1e-6);
}

#[test]
fn the_space_to_service_a_boiler_is_drawn_only_if_it_has_no_body() {
    let records = element(9100, "IFCBOILER", ["Body", "CSG"], 9000)
        .replace("(#9102)", "( #9003 ,#9102)")
        + "#9000=IFCBLOCK(#9001,1.,1.,1.);\n#9001=IFCAXIS2PLACEMENT3D(#9002,$,$);\n#9002=IFCCARTESIANPOINT((20.,0.,0.));\n\
           #9003=IFCSHAPEREPRESENTATION(CONTEXT,'Clearance','CSG',(#9004));\n#9004=IFCBLOCK(#9001,3.,3.,3.);";
    let reach = |records: &str| model(&load(house_with(records))).bounds().unwrap().max.x;
    assert_eq!([reach(&records), reach(&records.replace(" ,#9102", ""))], [21.0, 23.0]);
}

#[test]
fn ready_triangles_are_taken_as_they_are() {
    let [without, with] = [0, 2].map(|lawns| load(House { lawns, ..House::default() }.ifc()));
    assert_eq!(model(&with).triangle_count() - model(&without).triangle_count(), 2 * 1_800);
}

#[test]
fn progress_rises_in_steps_to_one() {
    let (sender, shares) = mpsc::channel();
    let loader = Loader::new().with_progress(move |share| sender.send(share).unwrap());
    let text = House { bays: 25, ..House::default() }.ifc();
    loader.add_bytes(&mut Scene::new(), text.as_bytes()).unwrap();
    let shares: Vec<f64> = shares.try_iter().collect();
    assert!(shares.is_sorted() && shares[0] < 0.5 && shares.last() == Some(&1.0), "{shares:?}");
}

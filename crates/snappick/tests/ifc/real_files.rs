//! Public files, beside what the Fragments importer made of them.

use snappick::{Aabb, CoordinateSystem, LocalId};
use snappick_testkit::scenes::shared_dir;

use super::*;

fn load_shared(paths: &[&str]) -> Scene {
    let (mut scene, shared) = (Scene::new(), shared_dir().unwrap());
    for path in paths {
        assert_eq!(Loader::new().add_file(&mut scene, shared.join(path)).unwrap().warnings, []);
    }
    scene
}

/// In the world.
fn bounds(scene: &Scene, item: ItemId) -> Aabb {
    let world_from_model = scene.transform(item.model).unwrap();
    let instances = scene.model(item.model).unwrap().instances().iter();
    Aabb::around(instances.filter(|own| own.local_id() == item.local_id).flat_map(|own| {
        let corners = own.mesh().primitives().flat_map(|(_, corners)| corners);
        corners.map(move |corner| {
            (world_from_model * own.model_from_mesh()).transform_point3(corner.as_dvec3())
        })
    }))
}

#[test]
#[ignore = "needs SNAPPICK_SHARED"]
fn the_duplex_and_its_frag_lie_on_each_other_and_say_the_same_of_every_door() {
    for paths in
        [["ifc/duplex.ifc", "models/duplex.frag"], ["models/duplex.frag", "ifc/duplex.ifc"]]
    {
        let scene = load_shared(&paths);
        let doors = model(&scene).items().filter(|(_, item)| item.category == Some("IFCDOOR"));
        let doors: Vec<LocalId> = doors.map(|(id, _)| id).collect();
        assert_eq!(doors.len(), 14);
        for [one, other] in doors.iter().map(|&id| [0, 1].map(|own| ItemId::new(ModelId(own), id)))
        {
            let words = |door| {
                (scene.item(door).unwrap(), scene.storey(door).map(|own| &own.name).unwrap())
            };
            assert_eq!(words(one), words(other));
            let [ifc, frag] = [one, other].map(|door| scene.properties(door));
            assert!(
                ifc.len() > 10
                    && ifc.keys().eq(frag.keys())
                    && ifc["Pset_DoorCommon"] == frag["Pset_DoorCommon"]
            );

            let corners =
                [one, other].map(|door| bounds(&scene, door)).map(|own| [own.min, own.max]);
            for corner in 0..2 {
                let in_project = [one, other].map(|door| {
                    let point = corners[door.model.0 as usize][corner];
                    scene.source_from_world(door.model, CoordinateSystem::Project, point).unwrap()
                });
                // The importer rounds placements to 0.01 mm.
                assert!(corners[0][corner].distance(corners[1][corner]) < 5e-5, "{corners:?}");
                assert!(in_project[0].distance(in_project[1]) < 5e-5, "{in_project:?}");
            }
        }
    }
}

#[test]
#[ignore = "needs SNAPPICK_SHARED"]
fn a_recentred_frag_gives_its_surveyed_point_back() {
    let scene = load_shared(&["models/signs_recentred.frag"]);
    let surveyed =
        scene.source_from_world(MODEL, CoordinateSystem::Map, [558.691, -1.320, -224.133]);
    assert!(surveyed.unwrap().distance([452_829.127, 4_539_628.118, 4.43].into()) < 1e-3);
}

//! Scenes to ask about.
#![expect(clippy::missing_panics_doc, reason = "test data is known to be valid")]

use std::path::{Path, PathBuf};
use std::sync::Arc;

use snappick::glam::{DAffine3, DVec3, Vec3};
use snappick::{
    ItemId, ItemInfo, Loader, LocalId, Material, Mesh, Model, ModelBuilder, ModelId, Scene,
};

use crate::{Lens, LookAt};

/// The fixture's entrance door.
pub const DOOR: ItemId = ItemId::new(ModelId(0), LocalId(2161));
/// The bottom left and top right corners of its front.
pub const DOOR_CORNERS: [DVec3; 2] = [DVec3::new(-2.95, 0.05, 7.02), DVec3::new(-2.05, 2.15, 7.02)];

/// A file in `fixtures/`.
pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../fixtures").join(name)
}

/// The generated building's file.
pub fn building_path() -> PathBuf {
    fixture("building.frag")
}

/// A scene of files.
pub fn load(paths: &[PathBuf]) -> Scene {
    let mut scene = Scene::new();
    for path in paths {
        Loader::new().add_file(&mut scene, path).expect("the model loads");
    }
    scene
}

/// The generated building.
pub fn building() -> Scene {
    load(&[building_path()])
}

/// Named views of the generated building.
pub fn building_views() -> Vec<(&'static str, LookAt)> {
    let overview = LookAt::new([17.0, 12.0, 23.0], [0.0, 3.0, 0.0]);
    let plan = LookAt::new([0.0, 40.0, 1.0], [0.0, 0.0, 1.0]);
    vec![
        ("overview", overview.clone()),
        ("entrance", LookAt::new([-0.5, 1.7, 12.0], [-2.0, 1.3, 7.0])),
        ("interior", LookAt { near: 0.05, ..LookAt::new([9.0, 1.6, 3.0], [-4.0, 1.9, -3.0]) }),
        ("rebar", LookAt { near: 0.02, ..LookAt::new([15.9, 1.0, 6.3], [14.8, 0.4, 5.0]) }),
        (
            "far",
            LookAt {
                lens: Lens::Perspective(20.0),
                ..LookAt::new([-70.0, 40.0, 110.0], [0.0, 3.0, 0.0])
            },
        ),
        (
            "section",
            LookAt { clip_planes: vec![[0.0, -1.0, 0.0, 5.1], [-0.6, 0.0, -0.8, 5.0]], ..overview },
        ),
        (
            "plan",
            LookAt {
                up: DVec3::NEG_Z,
                lens: Lens::Orthographic(24.0),
                clip_planes: vec![[0.0, -1.0, 0.0, 1.2]],
                ..plan
            },
        ),
    ]
}

/// The folder of outside `cases`, `scenes` and `models`, if `SNAPPICK_SHARED` names one.
pub fn shared_dir() -> Option<PathBuf> {
    std::env::var_os("SNAPPICK_SHARED").filter(|path| !path.is_empty()).map(PathBuf::from)
}

/// The two files of the school, if there is a [`shared_dir`].
pub fn school_paths() -> Option<Vec<PathBuf>> {
    let shared = shared_dir()?;
    Some(["school_arq.frag", "school_str.frag"].map(|name| shared.join("models").join(name)).into())
}

/// The school from 55 m.
pub fn school_overview() -> LookAt {
    LookAt { size: [1280.0, 713.0], ..LookAt::new([55.8541, 28.8209, 65.7798], [28.0, 3.0, 26.0]) }
}

/// The school from inside.
pub fn school_interior() -> LookAt {
    LookAt {
        size: [1280.0, 713.0],
        lens: Lens::Perspective(70.0),
        near: 0.05,
        ..LookAt::new([8.0, 1.0, 44.0], [30.0, 1.0, 40.0])
    }
}

/// The school with its top and its front cut away.
pub fn school_section() -> LookAt {
    LookAt {
        size: [1280.0, 713.0],
        clip_planes: vec![[0.0, -1.0, 0.0, 6.1], [0.0, 0.0, -1.0, 43.3]],
        ..LookAt::new([41.4699, 24.5, 65.3199], [25.0, 2.0, 30.0])
    }
}

/// The school from 300 m.
pub fn school_far() -> LookAt {
    LookAt { eye: DVec3::new(-153.2068, 105.606, 241.9539), far: 2000.0, ..school_overview() }
}

/// Triangles with nothing shared, as many exporters write them.
pub fn soup(triangles: &[[Vec3; 3]]) -> Mesh {
    let indices: Vec<[u32; 3]> =
        (0..triangles.len() as u32).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]).collect();
    Mesh::triangles(triangles.as_flattened(), &indices).expect("finite corners")
}

/// The two triangles of four corners.
pub fn quad(corners: [impl Into<Vec3>; 4]) -> [[Vec3; 3]; 2] {
    let [a, b, c, d] = corners.map(Into::into);
    [[a, b, c], [a, c, d]]
}

/// A rectangle at one z that faces +Z.
pub fn plate([x0, y0]: [f32; 2], [x1, y1]: [f32; 2], z: f32) -> Vec<[Vec3; 3]> {
    quad([[x0, y0, z], [x1, y0, z], [x1, y1, z], [x0, y1, z]]).into()
}

/// A closed prism between two z over a counter-clockwise convex outline.
pub fn prism(outline: &[[f32; 2]], [back, front]: [f32; 2]) -> Vec<[Vec3; 3]> {
    let at = |i: usize, z: f32| {
        Vec3::new(outline[i % outline.len()][0], outline[i % outline.len()][1], z)
    };
    let walls = (0..outline.len())
        .flat_map(|i| quad([at(i, back), at(i + 1, back), at(i + 1, front), at(i, front)]));
    let caps = (2..outline.len()).flat_map(|i| {
        [
            [at(0, front), at(i - 1, front), at(i, front)],
            [at(0, back), at(i, back), at(i - 1, back)],
        ]
    });
    walls.chain(caps).collect()
}

/// A closed box.
pub fn cuboid([x0, y0, z0]: [f32; 3], [x1, y1, z1]: [f32; 3]) -> Vec<[Vec3; 3]> {
    prism(&[[x0, y0], [x1, y0], [x1, y1], [x0, y1]], [z0, z1])
}

/// A model with an item for each list of triangles, whose local ids count from 0.
pub fn model(items: &[Vec<[Vec3; 3]>]) -> Model {
    let mut builder = ModelBuilder::new();
    for (id, triangles) in (0..).zip(items) {
        let item = builder.add_item(LocalId(id), ItemInfo::default());
        builder
            .add_instance(item, &Arc::new(soup(triangles)), DAffine3::IDENTITY, Material::default())
            .expect("a usable transform");
    }
    builder.build()
}

/// A scene of one [`model`].
pub fn scene_of(items: &[Vec<[Vec3; 3]>]) -> Scene {
    let mut scene = Scene::new();
    scene.add_model(model(items));
    scene
}

/// Looks down −Z from z = 10, at 100 px to the unit with the origin at (500, 500).
pub fn front_ortho() -> LookAt {
    LookAt {
        lens: Lens::Orthographic(10.0),
        size: [1000.0; 2],
        ..LookAt::new([0.0, 0.0, 10.0], [0.0; 3])
    }
}

/// The same in perspective, at 50 px to the unit where z = 0.
pub fn front_perspective() -> LookAt {
    LookAt { lens: Lens::Perspective(90.0), ..front_ortho() }
}

//! What the benchmarks measure on.
#![expect(clippy::missing_panics_doc, reason = "benchmark data is known to be valid")]

use std::sync::Arc;

use snappick::glam::{DAffine3, DVec3, Vec3};
use snappick::{ItemInfo, Loader, LocalId, Material, Mesh, ModelBuilder, Pick, Picker, Scene};
use snappick_testkit::{LookAt, Random, scenes};

/// The school if `SNAPPICK_SHARED` names it, and otherwise the generated building.
#[derive(Debug)]
pub struct Building {
    /// Which of the two it is.
    pub name: &'static str,
    /// Its files.
    pub files: Vec<Vec<u8>>,
    /// What they hold.
    pub scene: Scene,
    /// Sees all of it.
    pub camera: LookAt,
    /// By name: that overview, and then `interior`, `section` and `far`.
    pub views: [(&'static str, LookAt); 4],
}

impl Building {
    /// Reads and loads it.
    pub fn load() -> Self {
        let school_views = [
            ("overview", scenes::school_overview()),
            ("interior", scenes::school_interior()),
            ("section", scenes::school_section()),
            ("far", scenes::school_far()),
        ];
        let of_the_same_name = |(name, _)| {
            let mut views = scenes::building_views().into_iter();
            views.find(|view| view.0 == name).expect("the generated building has such a view")
        };
        let (name, paths, views) = match scenes::school_paths() {
            Some(paths) => ("school", paths, school_views),
            None => (
                "generated building",
                vec![scenes::building_path()],
                school_views.map(of_the_same_name),
            ),
        };
        let files: Vec<Vec<u8>> =
            paths.iter().map(|path| std::fs::read(path).expect("the model is there")).collect();
        Self { name, scene: scene_of_files(&files), files, camera: views[0].1.clone(), views }
    }

    /// The camera of the view that clip planes cut.
    pub fn section(&self) -> &LookAt {
        let found = self.views.iter().find(|(name, _)| *name == "section");
        &found.expect("there is such a view").1
    }

    /// A square of copies in one model, which share their meshes. One stands where the building does.
    pub fn city(&self, copies: u32) -> Scene {
        let pitch =
            self.scene.bounds().expect("it has geometry").size() * DVec3::new(1.2, 0.0, 1.2);
        let side = f64::from(copies).sqrt().ceil() as i32;
        let mut lots: Vec<(i32, i32)> =
            (0..side * side).map(|i| (i % side - side / 2, i / side - side / 2)).collect();
        lots.sort_by_key(|(x, z)| x * x + z * z);
        let (mut builder, mut next_id) = (ModelBuilder::new(), 0);
        for &(x, z) in &lots[..copies as usize] {
            let lot = DAffine3::from_translation(pitch * DVec3::new(x.into(), 0.0, z.into()));
            for (id, model) in self.scene.models() {
                let city_from_model = lot * self.scene.transform(id).expect("it is in the scene");
                for instance in model.instances() {
                    let info = model.item(instance.local_id()).unwrap_or_default();
                    let item = builder.add_item(LocalId(next_id + instance.item().0), info);
                    let placement = city_from_model * instance.model_from_mesh();
                    builder
                        .add_instance(item, instance.mesh(), placement, instance.material())
                        .expect("a usable transform");
                }
                next_id += model.items().len() as u32;
            }
        }
        let mut scene = Scene::new();
        scene.add_model(builder.build());
        scene
    }
}

/// Loads files from memory.
pub fn scene_of_files(files: &[Vec<u8>]) -> Scene {
    let mut scene = Scene::new();
    for bytes in files {
        Loader::new().add_bytes(&mut scene, bytes).expect("the model loads");
    }
    scene
}

/// The same models in the same places, with no edges traced yet.
pub fn with_empty_caches(scene: &Scene) -> Scene {
    let mut fresh = Scene::new();
    scene.models().for_each(|(_, model)| _ = fresh.add_model(model.clone()));
    fresh
}

/// Random cursors that are on something. A miss costs less, and would flatter a median.
pub fn cursors_that_hit(scene: &Scene, camera: &LookAt, count: usize) -> Vec<[f64; 2]> {
    seeded_cursors_that_hit(scene, camera, count, 0)
}

/// [`cursors_that_hit`], others for each seed.
pub fn seeded_cursors_that_hit(
    scene: &Scene,
    camera: &LookAt,
    count: usize,
    seed: u64,
) -> Vec<[f64; 2]> {
    let (mut random, view) = (Random(seed), camera.view());
    let hits = |at: &[f64; 2]| {
        Picker::cpu().query_blocking(scene, &view, &Pick::at(*at)).is_ok_and(|hit| hit.is_some())
    };
    std::iter::repeat_with(|| random.cursor(camera.size)).filter(hits).take(count).collect()
}

/// A square of rolling ground around the origin, in patches of 20,000 triangles that share nothing.
pub fn terrain(patches_per_side: u32) -> Scene {
    use rayon::prelude::*;

    const CELLS: u32 = 100;
    let corner = |patch: u32| {
        let place = |i: u32| (f64::from(i) - f64::from(patches_per_side) / 2.0) * f64::from(CELLS);
        DVec3::new(place(patch % patches_per_side), 0.0, place(patch / patches_per_side))
    };
    let cells = (0..CELLS * CELLS).map(|cell| cell + cell / CELLS);
    let indices: Vec<[u32; 3]> = cells
        .flat_map(|i| [[i, i + CELLS + 1, i + 1], [i + 1, i + CELLS + 1, i + CELLS + 2]])
        .collect();
    let mesh = |patch: u32| {
        let point = |i: u32| {
            let flat = Vec3::new((i % (CELLS + 1)) as f32, 0.0, (i / (CELLS + 1)) as f32);
            let DVec3 { x, z, .. } = corner(patch) + flat.as_dvec3();
            flat.with_y((3.0 * (0.07 * x).sin() * (0.05 * z).cos()) as f32)
        };
        let positions: Vec<Vec3> = (0..(CELLS + 1).pow(2)).map(point).collect();
        Arc::new(Mesh::triangles(&positions, &indices).expect("finite corners"))
    };
    let meshes: Vec<Arc<Mesh>> = (0..patches_per_side.pow(2)).into_par_iter().map(mesh).collect();
    let mut builder = ModelBuilder::new();
    for (patch, mesh) in (0..).zip(&meshes) {
        let item = builder.add_item(LocalId(patch), ItemInfo::default());
        builder
            .add_instance(
                item,
                mesh,
                DAffine3::from_translation(corner(patch)),
                Material::default(),
            )
            .expect("a usable transform");
    }
    let mut scene = Scene::new();
    scene.add_model(builder.build());
    scene
}

//! IFC files, from the generated house. No test here needs a GPU.
#![allow(clippy::unwrap_used, reason = "a test's helpers may panic")]

mod descriptions;
mod gaps;
mod geometry;
mod mutations;
mod real_files;
mod refusals;
mod variants;

use snappick::glam::DVec3;
use snappick::{Error, Filter, ItemId, Loader, Model, ModelId, Ray, Scene};
use snappick_testkit::house::House;

const MODEL: ModelId = ModelId(0);

fn house() -> String {
    House::default().ifc()
}

fn try_load(bytes: impl AsRef<[u8]>) -> Result<Scene, Error> {
    let mut scene = Scene::new();
    Loader::new().add_bytes(&mut scene, bytes.as_ref())?;
    Ok(scene)
}

/// Of a file that has no fault.
#[track_caller]
fn load(bytes: impl AsRef<[u8]>) -> Scene {
    let scene = try_load(bytes).unwrap();
    assert_eq!(model(&scene).warnings(), []);
    scene
}

fn model(scene: &Scene) -> &Model {
    scene.model(MODEL).unwrap()
}

#[track_caller]
fn named(scene: &Scene, name: &str) -> ItemId {
    ItemId::new(MODEL, model(scene).items().find(|(_, item)| item.name == Some(name)).unwrap().0)
}

/// The name and the point of what a ray meets first.
fn cast(scene: &Scene, from: DVec3, along: DVec3, filter: &Filter) -> Option<(String, DVec3)> {
    let hit = snappick::cast(scene, &Ray::new(from, along).unwrap(), filter)?;
    Some((scene.item(hit.target.item()?)?.name?.to_owned(), hit.point))
}

/// Looking at the front of the house, at a point of the project's x and z.
fn seen_at(scene: &Scene, x: f64, z: f64, filter: &Filter) -> Option<String> {
    cast(scene, DVec3::new(x, z, 10.0), DVec3::NEG_Z, filter).map(|(name, _)| name)
}

/// `text` with the first `old` replaced.
#[track_caller]
fn edited(text: &str, old: &str, new: &str) -> String {
    assert!(text.contains(old), "{old}");
    text.replacen(old, new, 1)
}

/// The house with more records. `CONTEXT` in them stands for that of its shapes.
fn house_with(records: &str) -> String {
    let text = house();
    let context = text.lines().find(|line| line.contains("REPRESENTATIONCONTEXT")).unwrap();
    let records = records.replace("CONTEXT", context.split('=').next().unwrap());
    edited(&text, "ENDSEC;\nEND-ISO", &format!("{records}\nENDSEC;\nEND-ISO"))
}

/// The records of an element of one solid, under the numbers from `id` on.
fn element(id: u32, class: &str, [identifier, kind]: [&str; 2], solid: u32) -> String {
    let [shape, body] = [id + 1, id + 2];
    format!(
        "#{id}={class}('1{id:021}',$,'Element {id}',$,$,$,#{shape},$,$);\n\
         #{shape}=IFCPRODUCTDEFINITIONSHAPE($,$,(#{body}));\n\
         #{body}=IFCSHAPEREPRESENTATION(CONTEXT,'{identifier}','{kind}',(#{solid}));\n"
    )
}

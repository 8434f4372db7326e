//! Picks, snaps and lists of items.

use serde_json::Value;
use snappick::cases::World;
use snappick::glam::DVec3;
use snappick::{Cap, CoordinateSystem, Feature, Hit, HitOn, ItemId, Model, SnapHit, Target};

use super::text::{Block, ends, number, printable, vector};

/// `json` is that of the same hit, whose properties are already decoded.
pub(crate) fn hit(world: &World, hit: &Hit, json: &Value) -> String {
    let block = block_of(world, hit.target)
        .with("feature id", hit.feature_id)
        .with("on", (hit.on != HitOn::Surface).then(|| hit.on.name()))
        .with("on", hit.is_cap.then_some("cap"))
        .with("point", Some(vector(hit.point)));
    let block = with_source(block, world, hit.target, hit.point)
        .with("normal", hit.normal.map(vector))
        .with("distance", Some(number(hit.distance)))
        .with(
            "uv",
            world.scene().texture_coordinates(hit).map(|uv| uv.to_array().map(number).join(", ")),
        );
    with_properties(block, json).0
}

/// Likewise.
pub(crate) fn snap(world: &World, snap: &SnapHit, json: &Value) -> String {
    let block = block_of(world, snap.target)
        .with("feature id", snap.feature_id)
        .with("snap", Some(snap.kind.name()))
        .with("on", snap.is_cap.then_some("cap"))
        .with("point", Some(vector(snap.point)));
    let block = with_source(block, world, snap.target, snap.point)
        .with("unlocked", snap.unlocked_point.map(vector))
        .with("screen", Some(format!("{:.2}, {:.2}", snap.screen_px.x, snap.screen_px.y)))
        .with("edge", snap.edge.map(ends))
        .with("radius", snap.radius.map(number))
        .with("normal", snap.normal.map(vector));
    let rings = snap.face_outline.iter().enumerate().fold(block, |block, (i, ring)| {
        block.with(if i == 0 { "outline" } else { "hole" }, Some(points(ring)))
    });
    with_properties(rings, json).0
}

/// The point again, in each coordinate system of the item's model.
fn with_source(block: Block, world: &World, target: Target, point: DVec3) -> Block {
    let (scene, Some(ItemId { model, .. })) = (world.scene(), target.item()) else { return block };
    let [project, map, geographic] =
        [CoordinateSystem::Project, CoordinateSystem::Map, CoordinateSystem::Geographic]
            .map(|system| scene.source_from_world(model, system, point));
    let crs = scene.model(model).and_then(Model::crs).map(|name| format!(" ({name})"));
    let on_map = |at: DVec3| {
        let [east, north, height] = at.to_array().map(number);
        format!("E {east}, N {north}, H {height}{}", crs.unwrap_or_default())
    };
    // The ninth decimal of a degree is a tenth of a millimetre.
    let on_globe = |at: DVec3| format!("lon {:.9}°, lat {:.9}°, H {}", at.x, at.y, number(at.z));
    block
        .with("project", project.map(vector))
        .with("map", map.map(on_map))
        .with("globe", geographic.map(on_globe))
}

/// Those of a hit's JSON, each on a line of its own: plain values first, and then each set with its own.
fn with_properties(block: Block, hit: &Value) -> Block {
    let line = |(name, value): (&String, &Value)| {
        format!("{name}: {}", value.as_str().map_or_else(|| value.to_string(), str::to_owned))
    };
    let all = || hit["properties"].as_object().into_iter().flatten();
    let sets = all().filter_map(|(name, value)| Some((name, value.as_object()?)));
    let in_sets = sets.flat_map(|(name, set)| {
        std::iter::once(name.clone()).chain(set.iter().map(|own| format!("  {}", line(own))))
    });
    block.with_list("properties", all().filter(|own| !own.1.is_object()).map(line).chain(in_sets))
}

fn block_of(world: &World, target: Target) -> Block {
    let Some(item) = target.item() else { return Block::new("No item") };
    let info = world.scene().item(item).unwrap_or_default();
    let heading: Vec<&str> = [info.category, info.name].into_iter().flatten().collect();
    let file = world
        .file_of(item.model)
        .map(|file| format!("{file} ({})", world.files()[file].0.display()));
    Block::new(&if heading.is_empty() { "Unnamed item".to_owned() } else { heading.join("  ") })
        .with("model", file)
        .with("content", world.scene().model(item.model).and_then(Model::content))
        .with("local id", Some(item.local_id.0))
        .with("GUID", info.guid)
        .with("storey", world.scene().storey(item).map(|storey| &storey.name))
}

fn points(points: &[DVec3]) -> String {
    Vec::from_iter(points.iter().map(|point| format!("({})", vector(*point)))).join(" ")
}

/// A line for each.
pub(crate) fn caps(world: &World, caps: &[Cap]) -> String {
    let line = |cap: &Cap| {
        let area =
            cap.triangles.iter().map(|[a, b, c]| (*b - *a).cross(*c - *a).length() / 2.0).sum();
        Some(item_line(world, cap.target.item()?, &format!("area {:<12}", number(area))))
    };
    format!("{} capped\n", caps.len()) + &String::from_iter(caps.iter().filter_map(line))
}

/// A line for each.
pub(crate) fn targets(world: &World, targets: &[Target]) -> String {
    let lines = targets.iter().filter_map(|target| Some(item_line(world, target.item()?, "")));
    format!("{} selected\n", targets.len()) + &String::from_iter(lines)
}

/// Likewise, each with its feature id.
pub(crate) fn features(world: &World, features: &[Feature]) -> String {
    let line = |feature: &Feature| {
        let id = feature.id.map(|id| format!("feature {id}")).unwrap_or_default();
        Some(item_line(world, feature.target.item()?, &format!("{id:<16}")))
    };
    format!("{} selected\n", features.len()) + &String::from_iter(features.iter().filter_map(line))
}

/// Its ids, then `more`, and then its names.
fn item_line(world: &World, item: ItemId, more: &str) -> String {
    let info = world.scene().item(item).unwrap_or_default();
    let content = world.scene().model(item.model).and_then(Model::content);
    let words: Vec<&str> = [content, info.category, info.name].into_iter().flatten().collect();
    let id = format!("{}:{}", world.file_of(item.model).unwrap_or_default(), item.local_id.0);
    printable(&format!("  {id:<12}{more}{}", words.join("  "))).trim_end().to_owned() + "\n"
}

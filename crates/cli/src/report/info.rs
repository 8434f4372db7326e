//! What the files hold.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use snappick::cases::World;
use snappick::{Aabb, ItemId, LocalId, MeshKind, Model, ModelId, Scene, Storey};

use super::text::{Block, ends};

/// What each file holds, as JSON and as text.
pub(crate) fn info(world: &World) -> (Value, String) {
    const CATEGORIES_SHOWN: usize = 8;
    let (mut values, mut blocks) = (Vec::new(), Vec::new());
    for (path, loaded) in world.files() {
        let (mut items, mut drawn, mut instances, mut triangles) = (0, 0, 0, 0);
        let (mut bounds, mut lines, mut points) = (Aabb::EMPTY, 0, 0);
        let mut categories: BTreeMap<&str, usize> = BTreeMap::new();
        let (mut storeys, mut crs) = (Vec::new(), None);
        for (id, model) in
            loaded.models.iter().filter_map(|&id| Some((id, world.scene().model(id)?)))
        {
            let mut with_geometry: Vec<_> =
                model.instances().iter().map(|instance| instance.local_id()).collect();
            with_geometry.sort_unstable();
            with_geometry.dedup();
            for category in with_geometry.iter().filter_map(|&item| model.item(item)?.category) {
                *categories.entry(category).or_default() += 1;
            }
            storeys.extend(counted_storeys(world.scene(), id, &with_geometry));
            crs = crs.or(model.crs());
            items += model.items().len();
            drawn += with_geometry.len();
            instances += model.instances().len();
            triangles += model.triangle_count();
            for mesh in model.instances().iter().map(|instance| instance.mesh()) {
                lines += if mesh.kind() == MeshKind::Lines { mesh.len() } else { 0 };
                points += if mesh.kind() == MeshKind::Points { mesh.len() } else { 0 };
            }
            if let Some((own, world_from_model)) = model.bounds().zip(world.scene().transform(id)) {
                bounds = bounds.union(own.transformed(&world_from_model));
            }
        }
        let bounds = (!bounds.is_empty()).then_some(bounds);
        let warnings: Vec<String> = loaded.warnings.iter().map(ToString::to_string).collect();
        values.push(json!({
            "path": path.display().to_string(), "contents": loaded.models.len(), "items": items,
            "items_with_geometry": drawn, "instances": instances, "triangles": triangles,
            "bounds": bounds.map(|bounds| [bounds.min.to_array(), bounds.max.to_array()]),
            "lines": lines, "points": points, "categories": categories, "warnings": warnings,
            "storeys": Vec::from_iter(storeys.iter().map(storey_json)), "crs": crs,
        }));

        let mut common: Vec<(&str, usize)> = categories.into_iter().collect();
        common.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
        let mut named: Vec<String> =
            common.iter().take(CATEGORIES_SHOWN).map(|(name, n)| format!("{name} {n}")).collect();
        named.extend(
            (common.len() > CATEGORIES_SHOWN)
                .then(|| format!("{} more", common.len() - CATEGORIES_SHOWN)),
        );
        let block = Block::new(&path.display().to_string())
            .with("contents", (loaded.models.len() != 1).then_some(loaded.models.len()))
            .with("items", Some(format!("{items}, of which {drawn} with geometry")))
            .with("instances", Some(instances))
            .with("triangles", Some(triangles))
            .with("lines", (lines > 0).then_some(lines))
            .with("points", (points > 0).then_some(points))
            .with("bounds", bounds.map(|bounds| ends([bounds.min, bounds.max])))
            .with("categories", (!named.is_empty()).then(|| named.join(", ")))
            .with("map", crs)
            .with_list("storeys", storeys.iter().map(storey_line));
        blocks.push(block.0);
    }
    (json!({ "models": values }), blocks.join("\n"))
}

/// Each with how many of `items` it holds.
fn counted_storeys<'a>(
    scene: &'a Scene,
    model: ModelId,
    items: &[LocalId],
) -> Vec<(&'a Storey, usize)> {
    let mut counts: BTreeMap<LocalId, usize> = BTreeMap::new();
    for storey in items.iter().filter_map(|&item| scene.storey(ItemId::new(model, item))) {
        *counts.entry(storey.local_id).or_default() += 1;
    }
    let storeys = scene.model(model).into_iter().flat_map(Model::storeys);
    storeys.map(|storey| (storey, counts.remove(&storey.local_id).unwrap_or(0))).collect()
}

fn storey_json((storey, count): &(&Storey, usize)) -> Value {
    json!({
        "local_id": storey.local_id.0, "name": storey.name, "elevation": storey.elevation,
        "items_with_geometry": count,
    })
}

fn storey_line((storey, count): &(&Storey, usize)) -> String {
    // Adding zero drops the sign of a negative one.
    let elevation = storey.elevation.map(|z| format!("{:+.3}", (z * 1e3).round() / 1e3 + 0.0));
    format!("{:<9} {} ({count})", elevation.unwrap_or_default(), storey.name)
}

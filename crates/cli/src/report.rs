//! Answers as a person wants to read them.

use std::collections::BTreeMap;
use std::io::Write;

use serde_json::{Value, json};
use snappick::cases::World;
use snappick::fragments::FragError;
use snappick::glam::DVec3;
use snappick::gltf::GltfError;
use snappick::{
    Aabb, Cap, Curve, Error, Face, Hit, HitOn, ItemId, LimitError, Measure, Measurement, MeshKind,
    Model, NoAnswer, SnapHit, Surface, Target,
};

/// Text from a file, with whatever could steer a terminal written out as an escape.
pub(crate) fn printable(text: &str) -> String {
    let escape = |c: char| if steers(c) { c.escape_default().to_string() } else { c.to_string() };
    text.chars().map(escape).collect()
}

/// Control characters, and those that change the direction of text.
fn steers(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// One line of JSON. serde_json escapes only the ASCII controls; the rest can be in strings alone.
pub(crate) fn json_line(value: &Value) -> String {
    let mut line = String::new();
    for c in value.to_string().chars() {
        if steers(c) { line += &format!("\\u{:04x}", u32::from(c)) } else { line.push(c) }
    }
    line + "\n"
}

pub(crate) fn to_stderr(label: &str, message: &str) {
    // With stderr closed there is nobody to tell.
    let _ = writeln!(std::io::stderr(), "{label}: {}", printable(message));
}

pub(crate) fn warnings(world: &World) {
    for (path, loaded) in world.files() {
        loaded
            .warnings
            .iter()
            .for_each(|warning| to_stderr("warning", &format!("{}: {warning}", path.display())));
    }
}

/// To a micrometre, if the unit is the metre.
pub(crate) fn number(value: f64) -> String {
    let text = format!("{value:.6}");
    match text.trim_end_matches('0').trim_end_matches('.') {
        "-0" => "0".to_owned(),
        trimmed => trimmed.to_owned(),
    }
}

pub(crate) fn vector(vector: DVec3) -> String {
    vector.to_array().map(number).join(", ")
}

/// A heading, and labelled lines under it.
struct Block(String);

impl Block {
    fn new(heading: &str) -> Self {
        Self(printable(heading) + "\n")
    }

    fn of_target(world: &World, target: Target) -> Self {
        let Some(item) = target.item() else { return Self::new("No item") };
        let info = world.scene().item(item).unwrap_or_default();
        let heading: Vec<&str> = [info.category, info.name].into_iter().flatten().collect();
        let file = world
            .file_of(item.model)
            .map(|file| format!("{file} ({})", world.files()[file].0.display()));
        Self::new(&if heading.is_empty() { "Unnamed item".to_owned() } else { heading.join("  ") })
            .with("model", file)
            .with("content", world.scene().model(item.model).and_then(Model::content))
            .with("local id", Some(item.local_id.0))
            .with("GUID", info.guid)
    }

    fn with(mut self, label: &str, value: Option<impl ToString>) -> Self {
        if let Some(value) = value {
            self.0 += &format!("  {label:<11}{}\n", printable(&value.to_string()));
        }
        self
    }
}

pub(crate) fn hit(world: &World, hit: &Hit) -> String {
    let block = Block::of_target(world, hit.target)
        .with("feature id", hit.feature_id)
        .with("on", (hit.on != HitOn::Surface).then(|| hit.on.name()))
        .with("on", hit.is_cap.then_some("cap"))
        .with("point", Some(vector(hit.point)))
        .with("normal", hit.normal.map(vector))
        .with("distance", Some(number(hit.distance)));
    block.0
}

pub(crate) fn snap(world: &World, snap: &SnapHit) -> String {
    let block = Block::of_target(world, snap.target)
        .with("feature id", snap.feature_id)
        .with("snap", Some(snap.kind.name()))
        .with("on", snap.is_cap.then_some("cap"))
        .with("point", Some(vector(snap.point)))
        .with("unlocked", snap.unlocked_point.map(vector))
        .with("screen", Some(format!("{:.2}, {:.2}", snap.screen_px.x, snap.screen_px.y)))
        .with("edge", snap.edge.map(ends))
        .with("radius", snap.radius.map(number))
        .with("normal", snap.normal.map(vector));
    let rings = snap.face_outline.iter().enumerate().fold(block, |block, (i, ring)| {
        block.with(if i == 0 { "outline" } else { "hole" }, Some(points(ring)))
    });
    rings.0
}

fn ends([from, to]: [DVec3; 2]) -> String {
    format!("{} to {}", vector(from), vector(to))
}

fn points(points: &[DVec3]) -> String {
    Vec::from_iter(points.iter().map(|point| format!("({})", vector(*point)))).join(" ")
}

/// Lines to go under those of a hit.
pub(crate) fn geometry(curve: Option<&Curve>, face: Option<&Face>) -> String {
    let curve = curve.map(|curve| match curve {
        Curve::Line(own) => format!("line from {}", ends(*own)),
        Curve::Arc(arc) => format!(
            "arc of {}° and radius {} about {}",
            number(arc.span_radians.to_degrees()),
            number(arc.radius),
            vector(arc.center)
        ),
        _ => "freeform".to_owned(),
    });
    let surface = face.map(|face| match face.surface {
        Surface::Plane { .. } => match face.rings.len() {
            0 | 1 => "plane".to_owned(),
            2 => "plane with a hole".to_owned(),
            rings => format!("plane with {} holes", rings - 1),
        },
        Surface::Cylinder { axis, radius, .. } => {
            format!("cylinder of radius {} from {}", number(radius), ends(axis))
        }
        Surface::Cone { axis, radii: [from, to], .. } => {
            format!("cone of radius {} to {} from {}", number(from), number(to), ends(axis))
        }
        Surface::Sphere { center, radius, .. } => {
            format!("sphere of radius {} about {}", number(radius), vector(center))
        }
        Surface::Torus { center, major_radius, minor_radius, .. } => format!(
            "torus of radii {} and {} about {}",
            number(major_radius),
            number(minor_radius),
            vector(center)
        ),
        _ => "freeform".to_owned(),
    });
    Block(String::new()).with("curve", curve).with("face", surface).0
}

/// One line.
pub(crate) fn measurement(what: Measure, result: &Result<Measurement, NoAnswer>) -> String {
    let noun = match what {
        Measure::Clear => "clear distance".to_owned(),
        Measure::Least => "least distance".to_owned(),
        _ => what.name().replace('_', " "),
    };
    let (value, center, marks) = match result {
        Ok(own) => (number(own.value), vector(own.center), &own.points[..]),
        Err(NoAnswer::NoItem) if what == Measure::Distance => {
            return "No distance: an end has no snap\n".to_owned();
        }
        Err(reason) => return format!("No {noun}: {reason}\n"),
    };
    let rest = match (what, marks) {
        (Measure::Distance, [from, .., to]) => {
            format!("{value}  (along the axes {})", vector(*to - *from))
        }
        (Measure::Angle | Measure::Slope, _) => format!("{value}°"),
        (Measure::Radius | Measure::Diameter, _) => format!("{value}  (centre {center})"),
        (Measure::Area | Measure::SurfaceArea | Measure::Volume, _) => {
            format!("{value}  (centroid {center})")
        }
        (Measure::Bounds, &[min, max]) => {
            format!("{}  (size {})", ends([min, max]), vector(max - min))
        }
        (Measure::Length | Measure::Perimeter, _) => value,
        (_, &[from, to]) => format!("{value}  (from {})", ends([from, to])),
        _ => value,
    };
    format!("{}{} {rest}\n", noun[..1].to_uppercase(), &noun[1..])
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

/// Its ids, then `more`, and then its names.
fn item_line(world: &World, item: ItemId, more: &str) -> String {
    let info = world.scene().item(item).unwrap_or_default();
    let content = world.scene().model(item.model).and_then(Model::content);
    let words: Vec<&str> = [content, info.category, info.name].into_iter().flatten().collect();
    let id = format!("{}:{}", world.file_of(item.model).unwrap_or_default(), item.local_id.0);
    printable(&format!("  {id:<12}{more}{}", words.join("  "))).trim_end().to_owned() + "\n"
}

/// The flag that lifts a refusal. The library's messages cannot know it.
pub(crate) fn flag_against(error: &Error) -> Option<String> {
    let raise = |error: &LimitError| {
        error.needed_bytes.is_none().then(|| format!("--set-limit {}=N", error.limit.name()))
    };
    let mut error = match error {
        Error::File { cause, .. } => return flag_against(cause),
        Error::Limit(error) | Error::Fragments(FragError::Limit(error)) => return raise(error),
        Error::Gltf(error) => error,
        _ => return None,
    };
    while let GltfError::InFile { cause, .. } = error {
        error = cause;
    }
    match error {
        GltfError::Limit(error) => raise(error),
        GltfError::Unreadable { cause, .. } if cause.to_string().contains("outside") => {
            Some("--allow-outside".to_owned())
        }
        _ => None,
    }
}

/// What each file holds, as JSON and as text.
pub(crate) fn info(world: &World) -> (Value, String) {
    const CATEGORIES_SHOWN: usize = 8;
    let (mut values, mut blocks) = (Vec::new(), Vec::new());
    for (path, loaded) in world.files() {
        let (mut items, mut drawn, mut instances, mut triangles) = (0, 0, 0, 0);
        let (mut bounds, mut lines, mut points) = (Aabb::EMPTY, 0, 0);
        let mut categories: BTreeMap<&str, usize> = BTreeMap::new();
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
            .with(
                "bounds",
                bounds.map(|bounds| format!("{} to {}", vector(bounds.min), vector(bounds.max))),
            )
            .with("categories", (!named.is_empty()).then(|| named.join(", ")));
        blocks.push(block.0);
    }
    (json!({ "models": values }), blocks.join("\n"))
}

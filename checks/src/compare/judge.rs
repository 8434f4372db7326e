//! Holds a reply against a case's expected answers.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use snappick::cases::World;
use snappick::glam::DVec3;
use snappick_testkit::percentile;

use super::items::{distance_to_item, distance_to_segment, is_on_own_stroke};

const POINT_MM: f64 = 1.1;
/// On a tube the point depends on the tessellation.
const TUBE_POINT_MM: f64 = 20.0;
const NORMAL_DEGREES: f64 = 1.0;
const SNAP_MM: f64 = 0.02;
const RADIUS_SHARE: f64 = 1e-3;
const MEASURE_SHARE: f64 = 1e-5;

#[derive(Clone, Debug, Default)]
pub(super) struct Tally {
    pub(super) total: usize,
    pub(super) errors_mm: Vec<f64>,
    /// One line for each wrong answer.
    pub(super) disagreements: Vec<String>,
}

impl Tally {
    pub(super) fn count(&mut self, question: impl std::fmt::Display, fault: Option<String>) {
        self.total += 1;
        self.disagreements.extend(fault.map(|fault| format!("{question}: {fault}")));
    }

    pub(super) fn right(&self) -> usize {
        self.total - self.disagreements.len()
    }

    pub(super) fn percent(&self) -> f64 {
        100.0 * self.right() as f64 / self.total as f64
    }

    pub(super) fn error_mm(&self, share: f64) -> f64 {
        percentile(&self.errors_mm, share)
    }
}

pub(super) fn list<'a>(value: &'a Value, key: &str) -> &'a [Value] {
    value[key].as_array().map_or(&[], Vec::as_slice)
}

/// NaN where there is none, which passes no tolerance.
fn vector(value: &Value) -> DVec3 {
    DVec3::from([0, 1, 2].map(|i| value[i].as_f64().unwrap_or(f64::NAN)))
}

fn apart_mm(a: &Value, b: &Value) -> f64 {
    1000.0 * vector(a).distance(vector(b))
}

fn within(value: f64, limit: f64) -> bool {
    value <= limit
}

/// The tolerance that a query or its file gives, in thousandths of the model's unit.
fn tolerance_mm(case: &Value, query: &Value) -> Option<f64> {
    Some(1000.0 * query["tolerance"].as_f64().or(case["tolerance"].as_f64())?)
}

fn judges_ids(case: &Value) -> bool {
    case["ids"] != false
}

fn item(hit: &Value) -> Value {
    if hit.is_null() { Value::Null } else { json!([hit["model"], hit["local_id"]]) }
}

/// Why `got` is neither the item of `want` nor one that ties with it.
fn wrong_item(want: &Value, got: &Value) -> Option<String> {
    (item(want) != item(got) && !list(want, "also").contains(&item(got)))
        .then(|| format!("{} in place of {}", item(got), item(want)))
}

/// Without ids, only a hit in place of a miss is wrong, and the reverse.
fn wrong_picked_item(case: &Value, want: &Value, got: &Value) -> Option<String> {
    wrong_item(want, got).filter(|_| judges_ids(case) || want.is_null() || got.is_null())
}

/// Where the case gives a feature id or properties. The reply may hold more of those.
fn wrong_feature(want: &Value, got: &Value) -> Option<String> {
    let is_same = |a: &Value, b: &Value| a == b || a.is_number() && a.as_f64() == b.as_f64();
    let id = want.get("feature_id").map(|id| ("feature_id", id, &got["feature_id"]));
    let properties = want["properties"].as_object().into_iter().flatten();
    let mut given = id
        .into_iter()
        .chain(properties.map(|(name, own)| (name.as_str(), own, &got["properties"][name])));
    given
        .find(|(_, want, got)| !is_same(want, got))
        .map(|(name, want, got)| format!("{name} is {got} in place of {want}"))
}

/// The query, the expected hit and the answered hit of each pick that can be judged.
fn judged_picks<'a>(
    case: &'a Value,
    reply: &'a Value,
    world: &World,
    two_sided: bool,
) -> Vec<[&'a Value; 3]> {
    // Answers that never say what they are `on` know triangles only. They cannot judge a hit on a
    // line or a point that the model has, but any other that is called so is judged.
    let knows_strokes = list(case, "picks").iter().any(|pick| !pick["hit"]["on"].is_null());
    let mut judged = Vec::new();
    for (pick, answer) in list(case, "picks").iter().zip(list(reply, "picks")) {
        let expected = pick.get("two_sided").filter(|_| two_sided).unwrap_or(pick);
        let (Some(want), got) = (expected.get("hit"), &answer["hit"]) else { continue };
        if expected["stable"] != false && (knows_strokes || !is_on_own_stroke(world, got)) {
            judged.push([pick, want, got]);
        }
    }
    judged
}

/// As [`picks`], by the item alone.
pub(super) fn picked_items(case: &Value, reply: &Value, world: &World) -> Tally {
    let mut tally = Tally::default();
    for [pick, want, got] in judged_picks(case, reply, world, false) {
        tally.count(&pick["cursor"], wrong_picked_item(case, want, got));
    }
    tally
}

pub(super) fn picks(case: &Value, reply: &Value, world: &World, two_sided: bool) -> Tally {
    let mut tally = Tally::default();
    for [pick, want, got] in judged_picks(case, reply, world, two_sided) {
        let own_limit_mm = tolerance_mm(case, pick);
        let want_on = want["on"].as_str().unwrap_or("surface");
        let (is_tube, error_mm) = (want["tube"] == true, apart_mm(&want["point"], &got["point"]));
        let degrees = vector(&want["normal"]).angle_between(vector(&got["normal"])).to_degrees();
        let fault = if let Some(fault) = wrong_picked_item(case, want, got) {
            Some(fault)
        } else if want.is_null() {
            None
        } else if let Some(fault) = wrong_feature(want, got) {
            Some(fault)
        } else if got["on"] != want_on {
            Some(format!("on a {} in place of a {want_on}", got["on"]))
        } else {
            tally.errors_mm.extend((!is_tube && own_limit_mm.is_none()).then_some(error_mm));
            let checks_normal =
                !is_tube && want["normal_stable"] != false && !want["normal"].is_null();
            if !within(
                error_mm,
                own_limit_mm.unwrap_or(if is_tube { TUBE_POINT_MM } else { POINT_MM }),
            ) {
                Some(format!("the point is {error_mm:.4} mm off"))
            } else {
                (checks_normal && !within(degrees, NORMAL_DEGREES))
                    .then(|| format!("the normal is {degrees:.2}° off"))
            }
        };
        tally.count(&pick["cursor"], fault);
    }
    tally
}

/// If the case gives an item. Several may share a corner or an edge, and then any of them is right.
fn wrong_snapped_item(want: &Value, got: &Value, world: &World, limit_mm: f64) -> Option<String> {
    want.get("local_id")?;
    let fault = wrong_item(want, got)?;
    let apart_mm = 1000.0 * distance_to_item(world, got, vector(&want["point"]));
    (!within(apart_mm, limit_mm)).then_some(fault)
}

/// A tally for each `class`, and under `None` one for the snaps that have none.
pub(super) fn snaps<'a>(
    case: &'a Value,
    reply: &Value,
    world: &World,
) -> BTreeMap<Option<&'a str>, Tally> {
    let mut tallies: BTreeMap<Option<&str>, Tally> = BTreeMap::new();
    for (snap, answer) in list(case, "snaps").iter().zip(list(reply, "snaps")) {
        let (Some(want), got) = (snap.get("hit"), &answer["hit"]) else { continue };
        let tally = tallies.entry(snap["class"].as_str()).or_default();
        let limit_mm = tolerance_mm(case, snap).unwrap_or(SNAP_MM);
        let error_mm = apart_mm(&want["point"], &got["point"]);
        let ends_match = |a: usize, b: usize| {
            within(apart_mm(&want["edge"][0], &got["edge"][a]), limit_mm)
                && within(apart_mm(&want["edge"][1], &got["edge"][b]), limit_mm)
        };
        let fault = if want["kind"] != got["kind"] {
            Some(format!(
                "{} at {} in place of {} at {}",
                got["kind"], got["point"], want["kind"], want["point"]
            ))
        } else if want.is_null() {
            None
        } else if within(error_mm, limit_mm) {
            tally.errors_mm.push(error_mm);
            let ends_differ = !(want["edge"].is_null() || ends_match(0, 1) || ends_match(1, 0));
            ends_differ
                .then(|| format!("the ends are {} in place of {}", got["edge"], want["edge"]))
                .or_else(|| {
                    wrong_snapped_item(want, got, world, limit_mm).filter(|_| judges_ids(case))
                })
        } else {
            tally.errors_mm.push(error_mm);
            Some(format!("{} in place of {}, {error_mm:.4} mm off", got["point"], want["point"]))
        };
        tally.count(&snap["cursor"], fault);
    }
    tallies
}

/// A radius is right within 0.1 %, or within the tolerance of its query or file.
pub(super) fn radii(case: &Value, reply: &Value) -> Tally {
    let mut tally = Tally::default();
    for (snap, answer) in list(case, "snaps").iter().zip(list(reply, "snaps")) {
        let (Some(want), got) = (snap["hit"]["radius"].as_f64(), &answer["hit"]["radius"]) else {
            continue;
        };
        let given = ["radius_tolerance", "tolerance"]
            .iter()
            .find_map(|key| snap[key].as_f64().or(case[key].as_f64()));
        let error = (got.as_f64().unwrap_or(f64::NAN) - want).abs();
        let is_right = within(error, given.unwrap_or(0.0).max(RADIUS_SHARE * want));
        tally.errors_mm.extend(error.is_finite().then_some(1000.0 * error));
        tally.count(
            &snap["cursor"],
            (!is_right).then(|| format!("a radius of {got} in place of {want}")),
        );
    }
    tally
}

/// A value is right within one part in 100,000. Where the case has none, there must be none.
pub(super) fn measures(case: &Value, reply: &Value) -> Tally {
    let mut tally = Tally::default();
    for (index, measure) in list(case, "measures").iter().enumerate() {
        let (Some(want), got) = (measure.get("value"), reply["measures"][index].get("value"))
        else {
            continue;
        };
        let is_right = match (want.as_f64(), got.and_then(Value::as_f64)) {
            (Some(want), Some(got)) => within((got - want).abs(), MEASURE_SHARE * want.abs()),
            _ => got == Some(want),
        };
        let question = format!("{} at {}", measure["measure"], measure["cursors"]);
        tally.count(question, (!is_right).then(|| format!("{} in place of {want}", json!(got))));
    }
    tally
}

/// How far each winning edge pixel lies from the edge that it names. Nothing is right or wrong here.
pub(super) fn raw_snaps(reply: &Value) -> Tally {
    let on_edges =
        list(reply, "snaps").iter().map(|snap| &snap["hit"]).filter(|hit| !hit["edge"].is_null());
    let off_edge_mm = |hit: &Value| {
        let [point, a, b] = [&hit["point"], &hit["edge"][0], &hit["edge"][1]].map(vector);
        1000.0 * distance_to_segment(point, [a, b])
    };
    Tally { errors_mm: on_edges.map(off_edge_mm).collect(), ..Tally::default() }
}

/// Drills must be in order; selections in any.
pub(super) fn item_lists(case: &Value, reply: &Value, key: &str) -> Tally {
    let mut tally = Tally::default();
    for (index, (question, answer)) in list(case, key).iter().zip(list(reply, key)).enumerate() {
        let [want, got] = [question, answer].map(|value| {
            let mut items: Vec<String> =
                list(value, "items").iter().map(Value::to_string).collect();
            if key == "selections" {
                items.sort();
            }
            items
        });
        if question.get("items").is_some() {
            tally.count(
                format!("number {index}"),
                (want != got).then(|| format!("{} in place of {}", got.join(" "), want.join(" "))),
            );
        }
    }
    tally
}

#[cfg(test)]
mod tests {
    use snappick::Loader;

    use super::*;

    /// Items 0 and 1 are triangles that share the corner (1, 0, 0), and item 2 is a line beyond them.
    fn world() -> World {
        let gltf = json!({
            "asset": { "version": "2.0" },
            "scenes": [{ "nodes": [0, 1, 2] }],
            "nodes": [{ "mesh": 0 }, { "mesh": 0, "translation": [1, 0, 0] }, { "mesh": 1, "translation": [5, 0, 0] }],
            "meshes": ([4, 3].map(|mode| json!({ "primitives": [{ "attributes": { "POSITION": 0 }, "mode": mode }] }))),
            "accessors": [{ "bufferView": 0, "componentType": 5121, "type": "VEC3", "count": 3 }],
            "bufferViews": [{ "buffer": 0, "byteLength": 9 }],
            "buffers": [{ "uri": "data:;base64,AAAAAQAAAAEA", "byteLength": 9 }],
        });
        let (file, mut world) = (tempfile::NamedTempFile::new().unwrap(), World::default());
        std::fs::write(&file, gltf.to_string()).unwrap();
        world.add_file(&Loader::new(), &file).unwrap();
        world
    }

    /// A hit on an item, with some fields changed or added.
    fn hit(local_id: u32, changes: Value) -> Value {
        let mut hit =
            json!({ "model": 0, "local_id": local_id, "point": [1, 0, 0], "normal": [0, 1, 0] });
        hit.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        hit
    }

    fn on(what: &str, local_id: u32) -> Value {
        hit(local_id, json!({ "on": what }))
    }

    fn asked(list: &str, hit: &Value) -> Value {
        json!({ list: [{ "hit": hit }] })
    }

    /// How many are judged, and how many are right.
    fn pick(want: &Value, got: &Value) -> (usize, usize) {
        let tally = picks(&asked("picks", want), &asked("picks", got), &world(), false);
        (tally.total, tally.right())
    }

    #[test]
    fn each_kind_of_wrong_pick_is_caught() {
        let want = hit(0, json!({ "also": [[0, 1]] }));
        for right in [hit(0, json!({ "on": "surface", "point": [1.001, 0, 0] })), on("surface", 1)]
        {
            assert_eq!(pick(&want, &right), (1, 1), "{right}");
        }
        for wrong in [
            on("surface", 3),
            hit(0, json!({ "on": "surface", "point": [1.002, 0, 0] })),
            hit(0, json!({ "on": "surface", "normal": [0.1, 1, 0] })),
            Value::Null,
        ] {
            assert_eq!(pick(&want, &wrong), (1, 0), "{wrong}");
        }
    }

    #[test]
    fn a_feature_id_and_properties_are_judged_where_they_are_given() {
        let with = |id: u32, properties: Value| {
            hit(0, json!({ "on": "surface", "feature_id": id, "properties": properties }))
        };
        let want = with(4, json!({ "height": 20 }));
        assert_eq!(pick(&want, &with(4, json!({ "height": 20.0, "name": "mill" }))), (1, 1));
        for wrong in
            [with(5, json!({ "height": 20 })), with(4, json!({ "height": 21 })), on("surface", 0)]
        {
            assert_eq!(pick(&want, &wrong), (1, 0), "{wrong}");
        }
    }

    #[test]
    fn a_line_is_passed_over_only_if_the_item_has_lines_and_the_case_knows_none() {
        let surface = hit(0, json!({}));
        assert_eq!(pick(&surface, &on("line", 2)), (0, 0));
        assert_eq!(pick(&surface, &on("point", 2)), (1, 0));
        assert_eq!(pick(&surface, &on("line", 0)), (1, 0));
        assert_eq!(pick(&on("surface", 0), &on("line", 2)), (1, 0));
        assert_eq!(pick(&on("line", 2), &on("line", 2)), (1, 1));
    }

    #[test]
    fn a_raw_item_may_be_one_that_ties_but_no_other() {
        let case = asked("picks", &hit(0, json!({ "also": [[0, 1]] })));
        let right = |got: Value| picked_items(&case, &asked("picks", &got), &world()).right();
        let far_off = hit(0, json!({ "point": [9, 9, 9] }));
        assert_eq!(
            [far_off, on("surface", 1), on("surface", 2), Value::Null].map(right),
            [1, 1, 0, 0]
        );
    }

    #[test]
    fn snaps_are_tallied_by_class_within_the_tolerance_of_the_query_or_else_its_file() {
        let corner = |x: f64| json!({ "kind": "vertex", "point": [x, 0, 0] });
        let case = json!({ "tolerance": 0.01, "snaps": [
            { "class": "corner", "hit": corner(0.005) },
            { "class": "corner", "hit": corner(0.05) },
            { "class": "arc", "hit": corner(0.05), "tolerance": 0.1 },
            { "hit": corner(0.005), "tolerance": 0.001 },
        ] });
        let reply = json!({ "snaps": vec![json!({ "hit": corner(0.0) }); 4] });
        let tallies = snaps(&case, &reply, &world());
        let counts: Vec<_> =
            tallies.iter().map(|(class, tally)| (*class, tally.right(), tally.total)).collect();
        assert_eq!(counts, [(None, 0, 1), (Some("arc"), 1, 1), (Some("corner"), 1, 2)]);
    }

    #[test]
    fn a_radius_is_right_within_a_thousandth_or_the_tolerance() {
        let right = |file: Value, got: Value| {
            let mut case = file;
            case["snaps"] = json!([{ "hit": { "radius": 2.0 } }]);
            radii(&case, &asked("snaps", &json!({ "radius": got }))).right()
        };
        assert_eq!(
            [json!(2.0019), json!(2.0021), Value::Null].map(|got| right(json!({}), got)),
            [1, 0, 0]
        );
        assert_eq!(
            [2.009, 2.011].map(|got| right(json!({ "tolerance": 0.01 }), json!(got))),
            [1, 0]
        );
    }

    #[test]
    fn a_measure_has_the_value_or_like_its_case_none() {
        let right = |want: Value, got: Value| {
            let [case, reply] =
                [want, got].map(|value| json!({ "measures": [{ "value": value }] }));
            measures(&case, &reply).right()
        };
        assert_eq!(
            [json!(10.00009), json!(10.00011), Value::Null].map(|got| right(json!(10), got)),
            [1, 0, 0]
        );
        assert_eq!([Value::Null, json!(0)].map(|got| right(Value::Null, got)), [1, 0]);
        assert_eq!(measures(&json!({ "measures": [{ "value": null }] }), &json!({})).right(), 0);
    }

    #[test]
    fn a_snap_names_the_expected_item_or_another_that_has_the_point() {
        let right = |point: [f64; 3], got: u32, world: &World| {
            let [want, got] =
                [0, got].map(|id| hit(id, json!({ "kind": "vertex", "point": point })));
            snaps(&asked("snaps", &want), &asked("snaps", &got), world)[&None].right()
        };
        let (mut world, shared, own) = (world(), [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]);
        assert_eq!([0, 1, 2, 9].map(|got| right(shared, got, &world)), [1, 1, 0, 0]);
        assert_eq!([0, 1].map(|got| right(own, got, &world)), [1, 0]);
        assert_eq!([0.0, 1e-4].map(|z| right([1.2, 0.2, z], 1, &world)), [1, 0]);

        world.hide(0, None, snappick::LocalId(1), None).unwrap();
        assert_eq!(right(shared, 1, &world), 0);
    }
}

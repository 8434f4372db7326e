//! Holds a reply against a case's expected answers.

use serde_json::{Value, json};
use snappick::glam::DVec3;
use snappick_testkit::percentile;

const POINT_MM: f64 = 1.1;
/// On a tube the point depends on the tessellation.
const TUBE_POINT_MM: f64 = 20.0;
const NORMAL_DEGREES: f64 = 1.0;
const SNAP_MM: f64 = 0.02;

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

fn item(hit: &Value) -> Value {
    if hit.is_null() { Value::Null } else { json!([hit["model"], hit["local_id"]]) }
}

pub(super) fn picks(case: &Value, reply: &Value, two_sided: bool) -> Tally {
    let mut tally = Tally::default();
    for (pick, answer) in list(case, "picks").iter().zip(list(reply, "picks")) {
        let expected = pick.get("two_sided").filter(|_| two_sided).unwrap_or(pick);
        let (want, got) = (&expected["hit"], &answer["hit"]);
        // The expected answers know triangles only.
        let is_stroke = got["on"] == "line" || got["on"] == "point";
        if expected["stable"] == false || expected.get("hit").is_none() || is_stroke {
            continue;
        }
        let (is_tube, error_mm) = (want["tube"] == true, apart_mm(&want["point"], &got["point"]));
        let degrees = vector(&want["normal"]).angle_between(vector(&got["normal"])).to_degrees();
        let fault = if item(want) != item(got) && !list(want, "also").contains(&item(got)) {
            Some(format!("{} in place of {}", item(got), item(want)))
        } else if want.is_null() {
            None
        } else {
            tally.errors_mm.extend((!is_tube).then_some(error_mm));
            let checks_normal =
                !is_tube && want["normal_stable"] != false && want.get("normal").is_some();
            if !within(error_mm, if is_tube { TUBE_POINT_MM } else { POINT_MM }) {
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

pub(super) fn snaps(case: &Value, reply: &Value) -> Tally {
    let mut tally = Tally::default();
    for (snap, answer) in list(case, "snaps").iter().zip(list(reply, "snaps")) {
        let (Some(want), got) = (snap.get("hit"), &answer["hit"]) else { continue };
        let error_mm = apart_mm(&want["point"], &got["point"]);
        let ends_match = |a: usize, b: usize| {
            within(apart_mm(&want["edge"][0], &got["edge"][a]), SNAP_MM)
                && within(apart_mm(&want["edge"][1], &got["edge"][b]), SNAP_MM)
        };
        let fault = if want["kind"] != got["kind"] {
            Some(format!(
                "{} at {} in place of {} at {}",
                got["kind"], got["point"], want["kind"], want["point"]
            ))
        } else if want.is_null() {
            None
        } else if within(error_mm, SNAP_MM) {
            tally.errors_mm.push(error_mm);
            let ends_differ = !(want["edge"].is_null() || ends_match(0, 1) || ends_match(1, 0));
            ends_differ
                .then(|| format!("the ends are {} in place of {}", got["edge"], want["edge"]))
        } else {
            tally.errors_mm.push(error_mm);
            Some(format!("{} in place of {}, {error_mm:.4} mm off", got["point"], want["point"]))
        };
        tally.count(&snap["cursor"], fault);
    }
    tally
}

/// How far each winning edge pixel lies from the edge that it names. Nothing is right or wrong here.
pub(super) fn raw_snaps(reply: &Value) -> Tally {
    let on_edges =
        list(reply, "snaps").iter().map(|snap| &snap["hit"]).filter(|hit| !hit["edge"].is_null());
    let off_edge_mm = |hit: &Value| {
        let [point, a, b] = [&hit["point"], &hit["edge"][0], &hit["edge"][1]].map(vector);
        let s = ((point - a).dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0);
        1000.0 * point.distance(a.lerp(b, s))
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
    use super::*;

    #[test]
    fn each_kind_of_wrong_pick_is_caught() {
        let hit = |id: u32, x: f64, normal: [f64; 3]| json!({ "model": 0, "local_id": id, "point": [x, 0, 0], "normal": normal, "also": [[0, 2]] });
        let up = [0.0, 1.0, 0.0];
        let right = |got: Value| {
            let case = json!({ "picks": [{ "hit": hit(1, 0.0, up) }] });
            picks(&case, &json!({ "picks": [{ "hit": got }] }), false).right()
        };
        assert_eq!([hit(1, 0.001, up), hit(2, 0.0, up)].map(right), [1, 1]);
        assert_eq!(
            [hit(3, 0.0, up), hit(1, 0.002, up), hit(1, 0.0, [0.1, 1.0, 0.0]), Value::Null]
                .map(right),
            [0; 4]
        );
    }
}

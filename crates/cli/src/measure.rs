//! The command `measure`.

use anyhow::{Context, Result};
use serde_json::{Value, json};
use snappick::cases::json;
use snappick::{ItemId, Measure, NoAnswer, Pick, ReportedSnap, Ruler, SnapHit, SnapMode, Spot};

use crate::answers::{Answer, picked, snapped};
use crate::args::{Measuring, Snapping};
use crate::parse::ItemName;
use crate::report;
use crate::session::Session;
use crate::snapping::DEFAULT_MODES;

pub(crate) fn measure(
    session: &Session,
    measuring: &Measuring,
    snapping: &Snapping,
) -> Result<Answer> {
    let Measuring { what, from, to, at, item, point, vertical } = measuring;
    let cursors: Vec<[f64; 2]> = from.iter().chain(to).chain(at).copied().collect();
    let count = cursors.len() + item.len() + point.len();
    what.check_count(count)?;
    let usual = usual_modes(*what, count, snapping);
    snapping.check_lock(if usual.is_some() { cursors.len() } else { 0 })?;

    let (mut spots, found) = at_cursors(session, snapping, &cursors, usual)?;
    for name in item {
        spots.push(Some(find_item(session, name)?.into()));
    }
    spots.extend(point.iter().map(|&point| Some(point.into())));
    let spots: Option<Vec<Spot>> = spots.into_iter().collect();
    let ruler = vertical.iter().copied().fold(session.ruler(), Ruler::with_up);
    let result = spots.map_or(Err(NoAnswer::NoItem), |spots| ruler.measure(*what, spots));

    let (mut value, (values, mut texts)): (_, (Vec<Value>, Vec<String>)) =
        (json::measurement(*what, &result), found.into_iter().unzip());
    match (&values[..], from) {
        ([from, to], Some(_)) => (value["from"], value["to"]) = (from.clone(), to.clone()),
        _ => value["at"] = values.into(),
    }
    if *what == Measure::Distance {
        let delta = result.as_ref().ok().map(|own| own.points[count - 1] - own.points[0]);
        (value["distance"], value["delta"]) =
            (value["value"].clone(), json!(delta.map(|delta| delta.to_array())));
    }
    texts.push(report::measurement(*what, &result));
    Ok((value, texts.join("\n")))
}

/// The modes with which cursors are snapped unless others are given. `None` if they are picked.
fn usual_modes(what: Measure, count: usize, snapping: &Snapping) -> Option<&'static [SnapMode]> {
    match (what, count) {
        (Measure::Length, _) => Some(&[SnapMode::Edge]),
        (Measure::Distance, _) | (Measure::Slope, 2) | (_, 3..) => Some(DEFAULT_MODES),
        _ => (!snapping.modes.is_empty()).then_some(DEFAULT_MODES),
    }
}

/// What is at each cursor, and how that is reported.
fn at_cursors(
    session: &Session,
    snapping: &Snapping,
    cursors: &[[f64; 2]],
    usual: Option<&[SnapMode]>,
) -> Result<(Vec<Option<Spot>>, Vec<Answer>)> {
    let mut before: Option<SnapHit> = None;
    let find = |&cursor: &[f64; 2]| {
        let Some(usual) = usual else {
            let hit = session.ask(|filter| Pick::at(cursor).with_filter(filter))?;
            return Ok((hit.as_ref().map(Spot::from), picked(session, cursor, hit.as_ref())));
        };
        let snap = snapping.in_row_at(cursor, usual, before.as_ref())?;
        let report = session.ask(|filter| ReportedSnap(snap.with_filter(filter)))?;
        before.clone_from(&report.hit);
        Ok((report.hit.as_ref().map(Spot::from), snapped(session, cursor, &report)))
    };
    cursors.iter().map(find).collect()
}

fn find_item(
    session: &Session,
    ItemName { file, content, local_id, .. }: &ItemName,
) -> Result<ItemId> {
    let (scene, files) = (session.world.scene(), session.world.files());
    let models = files.get(*file).into_iter().flat_map(|(_, loaded)| &loaded.models);
    let is_named = |item: &ItemId| {
        content.is_none()
            || scene.model(item.model).and_then(|model| model.content()) == content.as_deref()
    };
    let mut items = models.map(|&model| ItemId::new(model, *local_id));
    let found = items.find(|item| is_named(item) && scene.item(*item).is_some());
    found.with_context(|| format!("--item: model {file} has no item {}", local_id.0))
}

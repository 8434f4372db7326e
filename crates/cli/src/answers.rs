//! What was found at a cursor, as JSON and as text.

use serde_json::{Value, json};
use snappick::{Hit, SnapReport};

use crate::report;
use crate::session::Session;

/// An answer in both forms.
pub(crate) type Answer = (Value, String);

pub(crate) fn nothing_at(session: &Session, [x, y]: [f64; 2]) -> String {
    let size = session.view.viewport().size_px();
    if session.view.viewport().contains([x, y]) {
        format!("Nothing at {x}, {y}\n")
    } else {
        format!("Nothing at {x}, {y}, which is outside the {} × {} viewport\n", size.x, size.y)
    }
}

pub(crate) fn picked(session: &Session, cursor: [f64; 2], hit: Option<&Hit>) -> Answer {
    let value = json!({ "cursor": cursor, "hit": hit.map(|hit| session.world.hit_json(hit)) });
    let text = match hit {
        Some(hit) => report::hit(&session.world, hit, &value["hit"]),
        None => nothing_at(session, cursor),
    };
    (value, text)
}

pub(crate) fn snapped(session: &Session, cursor: [f64; 2], snap: &SnapReport) -> Answer {
    let mut value = session.world.snap_report_json(snap);
    value["cursor"] = json!(cursor);
    let mut text = match &snap.hit {
        Some(hit) => report::snap(&session.world, hit, &value["hit"]),
        None => nothing_at(session, cursor),
    };
    if !snap.is_complete {
        text += "Cut short by the work budget; --exhaustive may find a better target\n";
    }
    (value, text)
}

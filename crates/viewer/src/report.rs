//! `--report`: the viewer's state as lines of JSON, for scripts and tests.

use std::io::Write;

use eframe::egui::{self, accesskit};
use serde_json::{Value, json};

use crate::app::App;
use crate::camera::FOV_Y_RADIANS;
use crate::document::Part;
use crate::measuring::Dimension;
use crate::queries::Hover;

/// Prints the state after each frame that has changed it.
#[derive(Debug, Default)]
pub(crate) struct Reporter {
    pub(crate) state: Value,
    printed: Value,
}

impl Reporter {
    pub(crate) fn install(context: &egui::Context, with_texts: bool) {
        context.add_plugin(Self::default());
        if with_texts {
            context.enable_accesskit();
        }
    }
}

impl egui::Plugin for Reporter {
    fn debug_name(&self) -> &'static str {
        "report"
    }

    fn output_hook(&mut self, _: &egui::Context, output: &mut egui::FullOutput) {
        if let Some(tree) = &output.platform_output.accesskit_update {
            self.state["texts"] = texts(tree);
        }
        if self.state != self.printed {
            // Its reader may have gone.
            writeln!(std::io::stdout(), "{}", self.state).ok();
            self.printed = self.state.clone();
        }
    }
}

/// What a screen reader would find, from the top down: each text with its left, top, right and bottom.
fn texts(tree: &accesskit::TreeUpdate) -> Value {
    let nodes = tree.nodes.iter().filter(|(_, node)| node.role() != accesskit::Role::TextRun);
    let mut texts: Vec<(&str, accesskit::Rect)> = nodes
        .filter_map(|(_, node)| {
            let mut shown = [node.label(), node.value(), node.placeholder()].into_iter().flatten();
            shown.find(|text| !text.is_empty()).zip(node.bounds())
        })
        .collect();
    texts.sort_by(|(_, a), (_, b)| a.y0.total_cmp(&b.y0).then(a.x0.total_cmp(&b.x0)));
    texts
        .iter()
        .map(|(text, at)| json!({ "text": text, "box": [at.x0, at.y0, at.x1, at.y1] }))
        .collect()
}

pub(crate) fn state(app: &App, context: &egui::Context) -> Value {
    let (work, camera, viewport) = (&app.work, &app.camera, app.view.viewport());
    let part = |part: Part| {
        let info = app.document.scene().item(part.item).unwrap_or_default();
        json!({
            "model": part.item.model.0, "local_id": part.item.local_id.0, "feature_id": part.feature,
            "category": info.category, "name": info.name, "guid": info.guid,
        })
    };
    let hover = work.hover.part_and_point().map(|(hovered, point)| {
        let kind = match &work.hover {
            Hover::Hit(hit) => Some(hit.on.name()),
            _ => work.reading().map(|reading| reading.snap.kind.name()),
        };
        json!({ "item": part(hovered), "point": point.to_array(), "kind": kind })
    });
    let distances = work.measuring.list.iter().filter_map(Dimension::ends).map(|[from, to]| {
        json!({ "from": from.to_array(), "to": to.to_array(), "distance": from.distance(to) })
    });
    let measures = work.measuring.list.iter().map(|dimension| {
        json!({ "measure": dimension.gauge.measure.name(), "value": dimension.measurement.value })
    });
    json!({
        "busy": app.is_busy(),
        "engine": app.asker.picker.engine_for(&snappick::Pick::at([0.0; 2])).name(),
        "files": app.document.sources.iter().map(|source| &source.name).collect::<Vec<_>>(),
        "errors": app.errors,
        "viewport": { "offset": viewport.offset_px().to_array(), "size": viewport.size_px().to_array() },
        "camera": {
            "eye": camera.eye().to_array(), "target": camera.target.to_array(), "up": camera.axes().y_axis.to_array(),
            "fov_y_degrees": (!camera.is_orthographic).then_some(FOV_Y_RADIANS.to_degrees()),
            "height": camera.is_orthographic.then_some(camera.height()),
        },
        "tool": format!("{:?}", app.settings.tool).to_lowercase(),
        "snap_modes": app.settings.snap_modes.iter().map(|mode| mode.name()).collect::<Vec<_>>(),
        "cursor": context.pointer_latest_pos().map(|at| [at.x, at.y]),
        "pressed": context.input(|input| input.pointer.any_down()),
        "dragging": work.drag.is_some(),
        "typing": context.text_edit_focused(),
        "hover": hover,
        "selection": work.selection.iter().copied().map(part).collect::<Vec<_>>(),
        "anchor": work.measuring.snaps().last().map(|anchor| anchor.point.to_array()),
        "measurements": distances.collect::<Vec<_>>(),
        "measures": measures.collect::<Vec<_>>(),
        "section": work.section.map(|section| json!({ "point": section.point.to_array(), "outward": section.outward.to_array() })),
        "overlay": app.current_overlay().and(app.settings.overlay).map(|channel| channel.name()),
    })
}

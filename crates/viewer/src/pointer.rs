//! What the mouse does on the canvas.

use eframe::egui::{self, CursorIcon, PointerButton};
use snappick::glam::{DVec2, DVec3};

use crate::app::App;
use crate::commands::Tool;

const ORBIT_RADIANS_PER_PX: f64 = 0.006;
/// The wheel's travel that brings the eye e times nearer.
const ZOOM_PX: f64 = 250.0;
pub(crate) const HANDLE_RADIUS_PX: f32 = 11.0;
/// A lasso takes a new corner after this much travel.
const LASSO_STEP_PX: f64 = 3.0;

#[derive(Debug)]
pub(crate) struct Drag {
    pub(crate) kind: DragKind,
    last: DVec2,
}

#[derive(Debug)]
pub(crate) enum DragKind {
    Orbit { pivot: DVec3 },
    Pan { depth: f64 },
    Marquee { from: DVec2 },
    Lasso(Vec<DVec2>),
    Section,
}

impl Drag {
    /// What a marquee or lasso encloses.
    pub(crate) fn polygon(&self) -> Option<Vec<DVec2>> {
        let to = self.last;
        match &self.kind {
            DragKind::Marquee { from } => {
                Some(vec![*from, from.with_x(to.x), to, from.with_y(to.y)])
            }
            DragKind::Lasso(corners) => Some(corners.clone()),
            _ => None,
        }
    }
}

fn cursor_of(position: egui::Pos2) -> DVec2 {
    DVec2::new(position.x.into(), position.y.into())
}

impl App {
    /// Where the section's handle is on screen.
    pub(crate) fn handle_px(&self) -> Option<DVec2> {
        self.view.project(self.work.section.filter(|_| self.settings.tool == Tool::Section)?.point)
    }

    pub(crate) fn is_on_handle(&self, cursor: DVec2) -> bool {
        self.handle_px()
            .is_some_and(|handle| handle.distance(cursor) <= 1.3 * f64::from(HANDLE_RADIUS_PX))
    }

    /// The depth of the last hover, so that moving the camera waits for no pick.
    fn grip_depth(&self) -> f64 {
        let hovered = self.work.hover.part_and_point().map(|(_, point)| self.view.depth_of(point));
        let hovered = hovered.filter(|depth| *depth > 0.0 || !self.view.is_perspective());
        hovered.unwrap_or(self.view.depth_of(self.camera.target))
    }

    pub(crate) fn follow_pointer(&mut self, ui: &egui::Ui, response: &egui::Response) {
        let (pointer, modifiers) = ui.input(|input| (input.pointer.clone(), input.modifiers));
        let adds = modifiers.shift || modifiers.command;
        // The hover stays where the button went down, to become the pivot.
        let pressed_at = pointer.press_origin().filter(|_| response.is_pointer_button_down_on());
        self.cursor = pressed_at.or(response.hover_pos()).map(cursor_of);

        if let Some(from) = self.cursor.filter(|_| response.drag_started()) {
            let kind = self.drag_kind(from, response.drag_started_by(PointerButton::Primary));
            self.work.drag = Some(Drag { kind, last: from });
        }
        if let Some(mut drag) = self.work.drag.take() {
            if let Some(to) = pointer.latest_pos().map(cursor_of).filter(|to| *to != drag.last) {
                self.drag_to(&mut drag, to);
            }
            if response.dragged() {
                self.work.drag = Some(drag);
            } else if let Some(polygon) = drag.polygon() {
                self.ask_enclosed(polygon, adds);
            }
        } else if let Some(cursor) = response.interact_pointer_pos().filter(|_| response.clicked())
        {
            self.click(cursor, adds);
        } else if let Some(cursor) = self.cursor {
            let (scroll, pinch) =
                ui.input(|input| (input.smooth_scroll_delta().y, input.zoom_delta()));
            let factor = (-f64::from(scroll) / ZOOM_PX).exp() / f64::from(pinch);
            if factor != 1.0 {
                self.camera.zoom(self.view.unproject(cursor, self.grip_depth()), factor);
            }
        }
        self.update_view(*self.view.viewport());

        if let Some(cursor) = self.cursor {
            ui.ctx().set_cursor_icon(match self.work.drag.as_ref().map(|drag| &drag.kind) {
                Some(DragKind::Orbit { .. } | DragKind::Pan { .. } | DragKind::Section) => {
                    CursorIcon::Grabbing
                }
                _ if self.is_on_handle(cursor) => CursorIcon::Grab,
                _ if self.settings.tool == Tool::Select => CursorIcon::Default,
                _ => CursorIcon::Crosshair,
            });
        }
    }

    fn click(&mut self, position: egui::Pos2, adds: bool) {
        // While measuring, a label must not keep a point under it from being clicked.
        let mut labels = self.work.labels.iter().filter(|_| self.settings.tool == Tool::Select);
        let label = labels.find(|(_, rect)| rect.contains(position));
        self.work.measuring.list.chosen = label.map(|(index, _)| *index);
        if label.is_none() && !self.is_on_handle(cursor_of(position)) {
            self.work.clicks.push_back((cursor_of(position), adds));
        }
    }

    fn drag_kind(&self, from: DVec2, is_primary: bool) -> DragKind {
        match self.settings.tool {
            _ if !is_primary => DragKind::Pan { depth: self.grip_depth() },
            _ if self.is_on_handle(from) => DragKind::Section,
            Tool::Marquee => DragKind::Marquee { from },
            Tool::Lasso => DragKind::Lasso(vec![from]),
            _ => {
                let hovered = self.work.hover.part_and_point();
                DragKind::Orbit { pivot: hovered.map_or(self.camera.target, |(_, point)| point) }
            }
        }
    }

    fn drag_to(&mut self, drag: &mut Drag, to: DVec2) {
        let from = std::mem::replace(&mut drag.last, to);
        let view = &self.view;
        match &mut drag.kind {
            DragKind::Orbit { pivot } => {
                self.camera.orbit(*pivot, (to - from) * ORBIT_RADIANS_PER_PX)
            }
            DragKind::Pan { depth } => {
                self.camera.target += view.unproject(from, *depth) - view.unproject(to, *depth)
            }
            DragKind::Marquee { .. } => {}
            DragKind::Lasso(corners) => {
                if corners.last().is_none_or(|last| last.distance(to) >= LASSO_STEP_PX) {
                    corners.push(to);
                }
            }
            DragKind::Section => {
                let Some(section) = &mut self.work.section else { return };
                let (step, axis_px) =
                    (view.world_per_px(view.depth_of(section.point)), section.outward_px(view));
                let step = (step / axis_px.length()).min(section.most_step(&self.document));
                section.slide(&self.document.site, step * (to - from).dot(axis_px.normalize()));
            }
        }
    }
}

//! A picture of each snap mode, and of locks.

use anyhow::{Context, Result, bail, ensure};
use snappick::glam::{DVec2, DVec3};
use snappick::{Lock, Snap, SnapHit, SnapMode};

use super::Picture;
use super::canvas::{ANSWER, Canvas, GIVEN, SUPPORT};
use super::subjects::{Point, Subject, aim};

/// Wider than the default, so that the pointer can be drawn clear of the target that it finds.
const REGION_PX: u32 = 81;
/// From a target to a pointer that is near it.
const BESIDE_PX: DVec2 = DVec2::new(20.0, 20.0);
/// The straight pieces in which a fitted circle is drawn.
const ARC_STEPS: u32 = 96;

pub(super) fn all() -> Result<Vec<Picture>> {
    let modes = SnapMode::ALL.iter().chain([&SnapMode::Lock]);
    let of_modes =
        modes.map(|&mode| setup(mode).and_then(|it| it.draw(mode.name())).context(mode.name()));
    of_modes.chain([foot_on_lock().draw("lock_foot")]).collect()
}

/// The snaps that one picture shows.
struct Setup {
    subject: Subject,
    /// The mode that must answer each of them.
    kind: SnapMode,
    /// The pointer is drawn only for a single snap.
    cursors: Vec<DVec2>,
    anchor: Option<DVec3>,
    lock: Option<Lock>,
}

fn setup(mode: SnapMode) -> Result<Setup> {
    let on = |subject: Subject, points: &[Point]| Setup::on(subject, mode, points);
    let (wedge, column) = (Subject::wedge(), Subject::column());
    Ok(match mode {
        SnapMode::Vertex => on(wedge, &[[0.0, 2.2, 1.0]]).beside(),
        SnapMode::Edge => on(wedge, &[[-1.2, 0.0, 1.0]]).beside(),
        SnapMode::Face => on(wedge, &[[1.0, 1.6, 0.2]]),
        SnapMode::Midpoint => on(wedge, &[[0.0, 0.0, 1.0]]).beside(),
        SnapMode::Center => on(column, &[[1.39, 2.0, 0.8]]),
        SnapMode::Intersection => on(Subject::post(), &[[0.5, 0.6, 0.5]]).beside(),
        SnapMode::Perpendicular => on(wedge, &[[1.0, 1.6, 0.0]]).anchored([1.9, 3.1, 0.0]),
        SnapMode::FaceCenter => {
            on(wedge, &[[-1.0, 2.2, 0.0], [1.0, 1.6, 0.0], [2.0, 0.5, 0.0], [-0.2, 1.0, 1.0]])
        }
        SnapMode::Axis => on(column, &[[0.7, 0.3, 0.0]]),
        SnapMode::Silhouette => on(column, &[[1.43, 1.0, -0.72], [-1.43, 1.0, 0.72]]),
        SnapMode::Quadrant => {
            on(column, &[[1.6, 2.0, 0.0], [0.0, 2.0, 1.6], [-1.6, 2.0, 0.0], [0.0, 2.0, -1.6]])
        }
        SnapMode::Tangent => {
            on(column, &[[0.71, 2.0, 1.43], [0.71, 2.0, -1.43]]).anchored([3.6, 2.0, 0.0])
        }
        SnapMode::Keypoint => on(wedge, &[-2.0, -1.0, 0.0, 1.0, 2.0].map(|x| [x, 0.0, 1.0])),
        SnapMode::Lock => {
            let verge = wedge.snap(&aim([1.0, 1.6, 1.0], SnapMode::Edge))?;
            let past_its_end = on(wedge, &[[2.95, 0.43, 1.0]]).anchored(verge.point.into());
            Setup { lock: Lock::edge_of(&verge), ..past_its_end }
        }
        _ => bail!("it has no picture"),
    })
}

/// A corner, projected on to a vertical line.
fn foot_on_lock() -> Setup {
    let base = [2.0, 0.0, 1.0];
    let corner = Setup::on(Subject::wedge(), SnapMode::Vertex, &[[0.0, 2.2, 1.0]]);
    Setup { lock: Some(Lock::line(base, DVec3::Y)), ..corner.beside().anchored(base) }
}

impl Setup {
    fn on(subject: Subject, kind: SnapMode, points: &[Point]) -> Self {
        let cursors = points.iter().map(|&point| Subject::cursor_on(point)).collect();
        Self { subject, kind, cursors, anchor: None, lock: None }
    }

    fn beside(mut self) -> Self {
        self.cursors.iter_mut().for_each(|cursor| *cursor += BESIDE_PX);
        self
    }

    fn anchored(self, anchor: Point) -> Self {
        Self { anchor: Some(anchor.into()), ..self }
    }

    fn snap(&self, cursor: DVec2) -> Result<SnapHit> {
        // A lock cannot be asked for. It answers where a mode finds nothing, as `center` on a wedge.
        let mode = if self.kind == SnapMode::Lock { SnapMode::Center } else { self.kind };
        let mut snap =
            Snap::at(cursor).with_modes([mode]).with_region(REGION_PX, REGION_PX).with_divisions(4);
        if let Some(anchor) = self.anchor {
            snap = snap.with_anchor(anchor);
        }
        if let Some(lock) = self.lock {
            snap = snap.with_lock(lock);
        }
        let hit = self.subject.snap(&snap)?;
        ensure!(hit.kind == self.kind, "{} answered", hit.kind.name());
        Ok(hit)
    }

    /// Each answer is joined to the anchor, and to where it would be without its lock.
    fn draw(&self, name: &'static str) -> Result<Picture> {
        let hits: Vec<_> = self.cursors.iter().map(|&at| self.snap(at)).collect::<Result<_>>()?;
        let mut canvas = self.subject.canvas()?;
        hits.iter().for_each(|hit| draw_support(&mut canvas, hit));
        for hit in &hits {
            for given in self.anchor.into_iter().chain(hit.unlocked_point) {
                canvas.line(&[given, hit.point], GIVEN);
                canvas.dot(given, GIVEN);
            }
            canvas.dot(hit.point, ANSWER);
        }
        if let [cursor] = self.cursors[..] {
            canvas.pointer(cursor);
        }
        Ok((name, canvas.to_rgba()))
    }
}

/// The geometry that the hit reports with its point: an edge, an axis, a fitted circle or a normal.
fn draw_support(canvas: &mut Canvas, hit: &SnapHit) {
    use SnapMode::{Axis, Edge, Face, Intersection, Keypoint, Midpoint, Silhouette};
    if let Some(arc) = &hit.arc {
        let at = |step| arc.point_at(arc.span_radians * f64::from(step) / f64::from(ARC_STEPS));
        canvas.line(&Vec::from_iter((0..=ARC_STEPS).map(at)), SUPPORT);
    }
    match (hit.kind, hit.edge, hit.normal) {
        (Axis | Edge | Intersection | Keypoint | Midpoint | Silhouette, Some(edge), _) => {
            canvas.line(&edge, SUPPORT);
        }
        (Face, _, Some(normal)) => canvas.line(&[hit.point, hit.point + normal], SUPPORT),
        _ => {}
    }
}

//! Pictures of the modes for drawing tools, and of locks.

use anyhow::Result;
use snappick::glam::DVec3;
use snappick::{Lock, Snap, SnapMode};

use super::Picture;
use super::canvas::{ANSWER, GIVEN};
use super::subjects::{Point, Subject, aim};

pub(super) fn all() -> Result<Vec<Picture>> {
    use SnapMode::{
        Axis, Edge, FaceCenter, Keypoint, Perpendicular, Quadrant, Silhouette, Tangent, Vertex,
    };
    let (wedge, column) = (&Subject::wedge(), &Subject::column());
    let of_mode = |mode: SnapMode, subject: &Subject, anchor: Option<Point>, aims: &[Point]| {
        let snaps = aims.iter().map(|&at| aim(at, mode).with_divisions(4));
        picture(mode.name(), subject, anchor, snaps.collect())
    };
    let quarters = [-2.0, -1.0, 0.0, 1.0, 2.0].map(|x| [x, 0.0, 1.0]);
    let compass = [[1.6, 0.0], [0.0, 1.6], [-1.6, 0.0], [0.0, -1.6]].map(|[x, z]| [x, 2.0, z]);
    let plumb = aim([0.0, 2.2, 1.0], Vertex).with_lock(Lock::line([2.0, 0.0, 1.0], DVec3::Y));
    let verge = wedge.snap(&aim([1.0, 1.6, 1.0], Edge))?;
    let extension = Lock::edge_of(&verge).map(|lock| aim([3.3, 0.22, 1.0], Edge).with_lock(lock));
    [
        of_mode(
            FaceCenter,
            wedge,
            None,
            &[[-1.0, 2.2, 0.0], [1.0, 1.6, 0.0], [2.0, 0.5, 0.0], [-0.2, 1.0, 1.0]],
        ),
        of_mode(Axis, column, None, &[[0.0, 0.6, 0.0]]),
        of_mode(Silhouette, column, None, &[[1.43, 1.0, -0.72], [-1.43, 1.0, 0.72]]),
        of_mode(Quadrant, column, None, &compass),
        of_mode(Tangent, column, Some([3.6, 2.0, 0.0]), &[[0.71, 2.0, 1.43], [0.71, 2.0, -1.43]]),
        of_mode(Keypoint, wedge, None, &quarters),
        of_mode(Perpendicular, wedge, Some([1.9, 3.1, 0.0]), &[[1.0, 1.6, 0.0]]),
        picture("lock", wedge, Some([2.0, 0.0, 1.0]), vec![plumb]),
        picture("extension", wedge, Some(verge.point.into()), extension.into_iter().collect()),
    ]
    .into_iter()
    .collect()
}

/// Each answer is joined to the anchor, and to where it would be without its lock.
fn picture(
    name: &'static str,
    subject: &Subject,
    anchor: Option<Point>,
    snaps: Vec<Snap>,
) -> Result<Picture> {
    let (mut canvas, anchor) = (subject.canvas()?, anchor.map(DVec3::from));
    for snap in snaps {
        let hit = subject.snap(&match anchor {
            Some(anchor) => snap.with_anchor(anchor),
            None => snap,
        })?;
        if let (SnapMode::Axis, Some(axis)) = (hit.kind, hit.edge) {
            canvas.line(&axis, ANSWER);
        }
        for given in anchor.into_iter().chain(hit.unlocked_point) {
            canvas.line(&[given, hit.point], GIVEN);
            canvas.dot(given, GIVEN);
        }
        canvas.dot(hit.point, ANSWER);
    }
    Ok((name, canvas.to_rgba()))
}

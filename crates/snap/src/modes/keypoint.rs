//! The ends of what the clip planes leave of a straight edge, and the points that divide it equally.

use pick_geometry::shape::Edge;
use pick_scene::stage::Sought;

use crate::SnapMode;
use crate::answer::Answer;
use crate::search::Search;

pub(super) fn snap(search: &mut Search<'_>) -> Option<Answer> {
    let (screen, divisions) = (search.screen, f64::from(search.request.divisions));
    search.nearest_on_edges(SnapMode::Keypoint, Sought::Edges, |edge: &Edge| {
        let ends = edge.whole.unwrap_or(edge.ends).map(|end| screen.window.in_window(end));
        let in_region = screen.clip(ends).filter(|_| !edge.is_chord).into_iter();
        let points = in_region.flat_map(move |[from, to]| {
            (from * divisions).floor() as u32..=(to * divisions).ceil() as u32
        });
        points.map(move |point| f64::from(point) / divisions)
    })
}

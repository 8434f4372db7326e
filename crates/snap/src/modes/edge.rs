//! The visible point of an edge nearest the cursor.

use pick_core::CircularArc;
use pick_geometry::shape::Edge;
use pick_scene::stage::{Placed, Sought};

use crate::SnapMode;
use crate::answer::Answer;
use crate::candidate::{Candidate, Contest};
use crate::search::Search;
use crate::visible_points::VisiblePoints;

pub(super) fn snap(search: &mut Search<'_>) -> Option<Answer> {
    search.nearest_first(Sought::Edges, |search, nearby| {
        let (screen, mut edges, mut visible) =
            (search.screen, Vec::new(), VisiblePoints::default());
        nearby.edges(|features, cut| {
            if visible.add(&screen, &cut, edges.len()) {
                edges.push((features, cut.edge));
            }
        });
        let own = nearest(search, visible, |index| {
            let (features, edge) = edges[index];
            (&features.placed, edge, features.arc(edge.curve))
        });
        search.or_between_items(own, |search, window| {
            let faces = nearby.faces(window, &mut search.cover, |_| true);
            let crossings = nearby.crossings(window, &faces, &mut search.cover);
            let mut visible = VisiblePoints::default();
            for (index, crossing) in crossings.iter().enumerate() {
                visible.add(&screen, &crossing.piece, index);
            }
            nearest(search, visible, |index| {
                let (crossing, budget) = (&crossings[index], &nearby.tracer.budget);
                let arc = crossing.arc(nearby.tracer, window).map(|(_, arc)| arc);
                (crossing.faces[0].placed, crossing.whole(screen.view(), budget).edge, arc)
            })
        })
    })
}

/// `edge` gives the whole edge for each of the numbers in `visible`, with its instance and any arc.
fn nearest<'n>(
    search: &mut Search<'_>,
    mut visible: VisiblePoints,
    edge: impl Fn(usize) -> (&'n Placed<'n>, Edge, Option<CircularArc>),
) -> Option<Answer> {
    let mut contest = Contest::within(search.ring_px[1]);
    while let Some((index, point)) = visible.next(&mut search.occlusion, contest.limit_px) {
        let (placed, edge, arc) = edge(index);
        if placed.is_cut_out(point) {
            visible.pass_last();
            continue;
        }
        let candidate = Candidate::new(&search.screen, placed, point)
            .map(|found| found.on_edge(&edge).on_arc(arc));
        if let Some(candidate) = candidate.filter(|candidate| search.accepts(candidate)) {
            contest.enter(&search.screen, candidate);
        }
    }
    search.answer(SnapMode::Edge, &contest)
}

//! Points of true circles, each given by its direction from the centre, as `quadrant` and `tangent`
//! offer them. One counts where its spoke passes through a visible point of a chord.

use glam::DVec3;
use pick_core::CircularArc;
use pick_scene::stage::{CutEdge, Placed, Sought, Work};
use smallvec::SmallVec;

use crate::SnapMode;
use crate::answer::Answer;
use crate::candidate::Candidate;
use crate::screen::Screen;
use crate::search::Search;

/// Of a chord. An arc that ends on an axis misses it by less, as rounding has moved its centre.
const ON_END_SHARE: f64 = 0.01;

/// Unit directions in a circle's plane.
pub(super) type Spokes = SmallVec<[DVec3; 6]>;

pub(super) fn nearest(
    search: &Search<'_>,
    kind: SnapMode,
    spokes: impl Fn(&CircularArc) -> Spokes,
) -> Option<Answer> {
    let region = search.screen;
    search.widened_for_facets().nearest_first(Sought::Rims, |search, nearby| {
        let screen = search.screen;
        let on_chord = |placed, chord: CutEdge, arc: CircularArc| {
            nearby.tracer.budget.spend(Work::Clipping, 1);
            let found = spokes(&arc)
                .into_iter()
                .filter_map(move |spoke| candidate(&screen, placed, &chord, &arc, spoke));
            found.filter(move |own| region.contains(own.point) || region.contains(own.touch))
        };
        let mut candidates = Vec::new();
        nearby.edges(|features, chord| {
            if let Some(arc) = features.arc(chord.edge.curve) {
                candidates.extend(on_chord(&features.placed, chord, arc));
            }
        });
        let own = search.nearest_visible(kind, &candidates);
        search.or_between_items(own, |search, window| {
            let faces = nearby.faces(window, &mut search.cover, |placed| placed.may_be_round());
            let mut candidates = Vec::new();
            for crossing in nearby.crossings(window, &faces, &mut search.cover) {
                if let Some((placed, arc)) = (!nearby.tracer.budget.cuts_short())
                    .then(|| crossing.arc(nearby.tracer, window))
                    .flatten()
                {
                    candidates.extend(on_chord(placed, crossing.piece, arc));
                }
            }
            search.nearest_visible(kind, &candidates)
        })
    })
}

fn candidate<'n>(
    screen: &Screen<'_>,
    placed: &'n Placed<'n>,
    chord: &CutEdge,
    arc: &CircularArc,
    spoke: DVec3,
) -> Option<Candidate<'n>> {
    let [from, to] = chord.edge.ends.map(|end| arc.normal.cross(spoke).dot(end - arc.center));
    let share = Some(from / (from - to))
        .filter(|share| (-ON_END_SHARE..=1.0 + ON_END_SHARE).contains(share))?;
    let drawn = Candidate::along(screen, placed, chord, share.clamp(0.0, 1.0))?;
    let is_on_this_side = spoke.dot(drawn.point - arc.center) > 0.0;
    let on_circle =
        Candidate { edge: None, ..drawn }.standing_for(screen, arc.center + spoke * arc.radius);
    on_circle.filter(|_| is_on_this_side).map(|own| own.on_arc(Some(*arc)))
}

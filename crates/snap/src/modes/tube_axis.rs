//! The axes of tubes, which `center` offers wherever the tube shows.

use glam::DVec3;
use pick_core::rank::TIE_PX;
use pick_geometry::order::sort_rising;
use pick_geometry::segment;
use pick_geometry::shape::Edge;
use pick_geometry::tolerance::TUBE_SKIN_SHARE;
use pick_scene::stage::{CutEdge, InstanceKey, Placed, Work};

use crate::candidate::Candidate;
use crate::nearby::Nearby;
use crate::offsets::whole_offsets;
use crate::screen::Screen;
use crate::search::Search;

/// A point of a surface that shows in the region.
#[derive(Clone, Copy)]
struct Seen {
    instance: InstanceKey,
    point: DVec3,
}

/// The point nearest the cursor on one segment of a tube's axis.
struct AxisPoint<'n> {
    candidate: Candidate<'n>,
    ends: [DVec3; 2],
    radius: f64,
}

impl<'n> AxisPoint<'n> {
    /// On a piece that the clip planes leave of the segment between `ends`.
    fn new(
        screen: &Screen<'_>,
        placed: &'n Placed<'n>,
        axis: &CutEdge,
        ends: [DVec3; 2],
        radius: f64,
    ) -> Option<Self> {
        let point = screen.nearest_on(axis.drawn_ends());
        Some(Self {
            candidate: Candidate::new(screen, placed, point)?.on_edge(&axis.edge),
            ends,
            radius,
        })
    }

    fn is_under(&self, seen: &Seen) -> bool {
        seen.instance == self.candidate.placed.key()
            && segment::distance(self.ends, seen.point) <= TUBE_SKIN_SHARE * self.radius
    }

    /// A tube thinner than a pixel may be met by no ray. Then only its own skin may hide its axis.
    fn shows_bare(&self, search: &Search<'_>) -> bool {
        let (screen, Candidate { placed, point, .. }) = (&search.screen, self.candidate);
        let lifted = screen.lift(screen.window.in_window(point));
        screen.contains(point)
            && search
                .occlusion
                .surface_before(lifted)
                .is_none_or(|s| s.placed.key() == placed.key())
    }
}

/// The nearest axis around which its tube shows, and those that tie with it. Rays go
/// out from the cursor only until they meet that tube.
pub(super) fn nearest<'n>(search: &Search<'_>, nearby: &'n Nearby<'n>) -> Vec<Candidate<'n>> {
    let (screen, budget, mut points) = (&search.screen, &nearby.tracer.budget, Vec::new());
    for placed in &nearby.instances {
        let Some((axis, radius)) = placed.tube() else { continue };
        let clip = placed.clip_of_box().unwrap_or_default();
        for ends in axis {
            let pieces = CutEdge::pieces(screen.view(), &clip, Edge::line(ends));
            points.extend(
                pieces.filter_map(|axis| AxisPoint::new(screen, placed, &axis, ends, radius)),
            );
        }
    }
    budget.spend(Work::Placing, points.len());
    points.retain(|point| search.accepts(&point.candidate));
    sort_rising(&mut points, |point| point.candidate.distance_px);

    let mut unseen = whole_offsets(screen, nearby.reach_px, |_| false)
        .take_while(|_| !budget.cuts_short())
        .filter_map(|offset_px| search.occlusion.surface_at(offset_px))
        .map(|(surface, ray)| Seen { instance: surface.placed.key(), point: surface.point(&ray) });
    let (mut seen, mut candidates) = (Vec::<Seen>::new(), Vec::new());
    let mut limit_px = nearby.reach_px + TIE_PX;
    for point in points {
        if point.candidate.distance_px > limit_px {
            break;
        }
        let on_skin = (seen.iter().copied().find(|seen| point.is_under(seen))).or_else(|| {
            unseen.by_ref().inspect(|&new| seen.push(new)).find(|new| point.is_under(new))
        });
        match on_skin {
            Some(on_skin) => candidates.push(point.candidate.touching(on_skin.point)),
            None if point.shows_bare(search) => candidates.push(point.candidate),
            None => continue,
        }
        limit_px = candidates[0].distance_px + TIE_PX;
    }
    candidates
}

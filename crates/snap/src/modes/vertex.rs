//! Where curves end or meet, the tips of cones, and drawn points.

use pick_scene::stage::{Sought, Work, is_made_by_seams};

use crate::SnapMode;
use crate::answer::Answer;
use crate::candidate::Candidate;
use crate::cloud::nearest_points;
use crate::nearby::Nearby;
use crate::search::Search;

pub(super) fn snap(search: &mut Search<'_>) -> Option<Answer> {
    search.nearest_first(Sought::Corners, nearest)
}

fn nearest<'a>(search: &mut Search<'a>, nearby: &Nearby<'a>) -> Option<Answer> {
    let (screen, mut candidates) = (search.screen, Vec::new());
    for features in &nearby.features {
        let mut add =
            |point| candidates.extend(Candidate::in_region(&screen, &features.placed, point));
        features.vertices(&nearby.window, nearby.depths, &mut add);
        // Where a clip plane ends an edge, the chain ends or meets the section's outline.
        if !features.clip.is_empty() {
            features.edges(&nearby.window, nearby.depths, |cut| {
                nearby.tracer.budget.spend(Work::Placing, 1);
                (0..2).filter(|&end| cut.is_cut[end]).for_each(|end| add(cut.edge.ends[end]));
            });
        }
    }
    candidates.extend(nearest_points(search, nearby));
    nearby.tracer.budget.spend(Work::Placing, nearby.features.len() + candidates.len());
    search.nearest_that(SnapMode::Vertex, &candidates, |occlusion, vertex| {
        let own = || {
            nearby.features.iter().find(|features| std::ptr::eq(&features.placed, vertex.placed))
        };
        occlusion.is_visible(vertex.point)
            && own().is_none_or(|own| {
                !is_made_by_seams(nearby.tracer, own, &screen.window, vertex.point)
            })
    })
}

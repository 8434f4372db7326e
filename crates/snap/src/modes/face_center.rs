//! The centroid of what the clip planes leave of a flat face, or of a cap. It may lie in a hole.

use glam::DVec3;
use pick_geometry::polygon;
use pick_scene::stage::{FaceCentre, Placed, Sought, Work};

use crate::SnapMode;
use crate::answer::Answer;
use crate::candidate::{Candidate, Face};
use crate::search::Search;

pub(super) fn snap(search: &mut Search<'_>) -> Option<Answer> {
    search.nearest_first(Sought::FaceCentres, |search, nearby| {
        let (tracer, mut candidates) = (nearby.tracer, Vec::new());
        for features in nearby.features.iter().take_while(|_| !tracer.budget.cuts_short()) {
            for FaceCentre { point, triangle } in tracer.face_centres(features) {
                candidates.extend(candidate(
                    search,
                    &features.placed,
                    Face::Triangle(triangle),
                    point,
                ));
            }
        }
        let capped = nearby.instances.iter().filter(|placed| placed.may_have_caps());
        for placed in capped.take_while(|_| !tracer.budget.cuts_short()) {
            for (plane, cap) in placed.caps() {
                tracer.budget.spend(Work::Ray, 2 * cap.pieces.len());
                let centre = cap
                    .moments()
                    .centroid()
                    .and_then(|point| candidate(search, placed, Face::Cap(-plane.normal()), point));
                candidates
                    .extend(centre.map(|own| own.touching(polygon::inner_point(&cap.pieces[0]))));
            }
        }
        search.nearest_that(SnapMode::FaceCenter, &candidates, |occlusion, centre| {
            occlusion.is_visible(centre.point)
        })
    })
}

fn candidate<'n>(
    search: &Search<'_>,
    placed: &'n Placed<'n>,
    face: Face,
    point: DVec3,
) -> Option<Candidate<'n>> {
    let centre = Candidate::in_region(&search.screen, placed, point)?;
    search.draws(placed, face, point).then(|| centre.on_face(face))
}

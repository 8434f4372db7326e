//! The parts whose centres may show in a window, although their rims are outside it.

use std::ops::ControlFlow;

use pick_core::Plane;
use pick_geometry::bvh::{Beam, Near, Probe};
use pick_geometry::clip::Planes;
use pick_geometry::parts::{Division, MAX_RADIUS_PER_LENGTH};
use pick_geometry::{Aabb, Block};

use super::budget::Work;
use super::lookout::{Lookout, is_cut_away, passes_through};
use super::outlook::Outlook;
use super::placed::Placed;
use super::veil::Veil;
use crate::tracing::Scope;

impl<'a, V: Veil> Lookout<'_, 'a, V> {
    pub(super) fn find_centres(&mut self) -> ControlFlow<()> {
        let (stage, Outlook { window, depths, .. }) = (self.tracer.stage, self.outlook);
        let near = Near { inner: Beam::of(&window), diagonals: MAX_RADIUS_PER_LENGTH as f32 };
        let sides: Planes = window.side_planes().collect();
        stage.walk(&near, depths, |placed, far| {
            self.tracer.budget.spend(Work::Branch, 1);
            if !placed.is_callback() && self.find_centres_of(placed, &sides).is_break() {
                *far = f64::NEG_INFINITY;
            }
        });
        self.go_on()
    }

    /// `sides` are the window's.
    fn find_centres_of(&mut self, placed: &Placed<'a>, sides: &[Plane]) -> ControlFlow<()> {
        let (mesh, Outlook { window, depths, .. }) = (placed.mesh(), self.outlook);
        let look_at = |lookout: &mut Self, scope: Scope, bounds: Aabb, reach: f32| {
            let in_world = |bounds| Block::of(&bounds).transformed(placed.world_from_mesh());
            let margin = placed.mesh().padding();
            let zone = in_world(bounds.grown(f64::from(reach) + margin));
            lookout.tracer.budget.spend(Work::Glance, 2);
            if is_cut_away(&zone, sides)
                || lookout.is_known(placed, scope, None) && !placed.has_clip_planes()
                || placed
                    .clip_in_view()
                    .is_none_or(|clip| is_cut_away(&in_world(bounds), &clip.planes))
                || lookout.veil.hides_block(&zone)
                || lookout.veil.hides_block_everywhere(&in_world(bounds.grown(margin)))
            {
                return;
            }
            lookout.add(placed, scope, None);
            // A scan's sections are not those of its parts.
            let is_scan = mesh.parts().is_some_and(|parts| parts.division != Division::Designed);
            for (number, plane) in lookout.sections_of(placed) {
                if !is_scan
                    && passes_through(bounds.span(&plane.in_frame(placed.world_from_mesh())))
                {
                    lookout.add(placed, scope, Some((number, plane)));
                }
            }
        };
        match self.tracer.parts(placed) {
            None => mesh
                .centre_reach()
                .into_iter()
                .for_each(|reach| look_at(self, Scope::Whole, mesh.bounds(), reach)),
            Some(parts) => {
                let beam = Beam::of(&window).transformed(&placed.world_from_mesh().inverse());
                _ = parts.round.meets(&beam, depths, |leaf| {
                    let part = &parts.parts()[leaf.start];
                    look_at(
                        self,
                        Scope::Part(leaf.start as u32),
                        part.bounds(),
                        part.centre_reach.unwrap_or(0.0),
                    );
                    self.go_on().is_break()
                });
            }
        }
        self.go_on()
    }
}

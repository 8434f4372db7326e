//! What may show of faces in a window, for the targets that lie on no edge.

use std::ops::ControlFlow;

use glam::DVec3;
use pick_geometry::parts::Parts;
use pick_geometry::triangle;

use super::budget::Work;
use super::glimpse::Glimpse;
use super::lookout::Lookout;
use super::outlook::Sought;
use super::veil::Veil;
use crate::tracing::Scope;

impl<'a, V: Veil> Lookout<'_, 'a, V> {
    /// Sights an instance, or its parts, by the box alone.
    pub(super) fn find_boxes(&mut self, glimpse: &Glimpse<'_, 'a>, parts: Option<&Parts>) {
        let placed = &glimpse.placed;
        match parts {
            _ if placed.triangles().is_empty() || !self.tracer.has_faces(placed) => {}
            Some(parts) => {
                _ = self.leaves(
                    glimpse,
                    &parts.designed,
                    |_| true,
                    |lookout, leaf| {
                        lookout.add(placed, Scope::Part(leaf.start as u32), None);
                        ControlFlow::Continue(())
                    },
                );
            }
            None => self.add(placed, Scope::Whole, None),
        }
    }

    /// Lists the triangles of an instance that hold what is sought.
    pub(super) fn find_triangles(
        &mut self,
        glimpse: &Glimpse<'_, 'a>,
        instance: usize,
    ) -> ControlFlow<()> {
        let (placed, sought, window) = (&glimpse.placed, self.outlook.sought, self.outlook.window);
        let may_hold = || match sought {
            Sought::Contours => !self.tracer.has_faces(placed) || placed.may_be_round(),
            _ => self.tracer.has_faces(placed),
        };
        if placed.triangles().is_empty() || !may_hold() {
            return ControlFlow::Continue(());
        }
        let smooth_cosine = placed.smooth_cosine();
        let holds = |corners @ [a, b, c]: [DVec3; 3]| {
            let normal = (b - a).cross(c - a);
            if let Sought::FeetOnFaces(anchor) = sought {
                let normal = normal.normalize_or_zero();
                return triangle::touches(
                    corners,
                    normal,
                    anchor - normal * normal.dot(anchor - a),
                    placed.noise(),
                );
            }
            // Both triangles at a contour lean from the line of sight by less than they may fold.
            let sight = window.view().sight_to(a);
            normal.cross(sight).length_squared()
                >= smooth_cosine.powi(2) * normal.length_squared() * sight.length_squared()
        };
        self.leaves(
            glimpse,
            &placed.mesh().tree,
            |_| true,
            |lookout, run| {
                lookout.tracer.budget.spend(Work::Branch, run.len());
                lookout.tried_triangles += run.len();
                let found = run
                    .map(|index| index as u32)
                    .filter(|&index| holds(placed.world_triangle(index)));
                lookout.sight.triangles.extend(found.map(|index| (instance, index)));
                ControlFlow::Continue(())
            },
        )
    }
}

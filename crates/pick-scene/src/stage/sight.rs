//! What must be traced for a window: the instances that may show there, and those of their parts
//! and sections of which something does.

use std::collections::hash_map::Entry;
use std::hash::BuildHasher;
use std::ops::{ControlFlow, Range};

use glam::DVec3;
use pick_core::Window;
use pick_geometry::bvh::{Beam, Next};
use pick_geometry::parts::{Division, Parts};
use pick_geometry::triangle::Sides;
use pick_geometry::{Block, projected};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::budget::{Work, tracing_cost};
use super::features::InstanceFeatures;
use super::glimpse::Glimpse;
use super::lookout::{Lookout, Sight, passes_through};
use super::outlook::{Outlook, Sought};
use super::placed::Placed;
use super::shown::is_one_item;
use super::tracer::Tracer;
use super::veil::{Unveiled, Veil};
use super::walk::Reached;
use crate::tracing::{Scope, Tracing};

/// The veil is no longer asked about a shape that has taken one in this many of what its tracing costs.
const PATIENCE_PARTS: u64 = 16;
/// The corners of a mesh of no more triangles cost less to hold against the veil than its box does.
const MAX_UNBOXED_TRIANGLES: usize = 64;

impl<'a> Sight<'a> {
    /// `None` if there is more than the outlook's limit or the budget allows.
    pub fn of(tracer: &Tracer<'a>, outlook: &Outlook<'_>, veil: &mut impl Veil) -> Option<Self> {
        let mut lookout = Lookout::new(tracer, *outlook, veil);
        lookout.look().is_continue().then_some(lookout.sight)
    }
}

/// The features with an edge in a window, hidden or not. None if the budget ends first.
pub(super) fn features_in<'a>(
    tracer: &Tracer<'a>,
    window: Window<'_>,
    depths: [f64; 2],
) -> Vec<InstanceFeatures<'a>> {
    let outlook = Outlook { window, depths, sought: Sought::Edges, limit: usize::MAX };
    let sight = Sight::of(tracer, &outlook, &mut Unveiled).unwrap_or_default();
    sight
        .sightings
        .iter()
        .map(|sighting| tracer.features(sighting))
        .chain(sight.cap_creases)
        .collect()
}

impl<'a, V: Veil> Lookout<'_, 'a, V> {
    fn look(&mut self) -> ControlFlow<()> {
        self.find_instances()?;
        let outlook = self.outlook;
        let skips_scans =
            self.outlook.sought == Sought::Meetings && is_one_item(self.sight.instances.iter());
        for index in 0..self.sight.instances.len() {
            let placed = self.sight.instances[index];
            let parts = self.tracer.parts(&placed);
            if skips_scans && parts.as_ref().is_some_and(|p| p.division == Division::NoisyScan) {
                continue;
            }
            let Some(glimpse) = Glimpse::new(self.tracer, &placed, &outlook) else { continue };
            match (outlook.sought, parts) {
                (Sought::Contours | Sought::FeetOnFaces(_), _) => {
                    self.find_triangles(&glimpse, index)?;
                    continue;
                }
                (Sought::FaceCentres, parts) => {
                    self.find_boxes(&glimpse, parts.as_deref());
                    continue;
                }
                (_, Some(parts)) => self.find_parts(&glimpse, &parts)?,
                (_, None) => self.find_whole(&glimpse)?,
            }
            self.find_sections(&glimpse)?;
            self.find_cap_creases(&glimpse);
        }
        if self.outlook.sought == Sought::Circles {
            // A narrower window would find nearly as many.
            self.outlook.limit = usize::MAX;
            self.find_centres()?;
        }
        self.go_on()
    }

    fn find_instances(&mut self) -> ControlFlow<()> {
        let (stage, window) = (self.tracer.stage, self.outlook.window);
        // By a hash of where they lie: one instance, and its index unless it is hidden.
        let mut places: FxHashMap<u64, (Placed<'a>, Option<usize>)> = FxHashMap::default();
        let mut nodes = 0;
        stage.descend(&Beam::of(&window), self.outlook.depths, |reached| {
            let placed = match reached {
                Reached::Node(block) => {
                    return self.at_node(&block, window.view().split_planes().0, &mut nodes);
                }
                Reached::Instance(placed) if placed.is_callback() => return Next::Onward,
                Reached::Instance(placed) => placed,
            };
            self.tracer.budget.spend(Work::Placing, 2);
            let (block, instances) = (placed.block(), &mut self.sight.instances);
            let place = FxBuildHasher.hash_one(block.centre.to_array().map(f64::to_bits));
            match places.entry(place) {
                Entry::Occupied(known) if known.get().0.is_copy_of(&placed) => {
                    if let Some(seen) = known.get().1.map(|index| &mut instances[index])
                        && placed.tie_order() < seen.tie_order()
                    {
                        *seen = placed;
                    }
                }
                entry => {
                    let is_few_corners = self.outlook.sought == Sought::Corners
                        && placed.mesh().len() <= MAX_UNBOXED_TRIANGLES;
                    let shows = placed.clip_in_view().is_some()
                        && (is_few_corners || !self.veil.hides_block(&block));
                    entry.insert_entry((placed, shows.then_some(instances.len())));
                    instances.extend(shows.then_some(placed));
                }
            }
            self.next()
        })
    }

    /// Whether what is sought rules out a scope, for want of arcs.
    fn is_passed_over(&self, placed: &Placed<'_>, parts: Option<&Parts>, scope: Scope) -> bool {
        self.outlook.sought.needs_arcs()
            && match (scope, parts) {
                (Scope::Whole, None) => placed.mesh().centre_reach().is_none(),
                (Scope::Part(part), Some(parts)) => {
                    parts.parts()[part as usize].centre_reach.is_none()
                }
                _ => scope != Scope::Whole,
            }
    }

    /// Without patience, what is hidden shows too.
    fn shows(
        &mut self,
        glimpse: &Glimpse<'_, 'a>,
        primitive: (u32, Sides),
        has_patience: bool,
    ) -> bool {
        if has_patience {
            glimpse.shows(primitive, self.veil)
        } else {
            glimpse.shows(primitive, &mut Unveiled)
        }
    }

    fn find_whole(&mut self, glimpse: &Glimpse<'_, 'a>) -> ControlFlow<()> {
        let (placed, mesh) = (&glimpse.placed, glimpse.placed.mesh());
        if self.is_passed_over(placed, None, Scope::Whole) {
            return ControlFlow::Continue(());
        }
        let authored =
            mesh.traceable().count() - mesh.authored_edges().len()..mesh.traceable().count();
        let budget = &self.tracer.budget;
        let patience = budget.spent_on_search() + tracing_cost(mesh.len()) / PATIENCE_PARTS;
        let mut look_at = |lookout: &mut Self, mut run: Range<usize>| {
            let has_patience = budget.spent_on_search() <= patience;
            if run.any(|index| lookout.shows(glimpse, (index as u32, Sides::ALL), has_patience)) {
                lookout.add(placed, Scope::Whole, None);
                return ControlFlow::Break(());
            }
            ControlFlow::Continue(())
        };
        if look_at(self, authored).is_break() || mesh.kind().vertex_count() == 1 {
            return self.go_on();
        }
        self.leaves(glimpse, &mesh.tree, |_| true, &mut look_at)
    }

    fn find_parts(&mut self, glimpse: &Glimpse<'_, 'a>, parts: &Parts) -> ControlFlow<()> {
        let placed = &glimpse.placed;
        if self.outlook.sought.needs_arcs() && !parts.has_round_parts() {
            return ControlFlow::Continue(());
        }
        let (budget, mut unknown) = (&self.tracer.budget, parts.parts().len());
        // What each part has taken so far, until it is sighted.
        let mut efforts: FxHashMap<u32, Option<u64>> = FxHashMap::default();
        let mut before = budget.spent_on_search();
        let (tree, leaves_per_piece) = match &parts.tips {
            Some(tips) if glimpse.seeks_only_corners() => (tips, 2),
            _ => (&parts.marked, 1),
        };
        let look_at = |lookout: &mut Self, leaf: Range<usize>| {
            let piece = &parts.pieces()[leaf.start / leaves_per_piece];
            let (scope, entry) =
                (Scope::Part(piece.part), efforts.entry(piece.part).or_insert(Some(0)));
            if let Some(effort) = *entry {
                let patience = tracing_cost(parts.parts()[piece.part as usize].weight as usize)
                    / PATIENCE_PARTS;
                let taken = || effort + budget.spent_on_search() - before;
                let shows = !lookout.is_passed_over(placed, Some(parts), scope)
                    && piece
                        .marked_sides()
                        .any(|member| lookout.shows(glimpse, member, taken() <= patience));
                *entry = (!shows).then(taken);
                if shows {
                    lookout.add(placed, scope, None);
                    unknown -= 1;
                }
            }
            before = budget.spent_on_search();
            if unknown == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        self.leaves(glimpse, tree, |_| true, look_at)
    }

    fn find_sections(&mut self, glimpse: &Glimpse<'_, 'a>) -> ControlFlow<()> {
        let (placed, mesh) = (&glimpse.placed, glimpse.placed.mesh());
        let parts = mesh.parts().map(|parts| &**parts);
        for (number, in_world) in self.sections_of(placed) {
            let plane = in_world.in_frame(placed.world_from_mesh());
            let wall = glimpse.clip.wall(plane);
            let is_cut = |block: &Block| passes_through(block.span(&plane));
            self.leaves(glimpse, &mesh.tree, is_cut, |lookout, run| {
                for (triangle, ends) in run.filter_map(|index| glimpse.cut(index as u32, &plane)) {
                    let scope = Tracer::scope_of(placed, triangle);
                    if !lookout.is_known(placed, scope, Some(number))
                        && !lookout.is_passed_over(placed, parts, scope)
                        && glimpse.shows_what_is_left(&wall.bounds, ends, lookout.veil)
                    {
                        lookout.add(placed, scope, Some((number, in_world)));
                        if scope == Scope::Whole {
                            return ControlFlow::Break(());
                        }
                    }
                }
                ControlFlow::Continue(())
            })?;
        }
        ControlFlow::Continue(())
    }

    fn find_cap_creases(&mut self, glimpse: &Glimpse<'_, 'a>) {
        let (placed, budget) = (glimpse.placed, &self.tracer.budget);
        let is_sought = placed.may_have_caps()
            && self.tracer.linework.has_crossings()
            && !self.outlook.sought.needs_arcs();
        let Some(clip) = is_sought
            .then(|| placed.clip_of_box())
            .flatten()
            .filter(|clip| clip.all_planes().count() > 1)
        else {
            return;
        };
        // Their ends are not known yet, so corners too are sought all along them.
        let window = &self.outlook.window;
        let shows = |ends: [DVec3; 2]| {
            projected::clip(window, ends.map(|end| glimpse.in_window(end))).is_some()
        };
        let creases = placed.cap_creases(&clip, budget, shows);
        if !creases.is_empty() {
            budget.spend(Work::Ray, 4 * creases.len());
            let (shape, world_from_shape) =
                (Tracing::plain(placed.mesh()).lines(creases).into(), *placed.world_from_mesh());
            self.sight.cap_creases.push(InstanceFeatures {
                placed,
                clip,
                shape,
                world_from_shape,
                culls: false,
            });
        }
    }
}

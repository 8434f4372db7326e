//! The state of one look for what may show in a window, and the walk of a tree under its veil.

use std::ops::{ControlFlow, Range};

use pick_core::Plane;
use pick_geometry::Block;
use pick_geometry::bvh::{Branch, Bvh, Next};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::budget::Work;
use super::features::InstanceFeatures;
use super::glimpse::Glimpse;
use super::outlook::Outlook;
use super::placed::{InstanceKey, Placed};
use super::tracer::{Sighting, Tracer};
use super::veil::{UNVEILED_NODES, Veil};
use crate::MeshKind;
use crate::tracing::{EdgeRule, Scope};

/// So many triangles that are only tried count as one sighting against the limit.
const TRIANGLES_PER_SIGHTING: usize = 256;

/// What may show in a window.
#[derive(Debug, Default)]
pub struct Sight<'a> {
    /// With features there or without. Of copies in one place, only the one that is seen.
    pub instances: Vec<Placed<'a>>,
    /// What must be traced of them.
    pub sightings: Vec<Sighting<'a>>,
    /// If triangles are sought: those, each with its index in `instances`.
    pub triangles: Vec<(usize, u32)>,
    /// Where the caps of an instance meet each other. These need no tracing.
    pub cap_creases: Vec<InstanceFeatures<'a>>,
}

/// Fills a sight.
pub(super) struct Lookout<'l, 'a, V> {
    pub(super) tracer: &'l Tracer<'a>,
    pub(super) outlook: Outlook<'l>,
    pub(super) veil: &'l mut V,
    pub(super) sight: Sight<'a>,
    /// How many triangles were looked at for [`Sight::triangles`].
    pub(super) tried_triangles: usize,
    /// Each sighting's instance, scope and section, by that plane's number.
    known: FxHashSet<(InstanceKey, Scope, Option<usize>)>,
}

impl<'l, 'a, V: Veil> Lookout<'l, 'a, V> {
    pub(super) fn new(tracer: &'l Tracer<'a>, outlook: Outlook<'l>, veil: &'l mut V) -> Self {
        Self {
            tracer,
            outlook,
            veil,
            sight: Sight::default(),
            tried_triangles: 0,
            known: FxHashSet::default(),
        }
    }

    /// Breaks once the outlook's limit is passed or the budget is spent.
    pub(super) fn go_on(&self) -> ControlFlow<()> {
        let Sight { instances, sightings, .. } = &self.sight;
        let count =
            instances.len().max(sightings.len()).max(self.tried_triangles / TRIANGLES_PER_SIGHTING);
        let must_stop = count > self.outlook.limit || self.tracer.budget.cuts_short();
        if must_stop { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    pub(super) fn next(&self) -> Next {
        if self.go_on().is_break() { Next::Stop } else { Next::Onward }
    }

    /// `nodes` counts those of its tree.
    pub(super) fn at_node<'p>(
        &mut self,
        block: &Block,
        planes: impl IntoIterator<Item = &'p Plane>,
        nodes: &mut usize,
    ) -> Next {
        self.tracer.budget.spend(Work::Branch, 1);
        *nodes += 1;
        if is_cut_away(block, planes) || (*nodes > UNVEILED_NODES && self.veil.hides_block(block)) {
            Next::Skip
        } else {
            self.next()
        }
    }

    /// Visits the leaves of one of an instance's trees, but for those in nodes that cannot show or
    /// that fail a test in the mesh's frame.
    pub(super) fn leaves(
        &mut self,
        glimpse: &Glimpse<'_, 'a>,
        tree: &Bvh,
        keeps: impl Fn(&Block) -> bool,
        mut visit: impl FnMut(&mut Self, Range<usize>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let (placed, mut nodes) = (&glimpse.placed, 0);
        _ = tree.descend(&glimpse.beam, self.outlook.depths, |branch| match branch {
            Branch::Node(block) if !keeps(&block) => Next::Skip,
            Branch::Node(block) if is_cut_away(&block, &glimpse.clip.planes) => Next::Skip,
            Branch::Node(block) => {
                self.at_node(&block.transformed(placed.world_from_mesh()), [], &mut nodes)
            }
            Branch::Leaf(entries) => {
                self.tracer.budget.spend(Work::Branch, 1);
                if visit(self, entries).is_break() { Next::Stop } else { self.next() }
            }
        });
        self.go_on()
    }

    pub(super) fn is_known(
        &self,
        placed: &Placed<'_>,
        scope: Scope,
        section: Option<usize>,
    ) -> bool {
        self.known.contains(&(placed.key(), scope, section))
    }

    pub(super) fn add(
        &mut self,
        placed: &Placed<'a>,
        scope: Scope,
        section: Option<(usize, Plane)>,
    ) {
        if self.known.insert((placed.key(), scope, section.map(|(number, _)| number))) {
            let section = section.map(|(_, plane)| plane);
            self.sight.sightings.push(Sighting { placed: *placed, scope, section });
        }
    }

    /// The clip planes that cut an instance's triangles, numbered and in the world.
    pub(super) fn sections_of(&self, placed: &Placed<'a>) -> SmallVec<[(usize, Plane); 4]> {
        let mesh = placed.mesh();
        let has_any =
            mesh.kind() == MeshKind::Triangles && self.tracer.linework.rule != EdgeRule::Authored;
        let clip = placed.clip_of_box().filter(|_| has_any).unwrap_or_default();
        let cuts = |plane: &Plane| {
            passes_through(mesh.bounds().span(&plane.in_frame(placed.world_from_mesh())))
        };
        clip.all_planes().copied().filter(cuts).enumerate().collect()
    }
}

pub(super) fn is_cut_away<'p>(block: &Block, planes: impl IntoIterator<Item = &'p Plane>) -> bool {
    planes.into_iter().any(|plane| block.span(plane)[1] < 0.0)
}

/// Whether a plane cuts what has this span of distances from it. What only touches it is kept.
pub(super) fn passes_through([least, greatest]: [f64; 2]) -> bool {
    least < 0.0 && greatest >= 0.0
}

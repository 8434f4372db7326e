//! What may show within some distance of the cursor, from which a mode takes its candidates.

use glam::DVec3;
use pick_core::Window;
use pick_core::rank::TIE_PX;
use pick_geometry::{projected, segment};
use pick_scene::stage::{
    Crossing, CutEdge, InstanceFeatures, Outlook, Placed, Shown, Sight, Sought, Tracer, Veil, Work,
    crossings, edges_of, shown_triangles,
};

use crate::cover::Cover;
use crate::screen::Screen;

/// Keeps the targets that tie with one at the very reach.
const MARGIN_PX: f64 = 2.0 * TIE_PX;

#[derive(Debug)]
pub(crate) struct Nearby<'a> {
    pub(crate) tracer: &'a Tracer<'a>,
    /// Every target that is no farther from the cursor is among these. Infinite if all in the region are.
    pub(crate) reach_px: f64,
    pub(crate) window: Window<'a>,
    /// Between these, targets may show.
    pub(crate) depths: [f64; 2],
    /// Every instance that the cover leaves, with features in the window or without.
    pub(crate) instances: Vec<Placed<'a>>,
    pub(crate) features: Vec<InstanceFeatures<'a>>,
    triangles: Vec<(usize, u32)>,
    sought: Sought,
}

/// What to gather.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Round {
    pub(crate) sought: Sought,
    pub(crate) reach_px: f64,
    /// With more instances or parts than this, it gives up.
    pub(crate) limit: usize,
}

impl<'a> Nearby<'a> {
    /// `None` if there is more than the round's limit or the budget allows.
    pub(crate) fn gather(
        tracer: &'a Tracer<'a>,
        screen: &Screen<'a>,
        cover: &mut Cover<'a>,
        round: Round,
    ) -> Option<Self> {
        let nearby = Self::with_margin(tracer, screen, cover, round, MARGIN_PX)?;
        // A border is a seam if another lies across a crack from it, which may be outside the window.
        let may_lack_some = nearby.reach_px.is_finite()
            && !matches!(round.sought, Sought::Corners | Sought::FaceCentres);
        match may_lack_some.then(|| nearby.crack_px()).flatten() {
            Some(crack_px) if crack_px > MARGIN_PX => {
                Self::with_margin(tracer, screen, cover, round, crack_px)
            }
            _ => Some(nearby),
        }
    }

    fn with_margin(
        tracer: &'a Tracer<'a>,
        screen: &Screen<'a>,
        cover: &mut Cover<'a>,
        Round { sought, reach_px, limit }: Round,
        margin_px: f64,
    ) -> Option<Self> {
        let window = screen.window_within(reach_px + margin_px - MARGIN_PX).grown(MARGIN_PX);
        cover.look_through(window);
        let [near, far] = window.depth_range();
        let depths = [near, far.min(cover.far())];
        let outlook = Outlook { window, depths, sought, limit };
        let Sight { instances, sightings, triangles, cap_creases } =
            Sight::of(tracer, &outlook, cover)?;
        let trace = |sighting| (!tracer.budget.cuts_short()).then(|| tracer.features(sighting));
        let features = sightings
            .iter()
            .map(trace)
            .chain(cap_creases.into_iter().map(Some))
            .collect::<Option<_>>()?;
        let is_all = reach_px >= screen.window.half_size_px().max_element();
        let reach_px = if is_all { f64::INFINITY } else { reach_px };
        Some(Self { tracer, reach_px, window, depths, instances, features, triangles, sought })
    }

    /// How wide on screen a crack beside an open border may be, if there may be a seam.
    fn crack_px(&self) -> Option<f64> {
        let view = self.window.view();
        let crack_px = |features: &InstanceFeatures<'_>| {
            let (reach, mut nearest) = (features.seam_reach()?, f64::INFINITY);
            features.edges(&self.window, self.depths, |cut| {
                self.tracer.budget.spend(Work::Branch, 1);
                let ends = cut.drawn_ends().map(|end| self.window.in_window(end));
                let shown =
                    projected::clip(&self.window, ends).filter(|_| cut.edge.border.is_some());
                nearest = shown
                    .iter()
                    .flat_map(|&span| segment::part(ends, span))
                    .fold(nearest, |least, end| least.min(end.depth));
            });
            nearest.is_finite().then(|| reach / view.world_per_px(nearest))
        };
        self.features.iter().filter_map(crack_px).reduce(f64::max)
    }

    /// The triangles that may hold what is sought on faces, instance by instance.
    pub(crate) fn triangles(
        &self,
    ) -> impl Iterator<Item = (&Placed<'a>, impl Iterator<Item = u32>)> {
        let of_each = self.triangles.chunk_by(|a, b| a.0 == b.0);
        of_each.map(|own| (&self.instances[own[0].0], own.iter().map(|&(_, triangle)| triangle)))
    }

    /// Visits the meshes' own edges that may show, each with the features that it is of.
    pub(crate) fn edges<'n>(&'n self, mut visit: impl FnMut(&'n InstanceFeatures<'a>, CutEdge)) {
        self.tracer.budget.spend(Work::Placing, self.features.len());
        edges_of(&self.features, &self.window, self.depths, |features, cut| {
            // A border was also sought among the others, as a seam.
            self.tracer.budget.spend(Work::Placing, if cut.edge.border.is_some() { 3 } else { 1 });
            visit(features, cut);
        });
    }

    /// The triangles in a window that another item may pass through, if one of the two `matters`.
    pub(crate) fn faces(
        &self,
        window: &Window<'a>,
        cover: &mut Cover<'a>,
        matters: impl Fn(&Placed<'_>) -> bool,
    ) -> Vec<Shown<'_>> {
        cover.look_through(*window);
        shown_triangles(&self.instances, matters, (window, self.depths), &self.tracer.budget, cover)
    }

    /// Where some such triangles cross.
    pub(crate) fn crossings<'n>(
        &'n self,
        window: &Window<'_>,
        faces: &[Shown<'n>],
        cover: &mut Cover<'a>,
    ) -> Vec<Crossing<'n>> {
        let wanted = |ends: [DVec3; 2]| {
            let may_hold_target = match self.sought {
                Sought::Feet(anchor) => (segment::foot(ends, anchor) - 0.5).abs() <= 1.0,
                _ => true,
            };
            may_hold_target && cover.may_show_segment(window, ends.map(|end| window.in_window(end)))
        };
        crossings(self.tracer, window, faces, &self.features, wanted)
    }
}

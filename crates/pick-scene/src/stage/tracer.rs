//! The shapes that one request uses: from the cache, and each counted once against its budget.

use std::cell::RefCell;
use std::sync::Arc;

use glam::{DAffine3, DMat3};
use pick_core::Plane;
use pick_geometry::parts::{Division, Parts};
use pick_geometry::shape::{Method, SurfaceKind, split_distortion};
use rustc_hash::FxHashMap;

use super::budget::{Budget, Work};
use super::features::{InstanceFeatures, Linework};
use super::placed::Placed;
use super::walk::Stage;
use crate::feature_cache::{Key, Traced};
use crate::tracing::{EdgeRule, Scope, Shape, Tracing};

/// A section through a scan of more triangles is traced cell by cell, and has no arcs.
const MAX_WHOLE_SECTION_TRIANGLES: usize = 1 << 18;

/// What may show of an instance, and is not traced yet.
#[derive(Clone, Copy, Debug)]
pub struct Sighting<'a> {
    pub(super) placed: Placed<'a>,
    pub(super) scope: Scope,
    /// In the world, if it is the outline that this plane cuts.
    pub(super) section: Option<Plane>,
}

/// A request's way to the shapes of a scene.
#[derive(Debug)]
pub struct Tracer<'a> {
    /// What the request sees.
    pub stage: Stage<'a>,
    /// What it counts as an edge.
    pub linework: Linework,
    /// What it may still do.
    pub budget: Budget,
    /// Kept to the end, however small the cache is.
    used: RefCell<FxHashMap<Key, Traced>>,
}

/// A shape, how it was traced, and what places it.
pub(super) struct Placement<'a> {
    pub(super) shape: Arc<Shape>,
    tracing: Tracing<'a>,
    pub(super) world_from_shape: DAffine3,
}

impl<'a> Tracer<'a> {
    /// One that has used nothing yet.
    pub fn new(stage: Stage<'a>, linework: Linework, budget: Budget) -> Self {
        Self { stage, linework, budget, used: RefCell::default() }
    }

    /// The features of what was sighted.
    pub fn features(
        &self,
        &Sighting { placed, scope, section }: &Sighting<'a>,
    ) -> InstanceFeatures<'a> {
        let clip = placed.clip_of_box().unwrap_or_else(|| placed.clip());
        let (Placement { shape, world_from_shape, .. }, clip) = match section {
            Some(plane) => (
                self.section(&placed, scope, &plane.in_frame(placed.world_from_mesh())),
                clip.wall(plane).bounds,
            ),
            None => (self.shape(&placed, scope), clip),
        };
        InstanceFeatures { placed, clip, shape, world_from_shape, culls: self.culls(&placed) }
    }

    /// The features of an instance around some of its primitives: its own, and its section outlines.
    pub fn features_around(
        &self,
        placed: &Placed<'a>,
        primitives: &[u32],
    ) -> Vec<InstanceFeatures<'a>> {
        let clip =
            placed.clip_of_box().filter(|_| !placed.triangles().is_empty()).unwrap_or_default();
        let (parts, mut sighted): (_, Vec<(Scope, Option<Plane>)>) =
            (self.parts(placed), Vec::new());
        for &primitive in primitives {
            let own = parts
                .as_ref()
                .map_or(Some(Scope::Whole), |parts| parts.part_of(primitive).map(Scope::Part));
            let sections =
                clip.all_planes().map(|plane| (Self::scope_of(placed, primitive), Some(*plane)));
            for sighting in own.map(|scope| (scope, None)).into_iter().chain(sections) {
                sighted.extend((!sighted.contains(&sighting)).then_some(sighting));
            }
        }
        sighted
            .into_iter()
            .map(|(scope, section)| self.features(&Sighting { placed: *placed, scope, section }))
            .collect()
    }

    /// Whether an instance's back faces have no edges.
    pub(super) fn culls(&self, placed: &Placed<'_>) -> bool {
        self.linework.surfaces && !placed.is_two_sided() && !placed.is_wire()
    }

    /// The parts of an instance, if it is large.
    pub(crate) fn parts(&self, placed: &Placed<'a>) -> Option<Arc<Parts>> {
        let (usual, (tracing, _)) = (placed.mesh().parts()?, self.tracing(placed));
        // Which sides of a scan fold by enough depends on the angle, and on any distortion.
        let has_own_marks = usual.division != Division::Designed
            && match tracing.rule {
                EdgeRule::Shape => tracing.distortion != DMat3::IDENTITY,
                EdgeRule::Crease(_) => true,
                EdgeRule::Authored => false,
            };
        if !has_own_marks {
            return Some(Arc::clone(usual));
        }
        let divide = || Traced::Parts(Arc::new(tracing.parts()));
        match self.fetch(placed, Key::of_parts(&tracing), tracing.mesh.len(), divide) {
            Traced::Parts(parts) => Some(parts),
            Traced::Shape(_) => unreachable!("the key is of parts"),
        }
    }

    /// What a section through a triangle is traced with.
    pub(super) fn scope_of(placed: &Placed<'_>, triangle: u32) -> Scope {
        match placed.mesh().parts() {
            Some(parts) if parts.division == Division::Designed => {
                Scope::Part(parts.part_of(triangle).expect("every triangle is in a shell"))
            }
            Some(parts) if placed.mesh().len() > MAX_WHOLE_SECTION_TRIANGLES => {
                Scope::Cell(parts.cell_of(triangle))
            }
            _ => Scope::Whole,
        }
    }

    /// The outline that a plane of the world cuts from an instance, around one of its triangles.
    /// `None` unless that may hold a circle.
    pub(super) fn round_section(
        &self,
        placed: &Placed<'a>,
        triangle: u32,
        plane: &Plane,
    ) -> Option<InstanceFeatures<'a>> {
        let scope = Self::scope_of(placed, triangle);
        let may_be_round = || {
            let own = self.shape(placed, scope).shape;
            // The flat sides of an octagon make a ring too, and then so do its ends.
            SurfaceKind::of(own.surface_under(triangle)) == SurfaceKind::Round
                || !own.features.arcs().is_empty()
        };
        let section = Some(*plane);
        (!self.has_faces(placed) || may_be_round()).then(|| InstanceFeatures {
            culls: false,
            ..self.features(&Sighting { placed: *placed, scope, section })
        })
    }

    /// Traces a part of an instance, or all of a small one, into the cache.
    pub(crate) fn warm(&self, placed: &Placed<'a>, scope: Scope) {
        self.shape(placed, scope);
    }

    pub(super) fn has_faces(&self, placed: &Placed<'a>) -> bool {
        let tracing = Tracing { rule: self.linework.rule, ..Tracing::plain(placed.mesh()) };
        tracing.method() == Method::Faces
    }

    /// How an instance is traced, and what places the result.
    fn tracing(&self, placed: &Placed<'a>) -> (Tracing<'a>, DAffine3) {
        let (distortion, world_from_shape) = split_distortion(placed.world_from_mesh());
        (Tracing { mesh: placed.mesh(), distortion, rule: self.linework.rule }, world_from_shape)
    }

    /// A polyhedron is traced once, however its instances are stretched.
    pub(super) fn shape(&self, placed: &Placed<'a>, scope: Scope) -> Placement<'a> {
        let (tracing, world_from_shape) = self.tracing(placed);
        if tracing.distortion != DMat3::IDENTITY && self.has_faces(placed) {
            let tracing = Tracing { distortion: DMat3::IDENTITY, ..tracing };
            let shape = self.trace(placed, &tracing, scope);
            if shape.is_polyhedral {
                return Placement { shape, tracing, world_from_shape: *placed.world_from_mesh() };
            }
        }
        Placement { shape: self.trace(placed, &tracing, scope), tracing, world_from_shape }
    }

    fn trace(&self, placed: &Placed<'a>, tracing: &Tracing<'a>, scope: Scope) -> Arc<Shape> {
        let key = Key::of_shape(tracing, scope, None);
        match (scope, self.parts(placed)) {
            (Scope::Part(part), Some(parts)) => {
                let weight = parts.parts()[part as usize].weight as usize;
                self.fetch_shape(placed, key, weight, || tracing.part(&parts, part))
            }
            _ => {
                self.fetch_shape(placed, key, tracing.mesh.traceable().count(), || tracing.whole())
            }
        }
    }

    fn section(&self, placed: &Placed<'a>, scope: Scope, plane: &Plane) -> Placement<'a> {
        /// About as many segments as a plane cuts from one part.
        const SEGMENTS: usize = 16;
        let key = |tracing: &Tracing<'_>| Key::of_shape(tracing, scope, Some(plane));
        if self.has_faces(placed) {
            let own = self.shape(placed, scope);
            let cut = || own.tracing.section(&own.shape, plane);
            return Placement {
                shape: self.fetch_shape(placed, key(&own.tracing), SEGMENTS, cut),
                ..own
            };
        }
        let (tracing, world_from_shape) = self.tracing(placed);
        let cut = || tracing.faceless_section(scope, plane);
        let shape = self.fetch_shape(placed, key(&tracing), SEGMENTS, cut);
        Placement { shape, tracing, world_from_shape }
    }

    fn fetch_shape(
        &self,
        placed: &Placed<'a>,
        key: Key,
        primitives: usize,
        trace: impl FnOnce() -> Shape,
    ) -> Arc<Shape> {
        match self.fetch(placed, key, primitives, || Traced::Shape(Arc::new(trace()))) {
            Traced::Shape(shape) => shape,
            Traced::Parts(_) => unreachable!("the key is of a shape"),
        }
    }

    fn fetch(
        &self,
        placed: &Placed<'a>,
        key: Key,
        primitives: usize,
        trace: impl FnOnce() -> Traced,
    ) -> Traced {
        self.budget.spend(Work::Placing, 1);
        let mut used = self.used.borrow_mut();
        let traced = used.entry(key).or_insert_with_key(|key| {
            self.budget.spend(Work::Clipping, 1);
            self.budget.spend_on_tracing(primitives);
            self.stage.scene.features.get(placed.owner.id, key, trace)
        });
        traced.clone()
    }
}

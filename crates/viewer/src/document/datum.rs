//! The axes and the origin that the scene's author worked in.

use snappick::glam::{DMat3, DVec3};
use snappick::{CoordinateSystem, ModelId, Scene};

use super::Site;

/// The frame of heights, axis locks and ΔX, ΔY, ΔZ.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Datum {
    pub(crate) kind: DatumKind,
    origin: DVec3,
    /// The columns are its axes, in the world.
    pub(crate) axes: DMat3,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DatumKind {
    /// That of an IFC project, with Z up.
    Project,
    /// East, north, and height above the ellipsoid.
    Globe,
    /// The world's own.
    World,
}

impl Datum {
    pub(super) fn new(scene: &Scene, site: &Site) -> Self {
        let DMat3 { x_axis: right, y_axis: up, z_axis: front } = site.axes;
        let z_up = DMat3::from_cols(right, -front, up);
        let project_origin =
            |(model, _)| scene.world_from_source(model, CoordinateSystem::Project, DVec3::ZERO);
        if let Some(origin) = scene.models().find_map(project_origin) {
            Self { kind: DatumKind::Project, origin, axes: z_up }
        } else if let Some(origin) = at_height(scene, site.center(), 0.0) {
            Self { kind: DatumKind::Globe, origin, axes: z_up }
        } else {
            let axes = if up == DVec3::Y { DMat3::IDENTITY } else { z_up };
            Self { kind: DatumKind::World, origin: DVec3::ZERO, axes }
        }
    }

    pub(crate) const fn names(&self) -> [&'static str; 3] {
        match self.kind {
            DatumKind::Globe => ["E", "N", "H"],
            _ => ["X", "Y", "Z"],
        }
    }

    /// The axis that is nearest to a direction or its opposite.
    pub(crate) fn axis_along(&self, direction: DVec3) -> usize {
        self.components(direction).abs().max_position()
    }

    pub(crate) fn components(&self, step: DVec3) -> DVec3 {
        self.axes.transpose() * step
    }

    pub(crate) fn coordinates(&self, point: DVec3) -> DVec3 {
        self.components(point - self.origin)
    }

    /// How far a point is from the origin in a direction of unit length.
    pub(crate) fn offset(&self, point: DVec3, direction: DVec3) -> f64 {
        (point - self.origin).dot(direction)
    }
}

/// On the globe this is the plumb line, which misses the Earth's centre by up to 0.19°.
pub(super) fn up(scene: &Scene) -> DVec3 {
    if scene.models().any(|(_, model)| model.coordinates().is_some()) {
        return snappick::up_direction(scene);
    }
    let center = scene.bounds().map_or(DVec3::ZERO, |bounds| bounds.center());
    match [0.0, 1e4].map(|height_m| at_height(scene, center, height_m)) {
        [Some(low), Some(high)] => (high - low).normalize(),
        _ => snappick::up_direction(scene),
    }
}

/// The place above or below a point that has this height on the globe, if the scene lies there.
fn at_height(scene: &Scene, point: DVec3, height_m: f64) -> Option<DVec3> {
    let of_model = |model: ModelId| {
        let place = scene.source_from_world(model, CoordinateSystem::Geographic, point)?;
        scene.world_from_source(model, CoordinateSystem::Geographic, place.with_z(height_m))
    };
    scene.models().find_map(|(model, _)| of_model(model))
}

//! Points of the world in the coordinates of a model's source, and back.

use std::ops::RangeInclusive;

use glam::{DAffine3, DVec3};
use pick_core::ModelId;
use pick_geometry::Aabb;
use pick_geometry::globe::{geodetic, on_globe};

use crate::{CoordinateSystem, Georeference, Model, ModelBuilder, Scene, Y_UP_FROM_Z_UP};

/// Distances from the Earth's centre, from below the polar radius to above the highest flight.
#[doc(hidden)]
pub const ON_EARTH_M: RangeInclusive<f64> = 6.3e6..=6.45e6;

/// The way from a model's frame to one of its coordinate systems.
enum Conversion {
    /// `source_from_model`.
    Affine(DAffine3),
    Geodetic,
}

impl Conversion {
    fn of(model: &Model, system: CoordinateSystem) -> Option<Self> {
        let project_from_model =
            || Some(Y_UP_FROM_Z_UP.inverse() * DAffine3::from_translation(-model.coordinates()?));
        match (system, model.georeference()) {
            (CoordinateSystem::Project, _) => Some(Self::Affine(project_from_model()?)),
            (CoordinateSystem::Map, Some(Georeference::Map { map_from_project, .. })) => {
                Some(Self::Affine(*map_from_project * project_from_model()?))
            }
            (CoordinateSystem::Geographic, Some(Georeference::Tiles)) => {
                reaches_the_ground(model).then_some(Self::Geodetic)
            }
            _ => None,
        }
    }
}

/// Not by its centre, since that of a tile of half the globe lies deep inside it.
fn reaches_the_ground(model: &Model) -> bool {
    model.bounds().is_some_and(|bounds| {
        let nearest_m = bounds.gap(&Aabb::around([DVec3::ZERO]));
        let farthest_m = bounds.min.abs().max(bounds.max.abs()).length();
        nearest_m <= *ON_EARTH_M.end() && farthest_m >= *ON_EARTH_M.start()
    })
}

impl ModelBuilder {
    /// Says where on Earth the model is.
    #[doc(hidden)]
    pub fn set_georeference(&mut self, georeference: Georeference) {
        self.georeference = Some(georeference);
    }
}

impl Model {
    /// The name of its [map](crate::CoordinateSystem::Map)'s coordinate reference system, such as `EPSG:25832`.
    pub fn crs(&self) -> Option<&str> {
        match self.georeference()? {
            Georeference::Map { crs, .. } => crs.as_deref(),
            Georeference::Tiles => None,
        }
    }

    fn georeference(&self) -> Option<&Georeference> {
        self.0.parts.georeference.as_ref()
    }
}

impl Scene {
    /// A point of the world in the coordinates of a model's source, wherever the scene has placed
    /// the model. `None` if there is no such model, or it has no such coordinates.
    ///
    /// ```
    /// # use {pick_core::*, pick_scene::*};
    /// let (mut builder, mut scene) = (ModelBuilder::new(), Scene::new());
    /// builder.set_coordinates([-452_000.0, -5.0, 4_539_000.0]);
    /// let model = scene.add_model(builder.build());
    ///
    /// let surveyed = scene.source_from_world(model, CoordinateSystem::Project, [829.0, -1.0, -628.0]);
    /// assert_eq!(surveyed, Some([452_829.0, 4_539_628.0, 4.0].into()));
    /// assert_eq!(scene.source_from_world(model, CoordinateSystem::Map, [0.0; 3]), None);
    /// ```
    pub fn source_from_world(
        &self,
        model: ModelId,
        system: CoordinateSystem,
        point: impl Into<DVec3>,
    ) -> Option<DVec3> {
        let (_, owner, _) = self.0.find(model.into()).ok()?;
        let in_model = owner.model_from_world.transform_point3(point.into());
        Some(match Conversion::of(&owner.model, system)? {
            Conversion::Affine(source_from_model) => source_from_model.transform_point3(in_model),
            Conversion::Geodetic => {
                let [longitude, latitude, height] = geodetic(in_model);
                DVec3::new(longitude.to_degrees(), latitude.to_degrees(), height)
            }
        })
    }

    /// The inverse of [`Scene::source_from_world`].
    ///
    /// ```
    /// # use {pick_core::*, pick_scene::*};
    /// # let (mut builder, mut scene) = (ModelBuilder::new(), Scene::new());
    /// # builder.set_coordinates([-452_000.0, -5.0, 4_539_000.0]);
    /// # let model = scene.add_model(builder.build());
    /// let peg = scene.world_from_source(model, CoordinateSystem::Project, [452_829.0, 4_539_628.0, 4.0]);
    /// assert_eq!(peg, Some([829.0, -1.0, -628.0].into()));
    /// ```
    pub fn world_from_source(
        &self,
        model: ModelId,
        system: CoordinateSystem,
        point: impl Into<DVec3>,
    ) -> Option<DVec3> {
        let ((_, owner, _), point) = (self.0.find(model.into()).ok()?, point.into());
        let in_model = match Conversion::of(&owner.model, system)? {
            Conversion::Affine(source_from_model) => {
                source_from_model.inverse().transform_point3(point)
            }
            Conversion::Geodetic => on_globe(point.x.to_radians(), point.y.to_radians(), point.z),
        };
        Some(owner.world_from_model.transform_point3(in_model))
    }
}

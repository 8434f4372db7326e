use glam::DVec3;
use pick_core::{Spot, View};
use pick_scene::{Filter, Scene};

use crate::measures::{across, angles, areas, items, least, lengths};
use crate::setting::Setting;
use crate::site::Site;
use crate::{Curve, Face, Measure, Measurement, NoAnswer};

/// Measures a scene as it was when the ruler was made. That costs a few reference counts.
///
/// ```
/// # use {pick_core::*, pick_measure::*, pick_scene::*};
/// # let mut scene = Scene::new();
/// # let corners = [[0.0, 0.0, 0.0], [0.0, 0.0, 3.0], [4.0, 0.0, 0.0]];
/// # scene.add_object(ObjectId(1), Object::new(Mesh::triangles(&corners, &[[0, 1, 2]])?))?;
/// # let view = View::new(Camera::perspective([0.0, 5.0, 10.0], [0.0; 3], [0.0, 1.0, 0.0], 1.0), [800.0, 600.0])?;
/// # let mut floor = Hit::new(ObjectId(1).into(), HitOn::Surface, [1.0, 0.0, 1.0].into(), 9.0);
/// # floor.normal = Some(glam::DVec3::Y);
/// # let mut rim = Spot::from(&floor);
/// # rim.point = Some([1.0, 0.0, 0.0].into());
/// let no_rooms = Filter::default().exclude_categories(["IFCSPACE"]);
/// let ruler = Ruler::new(&scene).with_view(&view).with_filter(no_rooms).with_up([0.0, 1.0, 0.0]);
/// assert_eq!(ruler.measure(Measure::Area, [&floor])?.value, 6.0);
/// assert_eq!(ruler.measure(Measure::Clear, [&floor]), Err(NoAnswer::NothingThere));
/// assert!(matches!(ruler.face(&floor)?.surface, Surface::Plane { .. }));
/// assert!(matches!(ruler.curve(rim)?, Curve::Line([from, to]) if from.distance(to) == 4.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Ruler {
    scene: Scene,
    view: Option<View>,
    filter: Filter,
    up: DVec3,
}

impl Ruler {
    /// With no clip planes but the scene's own, and with y up.
    pub fn new(scene: &Scene) -> Self {
        Self { scene: scene.clone(), view: None, filter: Filter::default(), up: DVec3::Y }
    }

    /// Takes faces and edges as a view's clip planes leave them, and its caps as faces. Items are
    /// still measured whole. The camera and the level of detail make no difference.
    #[must_use]
    pub fn with_view(self, view: &View) -> Self {
        Self { view: Some(view.clone().without_depth_limits().with_lod(None)), ..self }
    }

    /// Which items and objects can be measured, and measured to.
    #[must_use]
    pub fn with_filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    /// The direction that a [`Measure::Slope`] rises in. One that is zero or not finite says nothing.
    #[must_use]
    pub fn with_up(self, up: impl Into<DVec3>) -> Self {
        Self { up: up.into().normalize_or(self.up), ..self }
    }

    /// Takes a measure.
    ///
    /// # Errors
    /// Where it has no value, the reason.
    pub fn measure(
        &self,
        measure: Measure,
        spots: impl IntoIterator<Item = impl Into<Spot>>,
    ) -> Result<Measurement, NoAnswer> {
        let spots: Vec<Spot> = spots.into_iter().map(Into::into).collect();
        measure.check_count(spots.len())?;
        let taken = self.take(measure, &spots)?;
        if taken.value.is_finite() { Ok(taken) } else { Err(NoAnswer::NoPoint) }
    }

    fn take(&self, measure: Measure, spots: &[Spot]) -> Result<Measurement, NoAnswer> {
        let (setting, first) = (&self.setting(), &spots[0]);
        match measure {
            Measure::Distance => lengths::distance(spots),
            Measure::Length => lengths::length(setting, spots),
            Measure::Radius => lengths::radius(setting, first),
            Measure::Diameter => lengths::diameter(setting, first),
            Measure::Angle => angles::angle(setting, spots),
            Measure::Slope => angles::slope(setting, spots, self.up),
            Measure::Gap => across::gap(setting, [first, &spots[1]]),
            Measure::Cover => across::cover(setting, [first, &spots[1]]),
            Measure::Clear => across::clear(setting, first),
            Measure::Thickness => across::thickness(setting, first),
            Measure::Area => areas::area(setting, spots),
            Measure::Perimeter => areas::perimeter(setting, spots),
            Measure::SurfaceArea => items::surface_area(setting, first),
            Measure::Volume => items::volume(setting, first),
            Measure::Bounds => items::bounds(setting, first),
            Measure::Least => least::least(setting, spots),
        }
    }

    /// The face that a hit lies on.
    ///
    /// # Errors
    /// If it lies on none.
    pub fn face(&self, spot: impl Into<Spot>) -> Result<Face, NoAnswer> {
        let setting = self.setting();
        Ok(Face::at(&setting, &Site::of(&setting, &spot.into())?))
    }

    /// The whole curve that a hit lies on, or is the centre of.
    ///
    /// # Errors
    /// If there is none.
    pub fn curve(&self, spot: impl Into<Spot>) -> Result<Curve, NoAnswer> {
        Curve::at(&self.setting(), &spot.into())
    }

    fn setting(&self) -> Setting<'_> {
        Setting::new(&self.scene, self.view.as_ref(), &self.filter)
    }
}

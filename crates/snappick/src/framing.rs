//! A first camera for a scene of which nothing is known.

use glam::DVec3;
use pick_geometry::globe::east_north_up;
use pick_scene::ON_EARTH_M;

use crate::{Aabb, Camera, Scene};

/// Which way is up: away from the Earth's centre for glTF and tiles that lie on the globe, Z for
/// other tiles, and otherwise Y.
///
/// ```
/// assert_eq!(snappick::up_direction(&snappick::Scene::new()), snappick::glam::DVec3::Y);
/// ```
pub fn up_direction(scene: &Scene) -> DVec3 {
    let centre = scene.bounds().map_or(DVec3::ZERO, |bounds| bounds.center());
    if scene.models().any(|(_, model)| model.coordinates().is_some()) {
        DVec3::Y
    } else if ON_EARTH_M.contains(&centre.length()) {
        centre.normalize()
    } else if scene.models().any(|(_, model)| model.content().is_some()) {
        DVec3::Z
    } else {
        DVec3::Y
    }
}

/// What a slope is measured against. It is [`up_direction`], but on the globe the ellipsoid's
/// normal, which misses the Earth's centre by up to 0.19°.
#[doc(hidden)]
pub fn plumb_direction(scene: &Scene) -> DVec3 {
    let up = up_direction(scene);
    let on_globe = scene.bounds().filter(|_| up != DVec3::Y && up != DVec3::Z);
    on_globe.map_or(up, |bounds| east_north_up(bounds.center()).z_axis)
}

/// A perspective camera that sees the whole scene from above one corner, in a viewport of
/// this width over height.
///
/// ```
#[doc = include_str!("example_scene.txt")]
/// let view = View::new(framing_camera(&scene, 1280.0 / 720.0, 1.0), [1280.0, 720.0])?;
/// let all = Select::marquee([0.0, 0.0], [1280.0, 720.0]).with_mode(SelectMode::Window);
/// assert_eq!(picker.query_blocking(&scene, &view, &all)?, [wall]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn framing_camera(scene: &Scene, aspect: f64, fov_y_radians: f64) -> Camera {
    /// Leaves a little room around the scene.
    const FILL: f64 = 0.95;
    /// Of the scene's diagonal. Boxes whose sizes differ by less are the same box, rounded differently.
    const ROUNDING_SHARE: f64 = 1e-3;
    let up = up_direction(scene);
    let east = DVec3::Z.cross(up).try_normalize().filter(|_| up != DVec3::Y).unwrap_or(DVec3::X);
    let back = (0.55 * east + 0.5 * up + 0.85 * east.cross(up)).normalize();
    let right = up.cross(back).normalize();

    // Each model's own box fits more tightly than one around all, above all on the tilted globe.
    let target = scene.bounds().map_or(DVec3::ZERO, |bounds| bounds.center());
    let mut corners: Vec<DVec3> = Vec::new();
    for (id, model) in scene.models() {
        let placed = model.bounds().zip(scene.transform(id));
        corners.extend(
            placed
                .into_iter()
                .flat_map(|(b, to_world)| b.corners().map(|c| to_world.transform_point3(c))),
        );
    }
    // Objects and moved items may lie outside those.
    let models = Aabb::around(corners.iter().copied()).size();
    let is_larger =
        |all: &Aabb| (all.size() - models).max_element() > ROUNDING_SHARE * all.size().length();
    corners.extend(scene.bounds().filter(is_larger).iter().flat_map(Aabb::corners));
    let slope = FILL * (fov_y_radians / 2.0).tan();
    let needed = corners.iter().map(|corner| {
        let offset = *corner - target;
        let across = (offset.dot(right).abs() / aspect).max(offset.dot(back.cross(right)).abs());
        offset.dot(back) + across / slope
    });
    let distance =
        Some(needed.fold(0.0, f64::max)).filter(|d| *d > 0.0 && d.is_finite()).unwrap_or(1.0);
    Camera::perspective(target + back * distance, target, up, fov_y_radians)
}

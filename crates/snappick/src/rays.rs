//! Rays that belong to no cursor. They meet surfaces only, since lines and points have their size
//! on screen, and always run on the CPU.

use pick_scene::cull::Stage;
use rayon::prelude::*;

use crate::{Filter, Hit, Ray, Scene};

/// The nearest surface along any ray.
///
/// ```
/// # use snappick::*;
/// # let scene = Scene::new();
/// let down = Ray::new([0.0, 100.0, 0.0], [0.0, -1.0, 0.0])?;
/// let ground = cast(&scene, &down, &Filter::default()).map(|hit| hit.point.y);
/// # Ok::<(), Error>(())
/// ```
pub fn cast(scene: &Scene, ray: &Ray, filter: &Filter) -> Option<Hit> {
    pick_cpu::cast(&Stage::new(scene, None, filter), ray).map(|surface| surface.hit(ray))
}

/// Every item and object along a ray, nearest first, each once.
///
/// ```
/// # use snappick::*;
/// # let scene = Scene::new();
/// let down = Ray::new([0.0, 100.0, 0.0], [0.0, -1.0, 0.0])?;
/// let floors = cast_all(&scene, &down, &Filter::default().include_categories(["IFCSLAB"]));
/// # Ok::<(), Error>(())
/// ```
pub fn cast_all(scene: &Scene, ray: &Ray, filter: &Filter) -> Vec<Hit> {
    pick_cpu::cast_all(&Stage::new(scene, None, filter), ray)
}

/// [`cast`] for each ray, in order, across rayon's threads.
///
/// ```
/// # use snappick::*;
/// # let scene = Scene::new();
/// let rays = [Ray::new([0.0; 3], [1.0, 0.0, 0.0])?, Ray::new([0.0; 3], [0.0, 0.0, 1.0])?];
/// assert_eq!(cast_batch(&scene, &rays, &Filter::default()).len(), 2);
/// # Ok::<(), Error>(())
/// ```
pub fn cast_batch(scene: &Scene, rays: &[Ray], filter: &Filter) -> Vec<Option<Hit>> {
    let stage = Stage::new(scene, None, filter).indexed();
    let cast = |ray: &Ray| pick_cpu::cast(&stage, ray).map(|surface| surface.hit(ray));
    rays.par_iter().with_min_len(crate::query::RAYS_PER_TASK).map(cast).collect()
}

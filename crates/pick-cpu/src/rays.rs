//! Rays that belong to no cursor. They meet surfaces only, since lines and points have their size
//! on screen.

use pick_core::{Hit, Ray};
use pick_geometry::order::sort_short;
use pick_geometry::tolerance::F64_SHARE;
use pick_scene::stage::{Fragment, Stage, nearest_hit};
use pick_scene::{Filter, Scene};
use rustc_hash::FxHashSet;

use crate::parallel::each_ray;

/// The nearest surface along any ray.
///
/// ```
/// # use {pick_core::*, pick_cpu::*, pick_scene::*};
/// # let mut scene = Scene::new();
/// # let corners = [[-9.0, 2.0, 9.0], [9.0, 2.0, 9.0], [0.0, 2.0, -9.0]];
/// # scene.add_object(ObjectId(1), Object::new(Mesh::triangles(&corners, &[[0, 1, 2]])?))?;
/// let down = Ray::new([0.0, 100.0, 0.0], [0.0, -1.0, 0.0])?;
/// let ground = cast(&scene, &down, &Filter::default());
/// assert_eq!(ground.map(|hit| hit.point.y), Some(2.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn cast(scene: &Scene, ray: &Ray, filter: &Filter) -> Option<Hit> {
    nearest_hit(&Stage::new(scene, None, filter), ray).map(|surface| surface.hit(ray))
}

/// Every item and object along a ray, nearest first, each once.
///
/// ```
/// # use {pick_core::*, pick_cpu::*, pick_scene::*};
/// # let corners = [[-9.0, 0.0, 9.0], [9.0, 0.0, 9.0], [0.0, 0.0, -9.0]];
/// # let mesh = std::sync::Arc::new(Mesh::triangles(&corners, &[[0, 1, 2]])?);
/// # let (mut builder, mut scene) = (ModelBuilder::new(), Scene::new());
/// # for (id, category, y) in [(1, "IFCSLAB", 0.0), (2, "IFCSLAB", 3.0), (3, "IFCROOF", 6.0)] {
/// #     let item = builder.add_item(LocalId(id), ItemInfo::default().with_category(category));
/// #     let lifted = glam::DAffine3::from_translation([0.0, y, 0.0].into());
/// #     builder.add_instance(item, &mesh, lifted, Material::default())?;
/// # }
/// # scene.add_model(builder.build());
/// let down = Ray::new([0.0, 100.0, 0.0], [0.0, -1.0, 0.0])?;
/// let floors = cast_all(&scene, &down, &Filter::default().include_categories(["IFCSLAB"]));
/// assert_eq!(floors.iter().map(|hit| hit.point.y).collect::<Vec<_>>(), [3.0, 0.0]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn cast_all(scene: &Scene, ray: &Ray, filter: &Filter) -> Vec<Hit> {
    nearest_layers(&Stage::new(scene, None, filter), ray, usize::MAX).0
}

/// [`cast`] for each ray, in order, across rayon's threads.
///
/// ```
/// # use {pick_core::*, pick_cpu::*, pick_scene::*};
/// # let mut scene = Scene::new();
/// # let corners = [[-9.0, -2.0, 9.0], [9.0, -2.0, 9.0], [0.0, -2.0, -9.0]];
/// # scene.add_object(ObjectId(1), Object::new(Mesh::triangles(&corners, &[[0, 1, 2]])?))?;
/// let rays = [Ray::new([0.0; 3], [0.0, -1.0, 0.0])?, Ray::new([0.0; 3], [0.0, 1.0, 0.0])?];
/// let hits = cast_batch(&scene, &rays, &Filter::default());
/// assert_eq!([0, 1].map(|i| hits[i].map(|hit| hit.distance)), [Some(2.0), None]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn cast_batch(scene: &Scene, rays: &[Ray], filter: &Filter) -> Vec<Option<Hit>> {
    let stage = Stage::new(scene, None, filter).indexed();
    each_ray(rays.len(), |i| nearest_hit(&stage, &rays[i]).map(|surface| surface.hit(&rays[i])))
}

/// The nearest surface of each item and object along a ray, nearest first, and the distance up to
/// which none is left out. That is past the first `count` of them and all that tie with those.
pub(crate) fn nearest_layers(stage: &Stage<'_>, ray: &Ray, count: usize) -> (Vec<Hit>, f64) {
    let tidy = |layers: &mut Vec<Fragment<'_>>| {
        let mut is_listed = FxHashSet::default();
        sort_short(layers, |a, b| {
            a.distance.total_cmp(&b.distance).then_with(|| a.tie_order().cmp(&b.tie_order()))
        });
        layers.retain(|layer| {
            is_listed.insert(stage.unit().key(layer.placed.target(), layer.placed.key().instance))
        });
    };
    let (mut layers, mut tidy_at, mut end) = (Vec::new(), count, f64::INFINITY);
    stage.along(ray, |placed, far| {
        layers.extend(Fragment::cast(placed, &ray.up_to(*far)));
        if layers.len() < tidy_at {
            return;
        }
        tidy(&mut layers);
        if let Some(&Fragment { distance, .. }) = layers.get(count - 1) {
            // A drill orders by depth, in which f64 may swap surfaces that all but coincide.
            end = distance + F64_SHARE * (ray.origin().abs().element_sum() + distance.abs());
            *far = far.min(end);
            layers.retain(|layer| layer.distance <= end);
        }
        // Waiting until the list has doubled keeps all the sorting within twice that of the last.
        tidy_at = count.max(2 * layers.len());
    });
    tidy(&mut layers);
    (layers.iter().map(|layer| layer.hit(ray)).collect(), end)
}

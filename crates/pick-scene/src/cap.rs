//! Caps as polygons and triangles, for a host to draw.

use glam::DVec3;
use pick_core::{Target, View};
use pick_geometry::order::sort_short;
use pick_geometry::polygon;

use crate::stage::Stage;
use crate::{Filter, Scene};

/// One flat face that closes a solid where a clip plane cuts it, in the world.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cap {
    /// The item or object.
    pub target: Target,
    /// Which placement of a mesh, as for a [`Hit`](pick_core::Hit).
    pub instance: u32,
    /// Unit length, and out of the solid.
    pub normal: DVec3,
    /// The outer ring, counter-clockwise about the normal, and then the holes.
    pub rings: Vec<Vec<DVec3>>,
    /// They fill it, and are counter-clockwise too.
    pub triangles: Vec<[DVec3; 3]>,
}

impl Scene {
    /// The caps that a view has [with caps on](View::with_caps), on screen or off, in order of their
    /// targets. They are found anew at each call, so keep them until a plane moves.
    ///
    /// ```
    /// # use {pick_core::*, pick_scene::*};
    /// # let corners = [[0.0, 0.0, 0.0], [2.0, 0.0, 0.0], [0.0, 2.0, 0.0], [0.0, 0.0, 2.0]];
    /// # let pyramid = Mesh::triangles(&corners, &[[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]])?;
    /// # let mut scene = Scene::new();
    /// # scene.add_object(ObjectId(1), Object::new(pyramid))?;
    /// # let view = View::new(Camera::perspective([0.0, 0.0, 10.0], [0.0; 3], [0.0, 1.0, 0.0], 1.0), [800.0, 600.0])?;
    /// let plan = view.with_clip_planes([Plane::new([0.0, -1.0, 0.0], 1.0)?]).with_caps(true);
    /// let caps = scene.caps(&plan, &Filter::default());
    /// assert_eq!((caps[0].normal, caps[0].triangles.len()), (glam::DVec3::Y, 1));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn caps(&self, view: &View, filter: &Filter) -> Vec<Cap> {
        let mut caps = Vec::new();
        for placed in Stage::new(self, Some(view), filter).instances() {
            caps.extend(placed.caps().into_iter().map(|(plane, region)| Cap {
                target: placed.target(),
                instance: placed.key().instance,
                normal: DVec3::ZERO - plane.normal(),
                triangles: region.pieces.iter().flat_map(|piece| polygon::fan(piece)).collect(),
                rings: region.rings,
            }));
        }
        sort_short(&mut caps, |a, b| a.target.cmp(&b.target));
        caps
    }
}

//! The surface area, volume and bounds of a whole item, whatever cuts it.

use glam::{BVec3, DVec3};
use pick_core::Spot;
use pick_geometry::Aabb;
use pick_geometry::moments::Moments;

use crate::body::Body;
use crate::setting::Setting;
use crate::{Measurement, NoAnswer};

pub(crate) fn surface_area(setting: &Setting<'_>, spot: &Spot) -> Result<Measurement, NoAnswer> {
    let mut moments = Moments::default();
    for placed in setting.instances(spot)? {
        (0..placed.triangles().len() as u32)
            .for_each(|index| moments.add_surface(&placed.world_triangle(index)));
    }
    at_centroid(&moments).ok_or(NoAnswer::NoFace)
}

pub(crate) fn volume(setting: &Setting<'_>, spot: &Spot) -> Result<Measurement, NoAnswer> {
    let (body, mut moments) = (Body::of(setting, spot)?, Moments::default());
    if !body.is_closed() {
        return Err(NoAnswer::Open);
    }
    for (index, placed) in body.instances.iter().enumerate() {
        let sign = body.signs(index);
        for triangle in 0..placed.triangles().len() as u32 {
            match (sign(triangle), placed.world_triangle(triangle)) {
                (0, _) => {}
                (1, corners) => moments.add_under(corners),
                (_, [a, b, c]) => moments.add_under([a, c, b]),
            }
        }
    }
    at_centroid(&moments).ok_or(NoAnswer::Open)
}

fn at_centroid(moments: &Moments) -> Option<Measurement> {
    let center = moments.centroid()?;
    Some(Measurement { value: moments.size, center, points: vec![center], lines: Vec::new() })
}

pub(crate) fn bounds(setting: &Setting<'_>, spot: &Spot) -> Result<Measurement, NoAnswer> {
    let meshes = setting.instances(spot)?.into_iter().map(|placed| placed.placed_mesh());
    let vertices = meshes.flat_map(|mesh| {
        mesh.vertices.iter().map(move |own| mesh.world_from_mesh.transform_point3(own.as_dvec3()))
    });
    let bounds @ Aabb { min, max } = Aabb::around(vertices);
    // Each edge starts at a corner that is least along its axis.
    let edges = bounds.corners().into_iter().enumerate().flat_map(|(corner, from)| {
        let axes = (0..3).filter(move |axis| corner >> axis & 1 == 0);
        axes.map(move |axis| {
            vec![from, DVec3::select(BVec3::from([0, 1, 2].map(|own| own == axis)), max, from)]
        })
    });
    Ok(Measurement { lines: edges.collect(), ..Measurement::between(min, max) })
}

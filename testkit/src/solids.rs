//! Closed meshes to measure and to cut. Each is counter-clockwise from outside.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use snappick::glam::{Affine3A, Vec3};

use crate::Random;
use crate::scenes::{prism, quad};

/// The triangles of one mesh.
pub type Triangles = Vec<[Vec3; 3]>;

fn around(side: u16, sides: u16) -> Vec3 {
    let (sine, cosine) = (TAU * f32::from(side % sides) / f32::from(sides)).sin_cos();
    Vec3::new(cosine, sine, 0.0)
}

/// A round column along the Z axis, with a corner on +X.
pub fn column(sides: u16, radius: f32, ends: [f32; 2]) -> Triangles {
    prism(
        &Vec::from_iter((0..sides).map(|side| (around(side, sides) * radius).truncate().into())),
        ends,
    )
}

/// What a line of radii and heights sweeps about the Z axis. It has the solid on its left.
pub fn lathe(sides: u16, profile: &[[f32; 2]]) -> Triangles {
    let band = |&[from, to]: &[[f32; 2]; 2]| {
        let at = move |[radius, z]: [f32; 2], side: u16| (around(side, sides) * radius).with_z(z);
        (0..sides).flat_map(move |side| {
            quad([at(from, side), at(from, side + 1), at(to, side + 1), at(to, side)])
        })
    };
    profile.array_windows().flat_map(band).filter(|[a, b, c]| a != b && b != c && c != a).collect()
}

/// A pipe along the Z axis.
pub fn pipe(sides: u16, [inner, outer]: [f32; 2], [back, front]: [f32; 2]) -> Triangles {
    lathe(sides, &[[inner, back], [outer, back], [outer, front], [inner, front], [inner, back]])
}

/// A ball about the origin.
pub fn ball(sides: u16, radius: f32) -> Triangles {
    let at = |row: u16| {
        let (sine, cosine) = (2.0 * PI * f32::from(row) / f32::from(sides)).sin_cos();
        [if 2 * row == sides { 0.0 } else { radius * sine }, -radius * cosine]
    };
    lathe(sides, &Vec::from_iter((0..=sides / 2).map(at)))
}

/// A ball with random dents, about 1 in radius.
pub fn rock(sides: u16, random: &mut Random) -> Triangles {
    let waves = [(); 3].map(|()| (random.point(4.0).as_vec3(), random.between(0.0, 6.0) as f32));
    let dented = |point: Vec3| {
        point
            * (1.0
                + 0.15
                    * waves.iter().map(|(way, phase)| (way.dot(point) + phase).sin()).sum::<f32>())
    };
    ball(sides, 1.0).into_iter().map(|corners| corners.map(dented)).collect()
}

/// The same triangles elsewhere. The transform must not mirror.
pub fn moved(triangles: &[[Vec3; 3]], by: &Affine3A) -> Triangles {
    triangles.iter().map(|corners| corners.map(|corner| by.transform_point3(corner))).collect()
}

/// Likewise by a step.
pub fn shifted(triangles: &[[Vec3; 3]], by: [f32; 3]) -> Triangles {
    moved(triangles, &Affine3A::from_translation(by.into()))
}

/// Likewise with Z turned into Y.
pub fn upright(triangles: &[[Vec3; 3]]) -> Triangles {
    moved(triangles, &Affine3A::from_rotation_x(-FRAC_PI_2))
}

/// The same triangles with their fronts and backs changed.
pub fn inside_out(triangles: &[[Vec3; 3]]) -> Triangles {
    triangles.iter().map(|&[a, b, c]| [a, c, b]).collect()
}

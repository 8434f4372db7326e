//! Distances, volumes and cut areas of triangles, by brute force and by other formulas than the library's.

use std::f64::consts::TAU;

use snappick::glam::{DAffine3, DVec3, Vec3};

/// A triangle in the world, counter-clockwise from outside.
pub type Triangle = [DVec3; 3];

/// A mesh after a placement.
pub fn placed(triangles: &[[Vec3; 3]], by: &DAffine3) -> Vec<Triangle> {
    let order = if by.matrix3.determinant() < 0.0 { [0, 2, 1] } else { [0, 1, 2] };
    triangles
        .iter()
        .map(|corners| order.map(|i| by.transform_point3(corners[i].as_dvec3())))
        .collect()
}

/// Whether a closed mesh holds a point, by the solid angle that it fills there (Van Oosterom and Strackee, 1983).
pub fn holds(solid: &[Triangle], point: DVec3) -> bool {
    let half_angle = |corners: &Triangle| {
        let [a, b, c] = corners.map(|corner| (corner - point).normalize());
        a.dot(b.cross(c)).atan2(1.0 + a.dot(b) + b.dot(c) + c.dot(a))
    };
    solid.iter().map(half_angle).sum::<f64>() / TAU > 0.5
}

/// The volume of a closed mesh, as the sum of the prisms between its triangles and a level plane.
pub fn volume(solid: &[Triangle]) -> f64 {
    let prism = |[a, b, c]: &Triangle| {
        (*b - *a).cross(*c - *a).z / 2.0 * ((a.z + b.z + c.z) / 3.0 - solid[0][0].z)
    };
    solid.iter().map(prism).sum()
}

/// The area that a plane with a unit normal cuts from a closed mesh: the shadow on it of all that it keeps.
pub fn cut_area(solid: &[Triangle], normal: DVec3, offset: f64) -> f64 {
    let shadow = |corners @ [a, b, c]: &Triangle| {
        let mut heights = corners.map(|corner| normal.dot(corner) + offset);
        heights.sort_by(f64::total_cmp);
        let kept = match heights {
            [low, ..] if low >= 0.0 => 1.0,
            [.., high] if high <= 0.0 => 0.0,
            [low, middle, high] if middle <= 0.0 => high * high / ((high - low) * (high - middle)),
            [low, middle, high] => 1.0 - low * low / ((middle - low) * (high - low)),
        };
        kept * (*b - *a).cross(*c - *a).dot(normal) / 2.0
    };
    solid.iter().map(shadow).sum()
}

/// How far a point is from the nearest of some triangles.
pub fn distance_to(triangles: &[Triangle], point: DVec3) -> f64 {
    let to_one = |&[a, b, c]: &Triangle| {
        // The normal equations for the foot a + u · (b − a) + v · (c − a).
        let (first, second, step) = (b - a, c - a, point - a);
        let [ff, fs, ss] = [first.dot(first), first.dot(second), second.dot(second)];
        let [u, v] = [
            ss * step.dot(first) - fs * step.dot(second),
            ff * step.dot(second) - fs * step.dot(first),
        ]
        .map(|own| own / (ff * ss - fs * fs));
        if u >= 0.0 && v >= 0.0 && u + v <= 1.0 {
            return step.distance(first * u + second * v);
        }
        let to_side = |[from, to]: [DVec3; 2]| {
            point.distance(from.lerp(
                to,
                ((point - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0),
            ))
        };
        least([[a, b], [b, c], [c, a]].map(to_side))
    };
    least(triangles.iter().map(to_one))
}

/// The least distance between two closed meshes, or 0 if they overlap.
///
/// It is found on a side of one of them, and along a side the distance to a triangle is convex, so a
/// ternary search finds its least.
pub fn least_distance(first: &[Triangle], second: &[Triangle]) -> f64 {
    if holds(first, second[0][0]) || holds(second, first[0][0]) {
        return 0.0;
    }
    let mut nearest = least(first.iter().map(|corners| distance_to(second, corners[0])));
    for [own, other] in [[first, second], [second, first]] {
        for [from, to] in own.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]) {
            for triangle in other {
                let at = |share: f64| distance_to(&[*triangle], from.lerp(to, share));
                let [mut low, mut high] = [0.0_f64, 1.0];
                if at(0.5) - from.distance(to) / 2.0 > nearest {
                    continue;
                }
                for _ in 0..70 {
                    let [left, right] = [low + (high - low) / 3.0, high - (high - low) / 3.0];
                    if at(left) < at(right) { high = right } else { low = left }
                }
                nearest = nearest.min(at(low));
            }
        }
    }
    nearest
}

fn least(values: impl IntoIterator<Item = f64>) -> f64 {
    values.into_iter().fold(f64::INFINITY, f64::min)
}

//! Point clouds.

use snappick::glam::{DVec2, DVec3, Vec3};
use snappick::{Mesh, Object, ObjectId, Scene};

use crate::Random;

/// A square grid of points at one z, turned about the origin. `reach` is from there to its sides.
pub fn grid(spacing: f64, reach: f64, radians: f64, z: f64) -> Vec<Vec3> {
    let last = (reach / spacing) as i32;
    let point = |x: i32, y: i32| {
        DVec2::from_angle(radians).rotate(spacing * DVec2::new(x.into(), y.into()))
    };
    (-last..=last)
        .flat_map(|y| (-last..=last).map(move |x| point(x, y).extend(z).as_vec3()))
        .collect()
}

/// A scan of a square of 100 m with Y up, and 5 mm of noise: its ground, rows of fronts and the crowns of trees.
pub fn scan(count: usize, random: &mut Random) -> Vec<Vec3> {
    let crowns: Vec<DVec3> = (0..60).map(|_| random.point(45.0).with_y(7.0)).collect();
    let mut point = |index: usize| {
        let anywhere = random.point(50.0);
        let place = match index % 5 {
            0 | 1 => anywhere.with_y(0.0),
            2 | 3 => {
                DVec3::new(anywhere.x, anywhere.y.abs() / 4.0, 20.0 * (anywhere.z / 20.0).round())
            }
            _ => *random.pick(&crowns) + 1.5 * random.normal_point(),
        };
        (place + random.point(0.005)).as_vec3()
    };
    (0..count).map(&mut point).collect()
}

/// Each is an object of points 4 px wide, numbered from 0.
///
/// # Panics
/// If a point is not finite.
pub fn scene_of_clouds(clouds: &[Vec<Vec3>]) -> Scene {
    let mut scene = Scene::new();
    for (id, points) in (0..).zip(clouds) {
        let cloud = Mesh::points(points, 4.0).expect("the points are finite");
        scene.add_object(ObjectId(id), Object::new(cloud)).expect("it is not moved");
    }
    scene
}

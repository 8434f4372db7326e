//! A polygon on screen, of any shape. A point is inside by the even–odd rule.

use glam::DVec2;

/// A shape this close to the outline touches it, and is neither in nor out for that.
const TOUCH_PX: f64 = 1e-7;

/// A marquee or lasso, in cursor coordinates.
#[derive(Clone, Debug)]
pub struct Lasso {
    sides: Vec<[DVec2; 2]>,
}

impl Lasso {
    /// Closes the polygon. `None` if it has no area.
    pub fn new(corners: &[DVec2]) -> Option<Self> {
        let next = corners.iter().cycle().skip(1);
        let key = |side: &[DVec2; 2]| side.map(|end| end.to_array());
        let mut sides: Vec<[DVec2; 2]> = (corners.iter().zip(next).filter(|(a, b)| a != b))
            .map(|(&a, &b)| if a.to_array() < b.to_array() { [a, b] } else { [b, a] })
            .collect();
        sides.sort_by(|a, b| key(a).partial_cmp(&key(b)).unwrap_or(std::cmp::Ordering::Equal));
        // A side that is traced twice encloses nothing.
        let odd = sides.chunk_by(|a, b| a == b).filter(|same| same.len() % 2 == 1);
        let sides: Vec<[DVec2; 2]> = odd.map(|same| same[0]).collect();
        let [a, b] = *sides.first()?;
        let across = (b - a).normalize().perp();
        let has_area =
            sides.as_flattened().iter().any(|end| (*end - a).dot(across).abs() > TOUCH_PX);
        has_area.then_some(Self { sides })
    }

    /// The least and greatest corner of the rectangle around it.
    pub fn bounds(&self) -> [DVec2; 2] {
        bounds(self.sides.as_flattened())
    }

    /// Where the row at `y` enters and leaves it, from left to right.
    pub fn crossings(&self, y: f64) -> Vec<f64> {
        let mut crossings: Vec<f64> = self.crossings_unsorted(y).collect();
        crossings.sort_by(f64::total_cmp);
        crossings
    }

    fn crossings_unsorted(&self, y: f64) -> impl Iterator<Item = f64> {
        (self.sides.iter().filter(move |[a, b]| (a.y <= y) != (b.y <= y)))
            .map(move |[a, b]| a.x + (y - a.y) / (b.y - a.y) * (b.x - a.x))
    }

    /// Whether a point is inside.
    pub fn contains(&self, point: DVec2) -> bool {
        self.crossings_unsorted(point.y).filter(|&x| x <= point.x).count() % 2 == 1
    }

    /// The sides that pass through a rectangle.
    pub(crate) fn sides_through(&self, [min, max]: [DVec2; 2]) -> impl Iterator<Item = [DVec2; 2]> {
        let (min, max) = (min - 2.0 * TOUCH_PX, max + 2.0 * TOUCH_PX);
        let rectangle = [min, DVec2::new(max.x, min.y), max, DVec2::new(min.x, max.y)];
        self.sides.iter().copied().filter(move |&[a, b]| {
            a.min(b).cmple(max).all() && a.max(b).cmpge(min).all() && cuts([a, b], &rectangle)
        })
    }
}

pub(crate) fn bounds(points: &[DVec2]) -> [DVec2; 2] {
    let grow = |[min, max]: [DVec2; 2], point: &DVec2| [min.min(*point), max.max(*point)];
    points.iter().fold([DVec2::INFINITY, DVec2::NEG_INFINITY], grow)
}

/// Whether a side of a lasso passes through a convex shape, leaving some of it on either hand. The
/// shape may be as thin as a segment.
pub(crate) fn cuts([a, b]: [DVec2; 2], shape: &[DVec2]) -> bool {
    let along = (b - a).normalize();
    let place = |point: &DVec2| DVec2::new((*point - a).dot(along), along.perp_dot(*point - a));
    let (mut left, mut right) = (false, false);
    let [mut enter, mut leave] = [f64::INFINITY, f64::NEG_INFINITY];
    let mut previous = place(&shape[shape.len() - 1]);
    for point in shape.iter().map(place) {
        (left, right) = (left || point.y > TOUCH_PX, right || point.y < -TOUCH_PX);
        if (point.y > 0.0) != (previous.y > 0.0) {
            let at = previous.x + (point.x - previous.x) * previous.y / (previous.y - point.y);
            (enter, leave) = (enter.min(at), leave.max(at));
        }
        previous = point;
    }
    left && right && leave > TOUCH_PX && enter < a.distance(b) - TOUCH_PX
}

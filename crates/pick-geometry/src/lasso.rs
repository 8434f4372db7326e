//! A polygon on screen, of any shape. A point is inside by the even–odd rule.

use glam::DVec2;
use pick_core::InputError;

use crate::order::sort_short;
use crate::polygon;
use crate::strip_tree::StripTree;
use crate::tolerance::TOUCH_PX;

/// Past this, f64 no longer holds a pixel's fraction well enough to cut the lasso by the viewport.
const MAX_COORDINATE_PX: f64 = 1e9;

/// A marquee or lasso, in cursor coordinates.
#[derive(Clone, Debug)]
pub struct Lasso {
    sides: StripTree,
}

impl Lasso {
    /// Closes the polygon. `None` if it has no area.
    ///
    /// # Errors
    /// If a corner is not finite, or is far beyond any screen.
    pub fn new(corners: &[impl Into<DVec2> + Copy]) -> Result<Option<Self>, InputError> {
        let corners: Vec<DVec2> = corners.iter().copied().map(Into::into).collect();
        let limit = DVec2::splat(MAX_COORDINATE_PX);
        if let Some(corner) = corners.iter().find(|corner| !corner.abs().cmple(limit).all()) {
            let fault = format!("has the corner {corner}, which is not on any screen");
            return Err(InputError::value("polygon", fault));
        }
        let sides = enclosing_sides(&corners);
        let length = |[a, b]: &&[DVec2; 2]| a.distance_squared(*b);
        let longest = sides.iter().max_by(|a, b| length(a).total_cmp(&length(b)));
        let Some(&[a, b]) = longest else { return Ok(None) };
        let across = (b - a).normalize().perp();
        let has_area =
            sides.as_flattened().iter().any(|end| (*end - a).dot(across).abs() > TOUCH_PX);
        Ok(has_area.then(|| Self { sides: StripTree::new(sides) }))
    }

    /// The least and greatest corner of the rectangle around it.
    pub fn bounds(&self) -> [DVec2; 2] {
        self.sides.bounds()
    }

    /// Where the row at `y` enters and leaves it, from left to right.
    pub fn crossings(&self, y: f64) -> Vec<f64> {
        let mut crossings = Vec::new();
        self.each_crossing_before(DVec2::new(f64::INFINITY, y), |x| crossings.push(x));
        crossings.sort_unstable_by(f64::total_cmp);
        crossings
    }

    /// Visits the x of each crossing of a point's row, up to the point.
    fn each_crossing_before(&self, point: DVec2, mut visit: impl FnMut(f64)) {
        self.sides.each_near([point.with_x(f64::NEG_INFINITY), point], |[a, b]| {
            let x = a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x);
            if (a.y <= point.y) != (b.y <= point.y) && x <= point.x {
                visit(x);
            }
        });
    }

    /// Whether a point is inside.
    pub fn contains(&self, point: DVec2) -> bool {
        let mut is_inside = false;
        self.each_crossing_before(point, |_| is_inside = !is_inside);
        is_inside
    }

    /// Whether a side [`cuts`] a convex shape.
    pub fn cuts(&self, shape: &[DVec2]) -> bool {
        self.sides.any_near(polygon::bounds(shape), |side| cuts(side, shape))
    }

    /// Whether a side may cut something within a rectangle.
    pub fn passes_through(&self, [min, max]: [DVec2; 2]) -> bool {
        self.cuts(&polygon::rectangle([min - 2.0 * TOUCH_PX, max + 2.0 * TOUCH_PX]))
    }
}

/// The sides that are traced an odd number of times, in the order of their drawing and each from
/// left to right. One that is traced twice encloses nothing.
fn enclosing_sides(corners: &[DVec2]) -> Vec<[DVec2; 2]> {
    let mut sides: Vec<([[f64; 2]; 2], usize)> = Vec::new();
    for (from, to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        let (from, to) = (from.to_array(), to.to_array());
        if from != to {
            sides.push((if from < to { [from, to] } else { [to, from] }, sides.len()));
        }
    }
    sort_short(&mut sides, |a, b| a.partial_cmp(b).expect("the corners are finite"));
    let odd = sides.chunk_by(|a, b| a.0 == b.0).filter(|same| same.len() % 2 == 1);
    let mut enclosing: Vec<_> = odd.map(|same| same[0]).collect();
    sort_short(&mut enclosing, |a, b| a.1.cmp(&b.1));
    enclosing.into_iter().map(|(ends, _)| ends.map(DVec2::from)).collect()
}

/// Whether a side of a lasso passes through a convex shape, leaving some of it on either hand. The
/// shape may be as thin as a segment.
pub fn cuts([a, b]: [DVec2; 2], shape: &[DVec2]) -> bool {
    let along = (b - a).normalize();
    // In the side's frame: x runs along it from `a`, and y to its left.
    let place = |point: &DVec2| DVec2::new((*point - a).dot(along), along.perp_dot(*point - a));
    let (mut left, mut right) = (false, false);
    // Where the side's whole line enters and leaves the shape.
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

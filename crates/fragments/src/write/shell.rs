//! A shell on its way into a file.

use glam::Vec3;

use super::WriteError;

/// Points, and flat polygons over them that may have holes.
///
/// ```
/// let square = |r: f32| [[-r, -r, 0.0], [r, -r, 0.0], [r, r, 0.0], [-r, r, 0.0]];
/// let wall = pick_fragments::Shell::new([square(2.0), square(0.5)].concat())
///     .with_face([0, 1, 2, 3])
///     .with_hole([7, 6, 5, 4]);
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Shell {
    pub(crate) points: Vec<Vec3>,
    pub(crate) faces: Vec<Vec<u32>>,
    /// Each with the index of its face, or `None` if it came before the first face.
    pub(crate) holes: Vec<(Option<usize>, Vec<u32>)>,
}

impl Shell {
    /// A shell with no faces yet.
    pub fn new(points: impl IntoIterator<Item = impl Into<Vec3>>) -> Self {
        Self { points: points.into_iter().map(Into::into).collect(), ..Self::default() }
    }

    /// Adds a face: indices of points, counter-clockwise seen from the front, the first not
    /// repeated at the end.
    #[must_use]
    pub fn with_face(mut self, outline: impl IntoIterator<Item = u32>) -> Self {
        self.faces.push(outline.into_iter().collect());
        self
    }

    /// Adds a hole, clockwise seen from the front, to the face that was added last.
    #[must_use]
    pub fn with_hole(mut self, outline: impl IntoIterator<Item = u32>) -> Self {
        self.holes.push((self.faces.len().checked_sub(1), outline.into_iter().collect()));
        self
    }

    pub(super) fn check(&self) -> Result<(), WriteError> {
        let loops = || self.faces.iter().chain(self.holes.iter().map(|(_, outline)| outline));
        let fault = if self.faces.is_empty() {
            "it has no face"
        } else if !self.points.iter().all(|point| point.is_finite()) {
            "a point is NaN or infinite"
        } else if loops().any(|outline| outline.len() < 3) {
            "a loop has under three points"
        } else if loops().flatten().any(|&index| index as usize >= self.points.len()) {
            "a point index is out of range"
        } else if self.holes.iter().any(|(face, _)| face.is_none_or(|f| f > u16::MAX.into())) {
            "a hole must follow one of the first 65,536 faces"
        } else {
            return Ok(());
        };
        Err(WriteError::BadShape(fault))
    }
}

//! Reads a shell's loops, with 16-bit or 32-bit indices, and triangulates the sound ones.

use glam::Vec3;
use pick_geometry::order::sort_rising;

use super::cost::Cost;
use super::problems::{Problem, Tally};
use crate::schema::{Loop16, Loop32, Shell, entries};
use crate::shape::{Fill, Triangulator};

/// The two widths of loop.
trait Loop: Copy {
    fn points(self) -> impl ExactSizeIterator<Item = u32>;
    /// For a hole, the face that it is in.
    fn owner(self) -> usize;
}

impl Loop for Loop16<'_> {
    fn points(self) -> impl ExactSizeIterator<Item = u32> {
        entries(self.indices()).map(u32::from)
    }

    fn owner(self) -> usize {
        self.face().into()
    }
}

impl Loop for Loop32<'_> {
    fn points(self) -> impl ExactSizeIterator<Item = u32> {
        entries(self.indices())
    }

    fn owner(self) -> usize {
        self.face().into()
    }
}

/// What it takes to triangulate the shell.
pub(super) fn cost(shell: Shell<'_>) -> Cost {
    if shell.big() == 0 {
        cost_of(entries(shell.faces()), by_face(entries(shell.holes())))
    } else {
        cost_of(entries(shell.big_faces()), by_face(entries(shell.big_holes())))
    }
}

fn cost_of<L: Loop>(faces: impl Iterator<Item = L>, holes: Vec<L>) -> Cost {
    let mut holes = holes.into_iter().peekable();
    let mut cost = Cost::default();
    for (index, face) in faces.enumerate() {
        let (mut points, mut hole_count) = (face.points().len() as u64, 0);
        while let Some(hole) = holes.next_if(|hole| hole.owner() == index) {
            points += hole.points().len() as u64;
            hole_count += 1;
        }
        cost.add_polygon(points, hole_count);
    }
    cost
}

fn by_face<L: Loop>(holes: impl Iterator<Item = L>) -> Vec<L> {
    let mut holes: Vec<L> = holes.collect();
    sort_rising(&mut holes, |hole| hole.owner() as f64);
    holes
}

/// The shell's points and its triangles, which use only finite ones.
pub(super) fn triangulate(shell: Shell<'_>, problems: &mut Tally) -> (Vec<Vec3>, Vec<[u32; 3]>) {
    let points: Vec<Vec3> = entries(shell.points()).map(Vec3::from).collect();
    let all_finite = points.iter().all(|point| point.is_finite());
    let mut reader = FaceReader { points: &points, all_finite, problems, indices: Vec::new() };
    let triangles = if shell.big() == 0 {
        reader.fill(entries(shell.faces()), by_face(entries(shell.holes())))
    } else {
        reader.fill(entries(shell.big_faces()), by_face(entries(shell.big_holes())))
    };
    (points, triangles)
}

struct FaceReader<'a> {
    points: &'a [Vec3],
    all_finite: bool,
    problems: &'a mut Tally,
    /// The current face: its outline, then its holes.
    indices: Vec<u32>,
}

impl FaceReader<'_> {
    fn fill<L: Loop>(
        &mut self,
        faces: impl ExactSizeIterator<Item = L>,
        holes: Vec<L>,
    ) -> Vec<[u32; 3]> {
        let mut triangulator = Triangulator::default();
        let mut triangles = Vec::with_capacity(faces.len() * 2);
        let mut holes = holes.into_iter().peekable();
        let mut hole_starts = Vec::new();
        for (index, face) in faces.enumerate() {
            self.indices.clear();
            hole_starts.clear();
            let is_sound = self.append(face);
            while let Some(hole) = holes.next_if(|hole| hole.owner() == index) {
                let start = self.indices.len() as u32;
                if is_sound && self.append(hole) {
                    hole_starts.push(start);
                }
            }
            if is_sound
                && triangulator.fill(self.points, &self.indices, &hole_starts, &mut triangles)
                    == Fill::Tangled
            {
                self.problems.add(Problem::TangledFace);
            }
        }
        holes.for_each(|_| self.problems.add(Problem::StrayHole));
        triangles
    }

    /// Appends a loop to the current face, or notes why it cannot be used.
    fn append(&mut self, outline: impl Loop) -> bool {
        let start = self.indices.len();
        self.indices.extend(outline.points());
        let added = &self.indices[start..];
        let problem = if added.len() < 3 {
            // It has no area, so nothing is lost.
            self.indices.truncate(start);
            return false;
        } else if added.iter().any(|&index| index as usize >= self.points.len()) {
            Problem::StrayPointIndex
        } else if !self.all_finite && added.iter().any(|&i| !self.points[i as usize].is_finite()) {
            Problem::NonFinitePoint
        } else {
            return true;
        };
        self.problems.add(problem);
        self.indices.truncate(start);
        false
    }
}

use crate::bits::set_bits;
use crate::triangle::Sides;

pub(super) const PRIMITIVES_PER_CELL: usize = u32::BITS as usize;

/// What one cell holds of one part.
#[derive(Clone, Copy, Debug)]
pub struct Piece {
    /// The number of that part.
    pub part: u32,
    /// Of its cell.
    pub(super) first: u32,
    /// A bit for each primitive of the cell: whether it is in the piece, and then for each side
    /// whether that is marked.
    members: u32,
    marks: [u32; 3],
}

impl Piece {
    pub(super) const fn empty(part: u32, first: u32) -> Self {
        Self { part, first, members: 0, marks: [0; 3] }
    }

    pub(super) fn add(&mut self, primitive: u32, Sides(marked): Sides) {
        let bit = primitive - self.first;
        self.members |= 1 << bit;
        for (side, marks) in self.marks.iter_mut().enumerate() {
            *marks |= u32::from(marked >> side & 1) << bit;
        }
    }

    fn primitives(&self, bits: u32) -> impl Iterator<Item = u32> + Clone + use<> {
        let first = self.first;
        set_bits(bits).map(move |bit| first + bit)
    }

    pub(super) const fn holds(&self, primitive: u32) -> bool {
        self.members >> (primitive - self.first) & 1 == 1
    }

    pub(super) fn all(&self) -> impl Iterator<Item = u32> + Clone + use<> {
        self.primitives(self.members)
    }

    /// Its primitives on which there may be an edge.
    pub(super) fn marked(&self) -> impl Iterator<Item = u32> + Clone + use<> {
        self.primitives(self.marks[0] | self.marks[1] | self.marks[2])
    }

    /// Likewise, each with its marked sides.
    pub fn marked_sides(&self) -> impl Iterator<Item = (u32, Sides)> + '_ {
        self.marked().map(|index| self.with_sides(index))
    }

    /// All its primitives, each with its marked sides.
    pub fn members(&self) -> impl Iterator<Item = (u32, Sides)> + '_ {
        self.all().map(|index| self.with_sides(index))
    }

    fn with_sides(&self, index: u32) -> (u32, Sides) {
        let bit = |side: usize| ((self.marks[side] >> (index - self.first)) as u8 & 1) << side;
        (index, Sides(bit(0) | bit(1) | bit(2)))
    }
}

/// The number of a primitive's cell.
pub(super) fn cell_of(cell_starts: &[u32], primitive: u32) -> u32 {
    cell_starts.partition_point(|&start| start <= primitive) as u32 - 1
}

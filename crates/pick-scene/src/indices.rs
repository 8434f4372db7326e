//! A list of indices that takes two bytes for each where it can, as in nearly every mesh.

#[derive(Clone, Debug)]
pub(crate) enum Indices {
    Narrow(Box<[u16]>),
    Wide(Box<[u32]>),
}

impl Indices {
    pub(crate) const fn len(&self) -> usize {
        match self {
            Self::Narrow(indices) => indices.len(),
            Self::Wide(indices) => indices.len(),
        }
    }

    #[inline]
    pub(crate) fn at(&self, position: usize) -> u32 {
        match self {
            Self::Narrow(indices) => indices[position].into(),
            Self::Wide(indices) => indices[position],
        }
    }

    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = u32> + Clone + '_ {
        (0..self.len()).map(|position| self.at(position))
    }
}

impl From<Vec<u32>> for Indices {
    fn from(wide: Vec<u32>) -> Self {
        let narrow: Result<_, _> = wide.iter().map(|&index| u16::try_from(index)).collect();
        narrow.map_or_else(|_| Self::Wide(wide.into()), Self::Narrow)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn indices_come_back_whole_on_either_side_of_two_bytes() {
        for given in [vec![], vec![7, 65_535, 0], vec![7, 65_536, 0]] {
            assert_eq!(Vec::from_iter(Indices::from(given.clone()).iter()), given);
        }
    }
}

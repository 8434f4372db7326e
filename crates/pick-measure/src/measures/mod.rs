//! The measures, by kind. Each is one function, which is given as many spots as it takes.

pub(crate) mod across;
pub(crate) mod angles;
pub(crate) mod areas;
pub(crate) mod items;
pub(crate) mod least;
pub(crate) mod lengths;

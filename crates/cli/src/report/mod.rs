//! Answers as a person wants to read them.

mod hits;
mod info;
mod measures;
mod messages;
mod text;

pub(crate) use hits::{caps, features, hit, snap, targets};
pub(crate) use info::info;
pub(crate) use measures::{geometry, measurement};
pub(crate) use messages::{flag_against, to_stderr, warnings};
pub(crate) use text::{json_line, printable};

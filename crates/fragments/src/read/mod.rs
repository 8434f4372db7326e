//! From file bytes to a [`Model`].
//!
//! The file is inflated, and then its items and its geometry are verified and decoded side by
//! side. A fault in the buffer's structure refuses the file; a fault in its content costs one
//! part and leaves a warning.

mod cost;
mod delta;
mod describe;
mod geometry;
mod inflate;
mod instances;
mod items;
mod map;
mod problems;
mod records;
mod shell;
mod sniff;
mod subset;
mod tube;

use std::borrow::Cow;
use std::fmt;

use flatbuffers::{Follow, Verifiable, VerifierOptions};
use pick_scene::{Limit, Limits, Model, ModelBuilder};

use crate::FragError;
use crate::schema::{RootGeometry, RootItems, RootRelations, RootSummary, entries};
use geometry::Geometry;
use problems::Problems;
pub use sniff::is_frag;
pub use subset::is_subset_of;

/// Reads a `.frag` file, compressed or raw.
///
/// The items of a delta come out with their GUIDs but without names and categories, which only
/// [`read_delta`] can give.
///
/// # Errors
///
/// If the bytes are not a whole version 3 file, or pass one of the `limits`.
pub fn read(bytes: &[u8], limits: &Limits) -> Result<Model, FragError> {
    FragFile::open(bytes, limits)?.read()
}

/// Reads a delta, the file that holds only the items edited in `parent`.
///
/// `parent` must be the model that [`read`] gave for the edited file. Add the result with
/// [`Scene::add_delta`](pick_scene::Scene::add_delta). Items that the edit deleted are included
/// without geometry where the delta shows which they are, so that the scene hides them.
///
/// ```
/// # use pick_fragments::*;
/// # let whole = include_bytes!("../../samples/whole.frag");
/// # let edits = include_bytes!("../../samples/edits.frag");
/// let parent = read(whole, &Limits::default())?;
/// let delta = read_delta(edits, &parent, &Limits::default())?;
/// assert!(delta.items().any(|(_, item)| item.name == Some("Renamed")));
///
/// let mut scene = pick_scene::Scene::new();
/// let parent_id = scene.add_model(parent);
/// scene.add_delta(parent_id, delta)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// As for [`read`], and [`FragError::WrongParent`] if the delta does not fit `parent`.
pub fn read_delta(bytes: &[u8], parent: &Model, limits: &Limits) -> Result<Model, FragError> {
    FragFile::open(bytes, limits)?.read_delta(parent)
}

/// A file that is inflated but not yet decoded, for finding out which of several files are
/// deltas, and of which model.
///
/// ```
/// # use pick_fragments::*;
/// # let whole = include_bytes!("../../samples/whole.frag");
/// # let edits = include_bytes!("../../samples/edits.frag");
/// let limits = Limits::default();
/// let (first, second) = (FragFile::open(whole, &limits)?, FragFile::open(edits, &limits)?);
/// assert!(!first.is_delta() && second.is_delta_of(&first));
/// let delta = second.read_delta(&first.read()?)?;
/// assert_eq!(delta.items().len(), 2);
/// # Ok::<(), FragError>(())
/// ```
pub struct FragFile<'a> {
    buffer: Cow<'a, [u8]>,
    limits: Limits,
    guid: String,
    is_delta: bool,
}

impl<'a> FragFile<'a> {
    /// Inflates the file and reads its header.
    ///
    /// # Errors
    ///
    /// If the bytes are not a version 3 file, or pass the limit on inflated size.
    pub fn open(bytes: &'a [u8], limits: &Limits) -> Result<Self, FragError> {
        if bytes.is_empty() {
            return Err(FragError::Empty);
        }
        let buffer = if sniff::is_zlib(bytes) {
            Cow::Owned(inflate::inflate(bytes, limits)?)
        } else {
            Cow::Borrowed(bytes)
        };
        sniff::check_buffer(&buffer)?;
        limits.check(Limit::InflatedBytes, buffer.len() as u64)?;
        if buffer.len() > MOST_BUFFER_BYTES {
            return Err(FragError::Damaged("it is larger than the format's 2 GiB"));
        }
        let summary = verify::<RootSummary>(&buffer, Sharing::None)?;
        let guid = summary.guid().unwrap_or_default().to_owned();
        let is_delta =
            entries(summary.category_offsets()).len() > entries(summary.local_ids()).len();
        Ok(Self { buffer, limits: *limits, guid, is_delta })
    }

    /// The id that the file gives its model. Edits keep it.
    pub fn guid(&self) -> &str {
        &self.guid
    }

    /// Whether this is a delta. Nothing marks one, but it describes all of its parent's items
    /// and lists only the edited ones. A delta that edits every item is an ordinary file, and
    /// a subset of a model looks like a delta until it is compared with that model.
    pub fn is_delta(&self) -> bool {
        self.is_delta
    }

    /// Whether this is a delta, and `parent` a whole model with the same [`guid`](Self::guid).
    pub fn is_delta_of(&self, parent: &FragFile<'_>) -> bool {
        self.is_delta && !parent.is_delta && self.guid == parent.guid
    }

    /// Decodes the model.
    ///
    /// # Errors
    ///
    /// As for [`read`].
    pub fn read(&self) -> Result<Model, FragError> {
        self.decode(None)
    }

    /// Decodes the model as a delta of `parent`.
    ///
    /// # Errors
    ///
    /// As for [`read_delta`].
    pub fn read_delta(&self, parent: &Model) -> Result<Model, FragError> {
        self.decode(Some(parent))
    }

    fn decode(&self, parent: Option<&Model>) -> Result<Model, FragError> {
        let (geometry, builder) = pick_geometry::parallel::join(
            || Geometry::decode(verify::<RootGeometry>(&self.buffer, Sharing::None)?, &self.limits),
            || self.decode_items(parent),
        );
        let (geometry, mut builder) = (geometry?, builder?);
        let mut problems = Problems::default();
        instances::place(&geometry, &mut builder, &mut problems);
        if !self.is_delta {
            builder.set_guid(&self.guid);
        }
        problems.report(&mut builder);
        Ok(builder.build())
    }

    fn decode_items(&self, parent: Option<&Model>) -> Result<ModelBuilder, FragError> {
        let (root, bytes) =
            (verify::<RootItems>(&self.buffer, Sharing::Strings)?, self.buffer.len());
        let items::Items { mut builder, attributes } = items::decode(root, parent, bytes)?;
        let relations = verify::<RootRelations>(&self.buffer, Sharing::Strings).ok();
        describe::describe(&mut builder, &attributes, relations, parent, bytes)?;
        Ok(builder)
    }
}

impl fmt::Debug for FragFile<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FragFile")
            .field("guid", &self.guid)
            .field("is_delta", &self.is_delta)
            .finish_non_exhaustive()
    }
}

/// FlatBuffers offsets are signed 32-bit numbers.
const MOST_BUFFER_BYTES: usize = i32::MAX as usize;

/// What an honest writer stores once and refers to many times.
#[derive(Clone, Copy)]
enum Sharing {
    /// Only vtables, which make a buffer look up to three times its size.
    None,
    /// Also attribute strings, which can be long and common to thousands of items.
    Strings,
}

/// Verifies one view of the root. The verifier counts data each time it is referred to, so
/// bounding that count by the buffer's size also bounds all the work done afterwards.
fn verify<'a, T>(buffer: &'a [u8], sharing: Sharing) -> Result<T::Inner, FragError>
where
    T: Follow<'a> + Verifiable + 'a,
{
    let (times, plus_bytes): (u64, u64) = match sharing {
        Sharing::None => (4, 1 << 16),
        Sharing::Strings => (32, 1 << 28),
    };
    let apparent_bytes = buffer.len() as u64 * times + plus_bytes;
    let options = VerifierOptions {
        // A table with one field takes twelve bytes, counting the reference to it.
        max_tables: buffer.len() / 12 + 16,
        // Half the range, so that the verifier's sum cannot wrap on a 32-bit target.
        max_apparent_size: apparent_bytes.min(usize::MAX as u64 / 2) as usize,
        ..VerifierOptions::default()
    };
    flatbuffers::root_with_opts::<T>(&options, buffer).map_err(FragError::from_verifier)
}

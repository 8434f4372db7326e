//! What the readers of tiles fetch files with.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use pick_scene::Limits;

use crate::address::Address;
use crate::asset::Asset;
use crate::budget::{Budget, Meter};
use crate::error::Result;
use crate::source::{Place, Source, unpacked};

/// What the files of one load share.
pub(crate) struct Reader<'a> {
    source: &'a dyn Source,
    pub(crate) budget: Budget<'a>,
    /// The glTF files that i3dm files name. A forest has one for all its tiles.
    gltfs: Mutex<HashMap<Address, Arc<Asset>>>,
}

impl<'a> Reader<'a> {
    pub(crate) fn new(source: &'a dyn Source, limits: &'a Limits) -> Self {
        Self { source, budget: Budget::new(limits), gltfs: Mutex::default() }
    }

    pub(crate) fn place<'p>(&'p self, address: &'p Address) -> Place<'p> {
        Place { source: self.source, address }
    }

    /// Hands the unpacked bytes of a file to `read`. An error names the file.
    pub(crate) fn with_file<T>(
        &self,
        address: &Address,
        read: impl FnOnce(&[u8]) -> Result<T>,
    ) -> Result<T> {
        let meter = Meter::of_file(self.budget.limits);
        let outcome =
            self.place(address).read(&meter).and_then(|bytes| read(&unpacked(&bytes, &meter)?));
        outcome.map_err(|error| address.blame(error))
    }

    /// [`Asset::read`] for a file that others may name too.
    pub(super) fn shared_gltf(&self, address: Address) -> Result<Arc<Asset>> {
        // Not held while reading, since rayon may meanwhile run a task on this thread that asks too.
        let known = || self.gltfs.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(asset) = known().get(&address) {
            return asset.cost.charge(&self.budget, 1).map(|()| Arc::clone(asset));
        }
        let asset = self
            .with_file(&address, |bytes| Asset::read(bytes, self.place(&address), &self.budget))?;
        Ok(Arc::clone(known().entry(address).or_insert(Arc::new(asset))))
    }
}

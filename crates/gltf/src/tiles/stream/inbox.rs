//! The files that a stream waits for, and the bytes that its host has supplied.

use std::io;
use std::sync::{Mutex, PoisonError};

use pick_geometry::parallel::prelude::*;
use pick_scene::Limits;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::address::Address;
use crate::budget::Meter;
use crate::error::{GltfError, Result, one_line};
use crate::source::Source;
use crate::tile_formats::Reader;
use crate::tiles::file::{File, Role};

struct Pending {
    address: Address,
    role: Role,
    /// Itself, and any files that it has turned out to refer to.
    needs: Vec<Address>,
}

#[derive(Default)]
pub(super) struct Inbox {
    /// The most urgent first.
    pending: Vec<Pending>,
    /// By URI: the bytes, or why the host has none.
    arrived: FxHashMap<String, std::result::Result<Vec<u8>, String>>,
}

impl Inbox {
    pub(super) fn add(&mut self, uri: &str, bytes: std::result::Result<Vec<u8>, String>) {
        self.arrived.insert(uri.to_owned(), bytes);
    }

    /// Waits for these files from now on, and for no others.
    pub(super) fn wait_for(&mut self, files: impl Iterator<Item = (Address, Role)>) {
        let mut known: FxHashMap<Address, Vec<Address>> =
            self.pending.drain(..).map(|own| (own.address, own.needs)).collect();
        self.pending.extend(files.map(|(address, role)| {
            let needs = known.remove(&address).unwrap_or_else(|| vec![address.clone()]);
            Pending { address, role, needs }
        }));
    }

    fn has(&self, address: &Address) -> bool {
        address.is_data() || self.arrived.contains_key(&address.uri)
    }

    /// What the host has still to supply, each once.
    pub(super) fn lacking(&self) -> impl Iterator<Item = &Address> {
        let (needs, mut listed) =
            (self.pending.iter().flat_map(|own| &own.needs), FxHashSet::default());
        needs.filter(move |own| !self.has(own) && listed.insert(&own.uri))
    }

    pub(super) fn has_any_ready(&self) -> bool {
        self.pending.iter().any(|own| own.needs.iter().all(|need| self.has(need)))
    }

    /// Reads the files that have all they need. One that turns out to need more waits on.
    pub(super) fn read_ready(&mut self, limits: &Limits) -> Vec<(Address, Result<File>)> {
        let pending = std::mem::take(&mut self.pending);
        let (ready, waiting): (Vec<Pending>, Vec<Pending>) =
            pending.into_iter().partition(|own| own.needs.iter().all(|need| self.has(need)));
        let tries: Vec<(Result<File>, Vec<Address>)> =
            ready.par_iter().map(|own| self.try_to_read(own, limits)).collect();
        self.pending = waiting;
        let mut read = Vec::new();
        for (own, (file, needs)) in ready.into_iter().zip(tries) {
            if needs.iter().all(|need| self.has(need)) {
                read.push((own.address, file));
            } else {
                self.pending.push(Pending { needs, ..own });
            }
        }
        read
    }

    /// With all that it has asked for. Each file has the whole of the limits to itself.
    fn try_to_read(
        &self,
        Pending { address, role, .. }: &Pending,
        limits: &Limits,
    ) -> (Result<File>, Vec<Address>) {
        let attempt = Attempt { inbox: self, asked: Mutex::default() };
        let file = File::read(address, *role, &Reader::new(&attempt, limits));
        (file, attempt.asked.into_inner().unwrap_or_else(PoisonError::into_inner))
    }

    /// Drops the bytes that no file waits for.
    pub(super) fn tidy(&mut self) {
        if !self.arrived.is_empty() {
            let needed: FxHashSet<&str> = self
                .pending
                .iter()
                .flat_map(|own| &own.needs)
                .map(|own| own.uri.as_str())
                .collect();
            self.arrived.retain(|uri, _| needed.contains(uri.as_str()));
        }
    }
}

/// One try at one file.
struct Attempt<'a> {
    inbox: &'a Inbox,
    asked: Mutex<Vec<Address>>,
}

impl Source for Attempt<'_> {
    fn fetch(&self, address: &Address, meter: &Meter) -> Result<Vec<u8>> {
        self.asked.lock().unwrap_or_else(PoisonError::into_inner).push(address.clone());
        let cause = match self.inbox.arrived.get(&address.uri) {
            Some(Ok(bytes)) => return meter.charge(bytes.len() as u64).map(|()| bytes.clone()),
            Some(Err(cause)) => one_line(cause),
            None => "it has not arrived".to_owned(),
        };
        Err(GltfError::Unreadable { path: address.uri.clone(), cause: io::Error::other(cause) })
    }
}

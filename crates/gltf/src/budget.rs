//! Running totals of one load, held against the limits before the memory is spent.

use std::sync::atomic::{AtomicU64, Ordering};

use pick_scene::{Limit, Limits};

use crate::error::{Result, invalid};

/// One limit and how much of it is used. Threads share it.
pub(crate) struct Meter<'a> {
    pub(crate) limits: &'a Limits,
    limit: Limit,
    used: AtomicU64,
}

impl<'a> Meter<'a> {
    pub(crate) fn new(limits: &'a Limits, limit: Limit) -> Self {
        Self { limits, limit, used: AtomicU64::new(0) }
    }

    /// For what one file fetches and unpacks.
    pub(crate) fn of_file(limits: &'a Limits) -> Self {
        Self::new(limits, Limit::InflatedBytes)
    }

    pub(crate) fn used(&self) -> u64 {
        self.used.load(Ordering::Relaxed)
    }

    pub(crate) fn charge(&self, amount: u64) -> Result<()> {
        let add = |used: u64| Some(used.saturating_add(amount));
        let (Ok(before) | Err(before)) =
            self.used.fetch_update(Ordering::Relaxed, Ordering::Relaxed, add);
        Ok(self.limits.check(self.limit, before.saturating_add(amount))?)
    }

    /// [`Meter::charge`] for bytes that are about to be allocated.
    pub(crate) fn charge_for_buffer(&self, bytes: u64) -> Result<()> {
        self.charge(bytes)?;
        Ok(self.limits.check_bytes_fit(self.limit, bytes)?)
    }

    /// A buffer that has been charged for.
    pub(crate) fn zeros(&self, length: u64) -> Result<Vec<u8>> {
        self.charge_for_buffer(length)?;
        let length = isize::try_from(length).map_err(|_| invalid!("{length} bytes do not fit"))?;
        Ok(vec![0; length.unsigned_abs()])
    }
}

/// The totals that all files of a tileset share.
pub(crate) struct Budget<'a> {
    pub(crate) limits: &'a Limits,
    /// Triangles, segments and points after instancing.
    pub(crate) triangles: Meter<'a>,
    pub(crate) instances: Meter<'a>,
    /// What the models keep: corners and names. Many small tables can point at one large array,
    /// so a file's size says nothing about it.
    pub(crate) kept_bytes: Meter<'a>,
}

impl<'a> Budget<'a> {
    pub(crate) fn new(limits: &'a Limits) -> Self {
        Self {
            limits,
            triangles: Meter::new(limits, Limit::Triangles),
            instances: Meter::new(limits, Limit::Instances),
            kept_bytes: Meter::new(limits, Limit::InflatedBytes),
        }
    }
}

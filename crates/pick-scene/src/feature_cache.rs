//! Shapes and section outlines are traced on first use and kept within a budget, least recently used
//! out first. What only one model or object has asked for goes when that is removed.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use glam::DMat3;
use pick_core::Plane;
use pick_core::memory::make_lasting;
use pick_geometry::parts::Parts;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::owner::OwnerId;
use crate::tracing::{EdgeRule, Scope, Shape, Tracing};

const DEFAULT_BUDGET_BYTES: usize = 256 << 20;

/// A [`Tracing`] with its numbers as bits, and what of it is meant.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Key {
    mesh: u64,
    /// The bits of a crease angle, or of a number that is none.
    rule: u64,
    /// Boxed, since nearly no placement has one.
    distortion: Option<Box<[u64; 9]>>,
    /// `None` for the mesh's parts.
    scope: Option<Scope>,
    /// The plane, if it is of a section.
    section: Option<[u64; 5]>,
}

impl Key {
    pub(crate) fn of_parts(&Tracing { mesh, distortion, rule }: &Tracing<'_>) -> Self {
        let distortion = (distortion != DMat3::IDENTITY)
            .then(|| Box::new(distortion.to_cols_array().map(f64::to_bits)));
        let rule = match rule {
            EdgeRule::Shape => -1.0,
            EdgeRule::Authored => -2.0,
            EdgeRule::Crease(degrees) => degrees,
        };
        Self { mesh: mesh.key, rule: rule.to_bits(), distortion, scope: None, section: None }
    }

    pub(crate) fn of_shape(tracing: &Tracing<'_>, scope: Scope, section: Option<&Plane>) -> Self {
        let bits = |plane: &Plane| {
            let [x, y, z] = plane.normal().to_array();
            [x, y, z, plane.offset(), plane.slack()].map(f64::to_bits)
        };
        Self { scope: Some(scope), section: section.map(bits), ..Self::of_parts(tracing) }
    }
}

/// What a [`Key`] stands for.
#[derive(Clone, Debug)]
pub(crate) enum Traced {
    Parts(Arc<Parts>),
    Shape(Arc<Shape>),
}

impl Traced {
    /// With what the cache spends on keeping it.
    fn bytes(&self) -> usize {
        2 * size_of::<(Key, Entry)>()
            + match self {
                Self::Parts(parts) => size_of::<Parts>() + parts.heap_bytes(),
                Self::Shape(shape) => shape.bytes(),
            }
    }
}

#[derive(Debug)]
struct Entry {
    traced: Traced,
    last_use: u64,
}

#[derive(Debug, Default)]
struct OfMesh {
    entries: FxHashMap<Key, Entry>,
    /// How many owners have asked for any.
    users: usize,
}

#[derive(Debug, Default)]
struct Contents {
    meshes: FxHashMap<u64, OfMesh>,
    meshes_of_owner: FxHashMap<OwnerId, FxHashSet<u64>>,
    by_last_use: BTreeMap<u64, Key>,
    clock: u64,
    bytes: usize,
    budget_bytes: Option<usize>,
}

impl Contents {
    fn budget_bytes(&self) -> usize {
        self.budget_bytes.unwrap_or(DEFAULT_BUDGET_BYTES)
    }

    /// Notes that an owner uses a mesh.
    fn entries_for(&mut self, owner: OwnerId, mesh: u64) -> &mut FxHashMap<Key, Entry> {
        let of_mesh = self.meshes.entry(mesh).or_default();
        of_mesh.users += usize::from(self.meshes_of_owner.entry(owner).or_default().insert(mesh));
        &mut of_mesh.entries
    }

    fn get(&mut self, owner: OwnerId, key: &Key) -> Option<Traced> {
        self.clock += 1;
        let now = self.clock;
        let entry = self.entries_for(owner, key.mesh).get_mut(key)?;
        let (traced, before) = (entry.traced.clone(), std::mem::replace(&mut entry.last_use, now));
        let key = self.by_last_use.remove(&before).expect("every entry is listed");
        self.by_last_use.insert(now, key);
        Some(traced)
    }

    fn insert(&mut self, owner: OwnerId, key: Key, traced: Traced) {
        // Another thread may have been quicker.
        if self.get(owner, &key).is_none() {
            let last_use = self.clock;
            self.bytes += traced.bytes();
            self.by_last_use.insert(last_use, key.clone());
            self.entries_for(owner, key.mesh).insert(key, Entry { traced, last_use });
            self.trim();
        }
    }

    fn trim(&mut self) {
        while self.bytes > self.budget_bytes()
            && let Some((_, key)) = self.by_last_use.pop_first()
        {
            let entry = self.meshes.get_mut(&key.mesh).and_then(|mesh| mesh.entries.remove(&key));
            self.bytes -= entry.expect("every listed entry is there").traced.bytes();
        }
    }

    fn release(&mut self, owner: OwnerId) {
        for mesh in self.meshes_of_owner.remove(&owner).unwrap_or_default() {
            let mut of_mesh = self.meshes.remove(&mesh).expect("it stays while it has users");
            of_mesh.users -= 1;
            if of_mesh.users > 0 {
                self.meshes.insert(mesh, of_mesh);
                continue;
            }
            for entry in of_mesh.entries.into_values() {
                self.by_last_use.remove(&entry.last_use);
                self.bytes -= entry.traced.bytes();
            }
        }
    }
}

/// Shared by a scene and its clones.
#[derive(Debug, Default)]
pub(crate) struct FeatureCache(Mutex<Contents>);

impl FeatureCache {
    fn lock(&self) -> MutexGuard<'_, Contents> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// `owner` is the model or object for which it is wanted.
    pub(crate) fn get(&self, owner: OwnerId, key: &Key, trace: impl FnOnce() -> Traced) -> Traced {
        let known = make_lasting(|| (), |()| self.lock().get(owner, key));
        // It is traced without the lock, so that other threads' snaps go on.
        known.unwrap_or_else(|| {
            make_lasting(trace, |traced| {
                self.lock().insert(owner, key.clone(), traced.clone());
                traced
            })
        })
    }

    /// Drops all that was traced of the meshes which no other owner has asked for.
    pub(crate) fn release(&self, owner: OwnerId) {
        self.lock().release(owner);
    }

    pub(crate) fn set_budget_bytes(&self, bytes: usize) {
        let mut contents = self.lock();
        contents.budget_bytes = Some(bytes);
        contents.trim();
    }

    /// Says `false`, and does nothing, if it is locked.
    pub(crate) fn try_clear(&self) -> bool {
        let Ok(mut contents) = self.0.try_lock() else { return false };
        *contents = Contents { budget_bytes: contents.budget_bytes, ..Contents::default() };
        true
    }

    pub(crate) fn bytes(&self) -> usize {
        self.lock().bytes
    }

    /// Whether more would soon only push out what is there.
    pub(crate) fn is_nearly_full(&self) -> bool {
        let contents = self.lock();
        contents.bytes >= contents.budget_bytes() / 8 * 7
    }
}

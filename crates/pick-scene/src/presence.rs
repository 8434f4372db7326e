//! Lets a cache outside the scene learn that a mesh is gone, without keeping it alive.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock, Weak};

static DEPARTURES: AtomicU64 = AtomicU64::new(0);

/// A part of a mesh, which goes with it. It costs nothing until it is watched.
#[derive(Debug, Default)]
pub(crate) struct Presence(OnceLock<Arc<Token>>);

impl Presence {
    pub(crate) fn watch(&self) -> MeshWatch {
        MeshWatch(Arc::downgrade(self.0.get_or_init(|| Arc::new(Token))))
    }
}

#[derive(Debug)]
struct Token;

impl Drop for Token {
    fn drop(&mut self) {
        DEPARTURES.fetch_add(1, Ordering::Release);
    }
}

/// Says whether a mesh is still held by any model, scene or request.
#[derive(Debug)]
pub struct MeshWatch(Weak<Token>);

impl MeshWatch {
    /// How many watched meshes have gone, in the whole process. While it stays, no watch need be asked.
    #[inline]
    pub fn departures() -> u64 {
        DEPARTURES.load(Ordering::Acquire)
    }

    /// Once it is, it stays so.
    pub fn is_gone(&self) -> bool {
        self.0.strong_count() == 0
    }
}

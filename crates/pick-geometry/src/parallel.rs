//! The part of rayon that the library uses, and on WebAssembly without threads a stand-in for it.
//!
//! There rayon would only add to the download, and its queues would not survive a call that runs out of memory.

#[cfg(not(all(target_arch = "wasm32", not(target_feature = "atomics"))))]
pub use rayon::{current_num_threads, join, prelude};
#[cfg(all(target_arch = "wasm32", not(target_feature = "atomics")))]
pub use serial::{current_num_threads, join, prelude};

#[cfg(all(target_arch = "wasm32", not(target_feature = "atomics")))]
#[expect(missing_docs, reason = "each is rayon's item of the same name")]
mod serial {
    pub const fn current_num_threads() -> usize {
        1
    }

    pub fn join<A, B>(first: impl FnOnce() -> A, second: impl FnOnce() -> B) -> (A, B) {
        (first(), second())
    }

    pub mod prelude {
        use std::slice;

        pub trait IntoParallelIterator: IntoIterator + Sized {
            fn into_par_iter(self) -> Self::IntoIter {
                self.into_iter()
            }
        }
        impl<I: IntoIterator> IntoParallelIterator for I {}

        pub trait IndexedParallelIterator: Iterator + Sized {
            fn with_min_len(self, _: usize) -> Self {
                self
            }

            fn with_max_len(self, _: usize) -> Self {
                self
            }
        }
        impl<I: Iterator> IndexedParallelIterator for I {}

        pub trait ParallelExtend<T>: Extend<T> {
            fn par_extend(&mut self, more: impl Iterator<Item = T>) {
                self.extend(more);
            }
        }
        impl<T> ParallelExtend<T> for Vec<T> {}

        pub trait ParallelSlice<T> {
            fn par_iter(&self) -> slice::Iter<'_, T>;
            fn par_chunks_mut(&mut self, size: usize) -> slice::ChunksMut<'_, T>;
        }

        impl<T> ParallelSlice<T> for [T] {
            fn par_iter(&self) -> slice::Iter<'_, T> {
                self.iter()
            }

            fn par_chunks_mut(&mut self, size: usize) -> slice::ChunksMut<'_, T> {
                self.chunks_mut(size)
            }
        }
    }
}

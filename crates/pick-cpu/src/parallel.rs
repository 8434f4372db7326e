//! Many rays across rayon's threads, without holding up another thread's few.

use pick_geometry::parallel::prelude::*;

/// A ray takes about a microsecond, and handing over a task several.
const RAYS_PER_TASK: usize = 64;
/// rayon takes up another thread's work only when it runs out of its own. So a large job goes to
/// it in bands of some ten milliseconds, and a hover waits for one band at most.
const RAYS_PER_BAND: usize = 16_384;

/// What `ray` gives for each index up to `count`, in order.
pub(crate) fn each_ray<T: Send>(count: usize, ray: impl Fn(usize) -> T + Sync) -> Vec<T> {
    let mut answers = Vec::with_capacity(count);
    bands(count).for_each(|band| answers.par_extend(band.map(&ray)));
    answers
}

/// [`each_ray`] for answers that are not kept, with only one band of them in memory.
pub(crate) fn streamed<T: Send>(
    count: usize,
    ray: impl Fn(usize) -> T + Sync,
) -> impl Iterator<Item = T> {
    bands(count).flat_map(move |band| band.map(&ray).collect::<Vec<T>>())
}

fn bands(count: usize) -> impl Iterator<Item = impl IndexedParallelIterator<Item = usize>> {
    let band = move |first: usize| first..count.min(first + RAYS_PER_BAND);
    let firsts = (0..count).step_by(RAYS_PER_BAND);
    firsts.map(move |first| band(first).into_par_iter().with_min_len(RAYS_PER_TASK))
}

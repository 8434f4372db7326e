//! Parallel work that fails the same way each time.

use std::sync::atomic::{AtomicUsize, Ordering};

use pick_geometry::parallel::prelude::*;

use crate::error::Result;

/// Maps `jobs` on rayon. The error is that of the first job that fails, whichever thread met one
/// first, and jobs after a failed one are not started.
pub(crate) fn in_parallel<J: Sync, T: Send>(
    jobs: &[J],
    run: impl Fn(&J) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let first_failure = AtomicUsize::new(usize::MAX);
    let attempt = |(i, job)| {
        (i < first_failure.load(Ordering::Relaxed)).then(|| {
            run(job).inspect_err(|_| {
                first_failure.fetch_min(i, Ordering::Relaxed);
            })
        })
    };
    let outcomes: Vec<_> = jobs.par_iter().enumerate().map(attempt).collect();
    outcomes.into_iter().flatten().collect()
}

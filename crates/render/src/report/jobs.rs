//! Shares numbered jobs between threads.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::{panic, thread};

use super::error::ReportError;

/// Runs each job once, on the calling thread and up to `threads - 1` others. The results are in the jobs' order.
pub(super) fn run_jobs<T: Send>(
    jobs: usize,
    threads: usize,
    run: impl Fn(usize) -> Result<T, ReportError> + Sync,
) -> Result<Vec<T>, ReportError> {
    let next = AtomicUsize::new(0);
    let take_job = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|job| *job < jobs);
    let work = || std::iter::from_fn(take_job).map(|job| Ok((job, run(job)?))).collect::<Result<Vec<_>, ReportError>>();
    thread::scope(|scope| {
        let others: Vec<_> =
            (1..threads.min(jobs)).filter_map(|_| thread::Builder::new().spawn_scoped(scope, work).ok()).collect();
        let mut results = work()?;
        for other in others {
            results.extend(other.join().unwrap_or_else(|cause| panic::resume_unwind(cause))?);
        }
        results.sort_by_key(|(job, _)| *job);
        Ok(results.into_iter().map(|(_, result)| result).collect())
    })
}

use std::num::NonZeroUsize;

use rayon::prelude::*;

/// Maps `items` in order on a pool of its own, or on the calling thread if one thread will do or none will start.
pub(crate) fn map<T: Sync, U: Send>(threads: NonZeroUsize, items: &[T], map: impl Fn(&T) -> U + Send + Sync) -> Vec<U> {
    let threads = threads.get().min(items.len());
    match (threads > 1).then(|| rayon::ThreadPoolBuilder::new().num_threads(threads).build()) {
        Some(Ok(pool)) => pool.install(|| items.par_iter().map(map).collect()),
        _ => items.iter().map(map).collect(),
    }
}

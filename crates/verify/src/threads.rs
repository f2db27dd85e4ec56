use std::num::NonZeroUsize;

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// A pool of our own, or the calling thread if one thread will do or none will start.
pub(crate) struct Threads(Option<ThreadPool>);

impl Threads {
    pub fn new(most: NonZeroUsize, jobs: usize) -> Self {
        let count = most.get().min(jobs);
        Threads((count > 1).then(|| ThreadPoolBuilder::new().num_threads(count).build().ok()).flatten())
    }

    /// The results are in the items' order.
    pub fn map<T: Sync, U: Send>(&self, items: &[T], map: impl Fn(&T) -> U + Send + Sync) -> Vec<U> {
        match &self.0 {
            Some(pool) => pool.install(|| items.par_iter().map(map).collect()),
            None => items.iter().map(map).collect(),
        }
    }

    pub fn join<A: Send, B: Send>(
        &self,
        first: impl FnOnce() -> A + Send,
        second: impl FnOnce() -> B + Send,
    ) -> (A, B) {
        match &self.0 {
            Some(pool) => pool.join(first, second),
            None => (first(), second()),
        }
    }
}

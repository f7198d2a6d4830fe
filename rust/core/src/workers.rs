//! Spreads a large batch over the cores. Its threads end with the batch.

use std::num::NonZero;
use std::sync::LazyLock;
use std::thread;

use crate::simd;

static CORES: LazyLock<usize> =
    LazyLock::new(|| thread::available_parallelism().map_or(1, NonZero::get));

#[derive(Clone, Copy, Debug, Default)]
pub struct Workers {
    pub most: Option<NonZero<usize>>,
}

impl Workers {
    /// How many threads to use for `work`, where `least_share` of it pays for starting one.
    pub fn count_for(self, work: usize, least_share: usize) -> usize {
        match work / least_share {
            0 | 1 => 1,
            count => count.min(self.most.map_or_else(|| *CORES, NonZero::get)),
        }
    }
}

/// Calls `work` with each of `shares`, each on a thread of its own. The first is on this thread.
pub fn each<T: Send>(shares: impl IntoIterator<Item = T>, work: impl Fn(T) + Sync) {
    let mut shares = shares.into_iter().peekable();
    let Some(first) = shares.next() else { return };
    if shares.peek().is_none() {
        return work(first);
    }
    thread::scope(|scope| {
        let (level, work) = (simd::level(), &work);
        let spawn = |share| scope.spawn(move || simd::with_level(level, || work(share)));
        let threads: Vec<_> = shares.map(spawn).collect();
        work(first);
        // A scope waits only for the closures, and the library may be unloaded right after it.
        for thread in threads {
            thread
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        }
    });
}

//! What the benchmarks share.

#![allow(dead_code, reason = "each benchmark uses a part")]

pub mod maps;
pub mod peers;

use std::time::Instant;

/// In nanoseconds.
pub fn time(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_nanos() as f64
}

/// The median of each of the times that `round` gives. Taking turns cancels a drift in speed.
pub fn medians<const N: usize>(rounds: usize, mut round: impl FnMut() -> [f64; N]) -> [f64; N] {
    let times: Vec<_> = (0..rounds).map(|_| round()).collect();
    std::array::from_fn(|index| {
        let mut times: Vec<_> = times.iter().map(|it| it[index]).collect();
        times.sort_by(f64::total_cmp);
        times[rounds / 2]
    })
}

/// Prints a line for `cargo xtask bench` to read, with the fastest of `peers`.
pub fn report<'a>(case: &str, ours: f64, peers: impl IntoIterator<Item = (&'a str, f64)>) {
    if let Some((peer, theirs)) = peers.into_iter().min_by(|a, b| a.1.total_cmp(&b.1)) {
        println!("RESULT\t{case}\t{ours}\t{peer}\t{theirs}");
    }
}

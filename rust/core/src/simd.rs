//! The vector instructions that the crate runs on. They change its speed, and never its answers.

use std::cell::Cell;

pub use fearless_simd::Level;

thread_local! {
    static LEVEL: Cell<Level> = Cell::new(Level::new());
}

/// The instruction set of this thread: the best that the CPU has, outside [`with_level`].
#[inline]
pub fn level() -> Level {
    LEVEL.get()
}

/// Runs `work` on the given instruction set, as a test of an older CPU's code does. Make its scenes
/// inside `work`, as each chooses the kernel for its sight when it is made.
pub fn with_level<T>(level: Level, work: impl FnOnce() -> T) -> T {
    let before = LEVEL.replace(level);
    let result = work();
    LEVEL.set(before);
    result
}

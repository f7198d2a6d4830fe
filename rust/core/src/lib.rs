//! Exact sight and light on an unbounded tile grid.

pub mod grid;
pub mod limits;
pub mod sight;

pub use glam;

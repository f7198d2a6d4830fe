//! Exact sight and light on an unbounded tile grid.
//!
//! Start at [`scene::Scene`]. Lengths are in cells, and cell `(x, y)` spans from the position
//! `(x, y)` to `(x + 1, y + 1)`.
//!
//! Each module uses only those before it: [`limits`], [`grid`], [`obstacles`], [`sight`], [`light`],
//! [`flood`], [`bounce`], [`fog`], [`scene`], [`picture`].

pub mod bounce;
pub mod flood;
pub mod fog;
pub mod grid;
pub mod light;
pub mod limits;
pub mod obstacles;
pub mod picture;
pub mod scene;
pub mod sight;
pub mod simd;
mod workers;

pub use glam;

//! Shadows that follow the real shapes, for light that is drawn pixel by pixel.
//!
//! For each light the CPU finds, cell by cell, the few edges that can shade that cell. Hidden cells
//! are left out. A shader then has only to measure those edges.

mod blocker;
mod caster;
mod edge_map;
mod formulas;
mod merge;
mod round;
mod shadows;

pub(crate) use caster::ShadowCaster;
pub use formulas::MAX_PIXEL_RADIUS;
pub(crate) use formulas::{Edge, Points};
pub use round::{Round, RoundId};
pub(crate) use round::{RoundShadow, Rounds};
pub(crate) use shadows::{Part, Shadows};

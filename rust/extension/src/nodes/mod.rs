//! The nodes that belong to a lighter.

mod light;
mod round_occluder;

pub use light::TileLight;
pub use round_occluder::TileRoundOccluder;

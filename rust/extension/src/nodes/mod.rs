//! The nodes that belong to a lighter. Each describes itself to it, and may ask it.

mod light;
mod member;
mod round_occluder;
mod sensor;
mod sun;
mod viewer;

pub use member::Member;
use sensor::TileSensor;
#[cfg(feature = "editor")]
pub use {light::TileLight, round_occluder::TileRoundOccluder, sun::TileSun, viewer::TileViewer};

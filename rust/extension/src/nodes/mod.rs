//! The nodes that belong to a lighter.

mod light;
mod round_occluder;
mod sensor;
mod viewer;

pub use light::{Placed, TileLight};
pub use round_occluder::TileRoundOccluder;
pub use sensor::{Reading, TileSensor};
pub use viewer::TileViewer;

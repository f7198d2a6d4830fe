//! The nodes that belong to a lighter.

mod light;

pub use light::TileLight;

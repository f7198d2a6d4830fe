//! Viewers, what each team of them sees now, and what it has seen.

mod saved;
mod seen;
mod team;
mod viewer;
mod viewers;

pub use saved::{BadExplored, ExploredMap, load_explored, save_explored};
pub use seen::Seen;
pub use team::{Fog, Team, Visibility};
pub use viewer::{Viewer, ViewerId};
pub(crate) use viewers::{Sight, Viewers};

//! Finds the nodes that concern a lighter, and carries news of their changes to it.

mod inbox;
mod link;
mod members;
mod watcher;

pub use inbox::{Inbox, Role};
pub use link::Link;
pub use members::{Member, Members, Pose, interpolated};
pub use watcher::Watcher;

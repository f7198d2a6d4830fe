//! Finds the nodes that concern a lighter, and carries news of their changes to it.

mod inbox;
mod link;
mod member;
mod members;
mod watcher;

pub use inbox::{Inbox, Role};
pub use link::Link;
pub use member::{Member, Pose};
pub use members::{Members, interpolated};
pub use watcher::Watcher;

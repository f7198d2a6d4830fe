//! Finds the nodes that concern a lighter, and carries news of their changes to it.

mod hiding;
mod inbox;
mod link;
mod member;
mod members;
mod moves;
mod tint;
mod watcher;

pub use hiding::{Hiding, is_shown};
pub use inbox::{Inbox, Mail, Role};
pub use link::Link;
pub use member::{Member, Pose, Stage};
pub use members::{AnyMembers, Members, interpolated};
pub use tint::Tint;
pub use watcher::Watcher;

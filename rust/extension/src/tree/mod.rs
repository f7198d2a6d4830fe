//! Finds the nodes that concern each lighter, and carries news of them and of the engine's steps to it.
//!
//! It knows none of the addon's classes. A light, viewer, sensor or round occluder is a *member*: it
//! hands a plain [`Description`] of itself to its [`Link`], which leaves that in its lighter's inbox.
//! So no node calls a lighter that may be busy, and no lighter borrows a node.

mod description;
mod directory;
pub mod floors;
mod hiding;
mod inbox;
mod link;
mod nearest;
mod watch;
mod watcher;

pub use description::{Description, Flicker, LightLook, RoundBody, SensorReading, ViewerEyes};
pub use directory::{Role, canvas_layers, reassign_members_of, viewports};
pub use hiding::{Hiding, ViewLayer};
pub use inbox::{Mail, News};
pub use link::Link;
pub use watch::{Event, Step, Watch};

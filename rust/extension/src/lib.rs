//! The Godot classes. They convert, validate and draw; the lighting itself is in the core crate.
//!
//! Each module uses only those before it: `input`, `change_flag`, `lattice`, `pixels`, `tree`, `tiles`, `material`,
//! `draw`, `monitors`, `world`, `lighter`, `nodes`, `editor`.

#![allow(
    clippy::needless_pass_by_value,
    reason = "Godot passes arguments by value"
)]
#![allow(
    clippy::doc_markdown,
    reason = "doc comments are also Godot's help, which names its classes bare"
)]

mod change_flag;
mod draw;
#[cfg(feature = "editor")]
mod editor;
mod input;
mod lattice;
mod lighter;
mod material;
mod monitors;
mod nodes;
mod pixels;
mod tiles;
mod tree;
mod world;

use std::sync::{Mutex, MutexGuard, PoisonError};

use godot::prelude::*;

struct TileLighterExtension;

// SAFETY: this is the library's one entry point, and Godot calls it as the bindings expect.
#[gdextension(entry_symbol = tile_lighter_init)]
unsafe impl ExtensionLibrary for TileLighterExtension {
    fn on_stage_deinit(stage: InitStage) {
        if stage == InitStage::Scene {
            monitors::remove();
        }
    }
}

/// A list that is short in nearly every scene, so that a steady frame allocates nothing for it.
type Few<T> = smallvec::SmallVec<[T; 8]>;

/// The bindings turn a panic into an error in Godot's log, and the game goes on. So must what was locked.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

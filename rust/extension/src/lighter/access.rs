//! The bodies of the lighter's methods and setters. Each logs its refusal under its own name.

use std::error::Error;

use godot::prelude::*;
use tile_lighter_core::glam::IVec2;
use tile_lighter_core::scene::Scene;

use super::TileLighter;
use crate::input::{Checked, guarded};
use crate::world::{Editor, Reader};

impl TileLighter {
    /// For the lighter's members and the editor's tools.
    pub fn read(&mut self) -> Reader<'_> {
        self.world.read()
    }

    /// A refusal gives the default.
    #[inline]
    pub(super) fn ask<T: Default>(
        &mut self,
        method: &str,
        ask: impl FnOnce(&mut Reader) -> Checked<T>,
    ) -> T {
        guarded::<Self, _>(method, || ask(&mut self.world.read())).unwrap_or_default()
    }

    /// As [`Self::ask`], about the cell that a script calls `tile`.
    #[inline]
    pub(super) fn ask_cell<T: Default>(
        &mut self,
        method: &str,
        tile: Vector2i,
        ask: impl FnOnce(&mut Reader, IVec2) -> T,
    ) -> T {
        self.ask(method, |reader| {
            reader.cell(tile).map(|cell| ask(reader, cell))
        })
    }

    #[inline]
    pub(super) fn edit<T>(
        &mut self,
        method: &str,
        edit: impl FnOnce(&mut Editor) -> Checked<T>,
    ) -> Option<T> {
        guarded::<Self, _>(method, || edit(&mut self.world.edit()?))
    }

    /// As [`Self::edit`], of the cell that a script calls `tile`.
    #[inline]
    pub(super) fn edit_cell(
        &mut self,
        method: &str,
        tile: Vector2i,
        edit: impl FnOnce(&mut Scene, IVec2),
    ) {
        self.edit(method, |editor| {
            editor.cell(tile).map(|cell| edit(editor.scene(), cell))
        });
    }

    /// Hands a property's new value to `apply` if it passes its `check`, and tells whether it did.
    pub(super) fn accepts<T>(
        &mut self,
        property: &str,
        check: Result<T, impl Into<Box<dyn Error>>>,
        apply: impl FnOnce(&mut Editor, T),
    ) -> bool {
        let applied = self.edit(property, |editor| {
            check.map(|it| apply(editor, it)).map_err(Into::into)
        });
        applied.is_some()
    }

    /// As [`Self::accepts`], for a property that only the picture depends on.
    pub(super) fn accepts_look<T>(
        &mut self,
        property: &str,
        check: Result<T, impl Into<Box<dyn Error>>>,
    ) -> bool {
        self.accepts(property, check, |_, _| {})
    }
}

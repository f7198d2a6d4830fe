//! Looks for lit materials, and has the method for those that cannot be found.

use godot::classes::Material;
use godot::prelude::*;

use super::TileLighter;
use crate::input::guarded;
use crate::tree::Role;

#[godot_api(secondary)]
impl TileLighter {
    /// Lights a TileLitMaterial, or a ShaderMaterial with its include, that no node or tile holds,
    /// such as one given straight to the RenderingServer. The others are found with no call.
    #[func]
    fn add_lit_material(&mut self, material: Option<Gd<Material>>) {
        guarded::<Self, _>("add_lit_material", || {
            self.world.edit()?;
            let is_lit = material.is_some_and(|it| self.materials.pin(it));
            let refusal = "material must be a TileLitMaterial, or have a shader that includes tile_lit.gdshaderinc";
            is_lit.then_some(()).ok_or(refusal.into())
        });
    }
}

impl TileLighter {
    /// `has_missed_frames` if items may have come while it was not searching.
    pub(super) fn search_materials(&mut self, has_missed_frames: bool) {
        let (lighter, of_tiles) = (
            self.base().instance_id(),
            self.world.read().tile_materials(),
        );
        let (watch, mut new) = (self.world.watch(), Vec::new());
        match watch {
            Some(watch) if has_missed_frames => watch.list(Role::Item, &mut new),
            Some(watch) => watch.list_new(&mut new),
            None => {}
        }
        self.materials.search(
            lighter,
            &new,
            of_tiles.into_iter(),
            |all| {
                watch.inspect(|it| it.list(Role::Item, all));
            },
            |item| watch.is_some_and(|it| it.is_on_other_floor(item, self.world.floors())),
        );
    }
}

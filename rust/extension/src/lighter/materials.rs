//! Looks for lit materials, and has the method for those that cannot be found.

use godot::classes::Material;
use godot::prelude::*;

use super::TileLighter;
use crate::input::guarded;

#[godot_api(secondary)]
impl TileLighter {
    /// Lights a TileLitMaterial, or a ShaderMaterial with its include, that no node or tile holds,
    /// such as one given straight to the RenderingServer. The others are found with no call.
    #[func]
    fn add_lit_material(&mut self, material: Option<Gd<Material>>) {
        guarded("TileLighter.add_lit_material", || {
            let is_lit = material.is_some_and(|it| self.materials.pin(it));
            let refusal = "material must be a TileLitMaterial, or have a shader that includes tile_lit.gdshaderinc";
            is_lit.then_some(()).ok_or(refusal.into())
        });
    }
}

impl TileLighter {
    pub(super) fn search_materials(&mut self) {
        let (lighter, world) = (self.base().instance_id(), &self.world);
        let of_tiles = world.tiles.materials().cloned();
        self.materials
            .search(lighter, &world.new_items, of_tiles, |all| {
                world.list_items(all)
            });
        self.world.new_items.clear();
    }
}

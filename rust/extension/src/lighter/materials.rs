//! The method for materials that cannot be found.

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
            let is_lit = material.is_some_and(|it| self.world.materials.consider(it));
            let refusal = "material must be a TileLitMaterial, or have a shader that includes tile_lit.gdshaderinc";
            is_lit.then_some(()).ok_or(refusal.into())
        });
    }
}

//! Set-up mistakes, each with its fix.

use godot::classes::Light2D;
use godot::prelude::*;
use tile_lighter_core::picture::layout::MAX_VIEWS;

use super::TileLighter;
use crate::tree::Role;

#[godot_api(secondary)]
impl TileLighter {
    /// The set-up mistakes that the editor shows beside the node, for a game or a test to read.
    #[func]
    fn get_setup_warnings(&mut self) -> PackedStringArray {
        self.world.outdate();
        self.synced();
        self.search_materials();
        self.warnings()
    }
}

impl TileLighter {
    pub(super) fn show_warnings(&mut self) {
        let warnings = self.warnings();
        if warnings != self.shown_warnings {
            self.shown_warnings = warnings;
            self.base_mut().update_configuration_warnings();
        }
    }

    fn warnings(&self) -> PackedStringArray {
        let mut warnings = self.world.tiles.faults().to_vec();
        warnings.extend(self.world.tiles.advice().map(String::from));
        warnings.extend(self.world.occluders().warnings());
        if self.blend_mode == Self::BLEND_MULTIPLY {
            let built_in = self.world.present::<Node2D>(Role::BuiltInLighting);
            warnings.extend(
                built_in
                    .into_iter()
                    .filter_map(|it| self.warning_of_built_in(it)),
            );
        }
        if self.blend_mode != Self::BLEND_MATERIAL && self.materials.has_tall() {
            warnings.push("A material has Light At Feet on, which does nothing here. Set Blend Mode to Material.".into());
        }
        if self.fog_of_war && self.world.scene.viewers().all(|it| !it.reveals_fog) {
            warnings.push("Fog Of War hides everything until there is a TileViewer that reveals fog. Give the player one.".into());
        }
        if self.base().is_inside_tree() && self.views().left_out > 0 {
            warnings.push(format!("More than {MAX_VIEWS} viewports show this canvas, and the newest are left dark. Give those that do not need it a World2D of their own."));
        }
        warnings.sort();
        warnings.dedup();
        warnings.iter().map(GString::from).collect()
    }

    fn warning_of_built_in(&self, node: Gd<Node2D>) -> Option<String> {
        if !node.is_visible_in_tree() || node.get_canvas() != self.base().get_canvas() {
            return None;
        }
        let name = node.get_name();
        match node.try_cast::<Light2D>() {
            Ok(light) => light.is_enabled().then(|| {
                format!("The light \"{name}\" is darkened with the rest of the scene. Replace it with a TileLight.")
            }),
            Err(_) => Some(format!(
                "The CanvasModulate \"{name}\" darkens the scene a second time. Remove it and set Ambient Color."
            )),
        }
    }
}

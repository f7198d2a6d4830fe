//! Set-up mistakes, each with its fix.

use godot::classes::{CanvasModulate, Viewport};
use godot::prelude::*;
use tile_lighter_core::light::MaskGroups;
use tile_lighter_core::picture::layout::{MAX_SUNS, MAX_VIEWS};

use super::{DEFAULT_AMBIENT, TileLighter};
use crate::tree;

#[godot_api(secondary)]
impl TileLighter {
    /// The set-up mistakes that the editor shows beside the node, for a game or a test to read.
    #[func]
    fn get_setup_warnings(&mut self) -> PackedStringArray {
        let is_allowed = self.edit("get_setup_warnings", |editor| {
            editor.invalidate();
            Ok(())
        });
        is_allowed.map_or_else(PackedStringArray::new, |()| {
            self.search_materials(true);
            self.warnings(&tree::viewports())
        })
    }
}

impl TileLighter {
    pub(super) fn show_warnings(&mut self, viewports: &[(Rid, Gd<Viewport>)]) {
        let warnings = self.warnings(viewports);
        if warnings != self.shown_warnings {
            self.shown_warnings = warnings;
            self.base_mut().update_configuration_warnings();
        }
    }

    fn warnings(&mut self, viewports: &[(Rid, Gd<Viewport>)]) -> PackedStringArray {
        let mut warnings = self.world.read().obstacle_warnings();
        warnings.extend(self.warnings_of_item_rules());
        warnings.extend(self.warnings_of_floors());
        if self.world.read().sun_count() > MAX_SUNS {
            warnings.push(format!(
                "Only {MAX_SUNS} TileSun nodes are drawn. Turn the others off."
            ));
        }
        for item in self.materials.overridden().filter(|it| it.is_inside_tree()) {
            let name = item.get_name();
            warnings.push(format!(
                "The material of \"{name}\" does nothing. Turn off its Use Parent Material."
            ));
        }
        for node in self.world.read().members_drawn_elsewhere() {
            let name = node.get_name();
            warnings.push(format!("\"{name}\" is in a CanvasLayer that does not move with the lighter's, so it does not act where it is drawn. Move it to the lighter's canvas."));
        }
        if self.fog_of_war && !self.world.read().reveals_fog() {
            warnings.push("Fog Of War hides everything until there is a TileViewer that reveals fog. Give the player one.".into());
        }
        if self.base().is_inside_tree() && self.views(viewports).left_out > 0 {
            warnings.push(format!("More than {MAX_VIEWS} viewports show this canvas, and the newest are left dark. Give those that do not need it a World2D of their own."));
        }
        warnings.sort();
        warnings.dedup();
        warnings.iter().map(GString::from).collect()
    }

    fn warnings_of_item_rules(&mut self) -> Vec<String> {
        let darkness = self.world.read().darkness();
        let mut warnings = Vec::new();
        if self.follows_item_rules() {
            let is_overridden = |it: &Gd<CanvasModulate>| {
                ![DEFAULT_AMBIENT, Color::WHITE, it.get_color()].contains(&self.ambient_color)
            };
            warnings.extend(darkness.filter(is_overridden).map(|it| {
                format!("The CanvasModulate \"{}\" gives the ambient light. Remove it, or reset Ambient Color.", it.get_name())
            }));
            if self.world.read().mask_groups().has_merged() {
                warnings.push(format!("The lights have more than {} different Range Item Cull Masks, so the highest are joined into one. Use fewer.", MaskGroups::MOST));
            }
            if self.materials.has_shaded_tall() {
                warnings.push("A shader lights its item at its feet, and cannot brighten it much. Give it render_mode unshaded.".into());
            }
        } else if self.blend_mode == Self::BLEND_MULTIPLY {
            if self.materials.has_tall() {
                warnings.push("A material has Light At Feet on, and cannot brighten its item much. Turn on Follow Item Rules.".into());
            }
            warnings.extend(darkness.map(|it| {
                format!("The CanvasModulate \"{}\" darkens the scene a second time. Remove it, or turn on Follow Item Rules.", it.get_name())
            }));
            warnings.extend(self.godot_lights().map(|it| {
                format!("The light \"{}\" is darkened with the rest of the scene. Convert it, or turn on Follow Item Rules.", it.get_name())
            }));
        }
        if self.roof_mask != 0 && !self.follows_item_rules() {
            warnings.push("Roof Mask does nothing. Set Blend Mode to Multiply, and turn on Follow Item Rules.".into());
        }
        warnings
    }
}

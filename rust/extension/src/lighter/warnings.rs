//! Set-up mistakes, each with its fix.

use godot::classes::{Light2D, Viewport};
use godot::prelude::*;
use tile_lighter_core::picture::layout::MAX_VIEWS;

use super::TileLighter;
use crate::tree::{self, Role};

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
        if let Some(watch) = self
            .world
            .watch()
            .filter(|_| self.blend_mode == Self::BLEND_MULTIPLY)
        {
            let mut built_in = Vec::new();
            watch.list(Role::BuiltInLighting, &mut built_in);
            warnings.extend(built_in.into_iter().filter_map(Self::warning_of_built_in));
        }
        if self.blend_mode != Self::BLEND_MATERIAL && self.materials.has_tall() {
            warnings.push("A material has Light At Feet on, which does nothing here. Set Blend Mode to Material.".into());
        }
        for item in self.materials.overridden().filter(|it| it.is_inside_tree()) {
            let name = item.get_name();
            warnings.push(format!(
                "The material of \"{name}\" does nothing. Turn off its Use Parent Material."
            ));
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

    fn warning_of_built_in(node: InstanceId) -> Option<String> {
        let node = Gd::<Node2D>::try_from_instance_id(node)
            .ok()
            .filter(|it| it.is_visible_in_tree())?;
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

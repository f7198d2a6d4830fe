//! What the lighter must know of its canvas to light it as Godot's own lights would.

use godot::classes::{CanvasModulate, Light2D, RenderingServer};
use godot::prelude::*;
use tile_lighter_core::picture::Blend;

use super::TileLighter;
use crate::draw::{Surroundings, Territory, claim};
use crate::tree::{self, Role};

impl TileLighter {
    pub(super) fn follows_item_rules(&self) -> bool {
        self.follow_item_rules && self.blend_mode == Self::BLEND_MULTIPLY
    }

    /// `None` if all that is beneath the overlay is to be lit alike.
    pub(super) fn surroundings(&mut self) -> Option<Surroundings> {
        self.follows_item_rules().then(|| Surroundings {
            canvas_layers: tree::canvas_layers(),
            range_layer_min: self.range_layer_min as i32,
            groups: self.world.read().mask_groups(),
            roof_mask: self.roof_mask as u32,
            has_godot_lights: self.godot_lights().next().is_some(),
        })
    }

    /// Godot's own lights that shine on the canvas.
    pub(super) fn godot_lights(&self) -> impl Iterator<Item = Gd<Light2D>> + use<> {
        let mut ids = Vec::new();
        self.world
            .watch()
            .inspect(|it| it.list(Role::GodotLight, &mut ids));
        (ids.into_iter()
            .filter_map(|it| Gd::<Light2D>::try_from_instance_id(it).ok()))
        .filter(|it| it.is_enabled() && it.is_visible_in_tree())
    }

    /// The overlay brings the darkness of `darkness`, so the canvas must not bring it too. Only the
    /// RenderingServer is told, and in every frame, as the node tells it whenever its colour is set.
    pub(super) fn take_over_darkness(&mut self, darkness: Option<Gd<CanvasModulate>>) {
        let mut server = RenderingServer::singleton();
        let before = std::mem::replace(&mut self.darkness, darkness.as_ref().map(Gd::instance_id));
        let released = before.filter(|&it| Some(it) != self.darkness);
        if let Some(node) =
            released.and_then(|it| Gd::<CanvasModulate>::try_from_instance_id(it).ok())
            && node.is_visible_in_tree()
        {
            server.canvas_set_modulate(node.get_canvas(), node.get_color());
        }
        if let Some(node) = darkness {
            server.canvas_set_modulate(
                node.get_canvas(),
                Color::WHITE.with_alpha(node.get_color().a),
            );
        }
    }

    /// Tells the other lighters of the canvas where this one is going to draw.
    pub(super) fn claim_territory(&mut self) {
        let node = self.base().clone();
        let has_rival = self.world.watch().is_some_and(tree::Watch::has_rival);
        let look = (has_rival && self.is_shown()).then(|| self.look());
        let darkens = look.is_some_and(|it| {
            !self.world.floors().is_empty()
                || it.blend == Blend::Multiply
                || it.blend == Blend::Material && it.fog.is_some()
        });
        let mut reader = self.world.read();
        let claimed =
            (darkens && reader.can_draw()).then(|| (*reader.lattice(), reader.cells_of_tiles()));
        let territory = claimed.map(|(lattice, cells)| {
            Territory::new(&node, &lattice, cells, self.upper_floor(cells))
        });
        claim(node.instance_id(), territory);
    }
}

//! Live textures of the fog.

use godot::classes::Texture2D;
use godot::prelude::*;
use tile_lighter_core::fog::Team;

use super::TileLighter;
use super::teams::{OWN_TEAM, chosen_team};
use crate::draw::FogTexture;
use crate::input::check_integer;

/// Every device can hold a texture of this side.
const LONGEST_SIDE: i32 = 2048;

#[godot_api(secondary)]
impl TileLighter {
    /// A texture with a texel for each cell of `rect`, up to 2,048 a side: white where it is visible, and else
    /// `remembered_color` or `unseen_color`. It follows the fog for as long as you keep it. Multiply a minimap by it.
    #[func]
    fn get_fog_texture(
        &mut self,
        rect: Rect2i,
        #[opt(default = OWN_TEAM)] team: i64,
    ) -> Option<Gd<Texture2D>> {
        let team = self.edit("get_fog_texture", |editor| {
            for (name, side) in [("the width", rect.size.x), ("the height", rect.size.y)] {
                check_integer(name, side.into(), 1, LONGEST_SIDE)?;
            }
            editor.cell(rect.position)?;
            chosen_team(team)
        })?;
        let kept = (self
            .fog_textures
            .iter()
            .filter(|it| it.0 == team && it.1.rect() == rect))
        .find_map(|it| it.1.texture());
        let texture = kept.unwrap_or_else(|| {
            let (live, texture) = FogTexture::new(rect);
            self.fog_textures.push((team, live));
            texture
        });
        self.update_fog_textures();
        Some(texture.upcast())
    }
}

impl TileLighter {
    pub(super) fn update_fog_textures(&mut self) {
        self.fog_textures.retain(|it| it.1.texture().is_some());
        let (colors, mut reader) = (
            [self.unseen_color, self.remembered_color, Color::WHITE],
            self.world.read(),
        );
        for (team, texture) in &mut self.fog_textures {
            let (layout, team) = (reader.lattice().layout, team.unwrap_or(self.team as Team));
            texture.update(team, reader.fog(team), layout, colors);
        }
    }
}

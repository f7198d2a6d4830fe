use tile_lighter_core::glam::{DVec2, Vec3};
use tile_lighter_core::picture::{Detail, Tone};

use crate::lattice::Lattice;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blend {
    Multiply,
    Material,
    Over,
}

/// The lighter's properties that only the picture depends on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Look {
    /// The style, where the view is near enough to show it.
    pub detail: Detail,
    pub blend: Blend,
    pub z_index: i32,
    pub tone: Tone,
    pub texel_size: f64,
}

impl Look {
    /// The tone of the picture. Paint over the scene has no ambient light, and cannot pass white.
    pub fn drawn_tone(&self) -> Tone {
        if self.blend == Blend::Over {
            Tone {
                ambient: Vec3::ZERO,
                max_brightness: self.tone.max_brightness.min(1.0),
                ..self.tone
            }
        } else {
            self.tone
        }
    }

    /// The point whose light is drawn at `position`, as `tile_snap` in the shaders finds it.
    pub fn snap(&self, position: DVec2, lattice: &Lattice) -> DVec2 {
        const NUDGE: DVec2 = DVec2::new(0.0002, 0.0005);
        (self.texels_a_cell(lattice)).map_or(position, |texels| {
            ((position * texels).floor() + 0.5) / texels + NUDGE
        })
    }

    /// How many light texels a cell has along each side, if light is snapped to texels.
    pub fn texels_a_cell(&self, lattice: &Lattice) -> Option<DVec2> {
        let snaps = self.texel_size > 0.0 && !matches!(self.detail, Detail::Blocks(_));
        snaps.then(|| (lattice.cell_size() / self.texel_size).max(DVec2::splat(1.0 / 64.0)))
    }
}

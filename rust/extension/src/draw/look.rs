use tile_lighter_core::glam::{DMat2, DVec2, Vec3};
use tile_lighter_core::picture::layout::{NUDGE_X, NUDGE_Y};
use tile_lighter_core::picture::{Blend, Detail, Tone};

use crate::lattice::Lattice;

/// The lighter's properties that only the picture depends on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Look {
    /// The style, where the view is near enough to show it.
    pub detail: Detail,
    pub blend: Blend,
    pub z_index: i32,
    pub tone: Tone,
    pub indoor_light: Vec3,
    pub texel_size: f64,
    /// What remembered cells are multiplied by, if there is fog.
    pub fog: Option<Vec3>,
    /// What cells that were never seen are painted with then.
    pub unseen: Vec3,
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
        const NUDGE: DVec2 = DVec2::new(NUDGE_X, NUDGE_Y);
        (self.cells_to_texels(lattice)).map_or(position, |it| {
            it.inverse() * ((it * position).floor() + 0.5) + NUDGE
        })
    }

    /// If light is snapped to texels.
    pub fn cells_to_texels(&self, lattice: &Lattice) -> Option<DMat2> {
        let snaps = self.texel_size > 0.0 && !matches!(self.detail, Detail::Blocks(_));
        snaps.then(|| lattice.cells_to_texels(self.texel_size))
    }
}

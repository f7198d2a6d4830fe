use tile_lighter_core::glam::Vec3;
use tile_lighter_core::light::flicker;

/// A light's colour over time. It changes in most frames of most games, so the lighter keeps a copy:
/// borrowing the node to read it would cost more than all the rest that such a light does.
#[derive(Clone, Copy)]
pub struct Tint {
    /// Its colour times its energy.
    pub color: Vec3,
    /// The largest share of that which it loses.
    pub flicker: f32,
    pub flicker_speed: f64,
    pub flicker_seed: u64,
}

impl Tint {
    pub fn flickers(&self) -> bool {
        self.flicker > 0.0
    }

    pub fn at(&self, seconds: f64) -> Vec3 {
        if !self.flickers() {
            return self.color;
        }
        self.color * (1.0 - self.flicker * flicker(self.flicker_seed, seconds * self.flicker_speed))
    }
}

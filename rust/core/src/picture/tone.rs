//! The last steps before light is shown. `tone.gdshaderinc` and `view.gdshaderinc` have the same.

use glam::Vec3;

/// The last steps before light is shown.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tone {
    /// The light that every point has, unless it is indoors.
    pub ambient: Vec3,
    /// No channel passes this.
    pub max_brightness: f32,
    /// Whether light past that is scaled down as a whole. If not, each channel stops by itself.
    pub keeps_hue: bool,
    /// If not 0, the brightness that the lights add is rounded to this many steps from 0 to 1.
    pub bands: u32,
}

impl Tone {
    /// One that leaves light as it is.
    pub(super) fn unlimited(ambient: Vec3) -> Self {
        Self {
            ambient,
            max_brightness: f32::INFINITY,
            keeps_hue: false,
            bands: 0,
        }
    }

    /// The most light that blended cells keep. They need room above what is shown, or a blend would fall
    /// below that too soon.
    pub(super) fn blending_ceiling(&self) -> f32 {
        4.0 * self.max_brightness
    }

    /// `light` as the buffer stores it: in the colour that will be shown, and up to `ceiling` bright.
    /// `daylight` is the part of it that the ambient light, the sky and the suns give.
    pub(super) fn stored(&self, light: Vec3, daylight: Vec3, ceiling: f32) -> Vec3 {
        if !self.keeps_hue {
            return light.clamp(Vec3::ZERO, Vec3::splat(ceiling));
        }
        let excess = light.max_element().min(ceiling) / self.max_brightness.max(1e-6);
        self.limited(light, daylight) * excess.max(1.0)
    }

    /// What is shown for light that was stored, where the ambient light is this.
    pub(super) fn finish(&self, light: Vec3, ambient: Vec3) -> Vec3 {
        let (limit, bands) = (Vec3::splat(self.max_brightness), self.bands as f32);
        let added = self.limited(light, ambient) - ambient;
        let brightness = added.abs().max_element().max(1e-6);
        let scale = if self.bands == 0 {
            1.0
        } else {
            (brightness * bands).round() / bands / brightness
        };
        (ambient + added * scale).clamp(Vec3::ZERO, limit)
    }

    /// Keeping the hue dims the weaker channels, but never below `least`: a torch must not darken the day.
    fn limited(&self, light: Vec3, least: Vec3) -> Vec3 {
        let (light, limit) = (light.max(Vec3::ZERO), self.max_brightness);
        let scale = if self.keeps_hue {
            limit / light.max_element().max(limit).max(1e-6)
        } else {
            1.0
        };
        (light * scale)
            .max(light.min(least))
            .min(Vec3::splat(limit))
    }
}

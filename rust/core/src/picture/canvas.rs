use glam::{IVec2, Vec3A};

use super::{ALPHA_OF_ONE, Framing, texel_limit};

/// The layers of a picture, from the top.
#[derive(Clone, Copy)]
pub enum Layer {
    Light,
    Fog,
    Cap,
}

/// Writes the texels of a picture, a block at a time.
pub struct Canvas<'a> {
    texels: &'a mut [[u8; 4]],
    first_block: IVec2,
    blocks: IVec2,
    ambient: Vec3A,
    limit: Vec3A,
}

impl<'a> Canvas<'a> {
    pub fn new(framing: Framing, texels: &'a mut [[u8; 4]]) -> Self {
        Self {
            texels,
            first_block: framing.area.min / framing.block_side(),
            blocks: framing.area.size() / framing.block_side(),
            ambient: framing.ambient.into(),
            limit: Vec3A::splat(texel_limit(
                framing.max_brightness,
                framing.block_texels() > 1,
            )),
        }
    }

    /// Writes a block from what the lights add to it.
    #[inline(always)]
    pub fn put_light<const SIDE: usize>(&mut self, block: IVec2, mut added: [[Vec3A; SIDE]; SIDE]) {
        for light in added.as_flattened_mut() {
            *light = (self.ambient + *light).max(Vec3A::ZERO).min(self.limit);
        }
        self.put(Layer::Light, block, added);
    }

    /// The texels of a block share one alpha, so that they blend.
    #[inline(always)]
    pub fn put<const SIDE: usize>(
        &mut self,
        layer: Layer,
        block: IVec2,
        colors: [[Vec3A; SIDE]; SIDE],
    ) {
        let brightest = colors
            .as_flattened()
            .iter()
            .fold(Vec3A::ZERO, |most, &it| most.max(it));
        let alpha = (brightest.max_element() * ALPHA_OF_ONE + 0.999) as u8;
        let scale = 255.0 * ALPHA_OF_ONE / f32::from(alpha.max(1));
        let corner =
            (block - self.first_block + IVec2::Y * self.blocks * layer as i32) * SIDE as i32;
        for (row, y) in colors.into_iter().zip(corner.y..) {
            let texels = &mut self.texels[(y * self.blocks.x * SIDE as i32 + corner.x) as usize..];
            for (texel, color) in texels.iter_mut().zip(row) {
                // Past 2²³ a float is whole, and its low bits are that number.
                let bytes = ((color * scale).min(Vec3A::splat(255.0)) + 8_388_608.0)
                    .to_array()
                    .map(|it| it.to_bits() as u8);
                *texel = [bytes[0], bytes[1], bytes[2], alpha];
            }
        }
    }
}

use glam::Vec4;
use half::f16;
use half::slice::HalfFloatSliceExt;

use super::layout::{LOW_WORD_BITS, MAX_WORD, WORD_BIAS};

/// Four half floats, as their bits.
pub type Texel = [u16; 4];

/// The contents of one of the textures that [`super::layout`] calls tables.
#[derive(Clone, Debug, Default)]
pub struct Table {
    pub(super) texels: Vec<Texel>,
    pub(super) revision: u64,
}

impl Table {
    /// Its texels, in the order of their addresses.
    pub fn texels(&self) -> &[Texel] {
        &self.texels
    }

    /// Makes it hold `parts`, one after the other.
    pub fn join<'a>(&mut self, parts: impl Iterator<Item = &'a Self>) {
        self.texels.clear();
        parts.for_each(|it| self.texels.extend_from_slice(&it.texels));
        self.revision += 1;
    }

    /// A number that changes whenever its texels may have.
    pub fn revision(&self) -> u64 {
        self.revision
    }
}

/// The bits of the half float that holds the word `value`.
#[inline]
pub fn word(value: usize) -> u16 {
    value.min(MAX_WORD) as u16 + f16::MIN_POSITIVE.to_bits()
}

/// The number that [`narrow`] turns into that half float.
#[inline]
pub fn wide_word(value: usize) -> f32 {
    f32::from_bits(
        (value.min(MAX_WORD) as u32 + WORD_BIAS) << (f32::MANTISSA_DIGITS - f16::MANTISSA_DIGITS),
    )
}

/// The values of the low and the high word of an address.
#[inline]
pub fn split(address: usize) -> [usize; 2] {
    [address % (1 << LOW_WORD_BITS), address >> LOW_WORD_BITS]
}

/// Stores `values`, which must be within the range of a half float, in as many `texels`.
#[inline]
pub fn narrow(values: &[Vec4], texels: &mut [Texel]) {
    bytemuck::cast_slice_mut::<_, f16>(texels).convert_from_f32_slice(bytemuck::cast_slice(values));
}

/// As [`narrow`], into new texels.
#[inline]
pub fn extend_narrowed(texels: &mut Vec<Texel>, values: &[Vec4]) {
    let start = texels.len();
    texels.resize(start + values.len(), Texel::default());
    narrow(values, &mut texels[start..]);
}

/// `light`, held to what a half float can store, with `last` as its fourth channel.
#[inline]
pub fn storable(light: glam::Vec3, last: f32) -> Vec4 {
    let most = Vec4::splat(f16::MAX.to_f32_const());
    light.extend(last).max(-most).min(most)
}

/// Two points, side by side.
#[inline]
pub fn pair(first: glam::Vec2, second: glam::Vec2) -> Vec4 {
    Vec4::new(first.x, first.y, second.x, second.y)
}

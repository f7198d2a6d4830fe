//! The mean colours of tiles.

use godot::classes::{TileData, TileSetAtlasSource};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use tile_lighter_core::glam::{IVec2, U8Vec4, U64Vec4, Vec4};
use tile_lighter_core::grid::CellRect;

use crate::input::ivec2;
use crate::pixels::{rgba_pixels, unwrapped};

/// Reads each atlas once, and only if it is asked about.
#[derive(Default)]
pub struct TileColors {
    /// By source, the size and the bytes of its texture. On a server that may be a placeholder, which has none.
    atlases: FxHashMap<InstanceId, Option<(IVec2, PackedByteArray)>>,
}

impl TileColors {
    /// The mean of what the tile at `coords` shows, with how much of its picture that covers as alpha. A tile with
    /// no pixels is white.
    pub fn mean_of(
        &mut self,
        atlas: &Gd<TileSetAtlasSource>,
        coords: Vector2i,
        data: &TileData,
    ) -> Vec4 {
        let pixels = self.atlases.entry(atlas.instance_id()).or_insert_with(|| {
            let (texture, region) = unwrapped(atlas.get_texture()?)?;
            rgba_pixels(&texture, region).map(|it| (ivec2(it.get_size()), it.get_data()))
        });
        let Rect2i { position, size } = atlas.get_tile_texture_region(coords);
        let region = CellRect::new(ivec2(position), ivec2(position + size));
        let mean = pixels.as_ref().map_or(Vec4::ONE, |(size, bytes)| {
            mean_in(region, *size, bytes.as_slice().as_chunks().0)
        });
        let Color { r, g, b, a } = data.get_modulate();
        mean * Vec4::new(r, g, b, a)
    }
}

fn mean_in(region: CellRect, size: IVec2, pixels: &[[u8; 4]]) -> Vec4 {
    let image = CellRect::new(IVec2::ZERO, size);
    let held = region
        .intersection(image)
        .cells()
        .map(|it| U8Vec4::from(pixels[image.index_of(it)]).as_u64vec4());
    let sum = held
        .map(|it| it.with_w(1) * it.w)
        .sum::<U64Vec4>()
        .as_vec4();
    (sum.truncate() / sum.w.max(1.0)).extend(sum.w / region.area().max(1) as f32) / 255.0
}

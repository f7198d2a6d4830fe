use godot::classes::{ImageTexture, RenderingServer};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use tile_lighter_core::glam::{IVec2, Vec4};
use tile_lighter_core::grid::{CHUNK_SIDE, chunk_of, within_chunk};

use super::item::Item;
use super::texture::rgba_image;
use crate::input::vector2i;

#[derive(Default)]
struct Page {
    colors: Box<[[[u8; 4]; CHUNK_SIDE as usize]; CHUNK_SIDE as usize]>,
    /// Unless it is out of date.
    texture: Option<Gd<ImageTexture>>,
}

/// The cells of `fill_cell`, as one texture for each chunk.
#[derive(Default)]
pub struct Fills {
    pages: FxHashMap<IVec2, Page>,
    has_changed: bool,
}

impl Fills {
    /// Lays `color` over what the cell has.
    pub fn add(&mut self, cell: IVec2, color: Vec4) {
        let page = self.pages.entry(chunk_of(cell)).or_default();
        let (x, y) = within_chunk(cell);
        let below = Vec4::from(page.colors[y][x].map(f32::from)) / 255.0;
        let alpha = color.w + below.w * (1.0 - color.w);
        let mixed = below
            .lerp(color, color.w / alpha.max(f32::MIN_POSITIVE))
            .with_w(alpha);
        page.colors[y][x] = (mixed * 255.0 + 0.5).to_array().map(|it| it as u8);
        page.texture = None;
        self.has_changed = true;
    }

    pub fn is_empty(&self) -> bool {
        self.pages.is_empty()
    }

    pub fn clear(&mut self) {
        self.has_changed |= !self.pages.is_empty();
        self.pages.clear();
    }

    /// Draws into an item whose units are cells.
    pub(super) fn draw(&mut self, item: &Item) {
        if !std::mem::take(&mut self.has_changed) {
            return;
        }
        let mut server = RenderingServer::singleton();
        server.canvas_item_clear(item.rid());
        let size = IVec2::splat(CHUNK_SIDE);
        for (&chunk, page) in &mut self.pages {
            if page.texture.is_none() {
                let image = rgba_image(size, page.colors.as_flattened());
                page.texture = ImageTexture::create_from_image(image.as_ref());
            }
            let rect = Rect2i::new(vector2i(chunk * size), vector2i(size)).to_rect2();
            let texture = page
                .texture
                .as_ref()
                .map_or(Rid::Invalid, |it| it.get_rid());
            server.canvas_item_add_texture_rect(item.rid(), rect, texture);
        }
    }
}

use godot::classes::{ImageTexture, RenderingServer};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use tile_lighter_core::glam::{IVec2, Vec4};
use tile_lighter_core::grid::{CHUNK_SIDE, CellRect, Tiling, chunk_of, within_chunk};

use super::item::Item;
use super::texture::rgba_image;
use crate::input::{vector2, vector2i};

#[derive(Default)]
struct Page {
    colors: Box<[[[u8; 4]; CHUNK_SIDE as usize]; CHUNK_SIDE as usize]>,
    /// Unless it is out of date.
    texture: Option<Gd<ImageTexture>>,
}

/// The cells of `fill_cell`, by chunk. Squares are drawn as one texture for each.
#[derive(Default)]
pub struct Fills {
    pages: FxHashMap<IVec2, Page>,
    /// What they were last drawn as, unless they have changed since.
    drawn_as: Option<Tiling>,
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
        self.drawn_as = None;
    }

    pub fn is_empty(&self) -> bool {
        self.pages.is_empty()
    }

    pub fn clear(&mut self) {
        self.drawn_as.take_if(|_| !self.pages.is_empty());
        self.pages.clear();
    }

    /// Draws into an item whose units are cells.
    pub(super) fn draw(&mut self, item: &Item, tiling: Tiling) {
        if self.drawn_as.replace(tiling) == Some(tiling) {
            return;
        }
        let mut server = RenderingServer::singleton();
        server.canvas_item_clear(item.rid());
        let size = IVec2::splat(CHUNK_SIDE);
        for (&chunk, page) in &mut self.pages {
            if !tiling.is_square() {
                let cells = CellRect::of_block(chunk, CHUNK_SIDE).cells();
                draw_shapes(
                    item.rid(),
                    tiling,
                    cells.zip(page.colors.as_flattened().iter().copied()),
                );
                continue;
            }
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

/// Draws each cell that is not transparent as a polygon, into an item whose units are cells.
pub fn draw_shapes(item: Rid, tiling: Tiling, cells: impl Iterator<Item = (IVec2, [u8; 4])>) {
    let (corners, mut points, mut colors, mut indices) =
        (tiling.corners(), Vec::new(), Vec::new(), Vec::new());
    for (cell, [red, green, blue, alpha]) in cells.filter(|it| it.1[3] > 0) {
        let first = points.len() as i32;
        points.extend(
            corners
                .iter()
                .map(|it| vector2(cell.as_dvec2() + it.as_dvec2())),
        );
        colors.resize(points.len(), Color::from_rgba8(red, green, blue, alpha));
        indices.extend((first + 2..points.len() as i32).flat_map(|it| [first, it - 1, it]));
    }
    if !points.is_empty() {
        RenderingServer::singleton().canvas_item_add_triangle_array(
            item,
            &indices.into(),
            &points.into(),
            &colors.into(),
        );
    }
}

//! The overlay that shows which cells block light.

use godot::classes::canvas_item::TextureFilter;
use godot::classes::{CanvasTexture, Control, ImageTexture};
use godot::prelude::*;
use tile_lighter_core::glam::{DAffine2, DVec2, IVec2};
use tile_lighter_core::grid::{CellRect, WORLD, cell_at};

use super::{canvas_to_overlay, in_scene};
use crate::draw::{draw_shapes, rgba_image};
use crate::input::dvec2;
use crate::lattice::{Lattice, transform2d};
use crate::lighter::TileLighter;

/// A wider view shows one cell in every few.
const MOST_TEXELS: i32 = 1024;
/// With more cells in view than this, their shape does not show.
const MOST_SHAPES: u64 = 1 << 16;
/// Neighbours differ in shade, so that single cells can be told apart. Squares need only two.
const SHADES: [[u8; 4]; 3] = [[255, 64, 96, 120], [255, 112, 64, 120], [224, 64, 160, 120]];

#[derive(Default)]
pub struct Blockers {
    /// What the overlay draws, which must outlive the call.
    textures: Vec<Gd<CanvasTexture>>,
}

impl Blockers {
    pub fn draw(&mut self, overlay: &mut Gd<Control>) {
        self.textures.clear();
        for mut lighter in in_scene::<TileLighter>() {
            if let Some(to_overlay) = canvas_to_overlay(lighter.upcast_ref()) {
                (self.textures).extend(draw_cells(&mut lighter.bind_mut(), to_overlay, overlay));
            }
        }
        overlay.draw_set_transform_matrix(Transform2D::IDENTITY);
    }
}

fn draw_cells(
    lighter: &mut TileLighter,
    to_overlay: DAffine2,
    overlay: &mut Gd<Control>,
) -> Option<Gd<CanvasTexture>> {
    let mut reader = lighter.read();
    let grid = Some(Lattice::new(to_overlay * reader.grid().cells_to_global()))
        .filter(Lattice::is_usable)?;
    let half = dvec2(overlay.get_size()) / 2.0;
    let (centre, reach) = (
        grid.position_of(half),
        grid.global_to_cells().matrix2.abs() * half,
    );
    let area = CellRect::new(
        cell_at(centre - reach),
        cell_at(centre + reach).saturating_add(IVec2::ONE),
    );
    let tiling = reader.grid().layout.tiling;
    let area = Some(tiling.overlapping(area).intersection(WORLD)).filter(|it| !it.is_empty())?;
    let side = ((area.size().max_element() / MOST_TEXELS + 1) as u32).next_power_of_two() as i32;
    let blocks = area.blocks(side);

    let obstacles = reader.obstacles_in(if side == 1 { area } else { CellRect::EMPTY });
    let texel = |block: IVec2| {
        SHADES[(block.x - block.y).rem_euclid(tiling.neighbours().len() as i32 / 2) as usize]
            .map(|it| it * u8::from(obstacles.contains(block * side)))
    };
    if !tiling.is_square() && side == 1 && area.area() <= MOST_SHAPES {
        overlay.draw_set_transform_matrix(transform2d(grid.cells_to_global()));
        draw_shapes(
            overlay.get_canvas_item(),
            tiling,
            area.cells().map(|it| (it, texel(it))),
        );
        return None;
    }
    let texels: Vec<_> = blocks.cells().map(texel).collect();
    let image = rgba_image(blocks.size(), &texels)?;
    let mut texture = CanvasTexture::new_gd();
    texture.set_diffuse_texture(&ImageTexture::create_from_image(&image)?);
    texture.set_texture_filter(TextureFilter::NEAREST);
    let to_cells = DAffine2::from_scale_angle_translation(
        DVec2::splat(side.into()),
        0.0,
        (blocks.min * side).into(),
    );
    overlay.draw_set_transform_matrix(transform2d(grid.cells_to_global() * to_cells));
    overlay.draw_texture(&texture, Vector2::ZERO);
    Some(texture)
}

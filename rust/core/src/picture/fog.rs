//! Paints the fog's two layers.

use glam::{Vec3, Vec3A};

use super::canvas::{Canvas, Layer};
use super::cell_lists::CellLists;
use super::{Detail, Framing};
use crate::grid::CellRect;
use crate::scene::Scene;

/// For each texel of a cell, the bits of the cells that touch it, among the nine around the cell.
/// A texel is clear only if they all are, so the fog's edge fades inward and shows nothing unseen.
const TOUCHING: [[u32; 3]; 3] = [
    [0o033, 0o022, 0o066],
    [0o030, 0o020, 0o060],
    [0o330, 0o220, 0o660],
];
const NO_CAP: Vec3 = Vec3::splat(32.0);

pub fn paint(
    scene: &mut Scene,
    framing: &Framing,
    blocks: CellRect,
    lists: &mut CellLists,
    canvas: &mut Canvas,
) {
    let side = framing.block_side();
    for block in blocks.cells() {
        let cell = block * side + side / 2;
        let (mut visible, explored) = (
            scene.fog.visible.around(cell),
            scene.fog.explored.around(cell),
        );
        let is_wall = scene.obstacles().cells().contains(cell);
        let cap = Vec3A::from(if is_wall {
            scene.light_on_seen_side(cell, visible)
        } else {
            NO_CAP
        });
        if framing.detail == Detail::Pixels {
            visible = 0o777 * u32::from(lists.of(cell).is_seen);
        }
        let texel = |cells: u32| {
            Vec3A::new(
                (visible & cells == cells).into(),
                (explored & cells == cells).into(),
                0.0,
            )
        };
        if framing.block_texels() == 1 {
            canvas.put(Layer::Fog, block, [[texel(TOUCHING[1][1])]]);
            canvas.put(Layer::Cap, block, [[cap]]);
        } else {
            canvas.put(Layer::Fog, block, TOUCHING.map(|row| row.map(texel)));
            canvas.put(Layer::Cap, block, [[cap; 3]; 3]);
        }
    }
}

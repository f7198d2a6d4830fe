//! Casts among hexagons that fit a chunk-sized square, by looking up the shadow of each wall.
//!
//! The rows above the source are turned half round, so one table serves both halves. In a row, the source's column is
//! the bit [`HALF_SIZE`].

use std::sync::LazyLock;

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, u32x16};
use glam::IVec2;

use super::WallShape;
use super::line::{Contact, walk};
use super::near::HALF_SIZE;
use super::sweep::Cast;
use crate::grid::{CellRect, ChunkBits, set_bits};

const ROWS: usize = HALF_SIZE as usize + 1;
const COLUMNS: usize = u32::BITS as usize;

/// The cells of a half whose segments one wall blocks on the left, and those that it blocks on the right. A cell is
/// hidden once it is both.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Shadow([[u32; ROWS]; 2]);

static TABLE: LazyLock<Vec<[Shadow; COLUMNS]>> = LazyLock::new(|| {
    let mut table = vec![[Shadow::default(); COLUMNS]; ROWS];
    for target in CellRect::new(IVec2::new(-HALF_SIZE, 0), IVec2::splat(HALF_SIZE + 1)).cells() {
        walk(IVec2::ZERO, target, WallShape::Hexagon, |cell, contact| {
            let Shadow(sides) = &mut table[cell.y as usize][(cell.x + HALF_SIZE) as usize];
            let blocked = match contact {
                Contact::Crosses => &mut sides[..],
                Contact::TouchesLeft => &mut sides[..1],
                Contact::TouchesRight => &mut sides[1..],
            };
            blocked
                .iter_mut()
                .for_each(|it| it[target.y as usize] |= 1 << (target.x + HALF_SIZE));
            true
        });
    }
    table
});

/// The cells that the source sees, in the square whose top left cell is [`HALF_SIZE`] from it.
#[inline(always)]
pub fn cast<S: Simd>(simd: S, cast: &Cast) -> ChunkBits {
    let (corner, zero) = (cast.source - HALF_SIZE, u32x16::splat(simd, 0));
    let rows = i32x16::from_fn(simd, |row| row as i32);
    let left_of =
        |column: i32x16<S>| ((zero + 1) << (column + HALF_SIZE).max(0).min(31).cast_unsigned()) - 1;

    // As `Reach::columns`, for every row at once.
    let (reach, shift) = (cast.reach, rows * i32::from(cast.reach.is_axial));
    let room = shift * shift - rows * rows * 4 + 4 * reach.radius_squared;
    let half_cells: i32x16<S> = room.max(0).to_float::<f32x16<S>>().sqrt().to_int();
    let [first, last] = [
        -((half_cells + shift) >> 1).min(reach.half_size.x),
        ((half_cells - shift) >> 1).min(reach.half_size.x),
    ];
    let in_reach = (room.simd_ge(0) & rows.simd_le(reach.half_size.y))
        .select(left_of(last + 1) & !left_of(first), zero);

    // A step leads away from the source into the cells on one side of a line that runs straight out from it.
    let (straight, slanted) = (i32x16::splat(simd, 0), -rows);
    let leads_away = [
        !left_of(slanted + 1),
        left_of(straight),
        !left_of(straight + 1),
        left_of(slanted),
    ];
    let open_source = !zero.shift_elements_right::<1>(1 << HALF_SIZE);
    let above: u32x16<S> = cast.obstacles.rows_at(simd, corner);
    let mut halves = [
        turned(above.reverse()),
        cast.obstacles.rows_at(simd, corner.with_y(cast.source.y)),
    ];
    for half in &mut halves {
        let (walls, mut sides) = (*half & open_source & in_reach, [zero; 2]);
        for (shadows, &row) in TABLE.iter().zip(walls.as_slice()) {
            for Shadow([left, right]) in set_bits(row).map(|it| &shadows[it as usize % COLUMNS]) {
                sides = [
                    sides[0] | u32x16::from_slice(simd, left),
                    sides[1] | u32x16::from_slice(simd, right),
                ];
            }
        }
        let in_sight = in_reach & !(sides[0] & sides[1]);
        let floor = in_sight & !walls;
        let behind = floor.shift_elements_right::<1>(0);
        let beside_floor = behind & leads_away[0]
            | behind >> 1 & leads_away[1]
            | floor << 1 & leads_away[2]
            | floor >> 1 & leads_away[3];
        *half = if cast.light_walls {
            in_sight | walls & beside_floor
        } else {
            floor
        };
    }
    let mut seen = ChunkBits::default();
    turned(halves[0]).reverse().store_slice(&mut seen[..ROWS]);
    halves[1]
        .shift_elements_left::<1>(0)
        .store_slice(&mut seen[ROWS..]);
    seen
}

/// Swaps left and right about the source's column.
#[inline(always)]
fn turned<S: Simd>(rows: u32x16<S>) -> u32x16<S> {
    rows.reverse_bits() >> 1
}

//! A light's sight as a blend of that from the four cell centres around it.
//!
//! Sight from a light's own cell jumps as the light enters the next. This changes smoothly, as bounce must.

use glam::{DVec2, IVec2, Vec4};

use super::footprint::Strip;
use super::{Light, Shape, Sightlines};
use crate::grid::{BitGrid, CellRect, cell_at};
use crate::sight::CellSet;

/// From the top left of the four cells to each.
const CORNERS: [IVec2; 4] = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE];
/// A light that is wider than this keeps only the cells around what is asked, and this many more.
const SPARE_CELLS: i32 = 64;

/// All but the obstacles that it was cast from.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Key {
    corner: IVec2,
    radius: f32,
    shape: Shape,
    casts_shadows: bool,
    mask: Option<u32>,
    /// If it stands where the exact place matters, as in a polygon.
    position: Option<DVec2>,
}

/// Sixteen cells from a column that is a multiple of sixteen, with a bit for each that each corner sees.
#[derive(Clone, Copy, Debug)]
pub struct SeenSpan {
    pub start: IVec2,
    pub bits: [u16; 4],
}

#[derive(Clone, Debug, Default)]
pub struct BlendedSight {
    key: Option<Key>,
    window: CellRect,
    /// 1 for each corner that is open to the light, and else 0.
    is_cast: Vec4,
    pub spans: Vec<SeenSpan>,
}

impl BlendedSight {
    pub fn invalidate(&mut self) {
        self.key = None;
    }

    /// How much each corner counts for a light at `position`.
    #[inline]
    pub fn weights(&self, position: DVec2) -> Vec4 {
        let corner = self.key.map(|it| it.corner).unwrap_or_default();
        let [x, y] = (position - 0.5 - corner.as_dvec2()).as_vec2().into();
        let weights =
            Vec4::new(1.0 - x, x, 1.0 - x, x) * Vec4::new(1.0 - y, 1.0 - y, y, y) * self.is_cast;
        weights / weights.element_sum()
    }

    /// Makes it right for `light` on `area`.
    #[inline]
    pub fn update(&mut self, light: &Light, area: CellRect, sightlines: &mut Sightlines) {
        let (source, corner) = (light.standpoint(), cell_at(light.position - 0.5));
        let varies = light.casts_shadows
            && sightlines
                .obstacles
                .varies_within(light.cell(), source.mask);
        let key = Key {
            corner,
            radius: light.radius,
            shape: light.shape,
            casts_shadows: light.casts_shadows,
            mask: source.mask,
            position: varies.then_some(light.position),
        };
        let bounds = light
            .reach()
            .bounds(corner)
            .union(light.reach().bounds(corner + 1));
        if self.key.replace(key) != Some(key) || !self.window.encloses(area.intersection(bounds)) {
            self.window = if bounds.size().x > SPARE_CELLS {
                area.grown(SPARE_CELLS).intersection(bounds)
            } else {
                bounds
            };
            self.cast(light, key, sightlines);
        }
    }

    fn cast(
        &mut self,
        light: &Light,
        Key {
            corner, position, ..
        }: Key,
        sightlines: &mut Sightlines,
    ) {
        let span_of = |cell: IVec2| cell.with_x(cell.x.div_euclid(Strip::WIDTH));
        let spans = CellRect::new(span_of(self.window.min), span_of(self.window.max - 1) + 1);
        self.spans.clear();
        for first in spans.row_starts() {
            self.spans.extend((first.x..spans.max.x).map(|x| SeenSpan {
                start: first.with_x(x * Strip::WIDTH),
                bits: [0; 4],
            }));
        }
        self.is_cast = Vec4::ZERO;
        sightlines.casts += 1;
        let (own_cell, source, reach) = (light.cell(), light.standpoint(), light.reach());
        let own = CORNERS
            .iter()
            .position(|&it| corner + it == own_cell)
            .unwrap_or_default();
        let Sightlines {
            obstacles,
            caster,
            seen,
            rules,
            ..
        } = sightlines;
        let mut cast_corners = |walls: &BitGrid| {
            let is_open = CORNERS.map(|it| !walls.contains(corner + it));
            // A corner's neighbours differ from it in one bit of their index.
            let is_joined = |it: usize| {
                is_open[own] && is_open[it] && (it ^ own != 3 || is_open[it ^ 1] || is_open[it ^ 2])
            };
            for index in (0..4).filter(|&it| is_joined(it)) {
                let cell = corner + CORNERS[index];
                caster.cast(
                    walls,
                    cell,
                    reach.cut_to(self.window.moved(-cell)),
                    *rules,
                    seen,
                );
                self.insert(index, seen, spans);
            }
        };
        if !light.casts_shadows {
            cast_corners(&BitGrid::default());
        } else if position.is_none() {
            cast_corners(obstacles.cells());
        } else if let (view, cell) = obstacles.viewpoint_for_cells(source)
            && cell == own_cell
        {
            obstacles.with_view(&view, light.bounds(), |it| {
                it.as_seen_from(view.origin, light.bounds(), |it| cast_corners(it.cells()))
            });
        }
        // It is in a wall, and has one place to shine from.
        if self.is_cast == Vec4::ZERO {
            self.insert(own, sightlines.look_as(source, reach), spans);
        }
        self.spans.retain(|it| it.bits != [0; 4]);
    }

    /// `spans` numbers those that it has, all of them still.
    fn insert(&mut self, corner: usize, seen: &CellSet, spans: CellRect) {
        self.is_cast[corner] = 1.0;
        for (origin, rows) in seen.blocks() {
            let (first, shift) = (
                origin.x.div_euclid(Strip::WIDTH),
                origin.x.rem_euclid(Strip::WIDTH),
            );
            let block = CellRect::new(
                origin.with_x(first),
                IVec2::new(first + 3, origin.y + rows.len() as i32),
            );
            let CellRect { min, max } = block.intersection(spans);
            for y in (min.y..max.y).filter(|_| min.x < max.x) {
                let mut bits = u64::from(rows[(y - origin.y) as usize]) << shift
                    >> ((min.x - first) * Strip::WIDTH);
                for span in
                    &mut self.spans[spans.index_of(min.with_y(y))..][..(max.x - min.x) as usize]
                {
                    span.bits[corner] |= bits as u16;
                    bits >>= Strip::WIDTH;
                }
            }
        }
    }
}

//! Works out the light of cells, a chunk or a block of chunks at a time.

use glam::{DVec2, IVec2, Vec3};

use super::Scene;
use crate::flood::Sky;
use crate::grid::{CHUNK_SIDE, CellRect, centre_of, chunk_of, within_chunk};
use crate::light::{Light, MaskGroups, Overlap, Planes};
use crate::obstacles::{Faces, Surface};

/// The side of the largest square that is lit in one pass. Its planes fit a core's cache.
pub(crate) const PASS_SIDE: i32 = 8 * CHUNK_SIDE;

/// Which kinds of light to add up.
#[derive(Clone, Copy)]
#[allow(clippy::struct_excessive_bools, reason = "any of them can be wanted")]
pub struct Sources {
    pub glows_and_lamps: bool,
    pub sky: bool,
    pub snapshots: bool,
    pub lights: bool,
    /// The share of the bounce, which fades in a far view.
    pub bounce: f32,
    /// If given, only the light of the group with this index.
    pub group: Option<(MaskGroups, usize)>,
}

impl Sources {
    const NONE: Self = Self {
        glows_and_lamps: false,
        sky: false,
        snapshots: false,
        lights: false,
        bounce: 0.0,
        group: None,
    };
    pub const ALL: Self = Self {
        snapshots: true,
        ..Self::BLENDED
    };
    /// What is blended between cells, as snapshots never are.
    pub const BLENDED: Self = Self {
        lights: true,
        ..Self::SPREAD
    };
    /// What is cell light in every style, and comes from no direction.
    pub const SPREAD: Self = Self {
        glows_and_lamps: true,
        bounce: 1.0,
        ..Self::SKY
    };
    /// What bounces, and stands only ever at the centres of cells.
    pub const UNMOVING: Self = Self {
        glows_and_lamps: true,
        ..Self::SNAPSHOTS
    };
    pub const SKY: Self = Self {
        sky: true,
        ..Self::NONE
    };
    pub const SNAPSHOTS: Self = Self {
        snapshots: true,
        ..Self::NONE
    };

    /// With this `share` of its bounce.
    pub fn faded(self, share: f32) -> Self {
        Self {
            bounce: self.bounce * share,
            ..self
        }
    }

    /// The part of it that one group has.
    pub fn of_group(self, groups: MaskGroups, index: usize) -> Self {
        let has_rest = groups.index_of(Light::DEFAULT_ITEM_MASK) == index;
        Self {
            lights: self.lights,
            group: Some((groups, index)),
            ..if has_rest { self } else { Self::NONE }
        }
    }
}

impl Scene {
    /// The light of `cell`, with the ambient light and the sun. It has no upper limit.
    #[inline]
    pub fn cell_light(&mut self, cell: IVec2) -> Vec3 {
        self.surface_light(centre_of(cell), true, |scene, it| {
            scene.ground_light(scene.tiling().cell_at(it))
        })
    }

    /// The light of the face or top that the art has at `position`, given the `ground_light` of any point.
    /// A top all but takes the brighter of its two, with no seam where the other takes over.
    #[inline]
    pub(crate) fn surface_light(
        &mut self,
        position: DVec2,
        for_cells: bool,
        mut ground_light: impl FnMut(&mut Self, DVec2) -> Vec3,
    ) -> Vec3 {
        match self.obstacles().surface_at(position, for_cells) {
            Surface::Ground => ground_light(self, position),
            Surface::Face(foot) => ground_light(self, foot),
            Surface::Top(front) => {
                let lights = [position, front].map(|it| ground_light(self, it));
                let [behind, ahead] = lights.map(|it| it.max_element().powi(4) + 1e-8);
                lights[0].lerp(lights[1], ahead / (behind + ahead))
            }
        }
    }

    /// As [`Self::cell_light`], were there no faces.
    #[inline]
    pub(crate) fn ground_light(&mut self, cell: IVec2) -> Vec3 {
        (self.daylight_on(cell) + self.added_light(cell)).max(Vec3::ZERO)
    }

    /// [`Self::cell_light`], if that is worked out already and so takes no time.
    #[inline]
    pub fn known_cell_light(&mut self, cell: IVec2) -> Option<Vec3> {
        if !self.has_even_daylight() || self.obstacles().walls().faces == Faces::Inside {
            return None;
        }
        self.follow_edits();
        let ((x, y), added) = (within_chunk(cell), self.results.get(chunk_of(cell))?);
        let mut added = added[y][x];
        if self.bounce.is_on() {
            added = self.with_bounce(
                added,
                self.results.bounce.find(CellRect::of_cell(cell))?.get(cell),
            );
        }
        Some((self.ambient + added).max(Vec3::ZERO))
    }

    /// What the lights add to the ambient light of `cell`.
    #[inline]
    pub(crate) fn added_light(&mut self, cell: IVec2) -> Vec3 {
        let direct = self.direct_light(cell);
        if !self.bounce.is_on() {
            return direct;
        }
        let bounced = self.bounced_light(cell);
        self.with_bounce(direct, bounced)
    }

    #[inline]
    fn with_bounce(&self, direct: Vec3, bounced: Vec3) -> Vec3 {
        Vec3::from(
            self.overlap
                .combine_colors(direct.max(Vec3::ZERO).into(), bounced.into()),
        ) + direct.min(Vec3::ZERO)
    }

    /// [`Self::added_light`], less the bounce.
    #[inline]
    fn direct_light(&mut self, cell: IVec2) -> Vec3 {
        self.follow_edits();
        let (x, y) = within_chunk(cell);
        loop {
            if let Some(light) = self.results.get(chunk_of(cell)) {
                return light[y][x];
            }
            self.light_missing(CellRect::of_cell(cell));
        }
    }

    /// Works out some of the light of `area`, and keeps none of it.
    pub(crate) fn shine(&mut self, area: CellRect, sources: Sources) -> &Planes {
        let has_bounce = sources.bounce > 0.0 && self.bounce.is_on();
        if has_bounce {
            self.spread_bounce(area);
        }
        let Self {
            sightlines,
            planes,
            overlap,
            ..
        } = self;
        planes.reset(area);
        if sources.glows_and_lamps {
            self.glows
                .shine(area, sightlines, Overlap::Max, None, planes);
            if *overlap == Overlap::Screen && !self.glows.is_empty() {
                planes.limit();
            }
        }
        if sources.glows_and_lamps || sources.sky {
            let sky_color = self.sky_color * f32::from(sources.sky);
            (self.flood).shine(
                &mut planes.whole(),
                sightlines,
                sources.glows_and_lamps,
                sky_color,
                *overlap,
            );
        }
        for (set, is_wanted) in [
            (&mut self.snapshots, sources.snapshots),
            (&mut self.lights, sources.lights),
        ] {
            if is_wanted {
                set.shine(area, sightlines, *overlap, sources.group, planes);
            }
        }
        if has_bounce {
            self.add_bounce_to_planes(sources.bounce);
        }
        &self.planes
    }

    /// Whether a glow, a lamp, the sky or bounce may reach `area`.
    pub(crate) fn has_spread_light(&self, area: CellRect) -> bool {
        self.bounce.is_on() || self.glows.any_reaching(area) || self.flood.may_reach(area)
    }

    pub(crate) fn has_snapshots(&self, area: CellRect) -> bool {
        self.snapshots.any_reaching(area)
    }

    /// Gives `read` what the lights add at the middle of each of `blocks`, which are `side` cells wide, less the bounce.
    /// Blocks that have just the open sky, or no light, come many at a time and cost no chunk.
    pub(crate) fn sample_added_light(
        &mut self,
        blocks: CellRect,
        side: i32,
        read: &mut impl FnMut(CellRect, Vec3),
    ) {
        let middle = |block: IVec2| block * side + side / 2;
        let sampled = CellRect::new(middle(blocks.min), middle(blocks.max - 1) + 1);
        if let Some(light) = self.even_light(sampled) {
            return read(blocks, light);
        }
        if sampled.blocks(CHUNK_SIDE).area() == 1 {
            return (blocks.cells())
                .for_each(|it| read(CellRect::of_cell(it), self.direct_light(middle(it))));
        }
        // A cut at the roundest number falls on the side of a chunk.
        let axis = sampled.blocks(CHUNK_SIDE).size().max_position();
        let (first, last) = (blocks.min[axis], blocks.max[axis] - 1);
        let step = (first ^ last).cast_unsigned().ilog2().min(30);
        let (mut before, mut after) = (blocks, blocks);
        (before.max[axis], after.min[axis]) = (last >> step << step, last >> step << step);
        self.sample_added_light(before, side, read);
        self.sample_added_light(after, side, read);
    }

    /// What the lights add to every cell of `area`, if that is plainly the same for all.
    fn even_light(&self, area: CellRect) -> Option<Vec3> {
        let sets = [&self.lights, &self.snapshots, &self.glows];
        if sets.iter().any(|it| it.any_reaching(area)) || self.flood.has_lamp_reaching(area) {
            return None;
        }
        self.even_sky(area)
    }

    /// What the sky adds to every cell of `area`, if that is plainly the same for all.
    pub(crate) fn even_sky(&self, area: CellRect) -> Option<Vec3> {
        match self.flood.sky_on(area) {
            Sky::Open => Some(Planes::rounded(self.sky_color, self.overlap)),
            Sky::Hidden => Some(Vec3::ZERO),
            Sky::Uneven => None,
        }
    }

    /// Gives `read` what the lights add to the ambient light of `area`, as runs of a row with their
    /// first cell. It is the quick way to many cells.
    pub fn read_added_light(&mut self, area: CellRect, mut read: impl FnMut(IVec2, &[Vec3])) {
        self.follow_edits();
        let corner = chunk_of(area.min) * CHUNK_SIDE;
        for square in area.moved(-corner).blocks(PASS_SIDE).cells() {
            let pass = CellRect::of_block(square, PASS_SIDE)
                .moved(corner)
                .intersection(area);
            if self.bounce.is_on() {
                let planes = self.shine(pass, Sources::ALL);
                for first in pass.row_starts() {
                    read(
                        first,
                        &planes
                            .row(first)
                            .take(pass.size().x as usize)
                            .collect::<Vec<_>>(),
                    );
                }
                continue;
            }
            self.light_missing(pass);
            for (chunk, part) in pass.by_chunk() {
                let (x, y) = within_chunk(part.min);
                let rows = self.results.get(chunk).into_iter().flatten().skip(y);
                for (y, row) in (part.min.y..part.max.y).zip(rows) {
                    read(part.min.with_y(y), &row[x..][..part.size().x as usize]);
                }
            }
        }
    }

    /// Makes every chunk of `area` known.
    fn light_missing(&mut self, area: CellRect) {
        self.results.make_room();
        let chunks = area.blocks(CHUNK_SIDE);
        let (count, around) = (chunks.cells())
            .filter(|&chunk| self.results.get(chunk).is_none())
            .fold((0, CellRect::EMPTY), |(count, around), chunk| {
                (count + 1, around.union(CellRect::of_cell(chunk)))
            });
        // In one pass a light that spans several chunks is visited once.
        if 2 * count > around.area() {
            return self.light_chunks(around);
        }
        for chunk in around.cells() {
            if self.results.get(chunk).is_none() {
                self.light_chunks(CellRect::of_cell(chunk));
            }
        }
    }

    fn light_chunks(&mut self, chunks: CellRect) {
        self.shine(chunks.scaled(CHUNK_SIDE), Sources::ALL.faded(0.0));
        for chunk in chunks.cells() {
            self.results.store(chunk, &self.planes);
        }
    }
}

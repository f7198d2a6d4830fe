//! Writes the sun table: the ridges that can shade each block from each sun.

use glam::{IVec2, Vec2, Vec4};

use super::layout::{CELL_BIAS, MAX_SUNS, MAX_WORD};
use super::table::{Table, extend_narrowed, pair, split, wide_word, word};
use crate::grid::CellRect;
use crate::light::{Sun, SunShadows};
use crate::scene::Scene;

/// With more ridges for each block, on the mean, a frame would take a GPU too long. Shadows are then cut shorter.
const MOST_RIDGES_A_BLOCK: usize = 128;

#[derive(Clone, Debug, Default)]
pub struct Suns {
    pub table: Table,
    /// Those that are drawn, each with the address of its blocks unless it casts no shadows.
    pub drawn: Vec<(Sun, Option<usize>)>,
    /// Those that the table was written for.
    listed: Vec<Sun>,
    shadows: SunShadows,
    values: Vec<Vec4>,
}

impl Suns {
    /// Follows the suns, for the cells of `frame` if they are to have shadows. The table is written again if
    /// it `is_stale`, or if a sun has moved far. Tells whether it was.
    pub fn update(
        &mut self,
        scene: &mut Scene,
        frame: Option<CellRect>,
        capacity: usize,
        is_stale: bool,
    ) -> bool {
        let is_current = !is_stale
            && scene.suns().len().min(MAX_SUNS) == self.listed.len()
            && scene
                .suns()
                .zip(&self.listed)
                .all(|(sun, listed)| sun.is_served_by(listed));
        if is_current {
            (self.drawn.iter_mut().zip(scene.suns())).for_each(|(drawn, sun)| {
                drawn.0 = Sun {
                    max_distance: drawn.0.max_distance,
                    ..*sun
                }
            });
            return false;
        }
        self.drawn.clear();
        self.drawn
            .extend(scene.suns().take(MAX_SUNS).map(|&it| (it, None)));
        self.listed.clear();
        self.listed.extend(self.drawn.iter().map(|it| it.0));
        self.table.texels.clear();
        let Some(frame) = frame.filter(|_| !self.drawn.is_empty()) else {
            return false;
        };
        for index in 0..self.drawn.len() {
            let first = self.table.texels.len();
            let sun = &mut self.drawn[index].0;
            loop {
                self.shadows.cast(sun, frame, &mut scene.sightlines);
                let load = self.shadows.entries.len() as f32
                    / (MOST_RIDGES_A_BLOCK * self.shadows.lists().count()) as f32;
                if load <= 1.0 || sun.max_distance < 1.0 {
                    break;
                }
                sun.max_distance *= load.sqrt().recip().min(0.9);
            }
            self.write_shadows();
            // It takes millions of edges in view to pass either limit.
            if self.table.texels.len() <= capacity
                && self.shadows.lists().all(|it| it.len() <= MAX_WORD)
            {
                self.drawn[index].1 = Some(first);
            } else {
                self.table.texels.truncate(first);
            }
        }
        self.table.revision += 1;
        true
    }

    fn write_shadows(&mut self) {
        let (texels, shadows) = (&mut self.table.texels, &self.shadows);
        let first_entry = texels.len() + shadows.lists().count();
        let first_ridge = first_entry + shadows.entries.len();
        let pointer = |address: usize, third: usize| {
            let [low, high] = split(address);
            [low, high, third, 0].map(word)
        };
        texels.extend(
            shadows
                .lists()
                .map(|it| pointer(first_entry + it.start, it.len())),
        );
        texels.extend(shadows.entries.iter().map(|&it| {
            pointer(
                first_ridge + 2 * it as usize,
                shadows.ridges[it as usize].is_face.into(),
            )
        }));
        self.values.clear();
        self.values.extend(shadows.ridges.iter().flat_map(|it| {
            // Half floats are exact only near the ridge.
            let base = it
                .ridge
                .start
                .midpoint(it.ridge.end)
                .as_ivec2()
                .max(IVec2::splat(-CELL_BIAS));
            let words: Vec2 = (base + CELL_BIAS)
                .as_usizevec2()
                .to_array()
                .map(wide_word)
                .into();
            [
                pair(
                    it.ridge.start - base.as_vec2(),
                    it.ridge.end - base.as_vec2(),
                ),
                pair(words, Vec2::new(it.ridge.height, it.opacity)),
            ]
        }));
        extend_narrowed(texels, &self.values);
    }
}

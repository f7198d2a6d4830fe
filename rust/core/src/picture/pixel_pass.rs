//! Lists lights and viewers for per-pixel drawing, and sums the light that texels can show.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;
use glam::{IVec2, Vec2};

use super::cell_lists::{CellLists, CellShades, Section, Source};
use super::{Framing, Tables};
use crate::grid::CellRect;
use crate::light::{Falloff, Light, Overlap, Shades, Sightlines};
use crate::shadow::{Part, Points, Shadows};

/// A light goes into a cell's texels if their blend is this near to it between them.
const TOLERANCE: f32 = 1.0 / 255.0;
/// The nine texels of a cell, row by row, and then the middles of the four squares between them.
const SAMPLE_X: [f32; 16] = [
    0.0, 0.5, 1.0, 0.0, 0.5, 1.0, 0.0, 0.5, 1.0, 0.25, 0.75, 0.0, 0.25, 0.75, 0.0, 0.0,
];
const SAMPLE_Y: [f32; 16] = [
    0.0, 0.0, 0.0, 0.5, 0.5, 0.5, 1.0, 1.0, 1.0, 0.25, 0.25, 0.0, 0.75, 0.75, 0.0, 0.0,
];
const MIDDLES: u64 = 0b11011 << 9;

/// The red, green and blue light at the samples of a cell.
pub type Sums = [[f32; 16]; 3];

pub struct PixelPass<'a> {
    pub area: CellRect,
    pub framing: &'a Framing,
    pub overlap: Overlap,
    pub sums: &'a mut [Sums],
    pub lists: &'a mut CellLists,
    pub tables: &'a mut Tables,
}

impl PixelPass<'_> {
    #[inline(always)]
    pub fn add_light<S: Simd>(
        &mut self,
        simd: S,
        light: &Light,
        shadows: &Shadows,
        all: &Shades,
        sightlines: &Sightlines,
    ) {
        let source = Source::new(
            light,
            shadows.source_radius,
            self.framing.for_materials,
            self.tables,
        );
        // A curve can have detail between the samples, the larger of two lights has a crease, and
        // texels hold nothing below black.
        let may_sum = self.framing.sums_even_light
            && self.overlap != Overlap::Max
            && !light.is_negative()
            && !matches!(light.falloff, Falloff::Curve(_));
        let is_ever_shaded =
            light.beam.is_some() || !all.rounds.is_empty() || !all.panes.is_empty();
        let mut shades = CellShades::default();
        for parts in shadows.cells_in(self.area) {
            let cell = parts[0].cell;
            let corner = corner_from(light, cell);
            if is_ever_shaded && !find_shades(light, corner, shadows, parts, all, &mut shades) {
                continue;
            }
            let is_summed =
                may_sum && shades.is_empty() && self.sum_if_even(simd, light, shadows, parts);
            if is_summed && !self.framing.for_materials {
                continue;
            }
            let section = if is_summed {
                Section::Summed
            } else {
                Section::Unsummed
            };
            let (list, blockers) = (self.lists.of(cell), shadows.blockers_of(&parts[0]));
            let face = shadows.face_of(&parts[0]);
            if parts.len() == 1
                && !parts[0].is_in_polygon
                && face.is_none_or(|it| it.depth == 1.0)
                && shades.is_empty()
                && source.is_simple(blockers.len())
            {
                list.add_simple(&source, corner, face, blockers, section);
                continue;
            }
            list.add_parts(&source, corner, shadows, parts, &shades, section);
            if parts.iter().any(|it| it.is_in_polygon) {
                list.add_outline(&sightlines.obstacles, cell);
            }
        }
    }

    #[inline(always)]
    pub fn add_eye<S: Simd>(
        &mut self,
        simd: S,
        eye: &Light,
        min_brightness: f32,
        shadows: &Shadows,
        sightlines: &Sightlines,
    ) {
        let source = Source::new(eye, 0.0, false, self.tables).for_viewer(min_brightness);
        let (nothing, mut shades) = (Shades::default(), CellShades::default());
        for parts in shadows.cells_in(self.area) {
            let (cell, corner) = (parts[0].cell, corner_from(eye, parts[0].cell));
            let list = self.lists.of(cell);
            if list.is_seen || !find_shades(eye, corner, shadows, parts, &nothing, &mut shades) {
                continue;
            }
            list.is_seen = min_brightness == 0.0
                && shades.is_empty()
                && unblocked_samples(simd, eye, shadows, parts)
                    .is_some_and(|it| it.simd_eq(1.0).all_true());
            if !list.is_seen {
                list.add_parts(&source, corner, shadows, parts, &shades, Section::Eyes);
                if parts.iter().any(|it| it.is_in_polygon) {
                    list.add_outline(&sightlines.obstacles, cell);
                }
            }
        }
    }

    /// Puts a light into a cell's texels if they can show it, and tells whether they could.
    #[inline(always)]
    fn sum_if_even<S: Simd>(
        &mut self,
        simd: S,
        light: &Light,
        shadows: &Shadows,
        parts: &[Part],
    ) -> bool {
        let Some(strengths) = unblocked_samples(simd, light, shadows, parts) else {
            return false;
        };
        // Each square's four texels end up in the lane of its middle.
        let blend = strengths + strengths.shift_elements_right::<1>(0.0);
        let blend = blend + blend.shift_elements_right::<3>(0.0);
        let errors = (blend.shift_elements_right::<5>(0.0) * 0.25 - strengths).abs()
            * light.color.max_element();
        if errors.simd_gt(TOLERANCE).to_bitmask() & MIDDLES != 0 {
            return false;
        }
        let sums = &mut self.sums[self.area.index_of(parts[0].cell)];
        for (sum, channel) in sums.iter_mut().zip(light.color.to_array()) {
            let before = f32x16::from_slice(simd, sum);
            self.overlap
                .combine(before, strengths * channel, 1.0)
                .store_slice(sum);
        }
        true
    }
}

/// The strength of `light` at the samples of a cell, unless something there can block it.
#[inline(always)]
fn unblocked_samples<S: Simd>(
    simd: S,
    light: &Light,
    shadows: &Shadows,
    parts: &[Part],
) -> Option<f32x16<S>> {
    let samples = Points {
        x: f32x16::from_slice(simd, &SAMPLE_X),
        y: f32x16::from_slice(simd, &SAMPLE_Y),
    };
    let points = samples.moved(corner_from(light, parts[0].cell));
    let mut strengths = f32x16::splat(simd, 0.0);
    for part in parts {
        if part.is_in_polygon || shadows.blockers_of(part).len() > 0 {
            return None;
        }
        strengths = strengths.max(light.unshadowed(simd, shadows.face_of(part), points).1);
    }
    Some(strengths)
}

/// Finds those of `all` that touch the cell at `corner`, and tells whether it is in the cone.
fn find_shades<'a>(
    light: &Light,
    corner: Vec2,
    shadows: &Shadows,
    parts: &[Part],
    all: &'a Shades,
    shades: &mut CellShades<'a>,
) -> bool {
    // A wall takes its light from a face up to a cell away.
    let margin = f32::from(parts.iter().any(|it| shadows.face_of(it).is_some()));
    let centre = corner + 0.5;
    if let Some(beam) = &light.beam {
        let (is_outside, is_inside) = beam.place_of(centre, 0.8 + 1.5 * margin);
        if is_outside {
            return false;
        }
        shades.by_beam = !is_inside || beam.cookie.is_some();
    }
    shades.rounds.clear();
    (shades.rounds).extend(all.rounds.iter().filter(|it| it.may_touch(centre, margin)));
    shades.panes.clear();
    (shades.panes).extend(
        all.panes
            .iter()
            .filter(|it| it.may_touch(centre, 0.5 + margin)),
    );
    true
}

/// The top left of `cell`, from the light.
#[inline(always)]
pub fn corner_from(light: &Light, cell: IVec2) -> Vec2 {
    (cell.as_dvec2() - light.position).as_vec2()
}

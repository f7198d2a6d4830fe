//! Writes the light table. It is all that changes when a light flickers, turns, or moves in its cell.

use glam::{IVec2, Vec2, Vec4};
use rustc_hash::FxHashMap;

use super::Framing;
use super::cookies::Cookies;
use super::layout::{
    CELL_BIAS, FALLOFF_CURVE, FALLOFF_LINEAR, FALLOFF_NONE, FALLOFF_SMOOTH, LIGHT_AXES,
    LIGHT_COLOR, LIGHT_CONE_AND_CURVE, LIGHT_COOKIE, LIGHT_EDGES, LIGHT_FALLOFF, LIGHT_PLACE,
    LIGHT_SHADES, LIGHT_SHADOW_AND_GROUP, LIGHT_SHIFT, LIGHT_STRETCH, LIGHT_TEXELS, LIGHT_TRAITS,
    MAX_WORD, SHADE_PANE, SHADE_RIDGE, SHADE_ROUND, SHAPE_HEXAGON,
};
use super::table::{Table, extend_narrowed, pair, split, storable, wide_word};
use crate::grid::cell_at;
use crate::light::{Cone, Curve, Falloff, Light, MaskGroups, Shades, Shadows, Shape, Source};

/// What a record holds besides the light itself.
#[derive(Default)]
pub struct Extras<'a> {
    /// Its per-pixel shadows, with the address of their edges.
    pub shadows: Option<(&'a Shadows, usize)>,
    pub shades: Option<&'a Shades>,
    /// For a viewer.
    pub min_brightness: f32,
}

#[derive(Clone, Debug, Default)]
pub struct Records {
    pub table: Table,
    /// Whether some light has a round occluder or a filter in reach.
    pub has_shades: bool,
    /// Whether some viewer needs light to see.
    pub viewers_need_light: bool,
    /// Whether some count was too large for a word, so that the table cannot be used.
    pub has_overflowed: bool,
    /// The frame's top left cell.
    origin: IVec2,
    groups: MaskGroups,
    values: Vec<Vec4>,
    curves: FxHashMap<Curve, usize>,
}

impl Records {
    /// Starts a table of `count` records.
    pub fn begin(&mut self, framing: &Framing, count: usize) {
        (self.origin, self.groups) = (framing.area.min, framing.groups);
        (
            self.has_shades,
            self.viewers_need_light,
            self.has_overflowed,
        ) = (false, false, false);
        self.values.clear();
        self.values.resize(count * LIGHT_TEXELS, Vec4::ZERO);
        self.curves.clear();
    }

    #[inline]
    pub fn write(&mut self, index: usize, light: &Light, extras: &Extras, cookies: &Cookies) {
        let mut record = [Vec4::ZERO; LIGHT_TEXELS];
        let origin = extras.shadows.map_or(light.position, |it| it.0.view.origin);
        let is_plain = light.is_plain() && !light.has_lit_shadows() && origin == light.position;
        let has_own_obstacles = extras.shadows.is_some_and(|it| it.0.has_own_obstacles);
        record[LIGHT_SHIFT] = pair(
            (origin - light.position).as_vec2(),
            Vec2::new(has_own_obstacles.into(), light.has_lit_shadows().into()),
        );
        let cell = (cell_at(origin) - self.origin + CELL_BIAS).as_usizevec2();
        let steps = (Source::offset_of(origin) * Source::STEPS).as_usizevec2();
        record[LIGHT_PLACE] = words([cell.x, cell.y, steps.x, steps.y]);
        record[LIGHT_COLOR] = storable(light.color, light.radius);
        record[LIGHT_SHADOW_AND_GROUP] = storable(
            light.shadow_color * f32::from(light.casts_shadows),
            self.groups.index_of(light.item_mask) as f32,
        );
        record[LIGHT_TRAITS] = Vec4::new(
            light.height,
            extras.min_brightness,
            is_plain.into(),
            light.casts_shadows.into(),
        );
        self.viewers_need_light |= extras.min_brightness > 0.0;
        if let Some((shadows, address)) = extras.shadows {
            let [low, high] = split(address);
            record[LIGHT_EDGES] = words([low, high, shadows.sectors.count() as usize, 0])
                .with_w(shadows.source(light).radius);
        }
        record[LIGHT_SHADES] = extras
            .shades
            .map_or(words([0; 4]), |it| self.write_shades(it));
        if !is_plain {
            self.write_style(light, cookies, &mut record);
        }
        self.values[index * LIGHT_TEXELS..][..LIGHT_TEXELS].copy_from_slice(&record);
    }

    pub fn finish(&mut self) {
        self.table.texels.clear();
        extend_narrowed(&mut self.table.texels, &self.values);
        self.table.revision += 1;
    }

    /// Gives the texel that points to them.
    #[inline]
    fn write_shades(
        &mut self,
        Shades {
            rounds,
            panes,
            ridges,
            ..
        }: &Shades,
    ) -> Vec4 {
        let [low, high] = split(self.values.len());
        let count = rounds.len() + panes.len() + ridges.all.len();
        self.has_shades |= count > 0;
        self.has_overflowed |= count > MAX_WORD;
        for it in rounds {
            let look = Vec4::new(
                it.round.opacity,
                it.round.smoothness,
                0.0,
                wide_word(SHADE_ROUND),
            );
            self.values.extend([
                pair(it.centre, Vec2::new(it.round.radius, it.clearing)),
                look,
            ]);
        }
        for it in panes {
            self.values.extend([
                pair(it.min, it.max),
                it.density.extend(wide_word(SHADE_PANE)),
            ]);
        }
        for it in &ridges.all {
            let look = Vec4::new(it.height, 0.0, 0.0, wide_word(SHADE_RIDGE));
            self.values.extend([pair(it.start, it.end), look]);
        }
        words([low, high, count, 0])
    }

    fn write_style(&mut self, light: &Light, cookies: &Cookies, record: &mut [Vec4; LIGHT_TEXELS]) {
        let (falloff, inner_radius, curve) = match &light.falloff {
            Falloff::Linear => (FALLOFF_LINEAR, 0.0, 0),
            Falloff::None => (FALLOFF_NONE, 0.0, 0),
            Falloff::Smooth { inner_radius } => (FALLOFF_SMOOTH, *inner_radius, 0),
            Falloff::Curve(curve) => (FALLOFF_CURVE, 0.0, self.address_of(curve)),
        };
        let (beam, is_axial) = (light.beam.as_deref(), !light.tiling.is_square());
        let centre = beam.and_then(|it| it.stretched_about);
        let shape = if is_axial && centre.is_none() && light.shape != Shape::Circle {
            SHAPE_HEXAGON
        } else {
            light.shape as usize
        };
        record[LIGHT_FALLOFF] = words([falloff, shape, 0, 0]).with_z(inner_radius);
        record[LIGHT_AXES] = beam
            .map_or(light.tiling.metric(), |it| it.axes)
            .to_cols_array()
            .into();
        // Among six-sided cells, only the beam's space has true distances.
        record[LIGHT_STRETCH] = centre
            .or(is_axial.then_some(Vec2::ZERO))
            .map_or(Vec4::ZERO, |it| pair(it, Vec2::X));
        let half_angles = beam
            .and_then(|it| it.cone)
            .map_or([-1.0; 2], Cone::half_angles);
        record[LIGHT_CONE_AND_CURVE] = pair(half_angles.into(), split(curve).map(wide_word).into());
        let (slot, size) = (beam.and_then(|it| it.cookie.as_ref()))
            .map(|it| cookies.place_of(it))
            .unwrap_or_default();
        record[LIGHT_COOKIE] = words([slot, size.x as usize, size.y as usize, 0]);
    }

    fn address_of(&mut self, curve: &Curve) -> usize {
        *self.curves.entry(curve.clone()).or_insert_with(|| {
            let (address, samples) = (self.values.len(), curve.samples());
            self.values
                .resize(address + samples.len().div_ceil(4), Vec4::ZERO);
            bytemuck::cast_slice_mut(&mut self.values[address..])[..samples.len()]
                .copy_from_slice(samples);
            address
        })
    }
}

#[inline]
fn words(values: [usize; 4]) -> Vec4 {
    values.map(wide_word).into()
}

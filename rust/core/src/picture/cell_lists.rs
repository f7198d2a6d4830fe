//! The list of lights of each cell, in the form that `light.gdshaderinc` reads.

use glam::{IVec2, Mat2, Vec2, Vec3, Vec4};

use smallvec::SmallVec;

use super::Tables;
use crate::grid::CellRect;
use crate::light::{Cone, Falloff, Light, Shape};
use crate::obstacles::{Obstacles, Pane};
use crate::shadow::{Edge, Part, RoundShadow, Shadows};

/// The width of the texture of lists.
pub const LIST_WIDTH: usize = 1024;

const FALLOFF: u32 = 3;
const HAS_DETAILS: u32 = 4;
const HAS_SIBLING: u32 = 8;
const HAS_EXTRAS: u32 = 16;
const ONE_BLOCKER: u32 = 32;
const FALLOFF_BY_CORNERS: f32 = -1.0;

/// Which of a cell's lists an entry goes to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Section {
    /// The lights that the picture's texels lack.
    Unsummed,
    /// Those that they have too, for materials.
    Summed,
    /// The viewers that see a part of the cell.
    Eyes,
}

/// What dims one light in one cell, besides edges.
#[derive(Default)]
pub struct CellShades<'a> {
    pub rounds: SmallVec<[&'a RoundShadow; 8]>,
    pub panes: SmallVec<[&'a Pane; 8]>,
    /// Whether the light's cone or cookie does.
    pub by_beam: bool,
}

impl CellShades<'_> {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.rounds.is_empty() && self.panes.is_empty() && !self.by_beam
    }
}

/// What all the entries of one light share.
#[derive(Clone, Copy)]
pub struct Source {
    radius: f32,
    code: u32,
    color: Vec4,
    height: f32,
    falloff_value: f32,
    extras: [Vec4; 3],
}

impl Source {
    pub fn new(
        light: &Light,
        source_radius: f32,
        for_materials: bool,
        tables: &mut Tables,
    ) -> Self {
        let (falloff, falloff_value) = match &light.falloff {
            Falloff::Linear => (0, 0.0),
            Falloff::None => (1, 0.0),
            Falloff::Smooth { inner_radius } => (2 | HAS_DETAILS, *inner_radius),
            Falloff::Curve(curve) => (3 | HAS_DETAILS, tables.row_of(curve) as f32),
        };
        let beam = light.beam.as_deref();
        let [edge, fade] = beam
            .and_then(|it| it.cone)
            .map_or([-2.0, 1.0], Cone::cosines);
        let cookie = beam.and_then(|it| it.cookie.as_ref());
        Self {
            extras: [
                beam.map_or(Mat2::IDENTITY, |it| it.axes)
                    .to_cols_array()
                    .into(),
                Vec4::new(edge, fade, f32::from(light.shape as u8), 0.0),
                cookie.map_or(Vec4::ZERO, |it| {
                    texel_of(Vec2::Y * tables.top_of(it) as f32, it.size().as_vec2())
                }),
            ],
            radius: light.radius.max(1e-4),
            code: falloff
                | (HAS_DETAILS * u32::from(for_materials))
                | (HAS_EXTRAS * u32::from(light.shape != Shape::Circle)),
            color: light.color.extend(source_radius),
            height: light.height,
            falloff_value,
        }
    }

    /// The source of a viewer, whose eye is this light.
    pub fn for_viewer(self, min_brightness: f32) -> Self {
        Self {
            color: Vec4::X * min_brightness,
            ..self
        }
    }

    /// Whether a simple entry can hold it. The count and the source radius share a half float.
    #[inline]
    pub fn is_simple(&self, blockers: usize) -> bool {
        self.code & (FALLOFF | HAS_EXTRAS) == 0
            && self.color.min_element() >= 0.0
            && self.color.w < 0.98
            && blockers < 16
    }
}

#[derive(Clone, Debug, Default)]
pub struct CellList {
    /// The ambient light, and what comes from no direction.
    undirected: Vec3,
    /// The polygons in the cell, if an entry needs them.
    outline: Vec<Vec4>,
    /// By [`Section`].
    entries: [Vec<Vec4>; 3],
    /// The same for the commonest kind of entry, which a shader reads faster.
    simple: [Vec<Vec4>; 2],
    /// Whether some viewer sees all of the cell.
    pub is_seen: bool,
}

impl CellList {
    pub fn reset(&mut self, undirected: Vec3) {
        self.undirected = undirected;
        self.is_seen = false;
        self.outline.clear();
        self.entries
            .iter_mut()
            .chain(&mut self.simple)
            .for_each(Vec::clear);
    }

    /// Adds a light that [`Source::is_simple`] accepts, on open ground or behind a face a cell deep.
    #[inline]
    pub fn add_simple<'a>(
        &mut self,
        source: &Source,
        corner: Vec2,
        face: Option<&Edge>,
        blockers: impl ExactSizeIterator<Item = &'a Edge>,
        section: Section,
    ) {
        let texels = &mut self.simple[section as usize];
        texels.extend([
            Vec4::new(
                corner.x,
                corner.y,
                source.height,
                if face.is_some() { -1.0 } else { 1.0 } / source.radius,
            ),
            source.color + Vec4::W * blockers.len() as f32,
        ]);
        texels.extend(face.map(|it| texel_of(it.start, it.end)));
        texels.extend(blockers.map(|it| texel_of(it.start, it.end)));
    }

    /// Adds the parts of a light. `corner` is the cell's top left, from the light.
    #[inline]
    pub fn add_parts(
        &mut self,
        source: &Source,
        corner: Vec2,
        shadows: &Shadows,
        parts: &[Part],
        shades: &CellShades,
        section: Section,
    ) {
        let CellShades {
            rounds,
            panes,
            by_beam,
        } = shades;
        let texels = &mut self.entries[section as usize];
        for (index, part) in parts.iter().enumerate() {
            let (face, blockers) = (shadows.face_of(part), shadows.blockers_of(part));
            let mut code = source.code + ONE_BLOCKER * blockers.len() as u32;
            code |= HAS_EXTRAS * u32::from(*by_beam || !panes.is_empty());
            code |= HAS_SIBLING * u32::from(index + 1 < parts.len());
            code |= HAS_DETAILS * u32::from(face.is_some() || !rounds.is_empty());
            texels.extend([
                Vec4::new(corner.x, corner.y, source.radius, code as f32),
                source.color,
            ]);
            if code & HAS_DETAILS != 0 {
                let depth = face.map_or(0.0, |it| it.depth);
                texels.push(Vec4::new(
                    source.height,
                    source.falloff_value,
                    rounds.len() as f32,
                    depth,
                ));
            }
            texels.extend(face.map(|it| texel_of(it.start, it.end)));
            if code & HAS_EXTRAS != 0 {
                let [axes, cone, cookie] = source.extras;
                texels.extend([axes, cone.with_w(panes.len() as f32), cookie]);
                texels.extend(
                    panes
                        .iter()
                        .flat_map(|it| [texel_of(it.min, it.max), it.density.extend(0.0)]),
                );
            }
            texels.extend(blockers.map(|it| texel_of(it.start, it.end)));
            for RoundShadow { centre, round, .. } in rounds {
                texels.extend([
                    texel_of(*centre, Vec2::X * round.radius),
                    Vec4::new(round.opacity, round.smoothness, 0.0, 0.0),
                ]);
            }
        }
    }

    /// Adds a summed light whose strength is the same all over the cell.
    pub fn add_flat(&mut self, light: &Light, corner: Vec2, strength: Vec3) {
        self.simple[1].extend([
            Vec4::new(corner.x, corner.y, light.height, 0.0),
            (light.color * strength).extend(0.0),
        ]);
    }

    /// Adds a summed light whose strength is given at the cell's corners.
    pub fn add_blended(&mut self, light: &Light, corner: Vec2, tint: Vec3, strengths: Vec4) {
        self.entries[1].extend([
            Vec4::new(corner.x, corner.y, 1.0, HAS_DETAILS as f32),
            (light.color * tint).extend(0.0),
            Vec4::new(light.height, 0.0, 0.0, FALLOFF_BY_CORNERS),
            strengths,
        ]);
    }

    /// Adds what tells whether a point of `cell` is inside a polygon: the winding number of one
    /// point, and the edges that the way from there can cross.
    pub fn add_outline(&mut self, obstacles: &Obstacles, cell: IVec2) {
        // On no edge that a person would draw.
        const START: Vec2 = Vec2::new(0.472_656_25, 0.542_968_75);
        if !self.outline.is_empty() {
            return;
        }
        self.outline.push(Vec4::ZERO);
        let mut winding = 0.0;
        obstacles.each_shape(CellRect::of_cell(cell), |_, shape| {
            let offset = (shape.anchor - cell).as_vec2();
            for (start, end) in shape.outline.edges().filter(|_| shape.outline.is_closed()) {
                let (start, end) = (start + offset, end + offset);
                let side = (end - start).perp_dot(START - start).signum();
                if (start.y <= START.y) != (end.y <= START.y) && side == (end.y - start.y).signum()
                {
                    winding += side;
                }
                if (start.min(end).cmplt(Vec2::ONE) & start.max(end).cmpgt(Vec2::ZERO)).all() {
                    self.outline.push(texel_of(start, end));
                }
            }
        });
        self.outline[0] = texel_of(START, Vec2::new(winding, (self.outline.len() - 1) as f32));
    }
}

#[derive(Clone, Debug, Default)]
pub struct CellLists {
    area: CellRect,
    cells: Vec<CellList>,
}

impl CellLists {
    pub fn reframe(&mut self, area: CellRect) {
        self.area = area;
        self.cells
            .resize_with(area.area() as usize, CellList::default);
    }

    #[inline]
    pub fn of(&mut self, cell: IVec2) -> &mut CellList {
        &mut self.cells[self.area.index_of(cell)]
    }

    pub fn write(&self, out: &mut Vec<Vec4>) {
        let headers = out.len();
        out.resize(headers + 3 * self.cells.len(), Vec4::ZERO);
        for (index, list) in self.cells.iter().enumerate() {
            let CellList {
                undirected,
                outline,
                entries,
                simple,
                ..
            } = list;
            out.extend_from_slice(&entries[2]);
            out.extend_from_slice(&entries[1]);
            // Some phones keep only half floats, so the place is given as two small numbers.
            let (column, row) = (out.len() % LIST_WIDTH, out.len() / LIST_WIDTH);
            let column = column + LIST_WIDTH * usize::from(!outline.is_empty());
            out[headers + 3 * index..][..3].copy_from_slice(&[
                [column, row, entries[0].len(), simple[0].len()]
                    .map(|it| it as f32)
                    .into(),
                undirected.extend(0.0),
                Vec4::new(
                    entries[1].len() as f32,
                    simple[1].len() as f32,
                    entries[2].len() as f32,
                    0.0,
                ),
            ]);
            for texels in [&entries[0], &simple[0], &simple[1], outline] {
                out.extend_from_slice(texels);
            }
        }
    }
}

#[inline]
fn texel_of(first: Vec2, second: Vec2) -> Vec4 {
    Vec4::new(first.x, first.y, second.x, second.y)
}

//! Chooses the cells and the style that each view is drawn with, and its place in the light buffer.

use glam::{DAffine2, DMat2, DVec2, IVec2};

use super::cells::Layer;
use super::layout::{
    CELL_OVERHANG, PLANE_AMBIENT, PLANE_FOG, PLANE_GROUPS, PLANE_LIGHT, PLANE_SUNLIT, PLANE_TILT_X,
    PLANE_UNDIRECTED, PLANES,
};
use super::shelves::Shelves;
use super::{Detail, Framing, Sampling};
use crate::fog::Team;
use crate::grid::{CellRect, Tiling};
use crate::light::MaskGroups;
use crate::limits::{MAX_CELL, MAX_RADIUS};
use crate::sight::WallDepth;

/// A frame is rounded out to squares of this many blocks, so that a slow pan seldom repaints it.
const FRAME_STEP: i32 = 4;
/// With cells this many pixels wide every style draws as Cells, and from this many up as itself.
const FADING_PIXELS: [f64; 2] = [3.0, 4.5];
/// Holds the cells around a view, where those are a few texels each.
const FAR_MARGIN_TEXELS: f64 = 96.0;
/// How much coarser each try is, until all views fit the device's textures.
const COARSENING: f64 = 1.05;

/// What is the same for every view.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(
    clippy::struct_excessive_bools,
    reason = "a scene can have any of them"
)]
pub struct Settings {
    /// The style, where a view is near enough to show it.
    pub detail: Detail,
    /// The shape of the cells.
    pub tiling: Tiling,
    /// The light's texels for each pixel of a view, along a side. 0 chooses.
    pub light_scale: f64,
    /// The pixels of art along the side of a cell.
    pub art_pixels: f64,
    /// The thickness of the thinnest obstacle.
    pub least_thickness: f64,
    /// From cells to the squares that light is snapped to, if it is.
    pub cells_to_squares: Option<DMat2>,
    /// The farthest that an item may lie from the point whose light it takes, either way.
    pub reach_of_items: DVec2,
    /// Whether normal maps need the directions that light comes from.
    pub has_relief: bool,
    /// Whether there is fog.
    pub shows_fog: bool,
    /// Whether there is a sun.
    pub has_sun: bool,
    /// Whether the art has faces.
    pub has_faces: bool,
    /// Whether some cell is indoors.
    pub has_indoors: bool,
    /// Whether some item is lit at its feet.
    pub has_standing_items: bool,
    /// The groups of lights that are drawn on different items.
    pub groups: MaskGroups,
    /// How far light sinks into solids.
    pub wall_depth: f32,
    /// The longest side that a texture can have.
    pub texture_limit: i32,
}

/// What a viewport shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ViewShape {
    /// Its size in pixels.
    pub size: DVec2,
    /// From the canvas to its pixels. It must have an inverse.
    pub canvas_to_pixels: DAffine2,
    /// From cells to its pixels. It must have an inverse.
    pub cells_to_pixels: DAffine2,
    /// Whose fog it shows.
    pub team: Team,
}

/// How one view is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ViewPlan {
    /// What it shows.
    pub shape: ViewShape,
    /// What its picture holds.
    pub framing: Framing,
    /// The blocks of that which the light buffer has.
    pub shown: CellRect,
    /// How it samples those.
    pub sampling: Sampling,
    /// The top left texel of each plane that it has, by the `PLANE_` constants.
    pub planes: [Option<IVec2>; PLANES],
    /// If light is snapped to squares.
    pub(super) cells_to_squares: Option<DMat2>,
    /// Half the size in pixels of the part of the canvas whose light it needs.
    pub(super) half_needed: DVec2,
    /// The least number of blocks that its frame has around `shown`.
    margin: i32,
}

/// How every view is drawn.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Plan {
    /// In the order in which they were given.
    pub views: Vec<ViewPlan>,
    /// The size that the light buffer needs.
    pub buffer_size: IVec2,
}

impl Plan {
    /// Plans these views, as finely as they ask for and the device's textures allow.
    pub fn update(&mut self, shapes: &[ViewShape], settings: &Settings) {
        // Views first give up as much as their planes would need to at full size. That does not depend
        // on the zoom, so a zoom changes nothing abruptly.
        let planes = planes_for(settings.has_relief, settings.groups, settings)
            .iter()
            .flatten()
            .count();
        let fits_at_full_size = |coarseness: f64| {
            let mut shelves = Shelves::new(settings.texture_limit);
            let sizes = shapes
                .iter()
                .map(|it| (it.full_plane_size() / coarseness).as_ivec2());
            sizes
                .flat_map(|it| std::iter::repeat_n(it, planes))
                .all(|it| shelves.place(it).is_some())
        };
        let mut coarseness = 1.0;
        while !fits_at_full_size(coarseness) || !self.try_to_plan(shapes, settings, coarseness) {
            coarseness *= COARSENING;
        }
    }

    /// Tells whether everything fits.
    fn try_to_plan(&mut self, shapes: &[ViewShape], settings: &Settings, coarseness: f64) -> bool {
        let mut shelves = Shelves::new(settings.texture_limit);
        self.views.clear();
        for &shape in shapes {
            let mut view = ViewPlan::new(shape, settings, coarseness);
            let size = view.plane_size();
            let mut origins = view.planes.iter_mut().flatten();
            if !origins.all(|origin| shelves.place(size).map(|it| *origin = it).is_some())
                || !view.fits_cell_table()
            {
                return false;
            }
            self.views.push(view);
        }
        self.buffer_size = shelves.used;
        true
    }
}

impl ViewShape {
    /// The size of a plane with a texel for each pixel, and with the margin that a far view needs.
    fn full_plane_size(&self) -> DVec2 {
        let axes = self.cells_to_pixels.matrix2;
        axes.inverse().abs() * self.size * axes.determinant().abs().sqrt() + FAR_MARGIN_TEXELS
    }
}

/// The planes that a view has, before they are placed.
fn planes_for(
    has_relief: bool,
    groups: MaskGroups,
    settings: &Settings,
) -> [Option<IVec2>; PLANES] {
    let mut is_wanted = [false; PLANES];
    is_wanted[PLANE_LIGHT] = true;
    is_wanted[PLANE_TILT_X..=PLANE_UNDIRECTED].fill(has_relief);
    is_wanted[PLANE_FOG] = settings.shows_fog;
    is_wanted[PLANE_AMBIENT] = settings.has_indoors;
    is_wanted[PLANE_SUNLIT] =
        settings.has_sun && settings.has_faces && settings.detail == Detail::Pixels;
    is_wanted[PLANE_GROUPS..][..groups.kept_apart()].fill(true);
    is_wanted.map(|it| it.then_some(IVec2::ZERO))
}

impl ViewPlan {
    /// A `coarseness` above 1 plans it as if it had that many times fewer pixels along a side.
    fn new(shape: ViewShape, settings: &Settings, coarseness: f64) -> Self {
        let axes = shape.cells_to_pixels.matrix2;
        let cell_area = axes.determinant().abs();
        let narrowest = cell_area / axes.x_axis.length().max(axes.y_axis.length()) / coarseness;
        let [gone, whole] = FADING_PIXELS;
        let fineness = ((narrowest - gone) / (whole - gone)).clamp(0.0, 1.0);
        let is_near = fineness > 0.0;
        let mut framing = Framing {
            area: CellRect::EMPTY,
            detail: if is_near {
                settings.detail
            } else {
                blocks_for(narrowest)
            },
            fineness: fineness as f32,
            has_relief: settings.has_relief && is_near,
            shows_fog: settings.shows_fog,
            team: shape.team,
            has_daylight: settings.has_sun || settings.has_indoors,
            has_standing_items: settings.has_standing_items,
            groups: if is_near {
                settings.groups
            } else {
                MaskGroups::default()
            },
            texture_limit: settings.texture_limit,
        };
        let cells_to_squares = settings.cells_to_squares.filter(|_| is_near);
        let square =
            cells_to_squares.map_or(DVec2::ZERO, |it| (axes * it.inverse()).abs() * DVec2::ONE);
        let overhang = axes.abs()
            * DVec2::splat(
                CELL_OVERHANG
                    * f64::from(!settings.tiling.is_square())
                    * f64::from(framing.block_side()),
            );
        let half_needed =
            shape.size / 2.0 + square + overhang + (axes * settings.reach_of_items).abs();
        let shown = shown_blocks(&shape, half_needed, framing.block_side());
        // Cells blend with their neighbours, and light that sinks far is followed from its face.
        let sunk = WallDepth(settings.wall_depth).extra_reach();
        let margin = 1 + if is_near && sunk > 0 { sunk + 1 } else { 0 };
        framing.area =
            (shown.grown(margin).blocks(FRAME_STEP)).scaled(FRAME_STEP * framing.block_side());

        Self {
            shape,
            framing,
            shown,
            sampling: Sampling::new(&shape, settings, &framing, coarseness),
            planes: planes_for(framing.has_relief, framing.groups, settings),
            cells_to_squares,
            half_needed,
            margin,
        }
    }

    /// The size of each of its planes, in texels.
    pub fn plane_size(&self) -> IVec2 {
        (self.shown.size()).saturating_mul(IVec2::splat(self.sampling.texels))
    }

    /// Whether its layers do, wherever it pans to.
    fn fits_cell_table(&self) -> bool {
        let largest_frame = self.shown.grown(FRAME_STEP + self.margin - 1).area();
        let layers = if self.framing.fineness > 0.0 {
            (Layer::COUNT - MaskGroups::MOST + self.framing.groups.kept_apart()) as u64
        } else {
            1 + 2 * u64::from(self.framing.shows_fog)
        };
        largest_frame * layers <= self.framing.table_capacity() as u64
    }
}

/// The blocks around a view. Their number stays the same as it pans, and so does the buffer's size.
fn shown_blocks(shape: &ViewShape, half_needed: DVec2, side: i32) -> CellRect {
    /// Holds the rounding of the shaders' transforms.
    const SLACK: f64 = 0.01;
    let (to_cells, side) = (shape.cells_to_pixels.inverse(), f64::from(side));
    let lit = DVec2::splat(f64::from(MAX_CELL + 2 * MAX_RADIUS));
    let reach = (to_cells.matrix2.abs() * half_needed + SLACK).min(lit);
    let centre = to_cells.transform_point2(shape.size / 2.0);
    let first = ((centre - reach).min(lit - 2.0 * reach).max(-lit) / side)
        .floor()
        .as_ivec2();
    CellRect::new(first, first + (2.0 * reach / side).ceil().as_ivec2() + 1)
}

/// No finer than the screen can show, so that the cost stays bounded however far a view zooms out.
fn blocks_for(cell_pixels: f64) -> Detail {
    let side = if cell_pixels >= 0.99 {
        1.0
    } else {
        (2.0 / cell_pixels).min(MAX_CELL.into())
    };
    Detail::Blocks((side as u32).next_power_of_two() as i32)
}

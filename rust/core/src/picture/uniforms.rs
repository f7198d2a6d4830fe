//! Writes the two uniforms that [`super::layout`] describes.

use glam::{DAffine2, DMat2, DVec2, IVec2, Mat2, Vec2, Vec3, Vec4};

use super::cells::Layer;
use super::layout::{
    DATA_BUFFER, DATA_FACES, DATA_FOG, DATA_MODE, DATA_ROOFS, DATA_RULES, DATA_TILING, DATA_TONE,
    DATA_UNSEEN, DATA_VIEWS, FRAME_AREA, FRAME_FOG_LAYERS, FRAME_GROUPS, FRAME_HEIGHTS,
    FRAME_INDOORS, FRAME_LIGHT_LAYERS, FRAME_LIMIT, FRAME_LISTS, FRAME_METRIC, FRAME_ORIGINS,
    FRAME_PLANES, FRAME_ROWS, FRAME_SAMPLING, FRAME_SKY, FRAME_SNAP_AXES, FRAME_STYLE,
    FRAME_TILING, FRAME_TONE, FRAME_VIEW_AXES, MAX_SUNS, PLANE_AMBIENT, PLANE_ROWS, PLANE_SUNLIT,
    PLANE_TILT_X, PLANE_UNDIRECTED, PLANES, SUN_COLOR, SUN_COURSE, SUN_ROWS, SUN_SHADOWS,
    VIEW_AXES, VIEW_BOX, VIEW_HEIGHTS, VIEW_ORIGINS, VIEW_PLANES, VIEW_ROWS, VIEW_SAMPLING,
    VIEW_SIZE, VIEW_SNAP_AXES,
};
use super::table::pair;
use super::{Blend, Detail, MAX_BRIGHTNESS, Picture, Tone, ViewPlan};
use crate::grid::Tiling;
use crate::light::{Light, Overlap};
use crate::obstacles::Walls;

/// What the uniforms hold that is the same for every view.
#[derive(Clone, Copy, Debug)]
pub struct Uniforms {
    /// The last steps before light is shown.
    pub tone: Tone,
    /// How lights combine.
    pub overlap: Overlap,
    /// From cells to the canvas, in cell widths.
    pub metric: Mat2,
    /// The light that the buffer stores as 1. See [`Self::range_for`].
    pub range: f32,
    /// Whether the buffer's alpha is as fine as its colours.
    pub buffer_has_alpha: bool,
    /// What remembered cells are multiplied by, if there is fog.
    pub remembered: Option<Vec3>,
    /// What cells that were never seen are drawn as.
    pub unseen: Vec3,
    /// The shape of the cells.
    pub tiling: Tiling,
    /// How light meets the scene.
    pub blend: Blend,
    /// Whether the overlay leaves unshaded items as they are.
    pub spares_unshaded: bool,
    /// The ambient light indoors.
    pub indoor_light: Vec3,
    /// How the art shows height.
    pub walls: Walls,
}

impl Uniforms {
    /// The least range that will do, as some devices give the buffer only 8 or 10 bits a channel.
    /// It `needs_excess` if a shader reads light past what is shown, as for normal maps.
    pub fn range_for(tone: &Tone, detail: Detail, needs_excess: bool) -> f32 {
        if detail == Detail::Smooth || needs_excess {
            tone.blending_ceiling()
        } else {
            tone.max_brightness
        }
        .max(1e-3)
    }

    /// The rows of `frame`, for the passes that draw the light of one view. `heights` is from
    /// [`Self::height_addresses`].
    pub fn frame(&self, view: &ViewPlan, picture: &Picture, heights: f32) -> [Vec4; FRAME_ROWS] {
        let framing = &view.framing;
        let frame = framing.area.blocks(framing.block_side());
        let start_of = |layer| picture.cells.start_of(layer).map_or(-1.0, |it| it as f32);
        let smooth_share =
            framing.fineness * f32::from(!matches!(framing.detail, Detail::Blocks(_)));
        // Relief can dim the brightest light to what is shown.
        let ceiling = if framing.has_relief && framing.detail != Detail::Smooth {
            self.range * MAX_BRIGHTNESS
        } else {
            self.range
        };
        let to_squares = view
            .snapping(frame.min.as_dvec2())
            .unwrap_or(DAffine2::ZERO);
        let to_view = view.frame_to_view();

        let mut rows = [Vec4::ZERO; FRAME_ROWS];
        rows[FRAME_AREA] = pair(
            frame.size().as_vec2(),
            (view.shown.min - frame.min).as_vec2(),
        );
        rows[FRAME_LIGHT_LAYERS] = [Layer::Light, Layer::Spread, Layer::Snapshots, Layer::Walls]
            .map(start_of)
            .into();
        let needs_light = picture.records.viewers_need_light.into();
        rows[FRAME_FOG_LAYERS] =
            Vec4::new(start_of(Layer::Fog), start_of(Layer::Cap), needs_light, 0.0);
        rows[FRAME_TONE] = self.tone.ambient.extend(self.range);
        rows[FRAME_STYLE] = Vec4::new(
            smooth_share,
            picture.pixel_share(),
            f32::from(self.overlap as u8),
            ceiling,
        );
        rows[FRAME_METRIC] = self.metric.to_cols_array().into();
        rows[FRAME_LISTS] = Vec4::new(
            (picture.light_tables()).map_or(-1.0, |_| picture.lists.first_entry() as f32),
            picture.records.has_shades.into(),
            picture.cookies.slots_a_side() as f32,
            view.sampling.blur as f32,
        );
        rows[FRAME_SNAP_AXES] = axes_row(to_squares.matrix2);
        rows[FRAME_ORIGINS] = row(to_squares.translation, to_view.translation);
        rows[FRAME_VIEW_AXES] = axes_row(to_view.matrix2);
        rows[FRAME_SAMPLING] = view.sampling_row();
        rows[FRAME_GROUPS] = Vec4::new(
            start_of(Layer::Sky),
            start_of(Layer::Group(0)),
            framing.groups.index_of(Light::DEFAULT_ITEM_MASK) as f32,
            picture.wall_depth,
        );
        rows[FRAME_LIMIT] = Vec4::new(
            self.tone.max_brightness,
            self.tone.keeps_hue.into(),
            0.0,
            0.0,
        );
        rows[FRAME_SKY] = picture.cells.even_sky.extend(0.0);
        rows[FRAME_INDOORS] = self.indoor_light.extend(start_of(Layer::Outdoors));
        rows[FRAME_HEIGHTS] = Vec4::new(
            heights,
            picture.suns.drawn.len() as f32,
            framing.fineness,
            0.0,
        );
        rows[FRAME_TILING] = self.tiling.uniform().extend(0.0);
        rows[FRAME_PLANES..].copy_from_slice(&view.plane_rows(picture));
        rows
    }

    /// The rows of `suns`, for the same passes.
    pub fn suns(view: &ViewPlan, picture: &Picture) -> [Vec4; MAX_SUNS * SUN_ROWS] {
        let mut all = [Vec4::ZERO; MAX_SUNS * SUN_ROWS];
        for (rows, (sun, blocks)) in all.chunks_mut(SUN_ROWS).zip(&picture.suns.drawn) {
            rows[SUN_COLOR] = sun
                .color
                .extend(view.framing.groups.index_of(sun.item_mask) as f32);
            rows[SUN_COURSE] = sun.heading.extend(sun.run()).extend(sun.max_distance);
            rows[SUN_SHADOWS] = Vec4::new(
                sun.spread(),
                sun.shadow_opacity,
                sun.elevation.to_radians(),
                blocks.map_or(-1.0, |it| it as f32),
            );
        }
        all
    }

    /// The address of each picture's height table once they are joined, or −1 if it has none.
    pub fn height_addresses(pictures: &[Picture]) -> impl Iterator<Item = f32> {
        pictures.iter().scan(0, |end, picture| {
            let address = picture
                .height_table()
                .map(|it| std::mem::replace(end, *end + it.texels.len()));
            Some(address.map_or(-1.0, |it| it as f32))
        })
    }

    /// The rows of `tile_data`, for the overlay and the materials.
    pub fn data(
        &self,
        views: &[ViewPlan],
        pictures: &[Picture],
        buffer_size: IVec2,
    ) -> impl Iterator<Item = Vec4> {
        let mut rows = [Vec4::ZERO; DATA_VIEWS];
        rows[DATA_TONE] = self.tone.ambient.extend(self.tone.max_brightness);
        rows[DATA_MODE] = Vec4::new(
            self.tone.bands as f32,
            f32::from(self.blend as u8),
            views.len() as f32,
            self.range,
        );
        rows[DATA_FOG] = self.remembered.map_or(Vec4::ZERO, |it| it.extend(1.0));
        rows[DATA_BUFFER] = row(
            buffer_size.as_dvec2().recip(),
            DVec2::X * f64::from(self.buffer_has_alpha),
        );
        rows[DATA_RULES] = Vec4::new(
            self.tone.keeps_hue.into(),
            f32::from(self.overlap as u8),
            self.spares_unshaded.into(),
            0.0,
        );
        let has_cell_light = views.iter().all(|it| it.framing.detail != Detail::Pixels);
        rows[DATA_FACES] = self
            .walls
            .down
            .extend(f32::from(self.walls.faces as u8))
            .extend(has_cell_light.into());
        let sunlight: Vec3 = (pictures
            .iter()
            .take(1)
            .flat_map(|it| &it.suns.drawn)
            .map(|it| it.0.color))
        .sum();
        rows[DATA_ROOFS] = (self.tone.ambient + sunlight).extend(0.0);
        rows[DATA_TILING] = self.tiling.uniform().extend(0.0);
        rows[DATA_UNSEEN] = self.unseen.extend(0.0);
        let of_views = (views
            .iter()
            .zip(pictures)
            .zip(Self::height_addresses(pictures)))
        .flat_map(|((view, picture), heights)| view.data_rows(picture, heights));
        rows.into_iter().chain(of_views)
    }
}

impl ViewPlan {
    /// Its planes, less those that `picture` has nothing for.
    pub fn drawn_planes(&self, picture: &Picture) -> [Option<IVec2>; PLANES] {
        let mut planes = self.planes;
        let has_layer = |layer| picture.cells.start_of(layer).is_some();
        if !has_layer(Layer::Spread) && !has_layer(Layer::Snapshots) {
            planes[PLANE_UNDIRECTED] = None;
        }
        if !has_layer(Layer::Outdoors) {
            planes[PLANE_AMBIENT] = None;
        }
        if picture.pixel_share() < 1.0 || picture.height_table().is_none() {
            planes[PLANE_SUNLIT] = None;
        }
        if picture.list_share == 0.0 {
            planes[PLANE_TILT_X..=PLANE_UNDIRECTED].fill(None);
        }
        planes
    }

    fn data_rows(&self, picture: &Picture, heights: f32) -> [Vec4; VIEW_ROWS] {
        let (half, to_canvas) = (self.shape.size / 2.0, self.shape.canvas_to_pixels.inverse());
        let first = self.shown.min.as_dvec2();
        let to_shown = DAffine2::from_translation(-first)
            * DAffine2::from_scale(DVec2::splat(f64::from(self.framing.block_side()).recip()))
            * self.shape.cells_to_pixels.inverse()
            * self.shape.canvas_to_pixels;
        let (onward, back) = (self.snapping(first)).map_or((to_shown, DAffine2::ZERO), |it| {
            (it * to_shown, it.inverse())
        });
        let relief =
            f32::from(self.framing.has_relief) * self.framing.fineness * picture.list_share;

        let mut rows = [Vec4::ZERO; VIEW_ROWS];
        rows[VIEW_BOX] = row(
            to_canvas.transform_point2(half),
            to_canvas.matrix2.abs() * half,
        );
        rows[VIEW_SIZE] = row(self.shape.size, self.shown.size().as_dvec2());
        rows[VIEW_AXES] = axes_row(onward.matrix2);
        rows[VIEW_ORIGINS] = row(onward.translation, back.translation);
        rows[VIEW_SNAP_AXES] = axes_row(back.matrix2);
        rows[VIEW_SAMPLING] = self.sampling_row().with_z(relief);
        let area = self.framing.area;
        rows[VIEW_HEIGHTS] = pair(
            Vec2::new(heights, area.size().x as f32),
            (self.shown.min - area.min).as_vec2(),
        );
        rows[VIEW_PLANES..].copy_from_slice(&self.plane_rows(picture));
        rows
    }

    fn sampling_row(&self) -> Vec4 {
        let inset = 0.5 * f32::from(self.sampling.is_centred);
        Vec4::new(self.sampling.texels as f32, inset, 0.0, 0.0)
    }

    fn plane_rows(&self, picture: &Picture) -> [Vec4; PLANE_ROWS] {
        let planes = self.drawn_planes(picture);
        let origin = |plane: usize| {
            planes
                .get(plane)
                .copied()
                .flatten()
                .unwrap_or(IVec2::NEG_ONE)
                .as_vec2()
        };
        std::array::from_fn(|row| pair(origin(2 * row), origin(2 * row + 1)))
    }

    /// From cells that count from `origin` to the squares that light is snapped to, less whole squares.
    fn snapping(&self, origin: DVec2) -> Option<DAffine2> {
        (self.cells_to_squares)
            .map(|it| DAffine2::from_mat2_translation(it, (it * origin).fract_gl()))
    }

    /// A transform that puts the centre of every cell in view within ±1. A view that is turned against
    /// the grid leaves out up to half of the cells around it. Any other gets zeros, which leave out
    /// nothing and stay the same as it pans.
    fn frame_to_view(&self) -> DAffine2 {
        let to_pixels = self.shape.cells_to_pixels;
        if to_pixels.matrix2.x_axis.y == 0.0 && to_pixels.matrix2.y_axis.x == 0.0
            || self.framing.fineness == 0.0
        {
            return DAffine2::ZERO;
        }
        let half_cell = to_pixels.matrix2.abs() * DVec2::splat(0.5);
        DAffine2::from_scale((self.half_needed + half_cell + 1.0).recip())
            * DAffine2::from_translation(-self.shape.size / 2.0)
            * to_pixels
            * DAffine2::from_translation(self.framing.area.min.as_dvec2())
    }
}

fn row(first: DVec2, second: DVec2) -> Vec4 {
    pair(first.as_vec2(), second.as_vec2())
}

fn axes_row(axes: DMat2) -> Vec4 {
    row(axes.x_axis, axes.y_axis)
}

//! Chooses how many texels of the light buffer each cell has.

use glam::DVec2;

use super::{Detail, Framing, Settings, ViewShape};

/// A smooth cell is sampled at its corners, the middles of its sides and its centre.
const SMOOTH_TEXELS: i32 = 3;
/// The blend in a six-sided cell is not bilinear, so it is sampled more finely.
const SIX_SIDED_TEXELS: i32 = 9;
/// Directions need more than that, and these counts still have a texel at the centre.
const RELIEF_TEXELS: [i32; 3] = [SMOOTH_TEXELS, 5, 9];
/// The texels along a cell's side are a multiple of this, or else 6. A GPU shades small squares
/// together, and is quickest if each lies in one cell.
const TEXEL_STEP: f64 = 4.0;
/// A view of this many pixels is small enough to be drawn whole, and so is each pixel of its art.
const SMALL_VIEW_PIXELS: f64 = 640.0 * 360.0;
/// The share of a large view's side that its light has, however fine the art.
const LARGE_VIEW_SCALE: f64 = 0.5;
/// The least share, however coarse the art.
const LEAST_SCALE: f64 = 0.25;
/// Normal maps take three planes. Where the art is too fine to be matched anyway, each is this much smaller.
const RELIEF_SCALE: f64 = 0.75;
/// Along a cell's side. In a view that shows just a part of one cell, more would be wasted.
const MOST_CHOSEN_TEXELS: f64 = 128.0;
/// The steps between texels that a wall must be thick for no light to be blended through it.
const STEPS_A_WALL: f64 = 1.5;
/// The steps between texels that an edge is blurred over, to each side. It takes more to hide the
/// texels when they are enlarged.
const BLUR_STEPS: [f64; 2] = [0.5, 0.9];

/// How the light buffer samples each cell of a view.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sampling {
    /// The texels along a cell's side.
    pub texels: i32,
    /// Whether they are sampled at their centres. If not, the outer ones lie on the cell's sides,
    /// so that a blend of them is seamless however far it is enlarged.
    pub is_centred: bool,
    /// The radius over which a shadow's edge is blurred.
    pub blur: f64,
}

impl Sampling {
    /// A `coarseness` above 1 samples a view as if it had that many times fewer pixels along a side.
    pub(super) fn new(
        shape: &ViewShape,
        settings: &Settings,
        framing: &Framing,
        coarseness: f64,
    ) -> Self {
        let cell_pixels = shape.cells_to_pixels.matrix2.determinant().abs().sqrt();
        let most = if coarseness > 1.0 {
            (cell_pixels / coarseness).floor()
        } else {
            cell_pixels
        };
        let fine = Self::per_pixel(shape, settings, cell_pixels, most);
        match framing.detail {
            Detail::Pixels => fine,
            Detail::Smooth if !settings.tiling.is_square() => Self::per_cell(
                SIX_SIDED_TEXELS
                    .min((fine.texels - 1) | 1)
                    .max(SMOOTH_TEXELS),
            ),
            _ if framing.has_relief => {
                let fitting = RELIEF_TEXELS.into_iter().rfind(|&it| it <= fine.texels);
                Self::per_cell(fitting.unwrap_or(SMOOTH_TEXELS))
            }
            Detail::Smooth => Self::per_cell(SMOOTH_TEXELS),
            Detail::Blocks(_) => Self::per_cell(1),
        }
    }

    fn per_cell(texels: i32) -> Self {
        Self {
            texels,
            is_centred: texels == 1,
            blur: 0.0,
        }
    }

    /// It has at most `most` texels along a cell's side, rounded up.
    fn per_pixel(shape: &ViewShape, settings: &Settings, cell_pixels: f64, most: f64) -> Self {
        let rounded_up = |count: f64| (count - 0.01).ceil();
        if let Some(to_squares) = settings.cells_to_squares {
            // The centre of every square then has a texel that lies within that square.
            let squares = if settings.tiling.is_square() {
                (to_squares.abs() * DVec2::ONE).max_element()
            } else {
                // A hexagon's texels are up to 4/3 of a row apart, in rows that slope by 2/3.
                ((to_squares * settings.tiling.row_axes().as_dmat2()).abs() * DVec2::new(1.0, 2.0))
                    .max_element()
            };
            return Self {
                texels: rounded_up(squares.min(most)).max(2.0) as i32,
                is_centred: true,
                blur: 0.0,
            };
        }
        let wanted = if settings.light_scale > 0.0 {
            cell_pixels * settings.light_scale
        } else {
            chosen_texels(shape, settings, cell_pixels)
        };
        let step = if wanted < 2.0 * TEXEL_STEP {
            TEXEL_STEP / 2.0
        } else {
            TEXEL_STEP
        };
        let texels = (rounded_up(wanted / step) * step)
            .max(TEXEL_STEP)
            .min(rounded_up(most));
        let is_centred = texels >= rounded_up(cell_pixels);
        let spacing = 1.0 / (texels.max(2.0) - f64::from(!is_centred));
        let [at_full_size, enlarged] = BLUR_STEPS;
        Self {
            texels: texels.max(2.0) as i32,
            is_centred,
            blur: spacing * if is_centred { at_full_size } else { enlarged },
        }
    }
}

/// The texels along a cell's side under a `light_scale` of 0.
fn chosen_texels(shape: &ViewShape, settings: &Settings, cell_pixels: f64) -> f64 {
    let scale = (SMALL_VIEW_PIXELS / shape.size.element_product())
        .sqrt()
        .max(LARGE_VIEW_SCALE);
    let for_art = match cell_pixels * scale {
        affordable if settings.art_pixels.min(cell_pixels) <= affordable => settings.art_pixels,
        affordable if settings.has_relief => affordable * RELIEF_SCALE,
        affordable => affordable,
    };
    let for_thin_walls = STEPS_A_WALL / settings.least_thickness + 1.0;
    (for_art.max(cell_pixels * LEAST_SCALE).max(for_thin_walls)).min(MOST_CHOSEN_TEXELS)
}

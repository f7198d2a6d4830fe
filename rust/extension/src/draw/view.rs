//! What each viewport shows of the grid, just as the renderer will draw it.

use godot::classes::{CanvasItem, CanvasLayer, SubViewport, Viewport, Window};
use godot::prelude::*;
use tile_lighter_core::fog::Team;
use tile_lighter_core::glam::{DAffine2, DVec2};
use tile_lighter_core::picture::ViewShape;
use tile_lighter_core::picture::layout::MAX_VIEWS;

use crate::Few;
use crate::input::dvec2;
use crate::lattice::{Lattice, affine};

/// A material tells its view by what that shows. So of two teams that show just the same, one is moved by this share of
/// a pixel.
const NUDGE_PIXELS: f32 = 1.0 / 32.0;

/// The viewports that show a lighter's canvas.
pub struct Views {
    /// At most [`MAX_VIEWS`].
    pub shapes: Few<ViewShape>,
    /// One for each of those.
    pub viewports: Few<Gd<Viewport>>,
    /// For each, its [`global_canvas_transform`], perhaps nudged.
    pub outermost: Few<Transform2D>,
    /// How many more there are.
    pub left_out: usize,
    /// The one that is nested deepest, which Godot draws first.
    pub innermost: Rid,
    /// Whether any has `hdr_2d` on.
    pub has_hdr: bool,
}

impl Views {
    /// `viewports` are all in the tree, each with the canvas of its world, and `grid_node` is the node that `lattice` moves with.
    pub fn of(
        lighter: &Gd<Node2D>,
        viewports: &[(Rid, Gd<Viewport>)],
        grid_node: &Gd<CanvasItem>,
        lattice: &Lattice,
        team_of: impl Fn(&Gd<Viewport>) -> Team,
    ) -> Self {
        let layer = lighter.get_canvas_layer_node();
        let showing = showing(lighter, layer.as_ref(), viewports);
        let mut views = Self {
            shapes: Few::new(),
            viewports: Few::new(),
            outermost: Few::new(),
            left_out: 0,
            innermost: Rid::Invalid,
            has_hdr: false,
        };
        let mut greatest_depth = 0;
        for viewport in showing {
            let mut outermost = global_canvas_transform(&viewport);
            let shape = shape_of(
                &viewport,
                layer.as_ref(),
                outermost,
                team_of(&viewport),
                grid_node,
                lattice,
            );
            let Some((depth, mut shape)) = depth_of(&viewport).zip(shape) else {
                continue;
            };
            let is_twin = |a: &ViewShape, b: &ViewShape| {
                a.team != b.team && (a.size, a.canvas_to_pixels) == (b.size, b.canvas_to_pixels)
            };
            while views.shapes.iter().any(|it| is_twin(it, &shape)) {
                outermost.origin.x += NUDGE_PIXELS;
                for to_pixels in [&mut shape.canvas_to_pixels, &mut shape.cells_to_pixels] {
                    to_pixels.translation.x += f64::from(NUDGE_PIXELS);
                }
            }
            if depth > greatest_depth {
                (greatest_depth, views.innermost) = (depth, viewport.get_viewport_rid());
            }
            views.has_hdr |= viewport.is_using_hdr_2d();
            if views.shapes.len() < MAX_VIEWS {
                views.shapes.push(shape);
                views.viewports.push(viewport);
                views.outermost.push(outermost);
            } else {
                views.left_out += 1;
            }
        }
        views
    }

    /// Whether they show different teams.
    pub fn has_teams(&self) -> bool {
        self.shapes.iter().any(|it| it.team != self.shapes[0].team)
    }
}

fn showing(
    lighter: &Gd<Node2D>,
    layer: Option<&Gd<CanvasLayer>>,
    viewports: &[(Rid, Gd<Viewport>)],
) -> Few<Gd<Viewport>> {
    if let Some(layer) = layer {
        let custom = layer
            .get_custom_viewport()
            .and_then(|it| it.try_cast().ok());
        return custom
            .or_else(|| lighter.get_viewport())
            .into_iter()
            .collect();
    }
    let canvas = lighter.get_canvas();
    let showing = viewports.iter().filter(|it| it.0 == canvas);
    showing.map(|it| it.1.clone()).collect()
}

/// 1 for the root, and one more for each viewport around it. `None` in a hidden window, where Godot
/// draws nothing.
fn depth_of(viewport: &Gd<Viewport>) -> Option<usize> {
    let Some(outer) = viewport.get_parent().and_then(|it| it.get_viewport()) else {
        return Some(1);
    };
    let is_hidden = viewport
        .clone()
        .try_cast::<Window>()
        .is_ok_and(|it| !it.is_visible());
    depth_of(&outer).filter(|_| !is_hidden).map(|it| it + 1)
}

/// `None` if a scale of zero has collapsed it.
fn shape_of(
    viewport: &Gd<Viewport>,
    layer: Option<&Gd<CanvasLayer>>,
    outermost: Transform2D,
    team: Team,
    grid_node: &Gd<CanvasItem>,
    lattice: &Lattice,
) -> Option<ViewShape> {
    let size = match viewport.clone().try_cast::<SubViewport>() {
        Ok(sub) => dvec2(sub.get_size().to_vector2()),
        Err(window) => dvec2(
            window
                .get_stretch_transform()
                .basis_xform(window.get_visible_rect().size),
        )
        .round(),
    };
    let snaps = viewport.is_snap_2d_transforms_to_pixel_enabled();
    let canvas_to_pixels = canvas_to_pixels(viewport, layer, size, affine(outermost), snaps);
    let node_to_pixels = if snaps {
        snapped_to_pixels(grid_node, canvas_to_pixels)
            * affine(grid_node.get_global_transform()).inverse()
    } else {
        canvas_to_pixels
    };
    let cells_to_pixels = node_to_pixels * lattice.cells_to_global();
    let is_usable = |it: DAffine2| Lattice::new(it).is_usable();
    (is_usable(canvas_to_pixels) && is_usable(cells_to_pixels) && size.min_element() > 0.0)
        .then_some(ViewShape {
            size,
            canvas_to_pixels,
            cells_to_pixels,
            team,
        })
}

/// What the renderer puts all of a viewport's canvases under. It is the final transform, but for that a
/// window's also places the picture between black bars.
pub fn global_canvas_transform(viewport: &Viewport) -> Transform2D {
    viewport.get_stretch_transform() * viewport.get_global_canvas_transform()
}

/// Follows `_canvas_get_transform` in Godot's `renderer_viewport.cpp`. The nodes' own getters leave out
/// the snapping, and scale a layer that follows the viewport about the origin, not about the centre.
fn canvas_to_pixels(
    viewport: &Gd<Viewport>,
    layer: Option<&Gd<CanvasLayer>>,
    size: DVec2,
    outermost: DAffine2,
    snaps: bool,
) -> DAffine2 {
    let snapped = |transform: Transform2D, scale: f64| {
        let (mut transform, rounding) = (affine(transform), (size % 2.0 - 1.0) / 2.0);
        if snaps {
            transform.translation = (transform.translation * scale + rounding).ceil() / scale;
        }
        transform
    };
    let Some(layer) = layer else {
        return outermost * snapped(viewport.get_canvas_transform(), 1.0);
    };
    let own = snapped(layer.get_transform(), 1.0);
    if !layer.is_following_viewport() {
        return outermost * own;
    }
    let scale = f64::from(layer.get_follow_viewport_scale());
    let followed = outermost * snapped(viewport.get_canvas_transform(), scale) * own;
    // The editor shows such layers unscaled.
    let scale = if godot::init::is_editor_hint() {
        1.0
    } else {
        scale
    };
    DAffine2::from_scale_angle_translation(DVec2::splat(scale), 0.0, size / 2.0 * (1.0 - scale))
        * followed
}

/// From `item` to the pixels of a viewport that rounds the origin of each item and of its parent.
fn snapped_to_pixels(item: &Gd<CanvasItem>, canvas_to_pixels: DAffine2) -> DAffine2 {
    let rounded = |mut transform: DAffine2| {
        transform.translation = (transform.translation + 0.5).floor();
        transform
    };
    let parent = (item.get_parent().and_then(|it| it.try_cast().ok()))
        .filter(|_| !item.is_set_as_top_level());
    let outer = parent.map_or(canvas_to_pixels, |it| {
        snapped_to_pixels(&it, canvas_to_pixels)
    });
    // Its tiles are items of their own, and so round its origin once more.
    rounded(rounded(outer) * rounded(affine(item.get_transform())))
}

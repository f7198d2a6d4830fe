//! A probe draws what a viewport shows once more, under an engine light that only it has.
//!
//! An overlay cannot tell which of the pixels beneath it take light. Godot can: what a black light of its
//! own turns black is just that part, whatever the items' shaders do. `overlay.gdshader` puts the probes'
//! pictures together.

use godot::classes::rendering_server::{
    CanvasItemTextureFilter, CanvasItemTextureRepeat, CanvasLightBlendMode, CanvasLightMode,
    ViewportClearMode, ViewportMsaa,
};
use godot::classes::viewport::DefaultCanvasItemTextureFilter as Filter;
use godot::classes::{ImageTexture, RenderingServer, Viewport};
use godot::prelude::*;
use tile_lighter_core::glam::IVec2;
use tile_lighter_core::light::MaskGroups;

use super::item::Item;
use super::target::{Contents, Target};
use super::texture::rgba_image;
use crate::Few;

/// Godot's own lights shine on a range of canvas layers. Stacked this much higher, a canvas is past them.
const PAST_GODOTS_LIGHTS: i32 = 1 << 20;

/// What a probe's picture holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Exposure {
    /// The items' own colours, which the viewport itself shows unless Godot's own lights shine there.
    Plain,
    /// Only what takes no light: unshaded items, and the layers that are out of range.
    Emitted,
    /// That, and the items whose light mask misses the group of lights with this index.
    Missed(usize),
    /// What takes no light, and the items that are no roofs.
    Roofless,
    /// The scene under Godot's own lights and the grey part of the ambient light.
    Base,
    /// The items' own colours, with the Light Only ones shown.
    Revealed,
}

/// Each exposure, with the overlay's sampler for it.
pub const EXPOSURES: [(Exposure, &str); 5 + MaskGroups::MOST] = [
    (Exposure::Plain, "plain_view"),
    (Exposure::Emitted, "emitted_view"),
    (Exposure::Base, "base_view"),
    (Exposure::Revealed, "revealed_view"),
    (Exposure::Roofless, "roofless_view"),
    (Exposure::Missed(0), "missed_view_0"),
    (Exposure::Missed(1), "missed_view_1"),
    (Exposure::Missed(2), "missed_view_2"),
    (Exposure::Missed(3), "missed_view_3"),
];

/// A canvas as a viewport stacks it.
#[derive(Clone, Copy, PartialEq)]
pub struct Stacked {
    pub canvas: Rid,
    pub layer: i32,
    pub sublayer: i32,
}

/// The settings of a viewport that seldom change. A probe is made anew when they do.
#[derive(Clone, PartialEq)]
pub struct Original {
    pub viewport: Rid,
    pub size: Vector2i,
    pub canvases: Few<Stacked>,
    pub cull_mask: u32,
    /// The light buffer is drawn just before this one, and a probe that is made later follows it.
    pub innermost: Rid,
    pub has_godot_lights: bool,
    pub settings: Settings,
}

/// How a viewport draws its canvases.
#[derive(Clone, Copy, PartialEq)]
pub struct Settings {
    is_transparent: bool,
    has_hdr: bool,
    snaps: [bool; 2],
    msaa: i32,
    filter: CanvasItemTextureFilter,
    repeat: i32,
}

/// What a probe's lights follow from frame to frame.
#[derive(Clone, Copy)]
pub struct Lighting {
    /// The lowest and the highest canvas layer that is lit.
    pub layers: [i32; 2],
    pub groups: MaskGroups,
    pub roof_mask: u32,
    /// The least channel of the ambient light.
    pub grey: f32,
    pub has_light_only: bool,
}

pub struct Probe {
    exposure: Exposure,
    layer_shift: i32,
    /// Turns what it shines on black, or for [`Exposure::Base`] dark.
    darkener: EngineLight,
    /// Adds no colour. Light Only items show by the sum of the lights' alphas, which it corrects.
    revealer: EngineLight,
    /// Dims the clear colour, which is lit, but which no light of Godot's reaches.
    backdrop: Item,
    target: Target,
}

/// With its texture, if it is a point light.
struct EngineLight(Rid, Option<Gd<ImageTexture>>);

impl Settings {
    pub fn of(viewport: &Gd<Viewport>) -> Self {
        Self {
            is_transparent: viewport.has_transparent_background(),
            has_hdr: viewport.is_using_hdr_2d(),
            snaps: [
                viewport.is_snap_2d_transforms_to_pixel_enabled(),
                viewport.is_snap_2d_vertices_to_pixel_enabled(),
            ],
            msaa: viewport.get_msaa_2d().ord(),
            filter: match viewport.get_default_canvas_item_texture_filter() {
                Filter::NEAREST => CanvasItemTextureFilter::NEAREST,
                Filter::NEAREST_WITH_MIPMAPS => CanvasItemTextureFilter::NEAREST_WITH_MIPMAPS,
                Filter::LINEAR_WITH_MIPMAPS => CanvasItemTextureFilter::LINEAR_WITH_MIPMAPS,
                _ => CanvasItemTextureFilter::LINEAR,
            },
            // The server's constants start with one more, for "default".
            repeat: viewport.get_default_canvas_item_texture_repeat().ord() + 1,
        }
    }

    fn apply(self, viewport: Rid) {
        let mut server = RenderingServer::singleton();
        server.viewport_set_transparent_background(viewport, self.is_transparent);
        server.viewport_set_use_hdr_2d(viewport, self.has_hdr);
        server.viewport_set_snap_2d_transforms_to_pixel(viewport, self.snaps[0]);
        server.viewport_set_snap_2d_vertices_to_pixel(viewport, self.snaps[1]);
        server.viewport_set_default_canvas_item_texture_filter(viewport, self.filter);
        if let Some(repeat) = CanvasItemTextureRepeat::try_from_ord(self.repeat) {
            server.viewport_set_default_canvas_item_texture_repeat(viewport, repeat);
        }
        // Compatibility warns of any call, even one that switches it off.
        if let Some(msaa) = ViewportMsaa::try_from_ord(self.msaa).filter(|_| self.msaa != 0) {
            server.viewport_set_msaa_2d(viewport, msaa);
        }
    }
}

impl Probe {
    pub fn new(exposure: Exposure, original: &Original) -> Self {
        let (mut server, mut target) = (RenderingServer::singleton(), Target::new(Contents::Bytes));
        let (viewport, own_canvas) = (target.viewport(), target.canvas());
        original.settings.apply(viewport);
        server.viewport_set_size(viewport, original.size.x, original.size.y);
        server.viewport_set_clear_mode(viewport, ViewportClearMode::ALWAYS);
        server.viewport_set_canvas_cull_mask(viewport, original.cull_mask);
        target.draw_before(original.viewport);

        let shuts_out_lights = original.has_godot_lights && exposure != Exposure::Base;
        let layer_shift = PAST_GODOTS_LIGHTS * i32::from(shuts_out_lights);
        for it in &original.canvases {
            server.viewport_attach_canvas(viewport, it.canvas);
            server.viewport_set_canvas_stacking(
                viewport,
                it.canvas,
                it.layer.saturating_add(layer_shift),
                it.sublayer,
            );
        }
        // A light shines on every canvas of a viewport that has its own canvas, and in no other viewport.
        server.viewport_set_canvas_stacking(viewport, own_canvas, i32::MIN + 1, 0);
        let (size, backdrop) = (original.size.to_vector2(), target.new_item());
        server.canvas_item_set_visibility_layer(backdrop.rid(), u32::MAX);
        if matches!(
            exposure,
            Exposure::Emitted | Exposure::Roofless | Exposure::Missed(_)
        ) {
            // That clears it to black, at no cost.
            server.viewport_set_transparent_background(viewport, true);
        } else if exposure == Exposure::Base && !original.settings.is_transparent {
            server.canvas_item_add_rect(
                backdrop.rid(),
                Rect2::new(Vector2::ZERO, size).grow(2.0),
                Color::BLACK,
            );
        }
        // Only a point light heeds light masks.
        let mode = if matches!(exposure, Exposure::Roofless | Exposure::Missed(_)) {
            CanvasLightMode::POINT
        } else {
            CanvasLightMode::DIRECTIONAL
        };
        let darkener = EngineLight::new(own_canvas, mode, size);
        server.canvas_light_set_blend_mode(darkener.0, CanvasLightBlendMode::MIX);
        let revealer = EngineLight::new(own_canvas, CanvasLightMode::DIRECTIONAL, size);
        Self {
            exposure,
            layer_shift,
            darkener,
            revealer,
            backdrop,
            target,
        }
    }

    pub fn texture(&self) -> Rid {
        self.target.texture()
    }

    /// Has it drawn in this frame, with each canvas at its transform, and all of them under `global`.
    pub fn redraw(
        &self,
        lighting: Lighting,
        global: Transform2D,
        canvases: &[(Stacked, Transform2D)],
    ) {
        let (mut server, viewport) = (RenderingServer::singleton(), self.target.viewport());
        server.viewport_set_global_canvas_transform(viewport, global);
        server.viewport_set_canvas_transform(
            viewport,
            self.target.canvas(),
            global.affine_inverse(),
        );
        for &(stacked, transform) in canvases {
            server.viewport_set_canvas_transform(viewport, stacked.canvas, transform);
        }
        let darkening = match self.exposure {
            Exposure::Plain | Exposure::Revealed => 0.0,
            Exposure::Emitted | Exposure::Roofless | Exposure::Missed(_) => 1.0,
            Exposure::Base => 1.0 - lighting.grey,
        };
        if self.exposure == Exposure::Base {
            let shade = Color::from_rgba(1.0, 1.0, 1.0, darkening);
            server.canvas_item_set_self_modulate(self.backdrop.rid(), shade);
        }
        let revealing = f32::from(self.exposure == Exposure::Revealed) - darkening;
        let [lowest, highest] = lighting
            .layers
            .map(|it| it.saturating_add(self.layer_shift));
        for (light, alpha) in [
            (&self.darkener, darkening),
            (
                &self.revealer,
                revealing * f32::from(lighting.has_light_only),
            ),
        ] {
            server.canvas_light_set_enabled(light.0, alpha != 0.0);
            server.canvas_light_set_energy(light.0, alpha);
            server.canvas_light_set_layer_range(light.0, lowest, highest);
        }
        let item_mask = match self.exposure {
            Exposure::Missed(group) => lighting.groups.masks()[group],
            _ => lighting.roof_mask,
        };
        server.canvas_light_set_item_cull_mask(self.darkener.0, item_mask.cast_signed());
        self.target.redraw();
    }
}

impl EngineLight {
    /// A black light over all of a viewport of this size.
    fn new(canvas: Rid, mode: CanvasLightMode, size: Vector2) -> Self {
        let mut server = RenderingServer::singleton();
        let light = server.canvas_light_create();
        server.canvas_light_set_mode(light, mode);
        server.canvas_light_attach_to_canvas(light, canvas);
        server.canvas_light_set_color(light, Color::BLACK);
        server.canvas_light_set_interpolated(light, false);
        let white =
            (mode == CanvasLightMode::POINT).then(|| rgba_image(IVec2::splat(4), &[[255; 4]; 16]));
        let white = white
            .flatten()
            .and_then(|it| ImageTexture::create_from_image(&it));
        if let Some(white) = &white {
            server.canvas_light_set_texture(light, white.get_rid());
            server.canvas_light_set_texture_scale(light, size.length());
            server.canvas_light_set_transform(light, Transform2D::IDENTITY.translated(size / 2.0));
            server.canvas_light_set_z_range(
                light,
                RenderingServer::CANVAS_ITEM_Z_MIN,
                RenderingServer::CANVAS_ITEM_Z_MAX,
            );
        }
        Self(light, white)
    }
}

impl Drop for EngineLight {
    fn drop(&mut self) {
        let mut server = RenderingServer::singleton();
        // Freeing a light leaves its texture in the atlas.
        if self.1.is_some() {
            server.canvas_light_set_texture(self.0, Rid::Invalid);
        }
        server.free_rid(self.0);
    }
}

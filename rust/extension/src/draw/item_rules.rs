//! Godot's rules for which items take light: decides which probes each viewport needs, and draws them.

use godot::classes::{CanvasLayer, Viewport};
use godot::prelude::*;
use tile_lighter_core::light::MaskGroups;

use super::probe::{EXPOSURES, Exposure, Lighting, Original, Probe, Settings, Stacked};
use super::survey::Survey;
use super::view::Views;
use super::view_layers::PROBE_LAYER;
use crate::Few;
use crate::tree::ViewLayer;

/// What the rules depend on, besides the items.
pub struct Surroundings {
    /// Every CanvasLayer in the tree.
    pub canvas_layers: Few<Gd<CanvasLayer>>,
    pub range_layer_min: i32,
    pub groups: MaskGroups,
    pub roof_mask: u32,
    pub has_godot_lights: bool,
}

/// What one viewport's overlay reads, by exposure.
pub type ProbeTextures = [Option<Rid>; EXPOSURES.len()];

#[derive(Default)]
pub struct ItemRules {
    /// They are kept when they are not needed, as unshaded sparks and bullets come and go.
    probes: Vec<(Original, [Option<Probe>; EXPOSURES.len()])>,
}

impl ItemRules {
    /// Gives nothing if multiplying all that is beneath the overlay is right.
    pub fn draw(
        &mut self,
        lighter: &Gd<Node2D>,
        views: &Views,
        surroundings: &Surroundings,
        survey: &Survey,
        grey: f32,
    ) -> Few<ProbeTextures> {
        let own_layer = lighter
            .get_canvas_layer_node()
            .map_or(0, |it| it.get_layer());
        let traits = survey.traits();
        let lighting = Lighting {
            layers: [surroundings.range_layer_min.min(own_layer), own_layer],
            groups: surroundings.groups,
            roof_mask: surroundings.roof_mask,
            grey,
            has_light_only: traits.is_light_only,
        };
        let stacks: Few<_> = (views.viewports.iter())
            .map(|it| canvases_up_to(lighter, it, &surroundings.canvas_layers))
            .collect();
        let has_unlit_layer = stacks
            .iter()
            .flatten()
            .any(|it| it.0.layer < lighting.layers[0]);
        let is_needed = EXPOSURES.map(|(exposure, _)| match exposure {
            Exposure::Plain | Exposure::Base => surroundings.has_godot_lights,
            Exposure::Emitted => traits.is_unshaded || has_unlit_layer,
            Exposure::Missed(group) => (surroundings.groups.masks().get(group))
                .is_some_and(|&it| survey.has_item_outside(it, surroundings.roof_mask)),
            Exposure::Roofless => survey.has_roof(surroundings.roof_mask),
            Exposure::Revealed => traits.is_light_only,
        });
        if !is_needed.contains(&true) {
            return Few::new();
        }
        self.probes.truncate(stacks.len());
        let mut probed = Few::new();
        for (index, (viewport, canvases)) in views.viewports.iter().zip(&stacks).enumerate() {
            let ViewLayer { bit, cull_mask } = views.layer_of(index);
            let outermost = views.outermost[index];
            let size = views.shapes[index].size.as_ivec2();
            let original = Original {
                viewport: viewport.get_viewport_rid(),
                size: Vector2i::new(size.x, size.y),
                canvases: canvases.iter().map(|it| it.0).collect(),
                cull_mask: cull_mask | bit | PROBE_LAYER,
                innermost: views.innermost,
                has_godot_lights: surroundings.has_godot_lights,
                settings: Settings::of(viewport),
            };
            match self.probes.get_mut(index) {
                Some(known) if known.0 == original => {}
                Some(known) => *known = (original, Default::default()),
                None => self.probes.push((original, Default::default())),
            }
            let shows_lighter = cull_mask & lighter.get_visibility_layer() != 0;
            let (original, probes) = &mut self.probes[index];
            let textures = std::array::from_fn(|index| {
                (shows_lighter && is_needed[index]).then(|| {
                    let probe = probes[index]
                        .get_or_insert_with(|| Probe::new(EXPOSURES[index].0, original));
                    probe.redraw(lighting, outermost, canvases);
                    probe.texture()
                })
            });
            probed.push(textures);
        }
        probed
    }

    /// Frees the probes.
    pub fn release(&mut self) {
        self.probes.clear();
    }
}

/// The lighter's canvas and those that `viewport` draws before it, each with its transform.
fn canvases_up_to(
    lighter: &Gd<Node2D>,
    viewport: &Gd<Viewport>,
    layers: &[Gd<CanvasLayer>],
) -> Few<(Stacked, Transform2D)> {
    let order_of = |layer: &CanvasLayer| (layer.get_layer(), layer.get_index());
    let own_order = lighter
        .get_canvas_layer_node()
        .map_or((0, -1), |it| order_of(&it));
    let is_shown_here = |layer: &&Gd<CanvasLayer>| {
        let custom = layer.get_custom_viewport().map(|it| it.instance_id());
        custom.or_else(|| Some(layer.get_viewport()?.instance_id())) == Some(viewport.instance_id())
    };
    let lower = layers
        .iter()
        .filter(|it| order_of(it) <= own_order && it.is_visible());
    let mut canvases: Few<_> = (lower.filter(is_shown_here))
        .map(|it| {
            let (layer, sublayer) = order_of(it);
            (
                Stacked {
                    canvas: it.get_canvas(),
                    layer,
                    sublayer,
                },
                it.get_transform(),
            )
        })
        .collect();
    if let Some(world) = viewport.find_world_2d().filter(|_| own_order.0 >= 0) {
        let stacked = Stacked {
            canvas: world.get_canvas(),
            layer: 0,
            sublayer: 0,
        };
        canvases.push((stacked, viewport.get_canvas_transform()));
    }
    canvases
}

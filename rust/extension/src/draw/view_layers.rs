//! Tells viewports apart, as all of them draw the same canvas items.
//!
//! Each may need an overlay of its own, for its probes or its team, and enemies that only it shows. So meanwhile the top
//! bits of their cull masks are ours. The inspector does not show those bits, and only the RenderingServer is told of them.

use godot::classes::{RenderingServer, Viewport};
use godot::prelude::*;

use super::view::{Views, global_canvas_transform};
use crate::Few;
use crate::tree::ViewLayer;

/// The visibility layer of the items that only probes draw.
pub const PROBE_LAYER: u32 = 1 << 31;
/// That of the items which probes do not draw.
pub const OVERLAY_LAYER: u32 = 1 << 30;

impl Views {
    pub fn layer_of(&self, index: usize) -> ViewLayer {
        ViewLayer {
            bit: OVERLAY_LAYER >> (index + 1),
            cull_mask: self.viewports[index].get_canvas_cull_mask()
                & u32::MAX >> (self.viewports.len() + 2),
        }
    }
}

/// The viewports that have our settings.
#[derive(Default)]
pub struct ViewLayers(Few<InstanceId>);

impl ViewLayers {
    pub fn claim(&mut self, views: &Views) {
        for (index, viewport) in views.viewports.iter().enumerate() {
            let ViewLayer { bit, cull_mask } = views.layer_of(index);
            apply(
                viewport,
                cull_mask | bit | OVERLAY_LAYER,
                views.outermost[index],
            );
            self.0.push(viewport.instance_id());
        }
    }

    /// Leaves them as the game has set them.
    pub fn release(&mut self) {
        for viewport in self
            .0
            .drain(..)
            .filter_map(|it| Gd::<Viewport>::try_from_instance_id(it).ok())
        {
            apply(
                &viewport,
                viewport.get_canvas_cull_mask(),
                global_canvas_transform(&viewport),
            );
        }
    }
}

fn apply(viewport: &Viewport, cull_mask: u32, outermost: Transform2D) {
    let (mut server, rid) = (RenderingServer::singleton(), viewport.get_viewport_rid());
    server.viewport_set_canvas_cull_mask(rid, cull_mask);
    server.viewport_set_global_canvas_transform(rid, outermost);
}

//! Decides which layer gives the lighter its grid.

use godot::classes::{TileMapLayer, TileSet};
use godot::prelude::*;
use tile_lighter_core::glam::{DAffine2, DVec2, IVec2};

use crate::lattice::{Lattice, Layout, affine, global_transform};

/// A layer whose tiles lie on a lattice.
#[derive(Clone)]
pub struct LayerGrid {
    pub node: Gd<TileMapLayer>,
    pub layout: Layout,
    to_local: DAffine2,
}

impl LayerGrid {
    /// `None` if its tiles are of a shape that cannot be lit.
    pub fn new(node: &Gd<TileMapLayer>, tile_set: &TileSet) -> Option<Self> {
        let (layout, to_local) = Layout::of(node, tile_set)?;
        Some(Self {
            node: node.clone(),
            layout,
            to_local,
        })
    }

    pub fn lattice(&self) -> Lattice {
        Lattice::new(affine(global_transform(&self.node)) * self.to_local)
    }
}

/// The grid follows one layer. When that goes, the cells keep their place and their numbers, so
/// that a world can stream its layers in and out.
#[derive(Default)]
pub struct GridSource {
    /// The layer, and the number of its cell `(0, 0)`.
    anchor: Option<(LayerGrid, IVec2)>,
    /// From cells to the lighter's own pixels, as last seen with a layer.
    remembered: Option<DAffine2>,
    layout: Layout,
}

impl GridSource {
    /// Keeps the present layer if it is among `layers`, and else passes the grid on.
    pub fn choose(&mut self, layers: &[LayerGrid], lighter: &Node2D) {
        let lighter = affine(global_transform(lighter));
        let present = self.anchor.take().and_then(|(anchor, offset)| {
            let id = anchor.node.instance_id_unchecked();
            Some((
                layers
                    .iter()
                    .find(|it| it.node.instance_id() == id)?
                    .clone(),
                offset,
            ))
        });
        let on_same_grid = || {
            let grid = Lattice::new(lighter * self.remembered?);
            (layers.iter()).find_map(|it| Some((it.clone(), grid.offset_of(&it.lattice())?)))
        };
        self.anchor = (present.or_else(on_same_grid))
            .or_else(|| Some((layers.first()?.clone(), IVec2::ZERO)));
        self.layout = self
            .anchor
            .as_ref()
            .map_or(self.layout, |(it, _)| it.layout);
        let (own, grid) = (Lattice::new(lighter), self.anchored());
        if let Some(grid) = grid.filter(|it| it.is_usable() && own.is_usable()) {
            self.remembered = Some(own.global_to_cells() * grid.cells_to_global());
        }
    }

    /// The grid as it lies now.
    pub fn lattice(&self, lighter: &Node2D, cell_size: i32) -> Lattice {
        let lattice = self.anchored().unwrap_or_else(|| {
            let own = DAffine2::from_scale(DVec2::splat(cell_size.into()));
            Lattice::new(affine(global_transform(lighter)) * self.remembered.unwrap_or(own))
        });
        lattice.with_layout(self.layout)
    }

    /// The pixels of art along a cell's side, or of the square that is as large as it.
    pub fn art_pixels(&self, cell_size: i32) -> f64 {
        let to_local = self
            .anchor
            .as_ref()
            .map(|it| it.0.to_local)
            .or(self.remembered);
        to_local.map_or(cell_size.into(), |it| it.matrix2.determinant().abs().sqrt())
    }

    /// The node that the grid moves with, if that is not the lighter.
    pub fn layer(&self) -> Option<&Gd<TileMapLayer>> {
        self.anchor
            .as_ref()
            .map(|(it, _)| &it.node)
            .filter(|it| it.is_instance_valid())
    }

    /// Lets `cell_size` decide again, when there is no layer.
    pub fn forget_absent_layer(&mut self) {
        if self.anchor.is_none() {
            *self = Self::default();
        }
    }

    fn anchored(&self) -> Option<Lattice> {
        let (layer, offset) = self.anchor.as_ref()?;
        self.layer().map(|_| layer.lattice().renumbered(*offset))
    }
}

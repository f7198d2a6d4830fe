//! Decides which layer gives the lighter its grid.

use godot::classes::{CanvasItem, TileMapLayer, TileSet};
use godot::prelude::*;
use tile_lighter_core::glam::{DAffine2, DVec2, IVec2};
use tile_lighter_core::limits::check_position;

use crate::lattice::{Lattice, Layout, affine, global_transform};

/// A layer whose tiles lie on a lattice.
#[derive(Clone)]
pub struct LayerGrid {
    pub node: Gd<TileMapLayer>,
    pub layout: Layout,
    to_local: DAffine2,
}

impl LayerGrid {
    pub fn new(node: &Gd<TileMapLayer>, tile_set: &TileSet) -> Self {
        let (layout, to_local) = Layout::of(node, tile_set);
        Self {
            node: node.clone(),
            layout,
            to_local,
        }
    }

    pub fn lattice(&self) -> Lattice {
        Lattice::new(affine(global_transform(&self.node)) * self.to_local).with_layout(self.layout)
    }

    /// Where its cell `(0, 0)` lies, in cells from the nearest ancestor that it shares with `lighter`.
    /// `None` if it is the first layer in every run: one that the lighter is under, or was saved with.
    fn origin_beside(&self, lighter: &Gd<Node2D>) -> Option<DVec2> {
        let owner = self.node.get_owner();
        if self.node.is_ancestor_of(lighter) || owner.is_some() && owner == lighter.get_owner() {
            return None;
        }
        let branch = std::iter::successors(Some(self.node.clone().upcast::<Node>()), |it| {
            it.get_parent()
        });
        let to_ancestor = (branch.take_while(|it| !it.is_ancestor_of(lighter)))
            .filter_map(|it| it.try_cast::<CanvasItem>().ok())
            .fold(self.to_local, |inner, item| {
                affine(item.get_transform()) * inner
            });
        let origin = -Lattice::new(to_ancestor).global_to_cells().translation;
        check_position(origin).ok()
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
    /// See [`Self::origin`].
    origin: Option<DVec2>,
    /// The side of a cell while there has been no layer.
    cell_size: i32,
    lighters_parent: Option<InstanceId>,
}

impl GridSource {
    /// Keeps the present layer if it is among `layers`, and else passes the grid on.
    pub fn choose(
        &mut self,
        layers: &[LayerGrid],
        lighter: &Gd<Node2D>,
        has_walls: impl FnMut(&LayerGrid) -> bool,
    ) {
        let (node, lighter) = (lighter, affine(global_transform(lighter)));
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
            let grid = Lattice::new(lighter * self.remembered?).with_layout(self.layout);
            (layers.iter()).find_map(|it| Some((it.clone(), grid.offset_of(&it.lattice())?)))
        };
        self.anchor = present.or_else(on_same_grid).or_else(|| {
            let first = first_with_walls_on_grid(layers, has_walls)?;
            self.origin = first.origin_beside(node);
            Some((first.clone(), IVec2::ZERO))
        });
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
    pub fn lattice(&self, lighter: &Node2D) -> Lattice {
        let lattice = self.anchored().unwrap_or_else(|| {
            let own = DAffine2::from_scale(DVec2::splat(self.cell_size.into()));
            Lattice::new(affine(global_transform(lighter)) * self.remembered.unwrap_or(own))
        });
        lattice.with_layout(self.layout)
    }

    /// The pixels of art along a cell's side, or of the square that is as large as it.
    pub fn art_pixels(&self) -> f64 {
        let to_local = self
            .anchor
            .as_ref()
            .map(|it| it.0.to_local)
            .or(self.remembered);
        to_local.map_or(self.cell_size.into(), |it| {
            it.matrix2.determinant().abs().sqrt()
        })
    }

    /// The node that the grid moves with, if that is not the lighter.
    pub fn layer(&self) -> Option<&Gd<TileMapLayer>> {
        self.anchor
            .as_ref()
            .map(|(it, _)| &it.node)
            .filter(|it| it.is_instance_valid())
    }

    pub fn has_had_layer(&self) -> bool {
        self.remembered.is_some()
    }

    /// Where the cell `(0, 0)` lay when a streamed layer first gave the grid. Another run may begin
    /// with another layer, and so number the same places otherwise.
    pub fn origin(&self) -> Option<DVec2> {
        self.origin
    }

    /// It decides at once if there is no layer.
    pub fn set_cell_size(&mut self, size: i32) {
        self.cell_size = size;
        if self.anchor.is_none() {
            self.forget_layer();
        }
    }

    /// A lighter that has moved to another parent starts over.
    pub fn set_parent(&mut self, parent: Option<Gd<Node>>) {
        let parent = parent.map(|it| it.instance_id());
        if std::mem::replace(&mut self.lighters_parent, parent) != parent {
            self.forget_layer();
        }
    }

    /// Has the first layer give the grid again.
    pub fn forget_layer(&mut self) {
        (self.anchor, self.remembered, self.layout, self.origin) = Default::default();
    }

    fn anchored(&self) -> Option<Lattice> {
        let (layer, offset) = self.anchor.as_ref()?;
        self.layer().map(|_| layer.lattice().renumbered(*offset))
    }
}

/// The first layer, unless all the walls lie off its grid, as they do behind a shifted backdrop. Then it is
/// the first that has walls.
fn first_with_walls_on_grid(
    layers: &[LayerGrid],
    mut has_walls: impl FnMut(&LayerGrid) -> bool,
) -> Option<&LayerGrid> {
    let (first, others) = layers.split_first()?;
    let grid = first.lattice();
    let is_on_grid = |it: &&LayerGrid| grid.offset_of(&it.lattice()).is_some();
    // Looking for walls reads a whole layer, so it waits until there is a choice to make.
    let rival = (others
        .iter()
        .filter(|it| grid.is_usable() && !is_on_grid(it)))
    .find(|it| it.lattice().is_usable() && has_walls(it));
    let rival = rival.filter(|_| !layers.iter().filter(is_on_grid).any(has_walls));
    rival.or(Some(first))
}

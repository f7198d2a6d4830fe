//! When the tree is read.
//!
//! Godot announces some changes, and those wait in the lighter's inbox. It does not announce a move of
//! a node's ancestor, nor an edit of an occluder or a tile. So the first answer of each step reads
//! every node, and later answers read only the inbox.
//!
//! ```text
//!           an edit or a conversion           an answer
//!   Stale ---------------------------> Grid -------------> Fresh
//!     ^                                  |                   |
//!     +----------------------------------+-------------------+
//!       a step begins or ends, a frame is drawn, the grid or the set of layers changes,
//!       or a call such as force_update() asks for it
//! ```
//!
//! Tiles are too many to read like that. `tile_checks.rs` checks just those that an answer depends on.

use godot::prelude::*;
use tile_lighter_core::fog::ViewerId;
use tile_lighter_core::glam::{DVec2, IVec2};
use tile_lighter_core::grid::CellRect;
use tile_lighter_core::obstacles::Walls;
use tile_lighter_core::scene::Scene;

use super::members::Members;
use super::placing::Stage;
use super::{Reader, World};
use crate::lattice::{Lattice, global_transform};
use crate::tiles::Layers;
use crate::tree::Watch;
use crate::tree::floors::is_visible_on_floor;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Freshness {
    /// Anything may have changed.
    Stale,
    /// The grid has been read. That is all that an edit needs, and it leaves the nodes for the first
    /// answer, so that this sees them where the game has put them meanwhile.
    Grid,
    /// Everything has been read, and only what the inbox holds has changed since.
    Fresh,
}

/// What an answer depends on, besides the grid and the nodes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Need {
    NoTiles,
    /// What blocks these cells.
    Obstacles(CellRect),
    /// What is in sight of this cell, within this radius.
    View(IVec2, i32),
    /// The light of this chunk.
    Light(IVec2),
    /// What this viewer sees.
    Sight(ViewerId),
    /// What all the viewers that reveal fog see, which they then explore.
    Fog,
    AllTiles,
}

impl Reader<'_> {
    /// The scene, right in all that is needed.
    #[inline]
    pub(super) fn scene(&mut self, need: Need) -> &mut Scene {
        if self.may_read_tree {
            self.world.refresh();
            self.world.check_tiles_for(need);
        } else {
            self.world.tile_checks.put_off(need);
        }
        &mut self.world.scene
    }

    /// The grid that goes with the answers.
    #[inline]
    pub fn lattice(&mut self) -> &Lattice {
        self.scene(Need::NoTiles);
        &self.world.lattice
    }

    /// The grid as it lies at this very moment. It does not count as the step's first answer.
    pub fn grid(&mut self) -> &Lattice {
        if self.may_read_tree {
            self.world.invalidate_if_grid_moved();
            self.world.refresh_grid();
        }
        &self.world.lattice
    }

    /// The lighter's own global transform.
    pub fn lighter_transform(&mut self) -> Transform2D {
        if self.may_read_tree {
            self.world.lighter_transform = global_transform(&self.world.lighter);
        }
        self.world.lighter_transform
    }
}

impl World {
    /// Has the next answer read every node again.
    pub fn invalidate(&mut self) {
        self.freshness = Freshness::Stale;
        self.floor.note_change();
    }

    /// As [`Self::invalidate`], and has tiles checked again as well.
    pub(super) fn invalidate_with_tiles(&mut self) {
        self.tile_checks.begin_round();
        self.invalidate();
    }

    /// Leaves it [`Freshness::Fresh`].
    #[inline]
    pub(super) fn refresh(&mut self) {
        self.refresh_own_floor();
        self.refresh_floors();
    }

    #[inline]
    pub(super) fn refresh_own_floor(&mut self) {
        self.read_links();
        if self.freshness != Freshness::Fresh
            || self.may_have_news()
            || self.members.has_unplaced()
            || self.occluders.has_unplaced()
        {
            self.timed(Self::read_changes);
        }
    }

    /// Leaves it at least [`Freshness::Grid`].
    #[inline]
    pub(super) fn refresh_grid(&mut self) {
        self.read_links();
        if self.may_have_news() {
            self.read_news();
        }
        if self.freshness == Freshness::Stale {
            self.read_grid();
            self.freshness = Freshness::Grid;
        }
    }

    #[inline]
    fn may_have_news(&self) -> bool {
        self.watch.as_ref().is_none_or(Watch::may_have_mail)
    }

    fn read_changes(&mut self) {
        self.read_news();
        if self.freshness == Freshness::Fresh {
            // A node that moved is placed by the grid as that lies now.
            self.invalidate_if_grid_moved();
        }
        if self.freshness == Freshness::Fresh {
            self.place_announced();
        } else {
            self.read_everything();
            self.freshness = Freshness::Fresh;
        }
    }

    /// Takes in what was announced. The nodes that it names are placed by the next answer.
    pub(super) fn read_news(&mut self) {
        let Some(watch) = &self.watch else {
            // Outside the tree nothing announces a step, or that a layer was freed.
            if self.clock.has_stepped_unannounced() {
                self.invalidate_with_tiles();
            } else if self.tiles.has_freed_layer() {
                self.invalidate();
            }
            return;
        };
        if !watch.take_mail(&mut self.mail) {
            return;
        }
        for (id, news) in self.mail.members.drain() {
            (self.members).take_news(id, news, self.clock.seconds, &mut self.scene);
        }
        for (&id, &is_present) in &self.mail.occluders {
            (self.occluders).set_present(id, is_present, self.scene.obstacles_mut());
        }
        if self.mail.nearby_layer_changed {
            self.tiles.forget_nearby();
        }
        self.ambient
            .modulates
            .take_if(|_| self.mail.canvas_modulate_changed);
        if self.mail.any_layer_changed || self.mail.canvas_modulate_changed {
            self.invalidate();
        }
        self.tile_checks.forget_sources();
        self.request_frame();
    }

    fn invalidate_if_grid_moved(&mut self) {
        if self.freshness != Freshness::Stale
            && self.tiles.grid.lattice(&self.lighter) != self.lattice
        {
            self.invalidate();
        }
    }

    fn place_announced(&mut self) {
        let counts = counts_on_floor(&self.lighter, self.watch.as_ref(), &self.floor.stack);
        (self.occluders).place_new(&self.lattice, counts, self.scene.obstacles_mut());
        let (members, mut stage) = self.stage();
        members.place_announced(&mut stage);
    }

    fn read_everything(&mut self) {
        self.tile_checks.forget_all();
        self.read_ambient();
        let settled = self.read_layers();
        // Occluders do not glide, so they are placed on the grid as it truly lies.
        let counts = counts_on_floor(&self.lighter, self.watch.as_ref(), &self.floor.stack);
        self.occluders
            .place_all(&settled, counts, self.scene.obstacles_mut());
        let (members, mut stage) = self.stage();
        members.place_all(&mut stage);
    }

    /// Reads the grid, and the tiles of the layers that are new. Gives the grid as it truly lies.
    pub(super) fn read_layers(&mut self) -> Lattice {
        let (layers, settled) = self.read_grid();
        self.tiles.follow(layers, &settled, &mut self.scene);
        settled
    }

    /// Gives the layers, and the grid as it truly lies, wherever a frame draws it.
    fn read_grid(&mut self) -> (Layers, Lattice) {
        let is_present = (self.watch.as_ref()).map(|watch| |layer| watch.is_present(layer));
        let layers = self.tiles.choose_grid(&self.lighter, is_present);
        let settled = self.tiles.grid.lattice(&self.lighter);
        let lattice = self.clock.drawn_lattice(settled);
        let before = std::mem::replace(&mut self.lattice, lattice);
        self.lighter_transform = global_transform(&self.lighter);
        if lattice != before {
            self.scene.set_tiling(lattice.layout.tiling);
            if lattice.is_usable() {
                self.scene.set_metric(lattice.metric());
            }
            self.handles.place_all(&lattice, &mut self.scene);
            self.members.displace_all();
        }
        if lattice.layout != before.layout {
            let down = (lattice.layout.cells_to_tiles().inverse() * DVec2::Y).as_vec2();
            self.scene.set_walls(Walls {
                down,
                ..self.scene.obstacles().walls()
            });
            (self.scene).renumber(|it| lattice.layout.cell_of(before.layout.tile_of(it)));
        }
        self.align_explored();
        (layers, settled)
    }

    pub(super) fn stage(&mut self) -> (&mut Members, Stage<'_>) {
        let stage = Stage {
            scene: &mut self.scene,
            lattice: &self.lattice,
            seconds: self.clock.seconds,
            tick_fraction: self.clock.tick_fraction,
            floor: self.floor.is_linked().then_some(&self.lighter),
        };
        (&mut self.members, stage)
    }
}

/// Tells whether an occluder counts for `lighter`. Among linked `floors`, one counts on its own floor alone, and also
/// while that is hidden.
fn counts_on_floor(
    lighter: &Gd<Node2D>,
    watch: Option<&Watch>,
    floors: &[InstanceId],
) -> impl Fn(&Gd<Node2D>) -> bool {
    move |node| match watch.filter(|_| !floors.is_empty()) {
        Some(watch) => {
            !watch.is_on_other_floor(node.instance_id(), floors)
                && is_visible_on_floor(node, lighter)
        }
        None => node.is_visible_in_tree(),
    }
}

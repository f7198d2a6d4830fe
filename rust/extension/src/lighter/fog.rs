//! The methods for fog of war.

use godot::global::Error;
use godot::prelude::*;
use tile_lighter_core::fog::{BadExplored, ExploredMap, Visibility};
use tile_lighter_core::grid::ChunkSet;
use tile_lighter_core::limits::check_number;

use super::TileLighter;
use super::teams::OWN_TEAM;
use crate::input::{Checked, check_rect};
use crate::lattice::Lattice;

/// The most cells that one call takes one by one. As an array they fill 400 MB.
const MOST_CELLS: usize = 1 << 24;

#[godot_api(secondary)]
impl TileLighter {
    /// What the viewers that reveal fog know of `cell`: one of the `CELL_` constants. It is tracked
    /// whether or not `fog_of_war` draws it. Here and in the other calls about fog, a `team` of -1 is the lighter's own.
    #[func]
    fn get_cell_visibility(&mut self, cell: Vector2i, #[opt(default = OWN_TEAM)] team: i64) -> i64 {
        let team = self.team_of(team);
        self.ask("get_cell_visibility", |reader| {
            let cell = reader.cell(cell)?;
            Ok(match reader.visibility(team?, cell) {
                Visibility::Visible => Self::CELL_VISIBLE,
                Visibility::Remembered => Self::CELL_REMEMBERED,
                Visibility::Unseen => Self::CELL_UNSEEN,
            })
        })
    }

    /// The cells that are remembered or visible, row by row. More than 16,777,216 are an error.
    #[func]
    fn get_explored_cells(&mut self, #[opt(default = OWN_TEAM)] team: i64) -> Array<Vector2i> {
        let team = self.team_of(team);
        self.ask("get_explored_cells", |reader| {
            let lattice = *reader.lattice();
            listed("the explored map", reader.fog(team?).explored(), &lattice)
        })
    }

    /// The cells that have become visible since the last `fog_changed`, row by row. While that signal is being emitted,
    /// they are the ones that it tells of. After `clear_explored` or `load_explored`, all that is visible is new.
    #[func]
    fn get_revealed_cells(&mut self, #[opt(default = OWN_TEAM)] team: i64) -> Array<Vector2i> {
        let (team, signalled) = (self.team_of(team), self.signalled_cells.take());
        let cells = self.ask("get_revealed_cells", |reader| {
            let (lattice, team, none) = (*reader.lattice(), team?, ChunkSet::default());
            let revealed = match &signalled {
                Some(teams) => teams
                    .iter()
                    .find(|it| it.0 == team)
                    .map_or(&none, |it| &it.1),
                None => reader.fog(team).revealed(),
            };
            listed("what was revealed", revealed, &lattice)
        });
        self.signalled_cells = signalled;
        cells
    }

    /// Gives `cell` this `haze`, from 0 to 1, besides that of its tiles. Haze adds up along a line of sight, its two ends
    /// aside, and at 1 the view ends. It does not change light.
    #[func]
    fn set_cell_haze(&mut self, cell: Vector2i, haze: f64) {
        self.edit("set_cell_haze", |editor| {
            let (cell, haze) = (editor.cell(cell)?, check_number("haze", haze, 1.0)?);
            editor.scene().obstacles_mut().set_haze(cell, haze);
            Ok(())
        });
    }

    /// Makes the cells of `rect` remembered, as a map does.
    #[func]
    fn reveal(&mut self, rect: Rect2i, #[opt(default = OWN_TEAM)] team: i64) {
        let team = self.team_of(team);
        self.edit("reveal", |editor| {
            let (tiles, layout) = (check_rect(rect)?, editor.lattice().layout);
            editor.scene().set_team(team?);
            if layout.is_plain() {
                return Ok(editor.scene().reveal(tiles)?);
            }
            check_count("rect", tiles.area())?;
            let cells = tiles.cells().map(|it| layout.cell_of(it)).collect();
            Ok(editor.scene().reveal_cells(&cells)?)
        });
    }

    /// Forgets every cell. The viewers explore anew from where the step, or the next question about
    /// the fog, finds them.
    #[func]
    fn clear_explored(&mut self, #[opt(default = OWN_TEAM)] team: i64) {
        let team = self.team_of(team);
        self.edit("clear_explored", |editor| {
            editor.set_explored(team?, ExploredMap::default());
            Ok(())
        });
    }

    /// One team's explored cells as compact bytes for `load_explored`, the same on every platform.
    #[func]
    fn save_explored(&mut self, #[opt(default = OWN_TEAM)] team: i64) -> PackedByteArray {
        let team = self.team_of(team);
        self.ask("save_explored", |reader| {
            Ok(reader.explored_map(team?).save().into())
        })
    }

    /// Replaces the explored cells with those from `save_explored`. Bytes that are cut, corrupt,
    /// too large or from a later release give an error, and change nothing.
    #[func]
    fn load_explored(
        &mut self,
        bytes: PackedByteArray,
        #[opt(default = OWN_TEAM)] team: i64,
    ) -> Error {
        let (team, map) = (self.team_of(team), ExploredMap::load(bytes.as_slice()));
        let code = match map {
            _ if team.is_err() => Error::ERR_INVALID_PARAMETER,
            Ok(_) => Error::ERR_UNAVAILABLE,
            Err(BadExplored::Foreign | BadExplored::Newer(_)) => Error::ERR_FILE_UNRECOGNIZED,
            Err(BadExplored::Corrupt) => Error::ERR_FILE_CORRUPT,
            Err(BadExplored::Oversized) => Error::ERR_INVALID_DATA,
        };
        let loaded = self.edit("load_explored", |editor| {
            editor.set_explored(team?, map?);
            Ok(())
        });
        loaded.map_or(code, |()| Error::OK)
    }
}

fn listed(name: &str, cells: &ChunkSet, lattice: &Lattice) -> Checked<Array<Vector2i>> {
    check_count(name, cells.count() as u64)?;
    Ok(lattice.sorted_tiles(cells.cells()))
}

fn check_count(name: &str, count: u64) -> Checked<()> {
    let refusal = || format!("{name} has {count} cells, but must have at most {MOST_CELLS}").into();
    (count <= MOST_CELLS as u64)
        .then_some(())
        .ok_or_else(refusal)
}

//! A lit world: obstacles and lights go in, and answers come out.
//!
//! An edit only notes what it touched. Light is worked out when it is asked for, and then kept.

mod cache;
mod cell_light;
mod rounds;
mod snapshots;

use glam::{DVec2, IVec2, Vec3};

use crate::grid::{CellRect, Patches, centre_of};
use crate::light::{Light, LightId, LightSet, Overlap, Planes, Sightlines};
use crate::obstacles::Obstacles;
use crate::sight::{CellSet, Reach, SightRules, has_line_of_sight};
use cache::LightCache;

/// Wider than the limits, as light spills past them.
const EVERYWHERE: CellRect = CellRect::new(IVec2::splat(-1 << 29), IVec2::splat(1 << 29));

/// Obstacles, lights and the rules that join them. Keep its inputs within [`crate::limits`].
#[derive(Clone, Debug, Default)]
pub struct Scene {
    pub(crate) sightlines: Sightlines,
    pub(crate) lights: LightSet,
    snapshots: LightSet,
    ambient: Vec3,
    overlap: Overlap,
    results: Results,
    planes: Planes,
}

/// What is known of the light, and what of it has changed.
#[derive(Clone, Debug, Default)]
struct Results {
    cache: LightCache,
    changed: CellRect,
}

impl Results {
    #[inline]
    fn outdate(&mut self, area: CellRect) {
        self.cache.forget(area);
        self.changed = self.changed.union(area);
    }
}

impl Scene {
    /// What blocks light.
    #[inline]
    pub fn obstacles(&self) -> &Obstacles {
        &self.sightlines.obstacles
    }

    /// What blocks light, to edit.
    #[inline]
    pub fn obstacles_mut(&mut self) -> &mut Obstacles {
        &mut self.sightlines.obstacles
    }

    /// The choices of the sight rule.
    pub fn rules(&self) -> SightRules {
        self.sightlines.rules
    }

    /// Sets the choices of the sight rule. Snapshots stay as they are.
    pub fn set_rules(&mut self, rules: SightRules) {
        if std::mem::replace(&mut self.sightlines.rules, rules) != rules {
            self.forget_light();
            self.results.outdate(EVERYWHERE);
        }
    }

    /// The light that every cell has.
    pub fn ambient(&self) -> Vec3 {
        self.ambient
    }

    /// Sets the light that every cell has.
    pub fn set_ambient(&mut self, ambient: Vec3) {
        if std::mem::replace(&mut self.ambient, ambient) != ambient {
            self.results.changed = EVERYWHERE;
        }
    }

    /// How lights combine.
    pub fn overlap(&self) -> Overlap {
        self.overlap
    }

    /// Sets how lights combine.
    pub fn set_overlap(&mut self, overlap: Overlap) {
        if std::mem::replace(&mut self.overlap, overlap) != overlap {
            self.results.outdate(EVERYWHERE);
        }
    }

    /// Adds a light.
    pub fn add_light(&mut self, light: Light) -> LightId {
        let (id, bounds) = self.lights.insert(light);
        self.results.outdate(bounds);
        id
    }

    /// The light with this id, unless it was removed.
    pub fn light(&self, id: LightId) -> Option<&Light> {
        self.lights.get(id)
    }

    /// Changes a light, and tells whether there is one with this id.
    #[inline]
    pub fn edit_light(&mut self, id: LightId, edit: impl FnOnce(&mut Light)) -> bool {
        let Some([before, after]) = self.lights.edit(id, edit) else {
            return false;
        };
        self.results.outdate(before);
        if after != before {
            self.results.outdate(after);
        }
        true
    }

    /// Moves a light, and tells whether there is one with this id.
    #[inline]
    pub fn move_light(&mut self, id: LightId, position: DVec2) -> bool {
        self.light(id)
            .is_some_and(|light| light.position == position)
            || self.edit_light(id, |light| light.position = position)
    }

    /// Removes a light, and tells whether there was one with this id.
    pub fn remove_light(&mut self, id: LightId) -> bool {
        let bounds = self.lights.remove(id);
        bounds.map(|bounds| self.results.outdate(bounds)).is_some()
    }

    /// Whether each of two cells is in sight of the other.
    #[inline]
    pub fn has_line_of_sight(&self, from: IVec2, to: IVec2) -> bool {
        has_line_of_sight(
            self.obstacles().cells(),
            from,
            to,
            self.rules().diagonal_gaps,
        )
    }

    /// The cells within `radius` that `cell` sees, walls included.
    pub fn visible_cells(&mut self, cell: IVec2, radius: f32) -> &CellSet {
        self.sightlines.look(centre_of(cell), Reach::disc(radius))
    }

    /// Adds to `patches` the cells whose obstacles decide the light of `area`.
    pub fn find_shading_cells(&self, area: CellRect, patches: &mut Patches) {
        let mut covered = CellRect::EMPTY;
        self.lights.each_reaching(area, |bounds| {
            let source = CellRect::of_cell((bounds.min + bounds.max) >> 1);
            let between = area.intersection(bounds).union(source).grown(2);
            if !covered.encloses(between) {
                patches.add(between);
                covered = between;
            }
        });
    }

    /// About how many pairs there are of a cell of `area` and a light that may reach it.
    pub fn light_cell_pairs(&self, area: CellRect) -> u64 {
        let mut pairs = 0;
        self.lights
            .each_reaching(area, |bounds| pairs += bounds.intersection(area).area());
        pairs
    }

    /// A rectangle around the cells whose light or obstacles changed since the last call.
    pub fn take_changed(&mut self) -> CellRect {
        self.follow_obstacles();
        std::mem::take(&mut self.results.changed)
    }

    #[inline]
    pub(crate) fn follow_obstacles(&mut self) {
        let changed = &mut self.sightlines.obstacles.changed;
        if changed.is_empty() {
            return;
        }
        for area in changed.iter() {
            self.results.changed = self.results.changed.union(area);
            self.sightlines.shadow_caster.edge_map.forget(area);
            (self.lights).recast_reaching(area, |bounds| self.results.outdate(bounds));
        }
        changed.clear();
    }

    fn forget_light(&mut self) {
        self.lights.forget_casts();
        self.results.cache.forget(EVERYWHERE);
    }
}

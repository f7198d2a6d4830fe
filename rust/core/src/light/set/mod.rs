mod casting;
mod shining;

use glam::{DVec2, IVec2, Vec3};
use rustc_hash::FxHashMap;

use super::blended_sight::BlendedSight;
use super::{Footprint, Light, Overlap, Purpose, Shadows, Sightlines};
use crate::grid::{AreaMap, CellRect, Patches, Tiling};

slotmap::new_key_type! {
    /// Names a light of a scene. Once the light is removed, its id names no other.
    pub struct LightId;
}

/// How long a light's footprint holds, if no obstacle changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Holds {
    NoLonger,
    AtThisPosition,
    InThisCell,
    Forever,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum LastUse {
    Never,
    BeforeSweep,
    SinceSweep,
}

#[derive(Clone, Debug)]
struct Entry {
    light: Light,
    cell: IVec2,
    footprint: Footprint,
    /// The cells for which the footprint was cast, if those are not all that the light reaches.
    window: Option<Box<CellRect>>,
    holds: Holds,
    last_use: LastUse,
    /// By [`Purpose::slot_for`].
    shadows: Box<[Shadows]>,
    /// Once its light has bounced.
    blended: Option<Box<BlendedSight>>,
}

/// Lights by place. Each casts its shadows when they are first needed, and keeps them.
#[derive(Clone, Debug, Default)]
pub struct LightSet {
    entries: AreaMap<LightId, Entry>,
    /// How many lights have each item mask but the default.
    other_masks: FxHashMap<u32, usize>,
    first_uses: usize,
    found: Vec<LightId>,
    /// Those of `found` that must cast.
    stale: Vec<LightId>,
    waiting: Vec<LightId>,
    recast: Vec<Footprint>,
}

impl LightSet {
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Adds `light`, and gives the cells that it can change.
    pub fn insert(&mut self, light: Light) -> (LightId, CellRect) {
        let bounds = light.bounds();
        self.count_mask(light.item_mask, 1);
        let entry = Entry::new(light, Footprint::default(), Holds::NoLonger);
        (self.entries.insert(bounds, entry), bounds)
    }

    /// Adds a light that keeps `footprint`, which lies within `bounds`, whatever changes.
    pub fn insert_frozen(&mut self, light: Light, bounds: CellRect, footprint: Footprint) {
        self.entries
            .insert(bounds, Entry::new(light, footprint, Holds::Forever));
    }

    /// Removes a light, and gives the cells that it could light.
    pub fn remove(&mut self, id: LightId) -> Option<CellRect> {
        let (bounds, entry) = self.entries.remove(id)?;
        self.count_mask(entry.light.item_mask, -1);
        Some(bounds)
    }

    /// Removes every light, and tells `changed` the cells that each could light.
    pub fn clear(&mut self, mut changed: impl FnMut(CellRect)) {
        self.entries
            .iter_mut()
            .for_each(|(_, bounds, _)| changed(bounds));
        self.entries.clear();
        self.other_masks.clear();
    }

    /// Each item mask that some light has, once.
    pub fn item_masks(&self) -> impl Iterator<Item = u32> {
        let has_default = self.other_masks.values().sum::<usize>() < self.entries.len();
        (self.other_masks.keys().copied()).chain(has_default.then_some(Light::DEFAULT_ITEM_MASK))
    }

    #[inline]
    fn count_mask(&mut self, mask: u32, change: isize) {
        if mask != Light::DEFAULT_ITEM_MASK {
            let count = self.other_masks.entry(mask).or_default();
            *count = count.saturating_add_signed(change);
            self.other_masks.retain(|_, count| *count > 0);
        }
    }

    #[inline]
    pub fn get(&self, id: LightId) -> Option<&Light> {
        self.entries.get(id).map(|entry| &entry.light)
    }

    /// Changes a light, and gives the cells that it could light before and after.
    #[inline]
    pub fn edit(&mut self, id: LightId, edit: impl FnOnce(&mut Light)) -> Option<[CellRect; 2]> {
        let entry = self.entries.get_mut(id)?;
        let outline = |it: &Light| {
            (
                (it.shape, it.tiling),
                it.casts_shadows,
                it.has_lit_shadows(),
                it.shadow_mask,
                it.bounds(),
            )
        };
        let (outline_before, radius_before) = (outline(&entry.light), entry.light.radius);
        let (source_before, mask_before) = (entry.light.standpoint(), entry.light.item_mask);
        edit(&mut entry.light);
        entry.cell = entry.light.cell();
        if outline(&entry.light) != outline_before {
            entry.outdate();
        } else if entry.light.radius != radius_before
            || entry.holds == Holds::AtThisPosition && entry.light.standpoint() != source_before
        {
            entry.holds = Holds::NoLonger;
        }
        let (bounds, mask) = (entry.light.bounds(), entry.light.item_mask);
        if mask != mask_before {
            self.count_mask(mask_before, -1);
            self.count_mask(mask, 1);
        }
        Some([self.entries.relocate(id, bounds), bounds])
    }

    /// Gives every light this `tiling`.
    pub fn set_tiling(&mut self, tiling: Tiling) {
        let ids: Vec<_> = self.entries.iter_mut().map(|it| it.0).collect();
        for id in ids {
            self.edit(id, |it| it.tiling = tiling);
        }
    }

    /// Moves a light if that is within its cell, which is quick, and gives the cells that changed.
    #[inline]
    pub fn nudge(&mut self, id: LightId, position: DVec2) -> Option<CellRect> {
        let entry = self.entries.get_mut(id)?;
        let corner = entry.cell.as_dvec2();
        let stays = match entry.light.tiling {
            Tiling::Squares => (position.cmpge(corner) & position.cmplt(corner + 1.0)).all(),
            tiling => tiling.cell_at(position) == entry.cell,
        };
        if !stays || entry.holds == Holds::AtThisPosition {
            return None;
        }
        if std::mem::replace(&mut entry.light.position, position) == position {
            return Some(CellRect::EMPTY);
        }
        Some(self.entries.bounds(id))
    }

    /// Gives a light a new colour, and gives the cells that changed.
    #[inline]
    pub fn recolor(&mut self, id: LightId, color: Vec3) -> Option<CellRect> {
        let before = std::mem::replace(&mut self.entries.get_mut(id)?.light.color, color);
        Some(if before == color {
            CellRect::EMPTY
        } else {
            self.entries.bounds(id)
        })
    }

    /// Visits the bounds and the id of each light that can reach `area`.
    pub fn each_reaching(&self, area: CellRect, visit: impl FnMut(CellRect, LightId)) {
        self.entries.each_touching(area, visit);
    }

    /// Adds to `patches` the cells that its lights can cross on their way to `area`.
    pub fn find_crossed_cells(&self, area: CellRect, patches: &mut Patches) {
        let mut covered = CellRect::EMPTY;
        self.each_reaching(area, |bounds, _| {
            let source = CellRect::of_cell((bounds.min + bounds.max) >> 1);
            let between = area.intersection(bounds).union(source.grown(1)).grown(2);
            if !covered.encloses(between) {
                patches.add(between);
                covered = between;
            }
        });
    }

    pub fn any_reaching(&self, area: CellRect) -> bool {
        self.entries.any_touching(area)
    }

    /// Has the lights that reach `area` cast again, and tells `changed` of each.
    pub fn recast_reaching(&mut self, area: CellRect, mut changed: impl FnMut(CellRect, LightId)) {
        self.entries.find(area, &mut self.found, |_, _| {});
        for &id in &self.found {
            if self.entries[id].light.casts_shadows {
                self.entries[id].outdate();
                if let Some(sight) = &mut self.entries[id].blended {
                    sight.invalidate();
                }
                changed(self.entries.bounds(id), id);
            }
        }
    }

    /// Replaces `ids` with those of the lights that can reach `area`, in the order in which they combine.
    pub fn list_reaching(&mut self, area: CellRect, overlap: Overlap, ids: &mut Vec<LightId>) {
        self.find(area, overlap);
        ids.clone_from(&self.found);
    }

    /// A light, with the cells that it saw when it was last cast.
    pub fn with_footprint(&self, id: LightId) -> (&Light, &Footprint) {
        (&self.entries[id].light, &self.entries[id].footprint)
    }

    /// A light, with the edges that can shade it on `area`.
    #[inline]
    pub fn shadows_on(
        &mut self,
        id: LightId,
        area: CellRect,
        purpose: Purpose,
        sightlines: &mut Sightlines,
    ) -> (&Light, &Shadows) {
        let entry = &mut self.entries[id];
        self.first_uses += entry.note_use();
        let slot = purpose.slot_for(&entry.light);
        if entry.shadows.len() <= slot {
            entry.shadows = (0..=slot).map(|_| Shadows::default()).collect();
        }
        entry.shadows[slot].update(&entry.light, area, purpose, sightlines);
        (&entry.light, &entry.shadows[slot])
    }

    /// What [`Self::shadows_on`] has just given for a picture.
    #[inline]
    pub fn with_drawn_shadows(&self, id: LightId) -> (&Light, &Shadows) {
        let Entry { light, shadows, .. } = &self.entries[id];
        (light, &shadows[Purpose::Picture.slot_for(light)])
    }

    /// Finds the lights that can reach `area`, in the order in which they combine.
    fn find(&mut self, area: CellRect, overlap: Overlap) {
        self.sweep_if_due();
        self.stale.clear();
        self.entries.find(area, &mut self.found, |id, entry| {
            self.first_uses += entry.note_use();
            self.stale.extend((!entry.is_cast_for(area)).then_some(id));
        });
        if overlap != Overlap::Add {
            // Products round, so only a fixed order gives one result.
            self.found.sort_unstable_by_key(|&id| {
                let light = &self.entries[id].light;
                let look = light.color.extend(light.radius).to_array();
                (
                    light.is_negative(),
                    light.position.to_array().map(f64::to_bits),
                    look.map(f32::to_bits),
                )
            });
        }
    }
}

impl Entry {
    fn new(light: Light, footprint: Footprint, holds: Holds) -> Self {
        Self {
            cell: light.cell(),
            light,
            footprint,
            window: None,
            holds,
            last_use: LastUse::Never,
            shadows: Box::default(),
            blended: None,
        }
    }

    /// Gives 1 if it had no cast in use before.
    #[inline]
    fn note_use(&mut self) -> usize {
        usize::from(std::mem::replace(&mut self.last_use, LastUse::SinceSweep) == LastUse::Never)
    }

    fn outdate(&mut self) {
        self.holds = Holds::NoLonger;
        self.shadows.iter_mut().for_each(Shadows::invalidate);
    }
}

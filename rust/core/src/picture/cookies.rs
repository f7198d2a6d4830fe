use glam::{IVec2, Vec3};
use rustc_hash::{FxHashMap, FxHashSet};

use super::layout::COOKIE_LAYER_SIDE;
use crate::grid::CellRect;
use crate::light::Cookie;

/// The layers that a texture array can have on every device.
const MOST_LAYERS: usize = 256;

/// The cookies of a view, as the layers of a texture array. Each keeps its slot while it is in use,
/// so one that changes costs the upload of one layer.
///
/// A layer is one slot. With more cookies than layers it is cut into several, and large cookies shrink.
#[derive(Clone, Debug, Default)]
pub struct Cookies {
    slots: Vec<Option<Cookie>>,
    slot_of: FxHashMap<Cookie, usize>,
    /// A layer has 2 to this power slots along each side.
    cuts: u32,
    layer_revisions: Vec<u64>,
    revision: u64,
}

impl Cookies {
    /// For each layer, a number that changes whenever its pixels do.
    pub fn layer_revisions(&self) -> &[u64] {
        &self.layer_revisions
    }

    /// The RGBA pixels of a layer, row by row.
    pub fn layer(&self, layer: usize) -> Vec<[u8; 4]> {
        let whole = CellRect::new(IVec2::ZERO, IVec2::splat(COOKIE_LAYER_SIDE));
        let mut pixels = vec![[0; 4]; whole.area() as usize];
        let slots = &self.slots[layer * self.slots_a_layer()..];
        for (slot, cookie) in whole.blocks(self.slot_side()).cells().zip(slots) {
            let Some(cookie) = cookie else { continue };
            let size = self.stored_size(cookie);
            for place in CellRect::new(IVec2::ZERO, size).cells() {
                let color = if size == cookie.size() {
                    cookie.pixel(place)
                } else {
                    cookie.at((place.as_vec2() + 0.5) / size.as_vec2() * 2.0 - 1.0)
                };
                pixels[whole.index_of(slot * self.slot_side() + place)] = bytes_of(color);
            }
        }
        pixels
    }

    pub(super) fn slots_a_side(&self) -> i32 {
        1 << self.cuts
    }

    pub(super) fn count(&self) -> usize {
        self.slot_of.len()
    }

    /// Makes it hold just the cookies `in_use`.
    pub(super) fn keep<'a>(&mut self, in_use: impl Iterator<Item = &'a Cookie>) {
        let in_use: FxHashSet<_> = in_use.collect();
        self.slot_of.retain(|cookie, &mut slot| {
            self.slots[slot]
                .take_if(|_| !in_use.contains(cookie))
                .is_none()
        });
        if in_use.len() > self.slots.len() || in_use.len() < self.slots.len() / 8 {
            self.make_room(in_use.len());
        }
        let mut next = 0;
        for cookie in in_use {
            if !self.slot_of.contains_key(cookie) {
                next += self.slots[next..]
                    .iter()
                    .take_while(|it| it.is_some())
                    .count();
                self.slots[next] = Some(cookie.clone());
                self.slot_of.insert(cookie.clone(), next);
                self.revision += 1;
                let layer = next / self.slots_a_layer();
                self.layer_revisions[layer] = self.revision;
            }
        }
    }

    /// The slot of a cookie that it holds, and the size that the cookie has there.
    pub(super) fn place_of(&self, cookie: &Cookie) -> (usize, IVec2) {
        (self.slot_of[cookie], self.stored_size(cookie))
    }

    /// Empties it, and leaves room for at least `count` cookies.
    fn make_room(&mut self, count: usize) {
        let room = count.next_power_of_two();
        let cuts = room.div_ceil(MOST_LAYERS).ilog2().div_ceil(2);
        self.cuts = cuts.min(COOKIE_LAYER_SIDE.ilog2());
        self.slots = vec![None; room];
        self.slot_of.clear();
        self.layer_revisions = vec![self.revision; room / self.slots_a_layer()];
    }

    fn slots_a_layer(&self) -> usize {
        1 << (2 * self.cuts)
    }

    fn slot_side(&self) -> i32 {
        COOKIE_LAYER_SIDE >> self.cuts
    }

    fn stored_size(&self, cookie: &Cookie) -> IVec2 {
        cookie.size().min(IVec2::splat(self.slot_side()))
    }
}

fn bytes_of(color: Vec3) -> [u8; 4] {
    (color.extend(1.0) * 255.0 + 0.5).as_u8vec4().to_array()
}

//! Sorts lights by the items that they shine on.

use super::Light;

/// The different item masks of some lights. A picture keeps the light of each apart.
///
/// ```
/// use tile_lighter_core::light::MaskGroups;
///
/// let groups = MaskGroups::of([2, 1, 2]);
/// assert_eq!(groups.masks(), [1, 2]);
/// assert_eq!(MaskGroups::of([1, 2, 4, 8, 16]).masks(), [1, 2, 4, 24]);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MaskGroups {
    masks: [u32; Self::MOST],
    count: usize,
    has_merged: bool,
}

impl MaskGroups {
    /// The most groups. The last takes every mask that is left.
    pub const MOST: usize = 4;

    /// With no mask at all, it has the default one.
    pub fn of(masks: impl IntoIterator<Item = u32>) -> Self {
        let mut sorted: smallvec::SmallVec<[u32; 8]> = masks.into_iter().collect();
        sorted.extend(sorted.is_empty().then_some(Light::DEFAULT_ITEM_MASK));
        sorted.sort_unstable();
        sorted.dedup();
        let mut groups = Self {
            count: sorted.len().min(Self::MOST),
            has_merged: sorted.len() > Self::MOST,
            ..Self::default()
        };
        for (index, mask) in sorted.into_iter().enumerate() {
            groups.masks[index.min(Self::MOST - 1)] |= mask;
        }
        groups
    }

    /// One for each group.
    pub fn masks(&self) -> &[u32] {
        &self.masks[..self.count]
    }

    /// Whether there were more masks than groups.
    pub fn has_merged(&self) -> bool {
        self.has_merged
    }

    /// How many groups need light of their own. A single one has all the light there is.
    pub(crate) fn kept_apart(&self) -> usize {
        if self.count > 1 { self.count } else { 0 }
    }

    /// The group of the lights with this mask.
    #[inline]
    pub(crate) fn index_of(&self, mask: u32) -> usize {
        (self.masks().iter().position(|&it| it == mask)).unwrap_or(Self::MOST - 1)
    }
}

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

/// Lengths, none negative, each as often as it was added.
#[derive(Clone, Debug, Default)]
pub struct Tally {
    /// By their bits, which sort as they do.
    counts: BTreeMap<u32, usize>,
}

impl Tally {
    pub fn add(&mut self, length: f32) {
        *self.counts.entry(length.to_bits()).or_default() += 1;
    }

    pub fn remove(&mut self, length: f32) {
        if let Entry::Occupied(mut count) = self.counts.entry(length.to_bits()) {
            *count.get_mut() -= 1;
            if *count.get() == 0 {
                count.remove();
            }
        }
    }

    /// Each once, from the least.
    pub fn sorted(&self) -> impl DoubleEndedIterator<Item = f32> {
        self.counts.keys().map(|&bits| f32::from_bits(bits))
    }
}

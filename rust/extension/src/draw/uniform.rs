use godot::prelude::*;
use tile_lighter_core::glam::Vec4;

use crate::Few;

/// An array of vectors for a shader, as it was last sent.
#[derive(Default)]
pub struct Rows {
    rows: Vec<Vec4>,
    value: Variant,
}

impl Rows {
    /// Tells whether that changed it.
    pub fn set(&mut self, rows: impl Iterator<Item = Vec4>) -> bool {
        let before = self.rows.len();
        self.rows.extend(rows);
        let has_changed = self.rows[..before] != self.rows[before..];
        self.rows.drain(..before);
        if has_changed {
            let vectors: Few<_> = self
                .rows
                .iter()
                .map(|it| Vector4::from_array(it.to_array()))
                .collect();
            self.value = PackedVector4Array::from(&vectors[..]).to_variant();
        }
        has_changed
    }

    pub fn value(&self) -> &Variant {
        &self.value
    }
}

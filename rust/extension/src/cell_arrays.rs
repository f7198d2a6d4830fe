//! Makes the arrays of cells that scripts ask for in every frame.
//!
//! Godot spends far longer on making and freeing an array's elements than a cast takes. Its arrays
//! share their elements until one is written to, so those of an answer that the script has dropped
//! are used again, and Godot copies those of one that it still holds.

use godot::prelude::*;
use godot::sys::{self, GodotFfi};
use tile_lighter_core::glam::IVec2;

use crate::input::vector2i;
use crate::lattice::Layout;

/// A longer answer is not kept, as each cell takes 24 bytes.
const MOST_KEPT: usize = 1 << 14;

#[derive(Default)]
pub struct CellArrays {
    /// The last two answers. A variable still holds the last while the next is made.
    kept: [Array<Vector2i>; 2],
}

impl CellArrays {
    /// What a script calls each of `cells`, of which there are `count`.
    pub fn make(
        &mut self,
        layout: Layout,
        cells: impl Iterator<Item = IVec2>,
        count: usize,
    ) -> Array<Vector2i> {
        let cells = cells.map(|it| vector2i(layout.tile_of(it)));
        if !(1..=MOST_KEPT).contains(&count) {
            let mut list = Vec::with_capacity(count);
            cells.for_each(|it| list.push(it));
            return Array::from(&list[..]);
        }
        self.kept.swap(0, 1);
        let array = &mut self.kept[0];
        array.resize(count, Vector2i::ZERO);
        overwrite(array, count, cells);
        array.duplicate_shallow()
    }
}

/// Sets the first `count` elements in place. The bindings would make a `Variant` of each.
fn overwrite(array: &mut Array<Vector2i>, count: usize, cells: impl Iterator<Item = Vector2i>) {
    assert!((1..=array.len()).contains(&count));
    // SAFETY: the array has a first element, and its type holds that to a `Vector2i`. Asking for it
    // to write gives the array elements of its own.
    let first = unsafe {
        let engine = sys::get_interface();
        let value_of =
            (engine.variant_get_ptr_internal_getter)(sys::GDEXTENSION_VARIANT_TYPE_VECTOR2I);
        let value_of = value_of.expect("Godot has a getter for every type");
        value_of((engine.array_operator_index)(array.sys_mut(), 0)).cast::<Vector2i>()
    };
    cells.fold(0, |index, cell| {
        assert!(index < count);
        // SAFETY: the elements lie side by side, and all hold the same type in the same place.
        unsafe { first.byte_add(index * size_of::<Variant>()).write(cell) };
        index + 1
    });
}

//! One step of the editor's undo history.

use godot::classes::{EditorInterface, EditorUndoRedoManager};
use godot::prelude::*;

/// Nothing that it is given happens until [`Self::commit`]. It is undone in the reverse order.
pub struct Action {
    pub history: Gd<EditorUndoRedoManager>,
}

impl Action {
    /// `context` is the scene's root or the resource whose history gets the step.
    pub fn new(name: &str, context: &Gd<Object>) -> Option<Self> {
        let mut history = EditorInterface::singleton().get_editor_undo_redo()?;
        (history.create_action_ex(name))
            .custom_context(context)
            .backward_undo_ops(true)
            .done();
        Some(Self { history })
    }

    pub fn set<T: Inherits<Object>>(&mut self, object: &Gd<T>, property: &str, value: &Variant) {
        let object = object.clone().upcast::<Object>();
        self.history.add_do_property(&object, property, value);
        self.history
            .add_undo_property(&object, property, &object.get(property));
    }

    /// Calls a setter whose last argument is the value, which was `before` and is to be `after`.
    pub fn call<T: Inherits<Object>>(
        &mut self,
        object: &Gd<T>,
        method: &str,
        first: &[Variant],
        [before, after]: [Variant; 2],
    ) {
        let object = object.clone().upcast::<Object>();
        self.history
            .add_do_method(&object, method, &[first, &[after]].concat());
        self.history
            .add_undo_method(&object, method, &[first, &[before]].concat());
    }

    pub fn commit(mut self) {
        self.history.commit_action();
    }
}

//! Notices that a resource changed, without calling back into whoever uses it.

use godot::prelude::*;

#[derive(GodotClass)]
#[class(init, tool, internal, base = RefCounted, rename = TileLighterChangeFlag)]
struct ChangeFlag {
    raised: bool,
}

#[godot_api]
impl ChangeFlag {
    #[func]
    fn raise(&mut self) {
        self.raised = true;
    }
}

/// Follows one resource. Dropping it ends the connection.
pub struct Changes {
    resource: InstanceId,
    flag: Gd<ChangeFlag>,
}

impl Changes {
    pub fn of<T: Inherits<Resource>>(resource: &Gd<T>) -> Self {
        let changes = Self {
            resource: resource.instance_id(),
            flag: ChangeFlag::new_gd(),
        };
        changes.include(resource);
        changes
    }

    /// Counts the changes of a `part` of the resource as its own, for a part that it does not relay.
    pub fn include<T: Inherits<Resource>>(&self, part: &Gd<T>) {
        let (mut part, raise) = (
            part.clone().upcast::<Resource>(),
            self.flag.callable("raise"),
        );
        if !part.is_connected("changed", &raise) {
            part.connect("changed", &raise);
        }
    }

    /// Whether `resource` is the one followed, and has not changed since.
    pub fn is_still<T: GodotClass>(&self, resource: &Gd<T>) -> bool {
        resource.instance_id() == self.resource && !self.flag.bind().raised
    }
}

//! Has the animations of one of Godot's lights play on the node that replaces it.

use godot::classes::animation::TrackType;
use godot::classes::{Animation, AnimationMixer, Light2D, PointLight2D};
use godot::prelude::*;

use super::carry::{energy_factor, half_side};
use super::history::Action;
use super::in_scene;

/// Adds to `lost` each animated property that `new` lacks.
pub fn carry_tracks(
    old: &Gd<Light2D>,
    new: &Gd<Node>,
    action: &mut Action,
    lost: &mut Vec<String>,
) {
    // Several players can share one animation, whose keys must be scaled only once.
    let mut done = Vec::new();
    for mixer in in_scene::<AnimationMixer>() {
        let root = mixer.get_node_or_null(&mixer.get_root_node());
        let names = mixer.get_animation_list();
        let animations = names
            .as_slice()
            .iter()
            .filter_map(|it| mixer.get_animation(&StringName::from(it)));
        for animation in animations {
            for track in 0..animation.get_track_count() {
                let path = animation.track_get_path(track);
                let node = root
                    .as_ref()
                    .and_then(|it| it.get_node_or_null(&path.get_concatenated_names().to_string()));
                if node == Some(old.clone().upcast())
                    && path.get_subname_count() > 0
                    && !done.contains(&(animation.clone(), track))
                {
                    carry_track(&animation, track, old, new, action, lost);
                    done.push((animation.clone(), track));
                }
            }
        }
    }
}

fn carry_track(
    animation: &Gd<Animation>,
    track: i32,
    old: &Gd<Light2D>,
    new: &Gd<Node>,
    action: &mut Action,
    lost: &mut Vec<String>,
) {
    let path = animation.track_get_path(track);
    let property = path.get_subname(0);
    let factor = if property == "texture_scale"
        && let Ok(point) = old.clone().try_cast::<PointLight2D>()
    {
        let renamed = NodePath::from(&format!("{}:radius", path.get_concatenated_names()));
        action.call(
            animation,
            "track_set_path",
            vslice![track],
            [path.to_variant(), renamed.to_variant()],
        );
        half_side(&point)
    } else if property == "energy" {
        energy_factor(old)
    } else {
        let has_property = new
            .get_property_list()
            .iter_shared()
            .any(|it| it.at("name").stringify() == GString::from(&property));
        lost.extend((!has_property).then(|| {
            format!(
                "the animation of {} does nothing now",
                property.capitalize()
            )
        }));
        return;
    };
    for key in 0..animation.track_get_key_count(track) {
        let before = animation.track_get_key_value(track, key);
        let scaled =
            |it: &Variant| (it.try_to_relaxed::<f32>().unwrap_or_default() * factor).to_variant();
        let after = if animation.track_get_type(track) == TrackType::BEZIER {
            // The value, and then the time and the value of each of its two handles.
            let parts = before.try_to::<VarArray>().unwrap_or_default();
            let parts = parts.iter_shared().enumerate().map(|(index, it)| {
                if matches!(index, 0 | 2 | 4) {
                    scaled(&it)
                } else {
                    it
                }
            });
            parts.collect::<VarArray>().to_variant()
        } else {
            scaled(&before)
        };
        action.call(
            animation,
            "track_set_key_value",
            vslice![track, key],
            [before, after],
        );
    }
}

//! Keeps `LightOccluder2D` nodes among the obstacles.

use std::sync::Arc;

use godot::classes::{LightOccluder2D, OccluderPolygon2D};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use tile_lighter_core::glam::{DAffine2, DVec2, IVec2};
use tile_lighter_core::grid::Tiling;
use tile_lighter_core::limits::{MAX_HEIGHT, check_number, check_position};
use tile_lighter_core::obstacles::{Blocker, Cull, Obstacles, Outline};

use crate::change_flag::Changes;
use crate::input::{Checked, cull_of, dvec2};
use crate::lattice::{Lattice, affine};

/// What was made of a node's polygon, and from what.
struct Reading {
    changes: Changes,
    to_cells: DAffine2,
    tiling: Tiling,
    blocker: Blocker,
    /// Godot does not signal a change of it.
    cull: Cull,
    placed: Checked<(IVec2, Arc<Outline>)>,
}

struct Followed {
    node: Gd<LightOccluder2D>,
    reading: Option<Reading>,
}

pub struct Occluders {
    followed: FxHashMap<InstanceId, Followed>,
    unplaced: Vec<InstanceId>,
    /// Kept, as each node is asked for it in each frame.
    height_key: StringName,
}

impl Default for Occluders {
    fn default() -> Self {
        Self {
            followed: FxHashMap::default(),
            unplaced: Vec::new(),
            height_key: "obstacle_height".into(),
        }
    }
}

impl Occluders {
    /// Forgets the node with this id, or has it wait to be placed.
    pub fn set_present(&mut self, id: InstanceId, is_present: bool, obstacles: &mut Obstacles) {
        if let Some(mut followed) = self.followed.remove(&id) {
            followed.replace(None, obstacles);
        }
        if is_present && let Ok(node) = Gd::try_from_instance_id(id) {
            self.followed.insert(
                id,
                Followed {
                    node,
                    reading: None,
                },
            );
            self.unplaced.push(id);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.followed.is_empty()
    }

    #[inline]
    pub fn has_unplaced(&self) -> bool {
        !self.unplaced.is_empty()
    }

    /// A node blocks only while it `counts`.
    pub fn place_new(
        &mut self,
        lattice: &Lattice,
        counts: impl Fn(&Gd<Node2D>) -> bool,
        obstacles: &mut Obstacles,
    ) {
        for id in self.unplaced.drain(..) {
            if let Some(followed) = self.followed.get_mut(&id) {
                followed.update(lattice, &counts, &self.height_key, obstacles);
            }
        }
    }

    pub fn clear(&mut self, obstacles: &mut Obstacles) {
        for (_, mut followed) in self.followed.drain() {
            followed.replace(None, obstacles);
        }
    }

    pub fn place_all(
        &mut self,
        lattice: &Lattice,
        counts: impl Fn(&Gd<Node2D>) -> bool,
        obstacles: &mut Obstacles,
    ) {
        self.unplaced.clear();
        for followed in self.followed.values_mut() {
            followed.update(lattice, &counts, &self.height_key, obstacles);
        }
    }

    pub fn warnings(&self) -> impl Iterator<Item = String> {
        self.followed.values().filter_map(|followed| {
            let fault = followed.reading.as_ref()?.placed.as_ref().err()?;
            let name = followed.node.get_name();
            Some(format!("The occluder \"{name}\" casts no shadow: {fault}."))
        })
    }
}

impl Followed {
    fn update(
        &mut self,
        lattice: &Lattice,
        counts: impl Fn(&Gd<Node2D>) -> bool,
        height_key: &StringName,
        obstacles: &mut Obstacles,
    ) {
        let polygon = self.node.get_occluder_polygon();
        let Some(polygon) = polygon.filter(|_| counts(&self.node.clone().upcast())) else {
            return self.replace(None, obstacles);
        };
        let to_cells = lattice.global_to_cells() * affine(self.node.get_global_transform());
        let (height, tiling) = (height_of(&self.node, height_key), obstacles.tiling());
        let blocker = Blocker {
            height: height.as_ref().map_or(f32::MAX, |&it| it),
            mask: self.node.get_occluder_light_mask().cast_unsigned(),
            ..Blocker::BODY
        };
        let cull =
            cull_of(&polygon).mirrored_if(lattice.global_to_cells().matrix2.determinant() < 0.0);
        let is_current = |it: &Reading| {
            (it.to_cells, it.tiling, it.blocker, it.cull) == (to_cells, tiling, blocker, cull)
                && it.changes.is_still(&polygon)
        };
        if !self.reading.as_ref().is_some_and(is_current) {
            let reading = Reading {
                changes: Changes::of(&polygon),
                to_cells,
                tiling,
                blocker,
                cull,
                placed: height.and_then(|_| outline_of(&polygon, to_cells, tiling, cull)),
            };
            self.replace(Some(reading), obstacles);
        }
    }

    fn replace(&mut self, reading: Option<Reading>, obstacles: &mut Obstacles) {
        if let Some(Reading {
            placed: Ok((anchor, outline)),
            blocker,
            ..
        }) = &reading
        {
            obstacles.place_as(*anchor, outline, *blocker);
        }
        let before = std::mem::replace(&mut self.reading, reading);
        if let Some(Reading {
            placed: Ok((anchor, outline)),
            blocker,
            ..
        }) = before
        {
            obstacles.lift_as(anchor, &outline, blocker);
        }
    }
}

fn height_of(node: &LightOccluder2D, key: &StringName) -> Checked<f32> {
    let value = node.get_meta_ex(key).default(&0.0.to_variant()).done();
    let height = (value.try_to_relaxed().ok()).ok_or("its obstacle_height must be a number")?;
    Ok(check_number("its obstacle_height", height, MAX_HEIGHT)?)
}

fn outline_of(
    polygon: &OccluderPolygon2D,
    to_cells: DAffine2,
    tiling: Tiling,
    cull: Cull,
) -> Checked<(IVec2, Arc<Outline>)> {
    let points: Vec<_> = (polygon.get_polygon().as_slice().iter())
        .map(|&point| to_cells.transform_point2(dvec2(point)))
        .collect();
    let [low, high] = [DVec2::min, DVec2::max]
        .map(|extreme| points.iter().copied().reduce(extreme).unwrap_or_default());
    let anchor =
        tiling.cell_at(check_position(low.midpoint(high)).map_err(|it| format!("{it}. Move it"))?);
    let points = points.iter().map(|it| (it - anchor.as_dvec2()).as_vec2());
    Ok((
        anchor,
        Arc::new(
            Outline::on(tiling, points.collect(), polygon.is_closed(), cull)
                .map_err(|it| format!("{it}. Split it"))?,
        ),
    ))
}

//! Scenes as the floors of a building or a block world, between which lamps shine.

use smallvec::SmallVec;

use super::Scene;
use crate::flood::{self, Floor, LampId};
use crate::grid::CellRect;

/// A list with an item for each floor, which seldom needs an allocation.
type ByFloor<T> = SmallVec<[T; 16]>;

/// Floors that it owns, from the lowest up.
///
/// A lamp's light steps between a cell and the same cell of the floor above, at a cost of 1, if the upper cell's floor is
/// open. It enters no obstacle that way, but lights the top of one.
///
/// ```
/// use tile_lighter_core::glam::{Vec3, ivec2};
/// use tile_lighter_core::{obstacles::Mark, scene::Stack};
///
/// let mut stack = Stack::new(2);
/// stack.edit(0).set_lamp(ivec2(0, 0), 15, Vec3::ONE);
/// assert_eq!(stack.read(1).flood_level(ivec2(0, 0)), 0);
/// stack.edit(1).obstacles_mut().set_mark(ivec2(3, 0), Mark::OpenFloor, true);
/// assert_eq!(stack.read(1).flood_level(ivec2(0, 0)), 15 - 3 - 1 - 3);
/// ```
#[derive(Clone, Debug)]
pub struct Stack {
    scenes: Vec<Scene>,
    is_settled: bool,
}

impl Stack {
    /// This many empty floors, with no openings between them.
    pub fn new(count: usize) -> Self {
        std::iter::repeat_with(Scene::default).take(count).collect()
    }

    /// A floor to change. Its light is right again after the next [`Self::read`].
    ///
    /// # Panics
    /// If there is no such floor.
    pub fn edit(&mut self, floor: usize) -> &mut Scene {
        self.is_settled = false;
        &mut self.scenes[floor]
    }

    /// A floor to ask, with the light of all the others. Change its lamps and obstacles only through [`Self::edit`].
    ///
    /// # Panics
    /// If there is no such floor.
    pub fn read(&mut self, floor: usize) -> &mut Scene {
        if !std::mem::replace(&mut self.is_settled, true) {
            Floors::from_iter(&mut self.scenes).settle();
        }
        if let [lower, upper, ..] = &mut self.scenes[floor..] {
            lower.light_tops(upper);
        }
        &mut self.scenes[floor]
    }

    /// Takes it apart into scenes that stand alone, to be stacked otherwise.
    pub fn into_scenes(mut self) -> Vec<Scene> {
        self.scenes
            .iter_mut()
            .for_each(|it| Floors::from_iter([it]).link());
        self.scenes
    }
}

impl FromIterator<Scene> for Stack {
    fn from_iter<I: IntoIterator<Item = Scene>>(scenes: I) -> Self {
        let mut scenes = Vec::from_iter(scenes);
        Floors::from_iter(&mut scenes).link();
        Self {
            scenes,
            is_settled: false,
        }
    }
}

/// The floors of a stack from the lowest up, borrowed from owners of their own, as an engine's nodes are.
pub struct Floors<'a>(ByFloor<&'a mut Scene>);

impl<'a> FromIterator<&'a mut Scene> for Floors<'a> {
    fn from_iter<I: IntoIterator<Item = &'a mut Scene>>(scenes: I) -> Self {
        Self(scenes.into_iter().collect())
    }
}

impl Floors<'_> {
    /// Makes them one stack, whatever they were part of before. From then on their lamps' light waits for
    /// [`Self::update`], unless there is just one.
    pub fn link(&mut self) {
        let count = self.0.len();
        for (floor, scene) in self.0.iter_mut().enumerate() {
            scene.flood.link(floor > 0, floor + 1 < count);
            scene.settle_flood_alone();
        }
    }

    /// Brings the light of every floor up to date. They must be just those that were linked.
    pub fn update(&mut self) {
        self.settle();
        for floor in 1..self.0.len() {
            if let [lower, upper, ..] = &mut self.0[floor - 1..] {
                lower.light_tops(upper);
            }
        }
    }

    /// Answers `ask` about a `floor` as if these lamps of it were not there.
    pub fn without_lamps<T>(
        &mut self,
        floor: usize,
        lamps: &[LampId],
        ask: impl FnOnce(&mut Scene) -> T,
    ) -> T {
        let lamps = self.0[floor].lamps_of(lamps);
        self.0[floor].switch_lamps(&lamps, false);
        self.update();
        let answer = ask(self.0[floor]);
        self.0[floor].switch_lamps(&lamps, true);
        self.update();
        answer
    }

    /// Visits the cells, each with its floor, whose obstacles and openings decide the lamps' light on `area` of `floor`.
    pub fn each_shading_area(
        &self,
        floor: usize,
        area: CellRect,
        mut visit: impl FnMut(usize, CellRect),
    ) {
        let area = self.0[floor].lit_cells_behind(area);
        let is_open = |it: &usize| {
            self.0[*it].flood.has_open_floor() || !self.0[*it].obstacles().open_floors().is_empty()
        };
        let lowest = floor - (1..=floor).rev().take_while(is_open).count();
        // The first closed floor counts, as an edit there may open it.
        let highest = (floor + 1 + (floor + 1..self.0.len()).take_while(is_open).count())
            .min(self.0.len() - 1);
        for (source, scene) in self.0.iter().enumerate() {
            scene.flood.each_lamp_reaching(area, |bounds| {
                for crossed in lowest..=highest {
                    // Each step between floors leaves one less to go sideways.
                    let climb = source.abs_diff(crossed) + crossed.abs_diff(floor);
                    let within = bounds.grown(-(climb as i32));
                    if within.intersects(area) {
                        visit(crossed, within);
                    }
                }
            });
        }
    }

    fn settle(&mut self) {
        self.0.iter_mut().for_each(|it| it.follow_obstacles());
        flood::settle(
            &mut self
                .0
                .iter_mut()
                .map(|it| it.as_floor())
                .collect::<ByFloor<_>>(),
        );
        self.0.iter_mut().for_each(|it| it.follow_flood());
    }
}

impl Scene {
    #[inline]
    fn as_floor(&mut self) -> Floor<'_> {
        Floor {
            flood: &mut self.flood,
            obstacles: &mut self.sightlines.obstacles,
        }
    }

    fn light_tops(&mut self, upper: &mut Self) {
        flood::light_tops(&mut self.flood, &mut upper.as_floor());
        self.follow_flood();
    }
}

//! Polygons, and the cells that they make obstacles.

use glam::{IVec2, Vec2};

use super::SIDES;
use crate::grid::{Bitmap, CHUNK_SIDE, CellRect, ChunkPart, Tiling};
use crate::limits::MAX_RADIUS;

/// An edge this near to a cell's centre covers it, so that every flip of a slope gives one answer.
const TOUCHING: f32 = 1.0 / 1024.0;
/// A wall may stop this short of a cell's sides and still run right across: a pixel in sixteen.
const SLACK: f32 = 1.0 / 16.0 + TOUCHING;
/// Corners placed with a mouse are seldom exactly on the tile's.
const FULL_SLACK: f32 = 1.0 / 64.0;
/// As `SLACK`, for a six-sided cell. A wall along one of its sides runs across it.
const AXIAL_SLACK: f32 = SLACK + 1.0 / 6.0;
/// About how thick a wall of hexagons is, between its notches and its tips.
const AXIAL_DEPTH: f32 = 0.75;
/// A polygon no thicker than this can be a sliver.
const THICKEST_SLIVER: f32 = 0.25 + TOUCHING;

/// Why a list of points is no outline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("its points must be finite and within {MAX_RADIUS} cells of its middle")]
pub struct BadOutline;

/// Which edges of an outline let per-pixel light pass, by the way that they run round the light, with y down.
///
/// It changes no cell, and lets no sight through. A polygon whose near edges pass light is lit inside.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Cull {
    /// None.
    #[default]
    Disabled,
    /// Those that run clockwise.
    Clockwise,
    /// Those that run the other way.
    CounterClockwise,
}

impl Cull {
    /// What selects the same edges of points that are mirrored or reversed, if `are_mirrored`.
    #[must_use]
    pub fn mirrored_if(self, are_mirrored: bool) -> Self {
        match self {
            Self::Clockwise if are_mirrored => Self::CounterClockwise,
            Self::CounterClockwise if are_mirrored => Self::Clockwise,
            same => same,
        }
    }
}

/// A polygon or a line that blocks light. Its points count from the top left of an anchor cell.
#[derive(Clone, Debug, PartialEq)]
pub struct Outline {
    points: Vec<Vec2>,
    closed: bool,
    cull: Cull,
    is_full_cell: bool,
    cells: Bitmap,
    /// The rectangle around those.
    blocked: CellRect,
    /// For each of [`SIDES`], whether it is a sliver along that side of its anchor cell.
    lined: [bool; 4],
    depths: Vec<f32>,
    bounds: CellRect,
}

impl Outline {
    /// The square of one whole cell.
    pub fn full_cell() -> Self {
        let (square, mut cells) = (CellRect::of_cell(IVec2::ZERO), Bitmap::default());
        cells.reset(square);
        cells.fill(square);
        Self {
            points: vec![Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y],
            closed: true,
            cull: Cull::Disabled,
            is_full_cell: true,
            cells,
            blocked: square,
            lined: [false; 4],
            depths: vec![1.0; 4],
            bounds: square,
        }
    }

    /// The outline of one whole cell of `tiling`.
    pub fn whole_cell(tiling: Tiling) -> Self {
        if tiling.is_square() {
            return Self::full_cell();
        }
        Self::unscanned(tiling.corners(), true, Cull::Disabled).scanned(tiling)
    }

    /// A polygon if `closed`, and else a line through `points`.
    ///
    /// # Errors
    /// If a point is not finite, or is more than [`MAX_RADIUS`] from the anchor.
    pub fn new(points: Vec<Vec2>, closed: bool) -> Result<Self, BadOutline> {
        Self::culled(points, closed, Cull::Disabled)
    }

    /// As [`Self::new`], with edges that shade only one way. The square of a whole cell stays solid.
    ///
    /// # Errors
    /// As for [`Self::new`].
    pub fn culled(points: Vec<Vec2>, closed: bool, cull: Cull) -> Result<Self, BadOutline> {
        Self::on(Tiling::Squares, points, closed, cull)
    }

    /// As [`Self::culled`], for a scene with this `tiling`.
    ///
    /// # Errors
    /// As for [`Self::new`].
    pub fn on(
        tiling: Tiling,
        points: Vec<Vec2>,
        closed: bool,
        cull: Cull,
    ) -> Result<Self, BadOutline> {
        let limit = Vec2::splat(MAX_RADIUS as f32 + 1.0);
        if !points.iter().all(|point| point.abs().cmple(limit).all()) {
            return Err(BadOutline);
        }
        let outline = Self::unscanned(points, closed, cull);
        Ok(if outline.is_about_whole(tiling) {
            Self::whole_cell(tiling)
        } else {
            outline.scanned(tiling)
        })
    }

    /// It lacks its cells and its depths.
    fn unscanned(points: Vec<Vec2>, closed: bool, cull: Cull) -> Self {
        let [low, high] = extremes(points.iter().copied());
        let mut outline = Self {
            closed: closed && points.len() > 2,
            points,
            cull,
            is_full_cell: false,
            cells: Bitmap::default(),
            blocked: CellRect::EMPTY,
            lined: [false; 4],
            depths: Vec::new(),
            bounds: CellRect::new(
                (low - TOUCHING).floor().as_ivec2(),
                (high + TOUCHING).ceil().as_ivec2(),
            ),
        };
        if outline.area() < 0.0 {
            outline.points.reverse();
            outline.cull = cull.mirrored_if(true);
        }
        outline
    }

    fn is_about_whole(&self, tiling: Tiling) -> bool {
        let [low, high] = extremes(self.points.iter().copied());
        self.closed
            && if tiling.is_square() {
                low.abs_diff_eq(Vec2::ZERO, FULL_SLACK)
                    && high.abs_diff_eq(Vec2::ONE, FULL_SLACK)
                    && self.area() >= (high - low).element_product() - FULL_SLACK
            } else {
                let is_inside = |point: &Vec2| {
                    tiling
                        .slabs()
                        .iter()
                        .all(|it| it.dot(point - 0.5).abs() <= 1.0 + 2.0 * FULL_SLACK)
                };
                self.points.iter().all(is_inside) && self.area() >= 1.0 - 2.0 * FULL_SLACK
            }
    }

    fn scanned(mut self, tiling: Tiling) -> Self {
        self.find_cells(tiling);
        if tiling.is_square() {
            self.lined = self.find_lined_sides();
        }
        self.depths = self
            .edges()
            .map(|edge| self.depth_behind(tiling, edge))
            .collect();
        self
    }

    /// Whether it blocks no cell but its anchor, and lies among that one's neighbours.
    #[inline]
    pub(crate) fn keeps_to_anchor(&self) -> bool {
        !self.blocks_other_than(IVec2::ZERO)
            && CellRect::of_cell(IVec2::ZERO)
                .grown(1)
                .encloses(self.bounds)
    }

    /// Whether it is just the square of its anchor cell.
    pub fn is_full_cell(&self) -> bool {
        self.is_full_cell
    }

    /// The cells that it makes obstacles: those whose centre it covers or that it runs right across.
    pub fn cells(&self) -> impl Iterator<Item = IVec2> {
        self.cells.cells()
    }

    /// Whether `cell` is one of [`Self::cells`].
    pub(crate) fn blocks(&self, cell: IVec2) -> bool {
        self.cells.contains(cell)
    }

    /// Whether [`Self::cells`] holds any but `cell`.
    pub(crate) fn blocks_other_than(&self, cell: IVec2) -> bool {
        !CellRect::of_cell(cell).encloses(self.blocked)
    }

    /// For a sliver, the steps from its anchor to the cells whose sides it runs along.
    pub(crate) fn lined_sides(&self) -> impl Iterator<Item = IVec2> {
        SIDES
            .into_iter()
            .zip(self.lined)
            .filter(|it| it.1)
            .map(|it| it.0)
    }

    /// Its cells in the chunks that `area` touches, when it lies at `anchor`.
    pub(crate) fn parts(&self, anchor: IVec2, area: CellRect) -> impl Iterator<Item = ChunkPart> {
        (self.cells).parts(anchor, area.intersection(self.blocked.moved(anchor)))
    }

    /// The cells that its points lie among.
    pub fn bounds(&self) -> CellRect {
        self.bounds
    }

    /// Its points, in cells from the top left of its anchor.
    pub fn corners(&self) -> &[Vec2] {
        &self.points
    }

    /// Its edges, in order. The inside is toward `(end − start).perp()`.
    pub fn edges(&self) -> impl Iterator<Item = (Vec2, Vec2)> {
        let ends = self.points.iter().cycle().skip(1);
        (self.points.iter().zip(ends))
            .take(self.points.len().saturating_sub(usize::from(!self.closed)))
            .map(|(&start, &end)| (start, end))
    }

    /// Whether `point` is inside. A line contains nothing.
    pub fn contains(&self, point: Vec2) -> bool {
        let crossings = crossings(self.edges(), 0, point.y).filter(|&x| x > point.x);
        self.closed && crossings.count() % 2 == 1
    }

    /// Whether it has an inside.
    pub fn is_closed(&self) -> bool {
        self.closed
    }

    /// Which of [`Self::edges`] let light pass.
    pub fn cull(&self) -> Cull {
        self.cull
    }

    /// Whether it has an inside that is lit as a wall is, and not as the ground.
    pub(crate) fn is_solid(&self) -> bool {
        self.closed && self.cull != Cull::CounterClockwise
    }

    /// For each edge, how thick it is behind that edge, up to a cell.
    pub(crate) fn depths(&self) -> &[f32] {
        &self.depths
    }

    /// Twice its area over its perimeter, which is the width of a long strip, however that bends.
    pub(crate) fn thickness(&self) -> f32 {
        let perimeter: f32 = self.edges().map(|(start, end)| start.distance(end)).sum();
        2.0 * self.area().abs() * f32::from(self.closed) / perimeter.max(f32::MIN_POSITIVE)
    }

    fn depth_behind(&self, tiling: Tiling, (start, end): (Vec2, Vec2)) -> f32 {
        let metric = tiling.metric();
        let inward = (metric * (end - start)).normalize_or_zero().perp() * f32::from(self.closed);
        // Spread over the points, so that a huge polygon does not cost their square.
        let points = self.points.iter().step_by(self.points.len() / 64 + 1);
        let deepest = points
            .map(|&it| inward.dot(metric * (it - start)))
            .fold(0.0, f32::max);
        (deepest.min(if tiling.is_square() { 1.0 } else { AXIAL_DEPTH }) * 256.0).round() / 256.0
    }

    fn area(&self) -> f32 {
        self.edges().map(|(a, b)| a.perp_dot(b)).sum::<f32>() / 2.0
    }

    /// Scans each line of neighbouring cells, a little to either side of their centres.
    fn find_cells(&mut self, tiling: Tiling) {
        self.cells.reset(self.bounds);
        let (mut nearby, mut found) = (Vec::new(), Vec::new());
        let (slack, scans) = if tiling.is_square() {
            (SLACK, 2)
        } else {
            (AXIAL_SLACK, 3)
        };
        for scan in [Scan::Rows, Scan::Columns, Scan::Diagonals]
            .into_iter()
            .take(scans)
        {
            let [low, high] = extremes(self.points.iter().map(|&it| scan.of(it))).map(|it| it.y);
            for (line, count) in (low.floor() as i32..high.ceil() as i32).zip(0..) {
                let side = line as f32;
                if count % CHUNK_SIDE == 0 {
                    // Each line then costs the edges near it, and not all those of a large outline.
                    nearby.clear();
                    nearby.extend(
                        (self.edges().map(|(a, b)| (scan.of(a), scan.of(b)))).filter(|(a, b)| {
                            a.y.max(b.y) >= side && a.y.min(b.y) <= side + CHUNK_SIDE as f32
                        }),
                    );
                }
                let runs_across = low <= side + slack && high >= side + 1.0 - slack;
                for level in [side + 0.5 - TOUCHING, side + 0.5 + TOUCHING] {
                    found.clear();
                    found.extend(crossings(nearby.iter().copied(), 0, level));
                    found.sort_by(f32::total_cmp);
                    for inside in found.chunks(1 + usize::from(self.closed)) {
                        if let Some(ends) =
                            covered(inside[0], inside[inside.len() - 1], runs_across)
                        {
                            self.add_run(scan, line, ends);
                        }
                    }
                }
            }
        }
    }

    /// None, unless it blocks just its anchor cell, and only by thin strips that touch that cell's sides.
    fn find_lined_sides(&self) -> [bool; 4] {
        let mut lined = [false; 4];
        for along in (0..2).filter(|_| self.blocked == CellRect::of_cell(IVec2::ZERO)) {
            let mut found: Vec<_> = crossings(self.edges(), along, 0.5 + TOUCHING).collect();
            found.sort_by(f32::total_cmp);
            for inside in found.chunks(1 + usize::from(self.closed)) {
                let (from, to) = (inside[0], inside[inside.len() - 1]);
                if from <= SLACK && to <= THICKEST_SLIVER {
                    lined[along + 2] = true;
                } else if to >= 1.0 - SLACK && from >= 1.0 - THICKEST_SLIVER {
                    lined[along] = true;
                } else {
                    return [false; 4];
                }
            }
        }
        lined
    }

    fn add_run(&mut self, scan: Scan, line: i32, ends: [i32; 2]) {
        let [first, last] = ends.map(|place| CellRect::of_cell(scan.cell_at(line, place)));
        self.blocked = self.blocked.union(first).union(last);
        if scan == Scan::Rows {
            self.cells.fill(first.union(last));
        } else {
            // The rows have covered all between the ends of another line's run.
            self.cells.fill(first);
            self.cells.fill(last);
        }
    }
}

/// The lines of cells that an outline is scanned along.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Scan {
    Rows,
    Columns,
    /// The third direction of six-sided cells.
    Diagonals,
}

impl Scan {
    /// Where `point` is along the lines, and across them.
    fn of(self, point: Vec2) -> Vec2 {
        match self {
            Self::Rows => point,
            Self::Columns => Vec2::new(point.y, point.x),
            Self::Diagonals => Vec2::new(point.y, point.x + point.y - 0.5),
        }
    }

    fn cell_at(self, line: i32, place: i32) -> IVec2 {
        match self {
            Self::Rows => IVec2::new(place, line),
            Self::Columns => IVec2::new(line, place),
            Self::Diagonals => IVec2::new(line - place, place),
        }
    }
}

/// The least and the greatest coordinates of `points`.
fn extremes(points: impl Iterator<Item = Vec2>) -> [Vec2; 2] {
    points
        .map(|it| [it; 2])
        .reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
        .unwrap_or_default()
}

/// Where `edges` cross the line that runs along axis `along` at `level` on the other axis.
fn crossings(
    edges: impl Iterator<Item = (Vec2, Vec2)>,
    along: usize,
    level: f32,
) -> impl Iterator<Item = f32> {
    let across = 1 - along;
    edges
        .filter(move |(a, b)| (a[across] <= level) != (b[across] <= level))
        .map(move |(a, b)| a.lerp(b, (level - a[across]) / (b[across] - a[across]))[along])
}

/// The first and the last cell of a line that a span of it makes obstacles. A wall that
/// `runs_across` the line takes one cell, however thin it is.
fn covered(from: f32, to: f32, runs_across: bool) -> Option<[i32; 2]> {
    let first = (from - 0.5 - 2.0 * TOUCHING).ceil() as i32;
    let last = (to - 0.5 + 2.0 * TOUCHING).floor() as i32;
    if first <= last {
        return Some([first, last]);
    }
    // A wall on the border of two cells goes to the one nearer the anchor.
    let middle = from.midpoint(to);
    runs_across.then_some([(middle - TOUCHING.copysign(middle - 0.5)).floor() as i32; 2])
}

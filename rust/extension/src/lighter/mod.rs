//! The `TileLighter` node's properties, which the bindings need in one file. Its methods have a file
//! for each topic.

mod access;
mod drawing;
mod flood;
mod floors;
mod fog;
mod grid;
mod height;
mod item_rules;
mod layers;
mod lifecycle;
mod lights;
mod materials;
mod minimaps;
mod queries;
mod snapshots;
mod teams;
mod warnings;

use std::num::NonZero;
use std::sync::Arc;

use godot::classes::TileMapLayer;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use tile_lighter_core::bounce::BounceRules;
use tile_lighter_core::flood::FloodRules;
use tile_lighter_core::fog::Team;
use tile_lighter_core::grid::ChunkSet;
use tile_lighter_core::light::Overlap;
use tile_lighter_core::limits::{MAX_BOUNCE_DISTANCE, MAX_HEIGHT, MAX_WALL_DEPTH, check_number};
use tile_lighter_core::obstacles::Faces;
use tile_lighter_core::picture::{Blend, Detail, MAX_BRIGHTNESS};
use tile_lighter_core::sight::WallShape;

use crate::Few;
use crate::draw::{Fills, FloorTiles, FogTexture, Materials, ViewLayers};
use crate::input::{
    ANY_VALUE, check_choice, check_color, check_integer, check_mask, check_team, rgb,
};
use crate::tiles::ShapeSource;
use crate::tree;
use crate::world::{Senses, World};

const DEFAULT_AMBIENT: Color = Color::from_rgb(0.15, 0.15, 0.15);
const DEFAULT_INDOORS: Color = Color::from_rgb(0.1, 0.1, 0.1);
pub const DEFAULT_CELL_SIZE: i32 = 16;

/// Lights a tile map, and answers what is lit and what is in sight.
///
/// Put it beside your TileMapLayers and add TileLight nodes. The level turns dark, the lights cast
/// shadows from the tiles and from LightOccluder2D nodes, and edits to the tiles are followed.
///
/// A cell is numbered as by the layer's `local_to_map`, within ±1,000,000. Lengths are in cells, up
/// to 1,024. A call with a value out of range logs an error and changes nothing.
#[derive(GodotClass)]
#[class(init, tool, base = Node2D)]
#[allow(clippy::struct_excessive_bools, reason = "each is a property")]
pub struct TileLighter {
    /// The light that every cell has. Alpha is ignored. Under `follow_item_rules`, a visible CanvasModulate
    /// takes its place.
    #[export(color_no_alpha)]
    #[var(set)]
    #[init(val = DEFAULT_AMBIENT)]
    ambient_color: Color,

    /// How finely light is drawn: one of the `STYLE_` constants.
    #[export(enum = (Cells, Smooth, Pixels))]
    #[var(set)]
    style: i64,

    /// The share of their light that floors and walls give back, in their own colour. It spills through doorways
    /// and fills shadows. A tile's colour is its picture's mean, or its `light_albedo` custom data.
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(set)]
    bounce: f64,

    /// How far that light spreads along each axis, in whole cells.
    #[export(range = (0.0, 32.0, 1.0, suffix = "cells"))]
    #[var(set)]
    #[init(val = BounceRules::default().distance.into())]
    bounce_distance: f64,

    /// Whether the editor shows the light.
    #[export]
    #[var(set)]
    #[init(val = true)]
    preview: bool,

    /// How light meets the scene: one of the `BLEND_` constants.
    #[export_group(name = "Blending")]
    #[export(enum = (Multiply, Material, Over))]
    #[var(set)]
    blend_mode: i64,

    /// How lights that fall on one place combine: one of the `OVERLAP_` constants.
    #[export(enum = (Add, Screen, Max))]
    #[var(set)]
    overlap: i64,

    /// Items with a lower z index are lit, wherever the lighter is in the tree. Others stay as they are.
    #[export(range = (-4096.0, 4096.0))]
    #[var(set)]
    #[init(val = 1000)]
    overlay_z_index: i64,

    /// Under `BLEND_MULTIPLY`, whether items take light as they would from Godot's own lights: unshaded
    /// ones none, and others by their light mask and their CanvasLayer. While the canvas holds any such
    /// item it is drawn once more. If off, everything beneath the overlay is multiplied by the light.
    #[export]
    #[var(set)]
    #[init(val = true)]
    follow_item_rules: bool,

    /// The lowest CanvasLayer that is lit with the lighter's own. Those below, as a ParallaxBackground is,
    /// stay as they are.
    #[export(range = (-512.0, 512.0, or_greater, or_less))]
    #[var(set)]
    range_layer_min: i64,

    /// Where drawn light stops. Above 1, bright light makes things lighter than their own colour.
    #[export_group(name = "Art")]
    #[export(range = (0.0, 4.0, 0.01, or_greater))]
    #[var(set)]
    #[init(val = 1.0)]
    max_brightness: f64,

    /// Whether light past `max_brightness` is dimmed as a whole, so that a bright orange light stays orange.
    /// If off, each channel stops by itself, and bright light turns white.
    #[export]
    #[var(set)]
    #[init(val = true)]
    keep_hue: bool,

    /// If above 0, light is drawn in squares of this many global pixels, to match pixel art.
    #[export(range = (0.0, 16.0, 0.25, or_greater, suffix = "px"))]
    #[var(set)]
    texel_size: f64,

    /// If above 0, light is drawn in this many steps from dark to full brightness.
    #[export(range = (0.0, 32.0, or_greater))]
    #[var(set)]
    bands: i64,

    /// How the art shows the height of walls: one of the `FACES_` constants. A face takes the light and the
    /// fog of the ground at its foot.
    #[export_group(name = "Height")]
    #[export(enum = (None, Inside, Above))]
    #[var(set)]
    wall_faces: i64,

    /// How tall obstacles stand, unless they have a height of their own. On screen a cell of height is as tall
    /// as a tile.
    #[export(range = (0.0, 16.0, 0.05, suffix = "cells"))]
    #[var(set)]
    #[init(val = 1.0)]
    wall_height: f64,

    /// The ambient light of the cells that are indoors.
    #[export(color_no_alpha)]
    #[var(set)]
    #[init(val = DEFAULT_INDOORS)]
    indoor_color: Color,

    /// Under `follow_item_rules`, an item is a roof if its light mask has one of these bits. It takes the
    /// ambient light of outdoors and the sun with no shadows, and no other light.
    #[export(flags_2d_render)]
    #[var(set)]
    roof_mask: i64,

    /// The flood level that is full brightness. The sky has this level.
    #[export_group(name = "Flood")]
    #[export(range = (1.0, 255.0))]
    #[var(set)]
    #[init(val = FloodRules::default().levels.into())]
    flood_levels: i64,

    /// If above 0, flood light sinks into obstacles, and loses this many levels in each.
    #[export(range = (0.0, 16.0, or_greater))]
    #[var(set)]
    flood_wall_cost: i64,

    /// The light of the sky, which falls down each column to its topmost obstacle and floods on from
    /// there. Black is no sky. Changing it floods nothing again.
    #[export(color_no_alpha)]
    #[var(set)]
    #[init(val = Color::BLACK)]
    sky_color: Color,

    /// The lighter of the next floor up. Flood light steps between a cell and the same cell there, where that
    /// one's floor is open. A link that would close a circle is refused.
    #[export_group(name = "Floors")]
    #[export]
    #[var(get, set)]
    floor_above: PhantomVar<Option<Gd<TileLighter>>>,

    /// Whether every cell is open to the floor below, as in a block world. If off, only those are that have the
    /// custom data `open_floor`, or were opened by `set_floor_open`.
    #[export]
    #[var(set)]
    open_floor: bool,

    /// Whether all that no TileViewer sees is hidden: wholly if it was never seen, and else dimmed.
    #[export_group(name = "Fog")]
    #[export]
    #[var(set)]
    fog_of_war: bool,

    /// What remembered cells are drawn with, in place of their light.
    #[export(color_no_alpha)]
    #[var(set)]
    #[init(val = Color::from_rgb(0.12, 0.13, 0.2))]
    remembered_color: Color,

    /// What cells that were never seen are painted with.
    #[export(color_no_alpha)]
    #[var(set)]
    #[init(val = Color::BLACK)]
    unseen_color: Color,

    /// The team whose fog is drawn, by which sensors are seen, and that a call means when it names none.
    #[export(range = (0.0, 255.0))]
    #[var(set)]
    team: i64,

    /// Whether the editor shows the fog.
    #[export]
    #[var(set)]
    preview_fog: bool,

    /// The layers whose tiles block light. If empty: the parent if it is a layer, and else every
    /// layer under the parent that is not under a parallax node. The first of this list gives the grid.
    #[export_group(name = "Obstacles")]
    #[export]
    #[var(get, set)]
    tile_layers: PhantomVar<Array<Option<Gd<TileMapLayer>>>>,

    /// Which shapes of a tile block light: one of the `SOURCE_` constants.
    #[export(enum = (Auto, Occlusion, Collision, AnyTile, None))]
    #[var(set)]
    obstacle_source: i64,

    /// Where collision polygons block light, only those on these collision layers do. Leave out the
    /// layer of water or of pits.
    #[export(flags_2d_physics)]
    #[var(set)]
    #[init(val = u32::MAX.into())]
    physics_mask: i64,

    /// Occluders and occlusion layers block sight and flood light if their light mask has one of these
    /// bits. Collision polygons have mask 1.
    #[export(flags_2d_render)]
    #[var(set)]
    #[init(val = 1)]
    sight_mask: i64,

    /// Whether tile edits are found with no call. If off, call `refresh_tiles` after them.
    #[export]
    #[var(set)]
    #[init(val = true)]
    follow_tiles: bool,

    /// Whether the obstacles that face a light are lit, and those that face a viewer are seen.
    #[export]
    #[var(set)]
    #[init(val = true)]
    light_walls: bool,

    /// How far light and sight sink into those, never out of the far side. Cell light rounds it up. Flood
    /// light has `flood_wall_cost` instead.
    #[export(range = (0.0, 8.0, 0.05, suffix = "cells"))]
    #[var(set)]
    #[init(val = 1.0)]
    wall_depth: f64,

    /// The part of its cell that an obstacle blocks, for sight and for the light of cells: one of the `WALLS_` constants.
    /// Six-sided cells always block as hexagons.
    #[export(enum = (Square, Bevelled))]
    #[var(set)]
    wall_shape: i64,

    /// Whether light and sight pass between two square obstacles that meet at a corner.
    #[export]
    #[var(set)]
    diagonal_gaps: bool,

    /// The side of a cell when there is no tile layer.
    #[export(range = (1.0, 256.0, or_greater, suffix = "px"))]
    #[var(set)]
    #[init(val = DEFAULT_CELL_SIZE.into())]
    cell_size: i64,

    /// The most threads that thousands of lights are spread over. 0 is one for each core. The light
    /// is the same for any number.
    #[export_group(name = "Speed")]
    #[export(range = (0.0, 64.0))]
    #[var(set)]
    max_threads: i64,

    /// The size at which the Pixels style works out its light, as a share of the view's. 1 gives the
    /// sharpest shadows, and costs the GPU most. 0 chooses about one texel for each pixel of the art,
    /// and half the view's size where that is less in a large view. A `texel_size` takes its place.
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(set)]
    light_scale: f64,

    #[init(val = World::new(base.to_init_gd(), rgb(DEFAULT_AMBIENT), rgb(DEFAULT_INDOORS), DEFAULT_CELL_SIZE, TileLighter::borrow_worlds))]
    world: World,
    fills: Fills,
    senses: Senses,
    materials: Materials,
    drawing: Option<drawing::Drawing>,
    /// Its tiles as it last claimed them, while it is shown over a lower floor.
    floor_tiles: Option<Arc<FloorTiles>>,
    /// The CanvasModulate whose darkness the overlay is bringing.
    darkness: Option<InstanceId>,
    /// The version of the fog that `fog_changed` has told of, and the lighter's team then.
    signalled_fog: Option<(u64, i64)>,
    /// While that signal is emitted, the cells that it tells each team of.
    signalled_cells: Option<Few<(Team, ChunkSet)>>,
    /// Each with its team, unless that is the lighter's own.
    fog_textures: Vec<(Option<Team>, FogTexture)>,
    viewport_teams: FxHashMap<InstanceId, Team>,
    view_layers: ViewLayers,
    shown_warnings: PackedStringArray,
    base: Base<Node2D>,
}

impl TileLighter {
    const STYLES: [(&str, Detail); 3] = [
        ("STYLE_CELLS", Detail::Blocks(1)),
        ("STYLE_SMOOTH", Detail::Smooth),
        ("STYLE_PIXELS", Detail::Pixels),
    ];
    const BLENDS: [(&str, Blend); 3] = [
        ("BLEND_MULTIPLY", Blend::Multiply),
        ("BLEND_MATERIAL", Blend::Material),
        ("BLEND_OVER", Blend::Over),
    ];
}

#[godot_api]
impl TileLighter {
    /// Each cell has one flat colour.
    #[constant]
    const STYLE_CELLS: i64 = 0;
    /// Cell light, blended between cells and never through a wall.
    #[constant]
    const STYLE_SMOOTH: i64 = 1;
    /// Light and shadow for each pixel, from the lights' exact positions and the obstacles' real shapes.
    #[constant]
    pub const STYLE_PIXELS: i64 = 2;

    /// Multiplies what is beneath `overlay_z_index` by the light. See `follow_item_rules`.
    #[constant]
    const BLEND_MULTIPLY: i64 = 0;
    /// Lights only the items that have a TileLitMaterial or its shader include.
    #[constant]
    const BLEND_MATERIAL: i64 = 1;
    /// Paints the light over the scene, with its brightness as alpha. Nothing is darkened.
    #[constant]
    const BLEND_OVER: i64 = 2;

    /// The art is flat, or a side view.
    #[constant]
    const FACES_NONE: i64 = 0;
    /// The lowest `wall_height` rows of each solid are its front face, and the rest is its top, as in most
    /// three-quarter art.
    #[constant]
    const FACES_INSIDE: i64 = 1;
    /// The polygons are footprints, and the art stands `wall_height` above them, as isometric walls do.
    #[constant]
    const FACES_ABOVE: i64 = 2;

    /// An obstacle blocks all its square, so a diagonal wall is tight.
    #[constant]
    const WALLS_SQUARE: i64 = 0;
    /// An obstacle blocks the diamond inside its square, as in most roguelikes. There are no blind corners, and sight
    /// passes diagonal walls.
    #[constant]
    const WALLS_BEVELLED: i64 = 1;

    /// Lights add up.
    #[constant]
    const OVERLAP_ADD: i64 = 0;
    /// `1 − Π(1 − light)`, which never blows out.
    #[constant]
    const OVERLAP_SCREEN: i64 = 1;
    /// The brightest light wins, in each channel.
    #[constant]
    const OVERLAP_MAX: i64 = 2;

    /// Occlusion polygons if the TileSet has an occlusion layer, and else collision polygons.
    #[constant]
    const SOURCE_AUTO: i64 = 0;
    /// Occlusion polygons.
    #[constant]
    pub const SOURCE_OCCLUSION: i64 = 1;
    /// Collision polygons, but not one-way ones.
    #[constant]
    const SOURCE_COLLISION: i64 = 2;
    /// Every tile blocks its whole cell.
    #[constant]
    const SOURCE_ANY_TILE: i64 = 3;
    /// No tile blocks. The layers still give the grid, the filters and the glows.
    #[constant]
    const SOURCE_NONE: i64 = 4;

    /// No viewer has seen the cell.
    #[constant]
    const CELL_UNSEEN: i64 = 0;
    /// The cell was seen or revealed before.
    #[constant]
    const CELL_REMEMBERED: i64 = 1;
    /// A viewer sees the cell now.
    #[constant]
    const CELL_VISIBLE: i64 = 2;

    /// The visibility of some cell has changed, for some team. It comes at most once a frame, after `_process`, timers and
    /// tweens, and also while the lighter is paused.
    #[signal]
    fn fog_changed();

    #[func]
    fn set_ambient_color(&mut self, color: Color) {
        let check = check_color(color);
        if self.accepts("ambient_color", check, |it, ambient| {
            it.set_own_ambient(ambient);
        }) {
            self.ambient_color = color;
        }
    }

    #[func]
    fn set_style(&mut self, style: i64) {
        let check = check_choice(style, &Self::STYLES);
        if self.accepts_look("style", check) {
            self.style = style;
        }
    }

    #[func]
    fn set_bounce(&mut self, share: f64) {
        if self.accepts(
            "bounce",
            check_number("the share", share, 1.0),
            |it, share| it.edit_bounce(|rules| rules.share = share),
        ) {
            self.bounce = share;
        }
    }

    #[func]
    fn set_bounce_distance(&mut self, distance: f64) {
        let check = check_number("the distance", distance, MAX_BOUNCE_DISTANCE as f32);
        if self.accepts("bounce_distance", check, |it, cells| {
            it.edit_bounce(|rules| rules.distance = cells as i32)
        }) {
            self.bounce_distance = distance;
        }
    }

    #[func]
    fn set_preview(&mut self, preview: bool) {
        if self.accepts_look("preview", ANY_VALUE) {
            self.preview = preview;
        }
    }

    #[func]
    fn set_blend_mode(&mut self, mode: i64) {
        let check = check_choice(mode, &Self::BLENDS);
        let takes_darkness = self.follow_item_rules && mode == Self::BLEND_MULTIPLY;
        if self.accepts("blend_mode", check, |it, _| {
            it.set_takes_darkness(takes_darkness)
        }) {
            self.blend_mode = mode;
        }
    }

    #[func]
    fn set_follow_item_rules(&mut self, follow: bool) {
        let takes_darkness = follow && self.blend_mode == Self::BLEND_MULTIPLY;
        if self.accepts("follow_item_rules", ANY_VALUE, |it, ()| {
            it.set_takes_darkness(takes_darkness)
        }) {
            self.follow_item_rules = follow;
        }
    }

    #[func]
    fn set_range_layer_min(&mut self, layer: i64) {
        if self.accepts_look(
            "range_layer_min",
            check_integer("the layer", layer, i32::MIN, i32::MAX),
        ) {
            self.range_layer_min = layer;
        }
    }

    #[func]
    fn set_overlap(&mut self, overlap: i64) {
        let options = [
            ("OVERLAP_ADD", Overlap::Add),
            ("OVERLAP_SCREEN", Overlap::Screen),
            ("OVERLAP_MAX", Overlap::Max),
        ];
        let check = check_choice(overlap, &options);
        if self.accepts("overlap", check, |it, chosen| {
            it.scene().set_overlap(chosen)
        }) {
            self.overlap = overlap;
        }
    }

    #[func]
    fn set_overlay_z_index(&mut self, z_index: i64) {
        let check = check_integer("the value", z_index, -4096, 4096);
        if self.accepts_look("overlay_z_index", check) {
            self.overlay_z_index = z_index;
        }
    }

    #[func]
    fn set_max_brightness(&mut self, brightness: f64) {
        let check = check_number("the value", brightness, MAX_BRIGHTNESS);
        if self.accepts_look("max_brightness", check) {
            self.max_brightness = brightness;
        }
    }

    #[func]
    fn set_keep_hue(&mut self, keep: bool) {
        if self.accepts_look("keep_hue", ANY_VALUE) {
            self.keep_hue = keep;
        }
    }

    #[func]
    fn set_texel_size(&mut self, size: f64) {
        let check = check_number("the size", size, 1024.0);
        if self.accepts_look("texel_size", check) {
            self.texel_size = size;
        }
    }

    #[func]
    fn set_bands(&mut self, bands: i64) {
        let check = check_integer("the value", bands, 0, 256);
        if self.accepts_look("bands", check) {
            self.bands = bands;
        }
    }

    #[func]
    fn set_wall_faces(&mut self, faces: i64) {
        let options = [
            ("FACES_NONE", Faces::None),
            ("FACES_INSIDE", Faces::Inside),
            ("FACES_ABOVE", Faces::Above),
        ];
        if self.accepts("wall_faces", check_choice(faces, &options), |it, chosen| {
            it.edit_walls(|walls| walls.faces = chosen)
        }) {
            self.wall_faces = faces;
        }
    }

    #[func]
    fn set_wall_height(&mut self, height: f64) {
        let check = check_number("the height", height, MAX_HEIGHT);
        if self.accepts("wall_height", check, |it, cells| {
            it.edit_walls(|walls| walls.height = cells)
        }) {
            self.wall_height = height;
        }
    }

    #[func]
    fn set_indoor_color(&mut self, color: Color) {
        if self.accepts("indoor_color", check_color(color), |it, light| {
            it.scene().set_indoor_light(light)
        }) {
            self.indoor_color = color;
        }
    }

    #[func]
    fn set_roof_mask(&mut self, mask: i64) {
        if self.accepts_look("roof_mask", check_mask(mask)) {
            self.roof_mask = mask;
        }
    }

    #[func]
    fn set_flood_levels(&mut self, levels: i64) {
        let check = check_integer("the value", levels, 1, 255).map(|it| FloodRules {
            levels: it as u8,
            ..self.flood_rules()
        });
        if self.accepts("flood_levels", check, |it, rules| {
            it.scene().set_flood_rules(rules)
        }) {
            self.flood_levels = levels;
        }
    }

    #[func]
    fn set_flood_wall_cost(&mut self, cost: i64) {
        let check = check_integer("the cost", cost, 0, 255).map(|it| FloodRules {
            wall_cost: it as u8,
            ..self.flood_rules()
        });
        if self.accepts("flood_wall_cost", check, |it, rules| {
            it.scene().set_flood_rules(rules)
        }) {
            self.flood_wall_cost = cost;
        }
    }

    #[func]
    fn set_sky_color(&mut self, color: Color) {
        let check = check_color(color);
        if self.accepts("sky_color", check, |it, sky| it.scene().set_sky_color(sky)) {
            self.sky_color = color;
        }
    }

    #[func]
    fn get_floor_above(&self) -> Option<Gd<Self>> {
        Gd::try_from_instance_id(tree::floors::floor_above(self.base().instance_id())?).ok()
    }

    #[func]
    fn set_floor_above(&mut self, lighter: Option<Gd<Self>>) {
        let id = self.base().instance_id();
        self.edit("floor_above", |_| {
            tree::floors::set_floor_above(id, lighter.map(|it| it.instance_id()))
        });
    }

    #[func]
    fn set_open_floor(&mut self, is_open: bool) {
        if self.accepts("open_floor", ANY_VALUE, |it, ()| {
            it.scene().set_open_floor(is_open)
        }) {
            self.open_floor = is_open;
        }
    }

    #[func]
    fn set_fog_of_war(&mut self, is_on: bool) {
        if self.accepts_look("fog_of_war", ANY_VALUE) {
            self.fog_of_war = is_on;
        }
    }

    #[func]
    fn set_remembered_color(&mut self, color: Color) {
        let check = check_color(color);
        if self.accepts_look("remembered_color", check) {
            self.remembered_color = color;
        }
    }

    #[func]
    fn set_unseen_color(&mut self, color: Color) {
        if self.accepts_look("unseen_color", check_color(color)) {
            self.unseen_color = color;
        }
    }

    #[func]
    fn set_team(&mut self, team: i64) {
        if self.accepts_look("team", check_team(team)) {
            self.team = team;
        }
    }

    #[func]
    fn set_preview_fog(&mut self, is_on: bool) {
        if self.accepts_look("preview_fog", ANY_VALUE) {
            self.preview_fog = is_on;
        }
    }

    #[func]
    fn set_max_threads(&mut self, count: i64) {
        let check = check_integer("the count", count, 0, 64).map(|it| NonZero::new(it as usize));
        if self.accepts("max_threads", check, |it, most| {
            it.scene().set_threads(most)
        }) {
            self.max_threads = count;
        }
    }

    #[func]
    fn set_light_scale(&mut self, scale: f64) {
        let check = check_number("the scale", scale, 1.0);
        if self.accepts_look("light_scale", check) {
            self.light_scale = scale;
        }
    }

    #[func]
    fn get_tile_layers(&self) -> Array<Option<Gd<TileMapLayer>>> {
        self.world.listed_layers()
    }

    #[func]
    fn set_tile_layers(&mut self, layers: Array<Option<Gd<TileMapLayer>>>) {
        self.accepts("tile_layers", ANY_VALUE, |it, ()| it.set_layers(layers));
    }

    #[func]
    fn set_obstacle_source(&mut self, source: i64) {
        let options = [
            ("SOURCE_AUTO", ShapeSource::Auto),
            ("SOURCE_OCCLUSION", ShapeSource::Occlusion),
            ("SOURCE_COLLISION", ShapeSource::Collision),
            ("SOURCE_ANY_TILE", ShapeSource::AnyTile),
            ("SOURCE_NONE", ShapeSource::None),
        ];
        let check = check_choice(source, &options);
        if self.accepts("obstacle_source", check, |it, chosen| {
            it.edit_shape_rules(|rules| rules.source = chosen);
        }) {
            self.obstacle_source = source;
        }
    }

    #[func]
    fn set_physics_mask(&mut self, mask: i64) {
        if self.accepts("physics_mask", check_mask(mask), |it, bits| {
            it.edit_shape_rules(|rules| rules.physics_mask = bits);
        }) {
            self.physics_mask = mask;
        }
    }

    #[func]
    fn set_sight_mask(&mut self, mask: i64) {
        if self.accepts("sight_mask", check_mask(mask), |it, bits| {
            it.scene().obstacles_mut().set_sight_mask(bits);
        }) {
            self.sight_mask = mask;
        }
    }

    #[func]
    fn set_follow_tiles(&mut self, follow: bool) {
        if self.accepts("follow_tiles", ANY_VALUE, |it, ()| {
            it.set_follows_tiles(follow)
        }) {
            self.follow_tiles = follow;
        }
    }

    #[func]
    fn set_cell_size(&mut self, size: i64) {
        let check = check_integer("the size", size, 1, 1 << 16);
        if self.accepts("cell_size", check, |it, pixels| {
            it.set_cell_size(pixels);
        }) {
            self.cell_size = size;
        }
    }

    #[func]
    fn set_light_walls(&mut self, light_walls: bool) {
        if self.accepts("light_walls", ANY_VALUE, |it, ()| {
            it.edit_sight(|rules| rules.light_walls = light_walls)
        }) {
            self.light_walls = light_walls;
        }
    }

    #[func]
    fn set_wall_depth(&mut self, depth: f64) {
        let check = check_number("the depth", depth, MAX_WALL_DEPTH);
        if self.accepts("wall_depth", check, |it, cells| {
            it.scene().set_wall_depth(cells)
        }) {
            self.wall_depth = depth;
        }
    }

    #[func]
    fn set_wall_shape(&mut self, shape: i64) {
        let options = [
            ("WALLS_SQUARE", WallShape::Square),
            ("WALLS_BEVELLED", WallShape::Bevelled),
        ];
        if self.accepts("wall_shape", check_choice(shape, &options), |it, chosen| {
            it.edit_sight(|rules| rules.wall_shape = chosen)
        }) {
            self.wall_shape = shape;
        }
    }

    #[func]
    fn set_diagonal_gaps(&mut self, diagonal_gaps: bool) {
        if self.accepts("diagonal_gaps", ANY_VALUE, |it, ()| {
            it.edit_sight(|rules| rules.diagonal_gaps = diagonal_gaps)
        }) {
            self.diagonal_gaps = diagonal_gaps;
        }
    }

    fn flood_rules(&self) -> FloodRules {
        FloodRules {
            levels: self.flood_levels as u8,
            wall_cost: self.flood_wall_cost as u8,
        }
    }
}

//! Where each value lies in the textures and uniforms that shaders read. The shaders get these
//! constants from [`shader_include`], so the two sides cannot differ.
//!
//! A *table* is a texture of four half floats a texel, read as one long row. A channel holds a plain
//! number or a *word*: a whole number up to [`MAX_WORD`], kept exactly in the half float's bits. An
//! *address* is the index of a texel, as a low and a high word. Lengths are in cells.

use crate::{grid, light, obstacles};

macro_rules! shared_constants {
    ($($(#[doc = $doc:literal])+ $name:ident: $type:ty = $value:expr;)+) => {
        $($(#[doc = $doc])+ pub const $name: $type = $value;)+

        /// The text of `layout.gdshaderinc`, which has each constant with `TILE_` before its name.
        pub fn shader_include() -> String {
            let lines = [$(format!("#define TILE_{} {:?}\n", stringify!($name), $name)),+];
            "// Made from the core crate's picture/layout.rs, which explains these.\n".to_owned() + &lines.concat()
        }
    };
}

shared_constants! {
    // ---- Tables ----

    /// A table is 2 to this power texels wide.
    TABLE_WIDTH_BITS: usize = 11;
    /// The largest word. Words are the positive, normal half floats in order.
    MAX_WORD: usize = 0x7bff - 0x400;
    /// A 32-bit float that holds a word has that word plus this in its top 19 bits.
    WORD_BIAS: u32 = 113 << 10;
    /// The bits of an address that its low word holds.
    LOW_WORD_BITS: usize = 14;

    // ---- The cell table: layers with a texel for each cell of the frame, then outlines ----
    //   light, spread:  what lights add, as RGB; 1 if the cell is open, else 0
    //   sky, groups:    the same for just the sky, and for the lights of each group of item masks
    //   snapshots:      what they add, as RGB
    //   fog:            1 if visible; 1 if explored; 1 unless haze hides it from per-pixel sight
    //   outdoors:       1 if the cell is, else 0, as RGB; 1 if it is open
    //   cap:            the most that lights may add to the cell, as RGB
    //   walls:          a `FILLING_` word; the address of the cell's outline; a word with a bit for each
    //                   side that has a filled cell beyond it: left, top, right and bottom
    //   outline:        the winding number at `OUTLINE_START`, and a word that counts the edges; each
    //                   edge's start and end, from the cell's top left

    /// No obstacle lies in the cell.
    FILLING_NONE: usize = 0;
    /// A polygon covers some or all of it.
    FILLING_PART: usize = 1;
    /// It is a full obstacle cell.
    FILLING_WHOLE: usize = 2;
    /// A point of a cell that lies on no edge that a person would draw.
    OUTLINE_START_X: f32 = 0.472_656_25;
    /// See [`OUTLINE_START_X`].
    OUTLINE_START_Y: f32 = 0.542_968_75;

    /// How far a hexagon's tips stand out past the middle between two rows, in rows.
    HEXAGON_TIP: f32 = grid::HEXAGON_TIP;
    /// The distance between two rows of them.
    ROW_SPACING: f32 = grid::ROW_SPACING;
    /// A six-sided cell reaches less than this far past its square.
    CELL_OVERHANG: f64 = 0.3;

    // ---- The light table: a record for each light and viewer, then what those point to ----

    /// The texels of a record.
    LIGHT_TEXELS: usize = 12;
    /// Where its shadows are cast from. Words: the cell in the frame, plus [`CELL_BIAS`]; the place in that, in [`SOURCE_STEPS`].
    LIGHT_PLACE: usize = 0;
    /// Its colour; its radius.
    LIGHT_COLOR: usize = 1;
    /// The address of its edges in the list table; a word that counts its sectors; its source radius.
    LIGHT_EDGES: usize = 2;
    /// Its height; a viewer's least brightness; 1 if it is round and even with linear falloff from that place, and has black shadows; 1 if
    /// it casts shadows.
    LIGHT_TRAITS: usize = 3;
    /// The address of its shades; a word that counts them. Each has two texels, and the second ends with a
    /// `SHADE_` word.
    LIGHT_SHADES: usize = 4;
    /// A `FALLOFF_` word; a `SHAPE_` word; the inner radius.
    LIGHT_FALLOFF: usize = 5;
    /// The axes of the turn from the grid to its beam.
    LIGHT_AXES: usize = 6;
    /// The half angles at which its cone begins and is full, or −1 with no cone; the address of its
    /// falloff curve's samples, which lie four to a texel.
    LIGHT_CONE_AND_CURVE: usize = 7;
    /// Words: its cookie's slot; the cookie's width and height in pixels, or 0 with no cookie.
    LIGHT_COOKIE: usize = 8;
    /// From the light to where its shadows are cast from; 1 if some walls may be open to it alone; 1 if its
    /// shadows are lit.
    LIGHT_SHIFT: usize = 9;
    /// The centre of its shape in its beam's space; 1 if the shape lies in that space.
    LIGHT_STRETCH: usize = 10;
    /// Its colour where it is shaded; the index of its group of item masks.
    LIGHT_SHADOW_AND_GROUP: usize = 11;
    /// A round occluder: the centre from the light and the radius, in the metric, and the share of a ray's
    /// way at which that is as high as it is, or 0; the opacity and the smoothness.
    SHADE_ROUND: usize = 0;
    /// A rectangle of filter, or the square of a six-sided cell of it: two corners, from the light's cell; the density.
    SHADE_PANE: usize = 1;
    /// The far edge of a low obstacle: its start and end, from the light's cell; its height.
    SHADE_RIDGE: usize = 2;
    /// Keeps the cell of a light outside the frame from being negative.
    CELL_BIAS: i32 = 4096;
    /// The steps along each side of a cell on which a light can stand.
    SOURCE_STEPS: f32 = light::Source::STEPS;
    /// Linear falloff.
    FALLOFF_LINEAR: usize = 0;
    /// No falloff.
    FALLOFF_NONE: usize = 1;
    /// Smooth falloff.
    FALLOFF_SMOOTH: usize = 2;
    /// Falloff by a curve.
    FALLOFF_CURVE: usize = 3;
    /// The straight pieces of a curve.
    CURVE_STEPS: usize = light::Curve::STEPS;
    /// A round light.
    SHAPE_CIRCLE: usize = light::Shape::Circle as usize;
    /// A square light.
    SHAPE_SQUARE: usize = light::Shape::Square as usize;
    /// A light that counts steps among six-sided cells.
    SHAPE_HEXAGON: usize = light::Shape::Diamond as usize + 1;
    /// The side of a layer of the cookies' texture array. Each layer is cut into equal slots.
    COOKIE_LAYER_SIDE: i32 = light::Cookie::MAX_SIDE;

    // ---- The list table: which lights reach each block of cells, and each light's edges ----
    //   first texel:    the number of entries, as an address is written
    //   each block:     the index of its first entry, likewise; words that count its lights and the
    //                   viewers that follow them
    //   each entry:     the address of the light's record; then in the Pixels style the block's column
    //                   and row, and in the others the two bytes of a mask of the 4×4 cells around the
    //                   block's centre that the light sees
    //   each light:     for each sector, the index of its list's first word, counted from the first
    //                   sector, and a word for its length; for each edge, its start and end from the
    //                   light's cell, and a texel with its depth; the lists, as indices of edges

    /// The side of a block, in cells.
    BLOCK_SIDE: i32 = light::BLOCK_SIDE;
    /// A point must be this far behind an edge to be shaded by it.
    BEHIND: f32 = light::BEHIND;
    /// A wall takes its light from a point this far off its face.
    OFF_FACE: f32 = light::OFF_FACE;
    /// A face is dimmed where light comes in flatter than this slope.
    GRAZING: f32 = light::GRAZING;
    /// Light that can sink deeper than a cell is first tested this far from its face, for whether it is
    /// still in a cell with some filling.
    FIRST_SOLID_TEST: f32 = 0.75;
    /// And then in steps of this, which no cell fits between.
    SOLID_TEST_STEP: f32 = 0.5;

    // ---- The height table. One texture has those of all views, and addresses count from a view's own ----
    //   first texel:    the address of the round occluders; a word that counts them
    //   each cell:      the elevation that covers it wholly; the address of its outlines; a word that is 1 if it is
    //                   an obstacle. Then the address of its faces; words that count those and the outlines
    //   each outline:   as in the cell table, with its height as the third number of its first texel
    //   each face:      the start and end of its foot, from the cell's top left; its height, and 1 if it is
    //                   no face but a top of that height
    //   each round:     words for its cell, plus `CELL_BIAS`, and its place in that; the axes that make it a unit disc

    /// The texels of each cell.
    HEIGHT_CELL_TEXELS: usize = 2;
    /// A face takes the light of the ground this far below its foot, in units of height.
    FOOT: f32 = obstacles::FOOT;
    /// In cell light, a foot that lies in an obstacle cell moves on by this, at most twice.
    FOOT_STEP: f32 = obstacles::FOOT_STEP;
    /// A face is this much taller than its obstacle.
    FACE_SLACK: f32 = obstacles::FACE_SLACK;
    /// The art shows no faces.
    FACES_NONE: usize = obstacles::Faces::None as usize;
    /// They lie inside the obstacles' outlines.
    FACES_INSIDE: usize = obstacles::Faces::Inside as usize;
    /// Where cell light is tested against heights, from a cell's top left.
    PROBE_X: f32 = light::PROBE.x;
    /// See [`PROBE_X`].
    PROBE_Y: f32 = light::PROBE.y;

    // ---- The sun table, which has this for each sun ----
    //   each block:     the address of its entries; a word that counts them
    //   each entry:     the address of a ridge; a word that is 1 if it is a face that level light sinks in through
    //   each ridge:     its start and end, from a cell; words for that cell, plus `CELL_BIAS`; its height; its opacity

    /// The tallest that an obstacle can be.
    MAX_HEIGHT: f32 = crate::limits::MAX_HEIGHT;
    /// A ridge this near behind a point shades all its own height there.
    OWN_FACE: f32 = light::OWN_FACE;
    /// The height over which a shadow ends on a face.
    SHADOW_TOP_FADE: f32 = light::SHADOW_TOP_FADE;
    /// The most suns that are drawn. The uniform `suns` has this many rows for each:
    MAX_SUNS: usize = 4;
    /// See [`MAX_SUNS`].
    SUN_ROWS: usize = 3;
    /// Its colour; the index of its group of item masks.
    SUN_COLOR: usize = 0;
    /// Its heading; the length of shadow for each unit of height; the longest shadow.
    SUN_COURSE: usize = 1;
    /// How fast its shadows widen; their opacity; its elevation in radians; the address of its
    /// blocks, or −1 with no shadows.
    SUN_SHADOWS: usize = 2;

    // ---- The cull buffer, which a shader fills: 32 bits for each cell of each entry ----
    // An entry is 2×2 texels, which select the edges that shade each cell or are faces that light it. If
    // the frame has shades, 2×2 more lie below, which select those.

    /// The entries in a row of it.
    CULL_ROW_ENTRIES: usize = 1024;
    /// The low bits, which select. They are a mask with a bit for each group of the light's shades, or of
    /// the edges in the list of the cell's sector; or else they are indices.
    CULL_SELECTION_BITS: usize = 28;
    /// Each index is one more than that of an edge or shade of the light, in this many bits. 0 ends them.
    CULL_INDEX_BITS: usize = 9;
    /// The bit that is set if they are indices, as they are for the few that most cells have.
    CULL_INDICES_BIT: usize = 28;
    /// The bit that is set if the light may fall on open ground in the cell.
    CULL_GROUND_BIT: usize = 29;
    /// The bit that is set if it may sink into a wall there.
    CULL_FACES_BIT: usize = 30;
    /// The bit that is set unless it is round and even with linear falloff, and has black shadows.
    CULL_STYLED_BIT: usize = 31;

    // ---- The light buffer, which a shader fills: a rectangle for each plane of each view ----
    // Each cell has a square of texels of its own, so that no filter blends across a cell's side. A six-sided
    // cell is squeezed into its square. Light is
    // stored over the range, and nothing is negative, as some renderers give the buffer no floats.
    //
    // For normal maps, each of red, green and blue has the mean direction that it comes from, times the
    // light that has a direction. So a filter blends it as it does that light. The upward parts are the
    // alphas of the first three planes, and their RGB is:

    /// The light on a flat surface.
    PLANE_LIGHT: usize = 0;
    /// The directions' parts along the canvas's X, moved from ±1 to between 0 and 1.
    PLANE_TILT_X: usize = 1;
    /// The same along Y.
    PLANE_TILT_Y: usize = 2;
    /// The light that comes from no direction.
    PLANE_UNDIRECTED: usize = 3;
    /// How far the point is seen; how far it is explored.
    PLANE_FOG: usize = 4;
    /// The ambient light, if that is not the same everywhere.
    PLANE_AMBIENT: usize = 5;
    /// At the feet of faces: the light if no sun were shaded, and as alpha how high their shadows reach, over
    /// [`MAX_HEIGHT`].
    PLANE_SUNLIT: usize = 6;
    /// The first of those that have the light of each group of item masks, if there are several.
    PLANE_GROUPS: usize = 7;
    /// The most groups.
    MAX_GROUPS: usize = light::MaskGroups::MOST;
    /// The number of planes. In a uniform a vector has the top left texels of two, or −1 for none.
    PLANES: usize = PLANE_GROUPS + MAX_GROUPS;
    /// The rows of a uniform that they take.
    PLANE_ROWS: usize = PLANES.div_ceil(2);

    // ---- The rows of `frame`, the uniform of the two passes that draw a view's light ----

    /// The size of the frame in cells; the first of them that the buffer shows.
    FRAME_AREA: usize = 0;
    /// The addresses of the layers light, spread, snapshots and walls, or −1 for one that is absent.
    FRAME_LIGHT_LAYERS: usize = 1;
    /// Likewise the layers fog and cap; 1 if some viewer needs light to see.
    FRAME_FOG_LAYERS: usize = 2;
    /// The ambient light; the light that the buffer stores as 1.
    FRAME_TONE: usize = 3;
    /// How far cells are blended; how far per-pixel light replaces them; an `OVERLAP_` number; the most
    /// light that is stored.
    FRAME_STYLE: usize = 4;
    /// The axes from cells to the canvas, in cell widths.
    FRAME_METRIC: usize = 5;
    /// The address of the first entry, or −1 with no lists; 1 if a light has shades; the slots along a
    /// layer of cookies; the radius over which edges are blurred.
    FRAME_LISTS: usize = 6;
    /// The axes from cells to the squares that light is snapped to, or zeros.
    FRAME_SNAP_AXES: usize = 7;
    /// The origin of that transform; the origin of the one below.
    FRAME_ORIGINS: usize = 8;
    /// The axes of a transform that puts the centres of the cells in view within ±1.
    FRAME_VIEW_AXES: usize = 9;
    /// The buffer's texels along a cell's side; how many of them inside that side the first is sampled.
    FRAME_SAMPLING: usize = 10;
    /// The addresses of the layers of the sky and of the first group, or −1; the group that has the default
    /// item mask; how far light sinks into walls.
    FRAME_GROUPS: usize = 11;
    /// The most light that is shown; 1 if light past that keeps its hue.
    FRAME_LIMIT: usize = 12;
    /// What the sky adds, if it has no layer.
    FRAME_SKY: usize = 13;
    /// The ambient light indoors; the address of the layer of outdoors, or −1.
    FRAME_INDOORS: usize = 14;
    /// The address of the height table, or −1; the number of suns; how far their shadows count.
    FRAME_HEIGHTS: usize = 15;
    /// The shape of the cells, as [`crate::grid::Tiling::uniform`] gives it.
    FRAME_TILING: usize = 16;
    /// The first row of the planes.
    FRAME_PLANES: usize = 17;
    /// The number of rows.
    FRAME_ROWS: usize = FRAME_PLANES + PLANE_ROWS;
    /// Lights combine by `1 − Π(1 − light)`.
    OVERLAP_SCREEN: usize = light::Overlap::Screen as usize;
    /// The brightest light wins.
    OVERLAP_MAX: usize = light::Overlap::Max as usize;

    // ---- The rows of `tile_data`, the uniform of the overlay and the materials ----

    /// The ambient light; the most light that is shown.
    DATA_TONE: usize = 0;
    /// The bands; a `BLEND_` number; the number of views, which is
    /// 0 if materials do nothing; the light that the buffer stores as 1.
    DATA_MODE: usize = 1;
    /// What remembered cells are multiplied by; 1 if there is fog.
    DATA_FOG: usize = 2;
    /// The size of a texel of the light buffer, as a share of the whole; 1 if it has a full alpha channel.
    DATA_BUFFER: usize = 3;
    /// 1 if light past the most that is shown keeps its hue; an `OVERLAP_` number; 1 if the overlay spares what is unshaded.
    DATA_RULES: usize = 4;
    /// Where the art has a point that is one unit lower; a `FACES_` number; 1 if the style has only cell light.
    DATA_FACES: usize = 5;
    /// The light of roofs.
    DATA_ROOFS: usize = 6;
    /// As [`FRAME_TILING`].
    DATA_TILING: usize = 7;
    /// What cells that were never seen are drawn as.
    DATA_UNSEEN: usize = 8;
    /// The first row of the first view.
    DATA_VIEWS: usize = 9;
    /// The overlay multiplies by the light.
    BLEND_MULTIPLY: usize = super::Blend::Multiply as usize;
    /// The materials bring the light.
    BLEND_MATERIAL: usize = super::Blend::Material as usize;
    /// The overlay paints the light.
    BLEND_OVER: usize = super::Blend::Over as usize;
    /// The centre and half size of the box around a view, on the canvas.
    VIEW_BOX: usize = 0;
    /// Its size in pixels; the cells that the buffer has for it.
    VIEW_SIZE: usize = 1;
    /// The axes of the transform from the canvas to those cells or, if light is snapped, to its squares.
    VIEW_AXES: usize = 2;
    /// The origin of that transform; the origin of the one below.
    VIEW_ORIGINS: usize = 3;
    /// The axes of the transform from the squares back to cells, or zeros if light is not snapped.
    VIEW_SNAP_AXES: usize = 4;
    /// As [`FRAME_SAMPLING`]; how far normal maps count.
    VIEW_SAMPLING: usize = 5;
    /// The address of its height table, or −1; the width of that; the first of its cells that the buffer has.
    VIEW_HEIGHTS: usize = 6;
    /// The first row of its planes.
    VIEW_PLANES: usize = 7;
    /// The rows of a view.
    VIEW_ROWS: usize = VIEW_PLANES + PLANE_ROWS;
    /// The most viewports that a lighter draws in.
    MAX_VIEWS: usize = 16;
    /// The most lighters that one of them shares a canvas with at its own borders, itself included.
    MAX_TERRITORIES: usize = 32;
    /// The rows of the overlay's uniform `territories` for each of them:
    TERRITORY_ROWS: usize = 3;
    /// The axes of the transform from the canvas to pixels along its grid, from the centre of its rectangle.
    TERRITORY_AXES: usize = 0;
    /// The origin of that transform; half the rectangle's size.
    TERRITORY_BOX: usize = 1;
    /// For a floor that has only its tiles: the rectangle's size in cells; the address of their bits in the
    /// texture `floor_tiles`, which has 32 in a texel; 1. Otherwise zeros.
    TERRITORY_TILES: usize = 2;
    /// The most rows.
    DATA_ROWS: usize = DATA_VIEWS + MAX_VIEWS * VIEW_ROWS;
    /// Added to a point in cells, to settle one that is exactly between two cells or on a diagonal.
    NUDGE_X: f64 = 0.0002;
    /// See [`NUDGE_X`].
    NUDGE_Y: f64 = 0.0005;
}

// One view's tables. The core crate's picture/layout.rs says what they hold.

#include "table.gdshaderinc"
#include "tiling.gdshaderinc"
#include "tone.gdshaderinc"

uniform vec4 frame[TILE_FRAME_ROWS];
uniform sampler2D cell_table : filter_nearest, repeat_disable;
uniform sampler2D light_table : filter_nearest, repeat_disable;
uniform sampler2D list_table : filter_nearest, repeat_disable;

#define FRAME_SIZE ivec2(frame[TILE_FRAME_AREA].xy)
#define FIRST_SHOWN_CELL frame[TILE_FRAME_AREA].zw
#define LIGHT_LAYER int(frame[TILE_FRAME_LIGHT_LAYERS].x)
#define SPREAD_LAYER int(frame[TILE_FRAME_LIGHT_LAYERS].y)
#define SNAPSHOTS_LAYER int(frame[TILE_FRAME_LIGHT_LAYERS].z)
#define WALLS_LAYER int(frame[TILE_FRAME_LIGHT_LAYERS].w)
#define SKY_LAYER int(frame[TILE_FRAME_GROUPS].x)
#define FIRST_GROUP_LAYER int(frame[TILE_FRAME_GROUPS].y)
#define DEFAULT_GROUP int(frame[TILE_FRAME_GROUPS].z)
#define WALL_DEPTH frame[TILE_FRAME_GROUPS].w
#define MAX_BRIGHTNESS frame[TILE_FRAME_LIMIT].x
#define KEEPS_HUE (frame[TILE_FRAME_LIMIT].y > 0.0)
#define EVEN_SKY frame[TILE_FRAME_SKY]
#define INDOOR_LIGHT frame[TILE_FRAME_INDOORS].rgb
#define OUTDOORS_LAYER int(frame[TILE_FRAME_INDOORS].w)
#define HEIGHT_TABLE int(frame[TILE_FRAME_HEIGHTS].x)
#define SUN_COUNT min(int(frame[TILE_FRAME_HEIGHTS].y), TILE_MAX_SUNS)
#define SUN_SHADOW_SHARE frame[TILE_FRAME_HEIGHTS].z
#define FOG_LAYER int(frame[TILE_FRAME_FOG_LAYERS].x)
#define CAP_LAYER int(frame[TILE_FRAME_FOG_LAYERS].y)
#define VIEWERS_NEED_LIGHT (frame[TILE_FRAME_FOG_LAYERS].z > 0.0)
#define AMBIENT frame[TILE_FRAME_TONE].rgb
#define RANGE frame[TILE_FRAME_TONE].a
#define SMOOTH_SHARE frame[TILE_FRAME_STYLE].x
#define PIXEL_SHARE frame[TILE_FRAME_STYLE].y
#define OVERLAP int(frame[TILE_FRAME_STYLE].z)
#define CEILING frame[TILE_FRAME_STYLE].w
#define TILING frame[TILE_FRAME_TILING].xyz
#define IS_SIX_SIDED TILE_IS_SIX_SIDED(TILING)
#define METRIC as_matrix(frame[TILE_FRAME_METRIC])
#define FIRST_ENTRY int(frame[TILE_FRAME_LISTS].x)
#define HAS_SHADES (frame[TILE_FRAME_LISTS].y > 0.0)
#define COOKIE_SLOTS_A_SIDE frame[TILE_FRAME_LISTS].z
#define BLUR frame[TILE_FRAME_LISTS].w
#define CELL_TEXELS frame[TILE_FRAME_SAMPLING].x
#define INSET frame[TILE_FRAME_SAMPLING].y

mat2 as_matrix(vec4 axes) {
	return mat2(axes.xy, axes.zw);
}

// Some drivers turn `values[index]` into a store and a load for each pixel.
float channel(vec4 values, int index) {
	vec2 two = (index & 2) == 0 ? values.xy : values.zw;
	return (index & 1) == 0 ? two.x : two.y;
}

vec4 read_cells(int address) {
	return texelFetch(cell_table, tile_texel_at(address), 0);
}

vec4 read_lights(int address) {
	return texelFetch(light_table, tile_texel_at(address), 0);
}

vec4 read_lists(int address) {
	return texelFetch(list_table, tile_texel_at(address), 0);
}

vec4 read_layer(int layer, ivec2 cell) {
	ivec2 held = clamp(cell, ivec2(0), FRAME_SIZE - 1);
	return read_cells(layer + held.y * FRAME_SIZE.x + held.x);
}

bool is_in_view(ivec2 cell) {
	vec2 place = abs(as_matrix(frame[TILE_FRAME_VIEW_AXES]) * (vec2(cell) + 0.5) + frame[TILE_FRAME_ORIGINS].zw);
	return max(place.x, place.y) <= 1.0;
}

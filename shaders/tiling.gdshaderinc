// Six-sided cells. The core crate's grid/tiling.rs explains them, and has the same formulas. A `tiling` is what its
// `Tiling::uniform` gives. The lighter defines TILE_ONLY_SQUARES for its own shaders on any other grid.

#include "layout.gdshaderinc"

#ifdef TILE_ONLY_SQUARES
#define TILE_IS_SIX_SIDED(tiling) false
#else
#define TILE_IS_SIX_SIDED(tiling) (tiling.x > 0.0)
#endif

// From an offset on the grid to a plane in which every step is 1 long, and angles are true.
vec2 tile_on_plane(vec3 tiling, vec2 offset) {
	return TILE_IS_SIX_SIDED(tiling) ? vec2(offset.x + 0.5 * offset.y, TILE_ROW_SPACING * offset.y) : offset;
}

vec2 tile_on_grid(vec3 tiling, vec2 offset) {
	return TILE_IS_SIX_SIDED(tiling) ? vec2(offset.x, 0.0) + vec2(-0.5, 1.0) * offset.y / TILE_ROW_SPACING : offset;
}

// Between the grid's axes and those in which rows run along X.
vec2 tile_swapped(vec3 tiling, vec2 vector) {
	return tiling.z > 0.0 ? vector.yx : vector;
}

// Half the height in rows of a cell with such a `tip`, at this offset `along` its row.
float tile_half_height(float tip, float along) {
	return 0.5 + tip * (1.0 - 4.0 * abs(along));
}

// The cell that holds `place`, plus where in it that is once the cell is squeezed into a rectangle.
vec2 tile_locate(vec3 tiling, vec2 place) {
	if (!TILE_IS_SIX_SIDED(tiling)) {
		return place;
	}
	vec2 corner = floor(place - 0.5);
	vec2 offset = tile_swapped(tiling, place - 0.5 - corner);
	// For the row above the place, and for the one below.
	vec2 across = offset.y - vec2(0.0, 1.0);
	vec2 column = step(0.5, offset.x + across / 2.0);
	vec2 along = offset.x + across / 2.0 - column;
	across /= 2.0 * vec2(tile_half_height(tiling.y, along.x), tile_half_height(tiling.y, along.y));
	vec4 found = across.x < 0.5 ? vec4(column.x, 0.0, along.x, across.x) : vec4(column.y, 1.0, along.y, across.y);
	return corner + tile_swapped(tiling, found.xy) + clamp(found.zw + 0.5, 0.001, 0.999);
}

// Undoes that for a point `in_cell` of a six-sided cell, and gives its offset from the centre.
vec2 tile_from_centre(vec3 tiling, vec2 in_cell) {
	float along = in_cell.x - 0.5;
	float across = (2.0 * in_cell.y - 1.0) * tile_half_height(tiling.y, along);
	return tile_swapped(tiling, vec2(along - across / 2.0, across));
}

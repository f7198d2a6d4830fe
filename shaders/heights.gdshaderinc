// How tall things stand, and which points of the art are their faces and tops. The core crate's
// obstacles/faces.rs finds the same. A `table` is a view's address in the height table and its width in
// cells, and a `place` counts from the top left of those cells.

#include "table.gdshaderinc"
#include "tiling.gdshaderinc"

// The lighter sets this.
uniform sampler2D tile_height_table : filter_nearest, repeat_disable;

vec4 tile_read_heights(ivec2 table, int address) {
	return texelFetch(tile_height_table, tile_texel_at(table.x + address), 0);
}

int tile_address_of_cell(ivec2 table, ivec2 cell) {
	return 1 + TILE_HEIGHT_CELL_TEXELS * (cell.y * table.y + cell.x);
}

// The height of what stands at a point of a cell, or 0 on open ground.
float tile_elevation_in(ivec2 table, ivec2 cell, vec2 in_cell) {
	vec4 own = tile_read_heights(table, tile_address_of_cell(table, cell));
	float elevation = own.x;
	int outline = tile_address_in(tile_words(own).yz);
	if (outline > 0) {
		vec2 start = vec2(TILE_OUTLINE_START_X, TILE_OUTLINE_START_Y);
		vec2 way = clamp(in_cell, 0.001, 0.999) - start;
		// They are sorted from the tallest down.
		for (int left = min(tile_words(tile_read_heights(table, tile_address_of_cell(table, cell) + 1)).w, 16); left > 0; left--) {
			vec4 head = tile_read_heights(table, outline);
			float winding = head.x;
			int count = tile_words(head).y;
			for (int index = 1; index <= count; index++) {
				winding += tile_winding_steps(tile_read_heights(table, outline + index) - start.xyxy, way.xxxx, way.yyyy).x;
			}
			elevation = winding != 0.0 ? max(elevation, head.z) : elevation;
			outline += count + 1;
		}
	}
	return elevation;
}

// The cells that may be read of a view's height table, which lie between the two corners of `bounds`.
struct TileHeights {
	ivec2 table;
	vec4 bounds;
	vec3 tiling;
};

ivec2 tile_cell_at(TileHeights heights, vec2 place) {
	return ivec2(clamp(place, heights.bounds.xy, heights.bounds.zw));
}

// The first texel of the cell at `place`.
vec4 tile_read_cell(TileHeights heights, vec2 place) {
	return tile_read_heights(heights.table, tile_address_of_cell(heights.table, tile_cell_at(heights, place)));
}

// Whether the cell that holds `place` is an obstacle.
bool tile_is_obstacle(TileHeights heights, vec2 place) {
	return tile_words(tile_read_cell(heights, tile_locate(heights.tiling, place))).w != 0;
}

float tile_elevation(TileHeights heights, vec2 place) {
	ivec2 cell = tile_cell_at(heights, place);
	return tile_elevation_in(heights.table, cell, place - vec2(cell));
}

// How far `down` from the origin an edge lies, or −1 if it is not straight below or above.
float tile_drop_to(vec4 edge, vec2 down) {
	vec2 aside = vec2(tile_cross(down, edge.xy), tile_cross(down, edge.zw));
	return (aside.x > 0.0) != (aside.y > 0.0) ? tile_cross(edge.xy, edge.zw) / (aside.y - aside.x) : -1.0;
}

// The ground that a face takes its light from, if it ends at `place`. That is `clearance` further on where the
// light buffer has the top so near: beside a polygon, or if light is snapped to squares that lie across the cells.
vec2 tile_foot(TileHeights heights, vec2 place, vec2 down, bool has_cell_light, float clearance, bool is_snapped) {
	vec2 foot = place + down * TILE_FOOT;
	for (int tries = 0; tries < (has_cell_light ? 2 : 1); tries++) {
		if (has_cell_light) {
			foot += down * TILE_FOOT_STEP * float(tile_is_obstacle(heights, foot));
		} else {
			foot += down * clearance * float(tile_address_in(tile_words(tile_read_cell(heights, foot)).yz) > 0 || is_snapped && down.x != 0.0);
		}
	}
	return foot;
}

// The two points of the ground whose light the art has at `place`. They differ only for a top that lies inside
// its outline, which is lit from behind where it is drawn, and from the front as at the second. It sets how high
// `up_face` that is, or 0.
vec4 tile_ground_of(TileHeights heights, vec2 place, vec2 down, bool is_inside, bool has_cell_light, float clearance, bool is_snapped, out float up_face) {
	ivec2 cell = tile_cell_at(heights, place);
	ivec4 faces = tile_words(tile_read_heights(heights.table, tile_address_of_cell(heights.table, cell) + 1));
	float elevation = is_inside ? tile_elevation(heights, place) : 0.0;
	// Inside an outline the nearest foot counts. Above one, what is nearest to the camera does.
	float drop = elevation + TILE_FACE_SLACK * float(elevation > 0.0);
	bool is_face = false;
	for (int index = 0; index < faces.z; index++) {
		int face = tile_address_in(faces.xy) + 2 * index;
		vec2 height_and_is_top = tile_read_heights(heights.table, face + 1).xy;
		float height = height_and_is_top.x;
		if (height_and_is_top.y > 0.0) {
			drop = tile_elevation(heights, place + down * height) >= height ? max(drop, height) : drop;
		} else {
			float own = tile_drop_to(tile_read_heights(heights.table, face) - (place - vec2(cell)).xyxy, down);
			bool is_better = is_inside ? own < drop && height >= elevation : own > drop;
			if (own >= 0.0 && own <= height + TILE_FACE_SLACK && is_better) {
				drop = own;
				is_face = true;
			}
		}
	}
	vec2 ground = place + down * drop;
	up_face = is_face ? drop : 0.0;
	if (is_face) {
		return tile_foot(heights, ground, down, has_cell_light, clearance, is_snapped).xyxy;
	}
	return is_inside ? vec4(place, place + down * elevation) : ground.xyxy;
}

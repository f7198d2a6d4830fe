// Reads the textures that the core crate's picture/layout.rs calls tables.

#include "layout.gdshaderinc"

ivec2 tile_texel_at(int address) {
	return ivec2(address & ((1 << TILE_TABLE_WIDTH_BITS) - 1), address >> TILE_TABLE_WIDTH_BITS);
}

// Whatever the texel holds, each word has 15 bits, so no loop that one counts can run away.
ivec4 tile_words(vec4 texel) {
	return ((floatBitsToInt(texel) >> 13) - TILE_WORD_BIAS) & ivec4(0x7fff);
}

int tile_address_in(ivec2 low_and_high) {
	return low_and_high.x + (low_and_high.y << TILE_LOW_WORD_BITS);
}

float tile_cross(vec2 a, vec2 b) {
	return a.x * b.y - a.y * b.x;
}

// How the winding numbers of four points differ from that of an outline's start, by one of its edges.
// The points and the edge count from that start.
vec4 tile_winding_steps(vec4 edge, vec4 x, vec4 y) {
	vec2 run = edge.zw - edge.xy;
	vec4 straddles = abs(step(y * edge.x, x * edge.y) - step(y * edge.z, x * edge.w));
	vec4 behind = run.x * (y - edge.y) - run.y * (x - edge.x);
	return straddles * (step(0.0, behind) - step(0.0, tile_cross(run, -edge.xy)));
}

// The shader of TileLitMaterial. The lighter defines TILE_NO_HEIGHT and TILE_NO_FEET where it can do without.
shader_type canvas_item;

#include "tile_lit.gdshaderinc"

varying vec4 albedo_and_has_normals;

void vertex() {
	TILE_LIT_VERTEX;
}

void fragment() {
	albedo_and_has_normals = vec4(COLOR.rgb, float(TILE_HAS_NORMALS));
	TILE_LIT_FRAGMENT;
}

// Godot's own lights add to ours, rather than being darkened with the item.
void light() {
	float facing = mix(1.0, max(dot(NORMAL, LIGHT_DIRECTION), 0.0), albedo_and_has_normals.a);
	LIGHT = vec4(albedo_and_has_normals.rgb * LIGHT_COLOR.rgb * LIGHT_ENERGY * facing, LIGHT_COLOR.a);
	// The lighter finds what is unshaded with a black light, which must leave a standing item as it is.
	if (tile_light_at_feet && LIGHT_COLOR.rgb == vec3(0.0)) {
		LIGHT.a = 0.0;
	}
}

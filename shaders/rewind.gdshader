// Puts the last copy of the screen back, over all of the viewport.
shader_type canvas_item;
render_mode unshaded, skip_vertex_transform, blend_disabled;

uniform sampler2D screen : hint_screen_texture, filter_nearest;

void vertex() {
	VERTEX = (inverse(SCREEN_MATRIX * CANVAS_MATRIX) * vec4(2.0 * VERTEX, 0.0, 1.0)).xy;
}

void fragment() {
	COLOR = textureLod(screen, SCREEN_UV, 0.0);
}

// Multiplies a map by the fog. What is unseen is covered instead, as a colour that is not black would let the land show.
shader_type canvas_item;

uniform sampler2D fog : filter_nearest;
uniform vec4 unseen_color;

void fragment() {
	vec3 shade = texture(fog, UV).rgb;
	bool is_unseen = distance(shade, unseen_color.rgb) < 0.01;
	COLOR.rgb = is_unseen ? shade : COLOR.rgb * shade;
}

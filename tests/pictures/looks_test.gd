extends "res://support/picture_case.gd"
## Bright light, faint shadows and deep walls, in every style.

const ORANGE = Color(1, 0.5, 0.1)
const ROCKS = [
	"",
	"",
	"        ##",
	"       ####",
	"       ####",
	"        ##",
	"",
	"            # ######",
	"            # ######",
	"            # ######",
	"            # ######",
	"      ###   # ######",
	"     L###",
	"      ###",
]


func test_bright_light_keeps_its_hue():
	add_lighter().ambient_color = Color(0.1, 0.1, 0.4)
	add_light(Vector2i(10, 7), 8, ORANGE).energy = 2
	for style in STYLES:
		lighter.style = style
		lighter.keep_hue = true
		var image = await picture()
		near(drawn(image, centre(Vector2i(10, 7))), Color(1, 1.1 / 2.1, 0.4), 3 * LEVEL, style)
		shows_light_at(image)
		lighter.keep_hue = false
		image = await picture()
		near(drawn(image, centre(Vector2i(10, 7))), Color(1, 1, 0.6), 3 * LEVEL, style)
		shows_light_at(image)


func test_a_torch_does_not_dim_the_day_and_keeps_its_hue_in_a_cave():
	add_level(["", "", "", "", "", "#".repeat(20)])
	layer.set_cell(Vector2i(0, 6), 0, TileSets.WALL)
	lighter.flood_levels = 4
	lighter.sky_color = Color(0.8, 0.9, 1)
	for y in [2, 10]:
		add_light(Vector2i(10, y), 9, ORANGE).energy = 3
	for has_relief in [false, true]:
		ground.material = TileLitMaterial.new() if has_relief else null
		for style in STYLES:
			lighter.style = style
			var image = await picture()
			near(drawn(image, centre(Vector2i(10, 2))), Color(1, 0.9, 1), 2 * LEVEL, style)
			near(drawn(image, centre(Vector2i(10, 10))), ORANGE, 2 * LEVEL, style)
			shows_light_at(image, 4 * LEVEL)


func test_a_shadow_takes_its_opacity_of_the_light():
	add_level(ROCKS)
	add_round(Vector2i(2, 10), 8)
	var light = add_light(Vector2i(2, 8), 20)
	var behind = centre(Vector2i(13, 8))
	for overlap in 3:
		for style in STYLES:
			lighter.overlap = overlap
			lighter.style = style
			for opacity in [1.0, 0.6]:
				light.shadow_opacity = opacity
				near(
					lighter.get_light_at(behind).r, (1 - opacity) * 9 / 20, 0.001, [style, opacity]
				)
				near(lighter.get_light_at(centre(Vector2i(6, 8))).r, 0.8, 0.001, style)
			shows_light_at(await picture(), 3 * LEVEL, viewport, 1.5)


func test_light_sinks_as_deep_as_it_is_told_and_never_out_of_a_solid():
	add_level(ROCKS)
	add_light(Vector2.ONE * 0.1 + Vector2(2, 8), 18)
	var lit = func(x, y): return lighter.get_light_at(centre(Vector2i(x, y))).r > 0.05
	for style in STYLES:
		lighter.style = style
		lighter.wall_depth = 1
		check(not lit.call(9, 3), style)
		lighter.wall_depth = 6
		check(lit.call(9, 3) and lit.call(10, 3) and lit.call(8, 13), style)
		check(not lit.call(11, 3) and not lit.call(13, 9) and not lit.call(14, 9), style)
		shows_light_at(await picture(), 3 * LEVEL, viewport, 1.5)


func test_fog_shows_a_deep_wall_with_its_light():
	add_level(ROCKS)
	add_light(Vector2i(2, 8), 18)
	add_viewer(Vector2i(2, 8), 18)
	lighter.wall_depth = 6
	for style in STYLES:
		lighter.style = style
		lighter.fog_of_war = true
		var image = await picture()
		var deep = centre(Vector2i(9, 3))
		near(drawn(image, deep), lighter.get_light_at(deep), 20 * LEVEL, style)
		near(drawn(image, centre(Vector2i(14, 9))), Color.BLACK, LEVEL, style)

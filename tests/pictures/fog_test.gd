extends "res://support/picture_case.gd"
## Fog of war in every style, by the overlay and by a material.

const REMEMBERED = Color(0.2, 0.3, 0.4)
const ROOMS = [
	"####################",
	"#.......#.....#....#",
	"#.......#.....#....#",
	"#.......#.....#....#",
	"#.......#.....#....#",
	"####################",
]


func add_fogged_level(rows):
	add_level(rows)
	layer.self_modulate.a = 0
	lighter.fog_of_war = true
	lighter.remembered_color = REMEMBERED
	lighter.ambient_color = Color(0.1, 0.1, 0.1)
	ground.material = TileLitMaterial.new()


func each_look(test):
	for style in STYLES:
		for blend in [TileLighter.BLEND_MULTIPLY, TileLighter.BLEND_MATERIAL]:
			lighter.style = style
			lighter.blend_mode = blend
			test.call(await picture(), [style, blend])


func test_unseen_remembered_and_visible():
	add_fogged_level(ROOMS)
	var viewer = add_viewer(Vector2i(11, 2))
	await picture()
	viewer.position = centre(Vector2i(4, 2))
	for x in [3, 11, 17]:
		add_light(Vector2i(x, 3), 8, Color.ORANGE)
	await each_look(
		func(image, what):
			for pixel in cells(Rect2i(0, 0, 80, 30)):
				var point = Vector2(pixel) * 4 + Vector2(0.5, 0.5)
				if Rect2(24, 24, 96, 48).has_point(point):
					near(drawn(image, point), lighter.get_light_at(point), 3 * LEVEL, [what, point])
				elif Rect2(152, 24, 64, 48).has_point(point):
					near(drawn(image, point), REMEMBERED, LEVEL, [what, point])
				elif not Rect2(0, 0, 240, 96).has_point(point):
					near(drawn(image, point), Color.BLACK, 0, [what, point])
	)


func test_a_torch_behind_a_wall_betrays_nothing():
	add_fogged_level(ROOMS)
	ground.texture = CanvasTexture.new()
	ground.texture.normal_texture = TileSets.domes(1)
	ground.texture_repeat = CanvasItem.TEXTURE_REPEAT_ENABLED
	add_viewer(Vector2i(4, 2))
	var without = {}
	await each_look(func(image, what): without[what] = image)
	add_light(Vector2i(9, 2), 8, Color.RED)
	lighter.set_lamp(Vector2i(9, 3), 15)
	await each_look(
		func(image, what): near(image.compute_image_metrics(without[what], false).max, 0, 1, what)
	)


func test_the_edge_is_as_fine_as_the_style():
	add_fogged_level(["", "", "", "", "", "......#"])
	lighter.ambient_color = Color.WHITE
	lighter.remembered_color = Color.BLACK
	var viewer = add_viewer(Vector2(2.2, 3.1), 15)
	viewer.cone_angle = 100
	viewer.rotation = 0.4
	await each_look(
		func(image, what):
			var shades = {}
			for pixel in cells(Rect2i(40, 0, 66, 80)):
				var point = Vector2(pixel) * 3 + Vector2(0.5, 0.5)
				var steps = cells(Rect2i(-1, -1, 3, 3))
				var near_by = steps.map(func(step): return viewer.sees_position(point + step * 1.0))
				shades[drawn(image, point).r8] = true
				if true not in near_by:
					equal(drawn(image, point).r, 0.0, [what, point])
				elif false not in near_by and what[0] != TileLighter.STYLE_SMOOTH:
					equal(drawn(image, point).r, 1.0, [what, point])
			equal(shades.size() > 2, what[0] != TileLighter.STYLE_CELLS, what)
	)


func test_darkness_hides_and_paint_is_veiled():
	add_fogged_level([])
	add_viewer(Vector2i(2, 7), 30).min_brightness = 0.3
	add_light(Vector2i(15, 7), 4)
	await each_look(
		func(image, what):
			near(drawn(image, centre(Vector2i(5, 7))), Color.BLACK, 0, what)
			near(drawn(image, centre(Vector2i(14, 7))).r, 0.85, 4 * LEVEL, what)
	)
	lighter.blend_mode = TileLighter.BLEND_OVER
	var image = await picture()
	equal([5, 14].map(func(x): return drawn(image, centre(Vector2i(x, 7))).r), [0.0, 1.0])


func test_a_gliding_viewer_lifts_the_fog_where_it_is_drawn_and_explores_nothing_there():
	add_fogged_level([])
	lighter.ambient_color = Color.WHITE
	get_tree().physics_interpolation = true
	Engine.physics_ticks_per_second = 10
	var viewer = add_viewer(Vector2i(1, 2), 1)
	for tick in 2:
		await get_tree().physics_frame
	viewer.position = centre(Vector2i(18, 2))
	var was_drawn_between = false
	for frame in 8:
		var image = await picture()
		for x in range(5, 15):
			was_drawn_between = was_drawn_between or drawn(image, centre(Vector2i(x, 2))).r > 0.9
	get_tree().physics_interpolation = false
	Engine.physics_ticks_per_second = 60
	equal([was_drawn_between, lighter.get_explored_cells().size()], [true, 10])

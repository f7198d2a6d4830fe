extends "res://support/picture_case.gd"
## Faces, standing items, low obstacles, suns and roofs.

const YARD = [
	"",
	"",
	"  ######     ^^^",
	"  ######",
	"  ######      L",
	"",
	"           #",
	"",
	"",
	"    '          ##",
	"               ##",
	"               ##",
]


func _add_sun(degrees = 0.0, color = Color.WHITE):
	var sun = TileSun.new()
	sun.rotation_degrees = degrees
	sun.color = color
	viewport.add_child(sun)
	return sun


func _add_lows():
	for x in range(3, 8):
		lighter.set_cell_height(Vector2i(x, 12), 0.5)
	lighter.set_cell_height(Vector2i(7, 11), 1.25)
	add_occluder([Vector2(-9, 0), Vector2(5, -11), Vector2(8, 7)], Vector2(190, 160)).set_meta(
		"obstacle_height", 0.75
	)
	add_round(Vector2i(7, 7), 7).height = 0.8


func _add_standing(rect, origin):
	var item = Polygon2D.new()
	item.polygon = corners(rect)
	item.position = origin
	item.color = Color(0.8, 0.8, 0.8)
	item.material = TileLitMaterial.new()
	item.material.light_at_feet = true
	viewport.add_child(item)
	return item


## Isometric cells from (0, 0) lie about the middle of the view.
func _add_isometric(walls):
	add_level(
		[],
		TileSets.isometric(TileSet.TILE_LAYOUT_DIAMOND_DOWN, TileSet.TILE_OFFSET_AXIS_HORIZONTAL)
	)
	layer.position = Vector2(144, 96)
	for cell in walls:
		layer.set_cell(cell, 0, TileSets.WALL)
	lighter.wall_faces = TileLighter.FACES_ABOVE
	lighter.wall_height = 2


## The point of the art that is this high above a point of the isometric grid.
func _above(x, y, height):
	return Vector2(160, 96) + Vector2(16 * (x - y), 8 * (x + y) - 16 * height)


func test_suns_are_drawn_as_they_are_queried():
	add_level(YARD)
	_add_lows()
	lighter.ambient_color = Color(0.1, 0.1, 0.2)
	lighter.wall_height = 1.5
	for cell in cells(Rect2i(9, 1, 3, 4)):
		lighter.set_cell_indoors(cell, true)
	var sun = _add_sun(-50, Color(0.7, 0.6, 0.4))
	_add_sun(120, Color(0, 0.1, 0.3)).shadow_opacity = 0.5
	for style in STYLES:
		lighter.style = style
		for look in [[30, 0], [0, 0], [15, 0.6]]:
			sun.elevation = look[0]
			sun.softness = look[1]
			sun.rotation += 1
			await picture()
			# This is not far enough for its shadows to be listed again.
			sun.rotation += 0.035
			shows_light_at(await picture(), 4 * LEVEL, viewport, 1.5)


func test_shadows_of_low_obstacles_are_drawn_as_they_are_queried():
	add_level(YARD)
	_add_lows()
	var light = add_light(Vector2(9.2, 9.3), 14)
	for style in STYLES:
		lighter.style = style
		for look in [[2, 0], [1, 0.3]]:
			light.height = look[0]
			light.source_radius = look[1]
			shows_light_at(await picture(), 4 * LEVEL, viewport, 1.5)


func test_faces_inside_walls_are_drawn_as_they_are_queried():
	add_level(YARD)
	lighter.wall_faces = TileLighter.FACES_INSIDE
	lighter.wall_height = 2
	lighter.set_cell_height(Vector2i(6, 12), 0.5)
	add_light(Vector2(8.2, 7.3), 12, Color(0.9, 0.6, 0.3))
	add_light(Vector2(3, 0), 6, Color(0, 0.2, 0.8))
	for style in STYLES:
		lighter.style = style
		shows_light_at(await picture(), 5 * LEVEL, viewport, 2.5)


func test_a_character_by_a_tall_wall_keeps_its_head_and_its_fog():
	add_level(["", "", "#".repeat(20), "#".repeat(20), "#".repeat(20)])
	lighter.wall_faces = TileLighter.FACES_INSIDE
	lighter.wall_height = 2
	lighter.fog_of_war = true
	add_light(Vector2i(10, 8))
	var viewer = add_viewer(Vector2i(10, 8))
	for style in STYLES:
		lighter.style = style
		viewer.position = centre(Vector2i(10, 8))
		var image = await picture()
		var foot = drawn(image, Vector2(168, 80))
		check(foot.r > 0.45, style)
		for y in range(48, 80):
			near(drawn(image, Vector2(168, y)), foot, 5 * LEVEL, [style, y])
		check(drawn(image, Vector2(168, 46)).r > 0.3, "the top is lit from the front")
		equal(lighter.get_cell_visibility(Vector2i(10, 3)), TileLighter.CELL_VISIBLE)
		viewer.position = centre(Vector2i(10, 0))
		lighter.clear_explored()
		near(drawn(await picture(), Vector2(168, 56)), Color.BLACK, LEVEL, style)
		equal(lighter.get_cell_visibility(Vector2i(10, 3)), TileLighter.CELL_UNSEEN)


func test_an_isometric_face_is_even_and_dark_when_it_is_turned_away():
	_add_isometric(range(-4, 5).map(func(x): return Vector2i(x, 0)))
	var light = add_light(Vector2i.ZERO, 30)
	light.falloff = TileLight.FALLOFF_NONE
	for texel_size in [0, 1]:
		lighter.texel_size = texel_size
		for style in STYLES:
			lighter.style = style
			for y in [-3, 4]:
				light.position = _above(0.5, y, 0)
				var image = await picture()
				for step in 150:
					var point = _above(-3.3 + step * 0.05, 1, 0.1 + fmod(step * 0.37, 1.8))
					near(
						drawn(image, point).r,
						float(y > 0),
						3 * LEVEL,
						[style, texel_size, y, point]
					)
				check(drawn(image, _above(0.5, 0.5 + signf(y) / 4, 2)).r > 0.5, "its top is lit")


func test_the_shadow_of_a_pillar_climbs_the_wall():
	_add_isometric(range(-6, 7).map(func(x): return Vector2i(x, 0)) + [Vector2i(0, 5)])
	lighter.style = TileLighter.STYLE_PIXELS
	add_light(Vector2i.ZERO, 30).position = _above(0.5, 10, 0)
	var image = await picture()
	for height in [0.1, 1, 1.9]:
		near(drawn(image, _above(0.5, 1, height)), Color.BLACK, LEVEL, height)
		var foot = lighter.get_light_at(_above(3, 1.05, 0))
		check(foot.r > 0.6)
		near(drawn(image, _above(3, 1, height)), foot, 4 * LEVEL, height)


func test_the_shadow_of_a_sun_ends_on_a_face():
	add_level(["", "", "#".repeat(20), "#".repeat(20), "#".repeat(20), "#".repeat(20)])
	lighter.style = TileLighter.STYLE_PIXELS
	lighter.wall_faces = TileLighter.FACES_INSIDE
	lighter.wall_height = 3
	lighter.set_cell_height(Vector2i(10, 7), 2.5)
	var sun = _add_sun(180)
	var image = await picture()
	# The ray that grazes the crate, a cell from the wall, meets that one and a half cells up.
	for look in [[1.3, 0.0], [1.9, 1.0], [2.9, 1.0]]:
		var point = Vector2(168, 96 - 16 * look[0])
		near(drawn(image, point).r, look[1], LEVEL, look)
		near(lighter.get_light_at(point).r, look[1], LEVEL, look)
	sun.color = Color(0.9, 0.7, 0.2)
	var torch = add_light(Vector2i(10, 6), 1000, Color(0.9, 0.3, 0))
	image = await picture()
	near(
		drawn(image, Vector2(168, 56)), drawn(image, Vector2(200, 56)), 2 * LEVEL, "beside a torch"
	)
	torch.free()
	sun.rotation_degrees = 50
	image = await picture()
	for y in range(48, 96):
		near(drawn(image, Vector2(80, y)), Color.BLACK, LEVEL, "it is turned away")


func test_a_standing_item_takes_the_light_at_its_feet_in_every_blend_mode():
	add_level(["", "", "", "", "", "#".repeat(20)])
	lighter.style = TileLighter.STYLE_PIXELS
	lighter.ambient_color = Color(0.1, 0.1, 0.1)
	add_light(Vector2i(10, 10), 8, Color(0.9, 0.7, 0.5))
	var item = _add_standing(Rect2(-4, -80, 8, 80), Vector2(168, 120))
	var feet = lighter.get_light_at(item.position)
	for mode in [TileLighter.BLEND_MULTIPLY, TileLighter.BLEND_MATERIAL]:
		lighter.blend_mode = mode
		var image = await picture()
		for y in [45, 90, 118]:
			near(drawn(image, Vector2(168, y)), item.color * feet, 3 * LEVEL, [mode, y])
	lighter.blend_mode = TileLighter.BLEND_OVER
	var painted = await picture()
	near(drawn(painted, Vector2(168, 45)), drawn(painted, Vector2(168, 119)), 3 * LEVEL)
	check(drawn(painted, Vector2(168, 45)).b < 0.7, "it is painted")


func test_a_tree_has_no_stripe_from_its_own_trunk():
	add_lighter()
	add_occluder(corners(Rect2(-4, -8, 8, 8)), Vector2(100, 150))
	add_round(Vector2.ZERO, 5).position = Vector2(223, 153)
	var trees = [100, 220].map(
		func(x): return _add_standing(Rect2(-20, -60, 40, 60), Vector2(x, 150))
	)
	var light = add_light(Vector2i.ZERO, 30)
	for at in [Vector2(100, 40), Vector2(10, 148), Vector2(220, 40), Vector2(310, 200)]:
		light.position = at
		for style in STYLES:
			lighter.style = style
			var image = await picture()
			# From the side, the first tree shades the second.
			for tree in trees.slice(0, 1 if at.x == 10 else 2):
				var middle = drawn(image, tree.position - Vector2(0, 30))
				check(middle.r > 0.4, [at, style, middle])
				for x in range(-19, 20):
					near(
						drawn(image, tree.position + Vector2(x, -50)), middle, LEVEL, [at, style, x]
					)


func test_a_tree_that_is_a_tile_has_no_stripe_either():
	var tile_set = TileSets.plain(Vector2i(48, 64))
	tile_set.tile_size = Vector2i(16, 16)
	tile_set.add_occlusion_layer()
	TileSets.add_occluder(tile_set, TileSets.FLOOR, corners(Rect2(0.25, 0.25, 0.5, 0.5)))
	TileSets.data(tile_set, TileSets.FLOOR).texture_origin = Vector2i(0, 24)
	add_level(["", "", "", "", "", "", "", "", "            ."], tile_set)
	lighter.style = TileLighter.STYLE_PIXELS
	layer.y_sort_enabled = true
	layer.material = TileLitMaterial.new()
	layer.material.light_at_feet = true
	var light = add_light(Vector2i.ZERO, 30)
	for at in [Vector2(200, 30), Vector2(60, 134)]:
		light.position = at
		var image = await picture()
		var middle = drawn(image, Vector2(200, 100))
		check(middle.r > 0.6, middle)
		for pixel in cells(Rect2i(177, 85, 46, 3)):
			near(drawn(image, Vector2(pixel)), middle, LEVEL, pixel)


func test_a_house_is_dark_at_noon_and_its_lamp_does_not_light_the_roof():
	add_level(TileSets.room(8))
	lighter.ambient_color = Color(0.2, 0.2, 0.3)
	lighter.roof_mask = 2
	_add_sun(0, Color(0.5, 0.4, 0.1))
	for cell in cells(Rect2i(1, 1, 6, 6)):
		lighter.set_cell_indoors(cell, true)
	var lamp = add_light(Vector2i(2, 2), 3, Color.RED)
	lamp.range_item_cull_mask = 3
	var roof = Polygon2D.new()
	roof.polygon = corners(Rect2(0, 0, 128, 140))
	roof.light_mask = 2
	viewport.add_child(roof)
	for style in STYLES:
		lighter.style = style
		for alpha in [1.0, 0.5, 0.0]:
			roof.modulate.a = alpha
			var image = await picture()
			for point in [centre(Vector2i(3, 2)), centre(Vector2i(5, 5)), Vector2(40, 136)]:
				var expected = lighter.get_light_at(point).lerp(Color(0.7, 0.6, 0.4), alpha)
				near(drawn(image, point), expected, 4 * LEVEL, [style, alpha, point])
		near(lighter.get_light_at(centre(Vector2i(5, 5))), lighter.indoor_color)


func test_a_sun_shines_on_the_items_of_its_mask():
	var half = Polygon2D.new()
	half.polygon = corners(Rect2(0, 0, 160, 240))
	half.light_mask = 2
	viewport.add_child(half)
	add_lighter()
	_add_sun(0, Color.RED)
	_add_sun(0, Color.BLUE).range_item_cull_mask = 2
	for style in STYLES:
		lighter.style = style
		var image = await picture()
		near(drawn(image, Vector2(80, 80)), Color.BLUE, LEVEL, style)
		near(drawn(image, Vector2(240, 80)), Color.RED, LEVEL, style)


func test_a_sun_gives_relief_and_all_its_light_to_flat_ground():
	var dome = Sprite2D.new()
	dome.texture = CanvasTexture.new()
	dome.texture.diffuse_texture = TileSets.plain().get_source(0).texture
	dome.texture.normal_texture = TileSets.domes(8)
	dome.centered = false
	dome.material = TileLitMaterial.new()
	dome.modulate = Color(0.5, 0.5, 0.5)
	viewport.add_child(dome)
	add_lighter()
	_add_sun(-90, Color(0.6, 0.6, 0.6)).elevation = 30
	for style in STYLES:
		lighter.style = style
		var image = await picture()
		for x in [1, 8, 14]:
			var facing = TileSets.dome_normal(Vector2(x - 7.5, 0.5)).dot(
				Vector3(-cos(PI / 6), 0, 1)
			)
			near(drawn(image, Vector2(16 + x, 8)).r, 0.3 * facing, 4 * LEVEL, [style, x])


func test_a_shadow_from_out_of_view_follows_its_tile_and_its_body():
	add_level([])
	lighter.style = TileLighter.STYLE_PIXELS
	_add_sun(-90).elevation = 2
	var body = add_round(Vector2i(-20, 2), 8)
	near(drawn(await picture(), centre(Vector2i(1, 7))).r, 1.0, LEVEL)
	layer.set_cell(Vector2i(-20, 7), 0, TileSets.WALL)
	near(drawn(await picture(), centre(Vector2i(1, 7))).r, 0.0, LEVEL)
	body.position.y += 32
	var image = await picture()
	near(drawn(image, centre(Vector2i(1, 2))).r, 1.0, LEVEL)
	near(drawn(image, centre(Vector2i(1, 4))).r, 0.0, LEVEL)


func test_a_view_from_very_far_has_the_sun_with_no_shadows():
	ground.scale = Vector2.ONE * 1e4
	add_level(YARD)
	lighter.wall_faces = TileLighter.FACES_INSIDE
	lighter.set_cell_indoors(Vector2i.ZERO, true)
	_add_sun(0, Color.ORANGE)
	viewport.canvas_transform = Transform2D().scaled(Vector2.ONE / 5e4)
	for style in STYLES:
		lighter.style = style
		near((await picture()).get_pixel(100, 100), Color.ORANGE, LEVEL, style)

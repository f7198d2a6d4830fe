extends "res://support/picture_case.gd"
## Per-pixel light and the art controls, held to `get_light_at`.

const MAP = [
	"....................",
	".#####.######...L...",
	".#..........#...##..",
	".#..#...'...#.......",
	"....^^^.....#..^^^..",
	".#.......L..........",
	".#..........#...#...",
	".####.#######....#..",
	"..................#.",
	"...LL....#..........",
]


func add_busy_level():
	add_level(MAP)
	lighter.style = TileLighter.STYLE_PIXELS
	lighter.ambient_color = Color(0.05, 0.1, 0.15)
	layer.set_cell(Vector2i(7, 11), 0, TileSets.SLOPE, TileSetAtlasSource.TRANSFORM_FLIP_V)
	add_occluder([Vector2(0, 0), Vector2(40, 13), Vector2(9, 31)], Vector2(190, 170))
	add_occluder([Vector2(0, 0), Vector2(30, 20)], Vector2(20, 180)).occluder.closed = false
	add_round(Vector2(6.4, 2.2), 6)
	add_round(Vector2(14.2, 8.7), 11).opacity = 0.6
	lighter.add_circle_lighter(Vector2i(1, 13), 3, Color.BLUE)
	return [
		add_light(Vector2(7.3, 3.4), 12, Color.ORANGE),
		add_light(Vector2(11.1, 9.8), 9, Color.TEAL),
		add_light(Vector2(12, 3.2), 5, Color.PURPLE),
		add_light(Vector2(3.1, 11.3), 6.4, Color.DARK_GREEN),
	]


func test_shadows_and_falloffs():
	var lights = add_busy_level()
	shows_light_at(await picture())
	lights[1].falloff = TileLight.FALLOFF_SMOOTH
	lights[1].inner_radius = 3
	lights[2].falloff = TileLight.FALLOFF_NONE
	lights[3].falloff = TileLight.FALLOFF_CURVE
	lights[3].falloff_curve = Curve.new()
	for point in [Vector2(0, 0.2), Vector2(0.5, 1), Vector2(1, 0)]:
		lights[3].falloff_curve.add_point(point)
	for light in lights:
		light.source_radius = 0.4
	shows_light_at(await picture())
	lights[0].position += Vector2(-35, 9)
	layer.erase_cell(Vector2i(4, 3))
	lighter.set_cell_open(Vector2i(5, 4), true)
	shows_light_at(await picture())


func test_every_style_and_overlap_under_a_turned_view():
	add_busy_level()
	viewport.canvas_transform = Transform2D(0.3, Vector2(1.7, 1.7), 0, Vector2(-20, -130))
	for style in STYLES:
		for overlap in [
			TileLighter.OVERLAP_ADD, TileLighter.OVERLAP_SCREEN, TileLighter.OVERLAP_MAX
		]:
			lighter.style = style
			lighter.overlap = overlap
			# The light has a texel for each pixel of the art, and is blurred over two to each side.
			var blur_pixels = 2 * 1.7 if style == TileLighter.STYLE_PIXELS else 0.6
			shows_light_at(await picture(), 3 * LEVEL, viewport, blur_pixels)
			if style == TileLighter.STYLE_PIXELS:
				# At full size that is half a pixel, and one more as the texels are turned.
				lighter.light_scale = 1
				shows_light_at(await picture(), 3 * LEVEL, viewport, 1.5)
				lighter.light_scale = 0


func test_beams_shapes_filters_and_flood_in_every_style_and_blend():
	var lights = add_busy_level()
	lights[0].cone_angle = 130
	lights[0].rotation = 2
	lights[1].shape = TileLight.SHAPE_SQUARE
	lights[1].cone_angle = 250
	lights[1].cone_softness = 0.4
	lights[2].energy = -0.6
	lights[2].shadow_enabled = false
	lights[3].shape = TileLight.SHAPE_DIAMOND
	lights[3].color = Color.WHITE
	lights[3].texture = TileSets.domes(1)
	lights[3].transform = Transform2D(0.5, Vector2(-1, 1), 0, lights[3].position)
	for cell in cells(Rect2i(7, 7, 3, 2)) + [Vector2i(5, 5), Vector2i(13, 11), Vector2i(2, 10)]:
		lighter.set_cell_filter(cell, Color(0.3, 0.6, 0.9) if cell.x % 5 else Color.RED)
	lighter.set_lamp(Vector2i(15, 2), 7, Color.HOT_PINK)
	lighter.sky_color = Color(0.1, 0.1, 0)
	TileSets.add_custom(layer.tile_set, "light_emission", TileSets.POST, Color(0.4, 0.1, 0))
	ground.material = TileLitMaterial.new()
	layer.self_modulate.a = 0
	await picture()
	for style in STYLES:
		for blend in [TileLighter.BLEND_MULTIPLY, TileLighter.BLEND_MATERIAL]:
			lighter.style = style
			lighter.blend_mode = blend
			lighter.overlap = (style + blend) % 3
			shows_light_at(await picture())


func test_an_isometric_layer_in_every_style():
	add_level(MAP, TileSets.isometric(TileSet.TILE_LAYOUT_STACKED, 0))
	add_light(Vector2(9.3, 3.4), 9, Color.ORANGE).source_radius = 0.2
	add_round(Vector2(11, 6.2), 6)
	lighter.add_circle_lighter(Vector2i(2, 22), 3, Color.BLUE)
	for texel_size in [0, 2]:
		for style in STYLES:
			lighter.style = style
			lighter.texel_size = texel_size
			shows_light_at(await picture())
	var image = await picture()
	for pixel in cells(Rect2i(60, 20, 30, 30)):
		equal(image.get_pixelv(pixel * 2), image.get_pixelv(pixel * 2 + Vector2i.ONE), pixel)


func test_the_same_light_by_material_alone():
	add_busy_level()
	layer.self_modulate.a = 0
	ground.material = TileLitMaterial.new()
	lighter.blend_mode = TileLighter.BLEND_MATERIAL
	for style in STYLES:
		lighter.style = style
		viewport.use_hdr_2d = style == TileLighter.STYLE_PIXELS
		shows_light_at(await picture())


func test_a_hard_edge_is_straight_and_blurred_over_about_a_pixel():
	add_lighter()
	lighter.style = TileLighter.STYLE_PIXELS
	lighter.add_obstacle(Vector2i(4, 3))
	var light = add_light(Vector2(1.2, 1.9), 40)
	light.falloff = TileLight.FALLOFF_NONE
	var image = await picture()
	var ray = Vector2(80, 48) - light.position
	for x in range(100, 320):
		var edge = light.position.y + (x + 0.5 - light.position.x) * ray.y / ray.x
		var column = range(int(edge) - 4, int(edge) + 5).map(
			func(y): return image.get_pixel(x, y).r
		)
		near(int(edge) - 4 + column.reduce(func(sum, value): return sum + value), edge, 0.1, x)
		check(column.filter(func(value): return value > 0.02 and value < 0.98).size() <= 2, x)


func test_nothing_leaks_through_a_diagonal_wall_or_between_thin_tiles():
	add_level([])
	lighter.style = TileLighter.STYLE_PIXELS
	for x in range(-20, 40):
		layer.set_cell(Vector2i(x, 12 - x), 0, TileSets.WALL)
		layer.set_cell(Vector2i(x, 8), 0, TileSets.THIN)
	var light = add_light(Vector2(2.5, 2.5), 30, Color.RED)
	for source_radius in [0, 0.5]:
		light.source_radius = source_radius
		var image = await picture()
		check(image.get_pixel(20, 128).r > 0.5, "the thin wall's face")
		for pixel in cells(Rect2i(0, 0, 320, 240)):
			if pixel.y >= 130 or pixel.x / 16 + pixel.y / 16 > 13:
				check(image.get_pixelv(pixel).r == 0, pixel)


func test_each_art_pixel_has_one_colour():
	var art = Image.create(160, 120, false, Image.FORMAT_RGBA8)
	for pixel in cells(Rect2i(0, 0, 160, 120)):
		art.set_pixelv(pixel, Color(1, pixel.x % 2, pixel.y % 2))
	var sprite = Sprite2D.new()
	sprite.texture = ImageTexture.create_from_image(art)
	sprite.centered = false
	viewport.add_child(sprite)
	add_lighter()
	lighter.ambient_color = Color(0, 1, 1)
	lighter.texel_size = 1
	lighter.add_obstacle(Vector2i(3, 2))
	add_light(Vector2(1.3, 1.1), 4, Color.RED).source_radius = 0.2
	for style in STYLES.slice(1):
		lighter.style = style
		for zoom in [4, 2.5]:
			viewport.canvas_transform = Transform2D(0, Vector2(zoom, zoom), 0, Vector2(-7.3, -3.6))
			var image = await picture()
			for pixel in cells(Rect2i(0, 0, 200, 150)):
				for step in [Vector2i.RIGHT, Vector2i.DOWN]:
					var pair = [image.get_pixelv(pixel), image.get_pixelv(pixel + step)]
					check(
						pair[0] == pair[1] or pair[0].g != pair[1].g or pair[0].b != pair[1].b,
						pixel
					)


func test_texels_agree_with_the_query():
	add_busy_level()
	lighter.texel_size = 5
	viewport.canvas_transform = Transform2D(0, Vector2(83, 21))
	shows_light_at(await picture())


func test_bands():
	add_lighter()
	lighter.ambient_color = Color(0.1, 0.1, 0.2)
	lighter.bands = 4
	add_light(Vector2(9.2, 7.1), 7, Color(0.8, 0.4, 0))
	for style in STYLES:
		lighter.style = style
		var image = await picture()
		var levels = {}
		for x in 320:
			levels[snappedf(image.get_pixel(x, 120).r, 0.05)] = true
		equal(levels.size(), 4, levels)
		for x in [156, 200, 230, 280]:
			near(image.get_pixel(x, 120), lighter.get_light_at(Vector2(x, 120)), 2 * LEVEL, x)


func test_max_brightness():
	ground.color = Color(0.2, 0.2, 0.2)
	add_lighter()
	lighter.max_brightness = 3
	add_light(Vector2i(4, 4)).energy = 4
	for style in STYLES:
		for hdr in [false, true]:
			lighter.style = style
			viewport.use_hdr_2d = hdr
			var image = await picture()
			near(drawn(image, centre(Vector2i(4, 4))).r, 0.6, 2 * LEVEL)
			near(drawn(image, centre(Vector2i(8, 4))).r, 0.4, 2 * LEVEL)


func test_thin_walls_hold_the_light_in_a_large_view():
	viewport.size = Vector2i(1280, 720)
	add_lighter()
	lighter.style = TileLighter.STYLE_PIXELS
	var bend = [
		Vector2(0, 0), Vector2(403, 0), Vector2(403, 301), Vector2(400, 301), Vector2(400, 3)
	]
	add_occluder(bend + [Vector2(0, 3)], Vector2(-99, 21)).rotation = 0.05
	add_light(Vector2i(14, 7), 9).falloff = TileLight.FALLOFF_NONE
	var image = await picture()
	var to_wall = Transform2D(0.05, Vector2(-99, 21)).affine_inverse()
	check(image.get_pixel(280, 60).r > 0.9)
	for pixel in cells(Rect2i(100, 0, 280, 200)):
		var point = to_wall * (Vector2(pixel) + Vector2(0.5, 0.5))
		if point.y < -0.75 or point.x > 403.75:
			near(image.get_pixelv(pixel).r, 0.0, 0.1, pixel)


func test_polygons_that_nearly_line_up_are_lit_as_one_band():
	var tile_set = TileSets.plain()
	tile_set.add_occlusion_layer()
	for tile in [TileSets.WALL, TileSets.SLOPE]:
		var top = 0.5 + (0.25 / 16 if tile == TileSets.SLOPE else 0.0)
		TileSets.add_occluder(tile_set, tile, corners(Rect2(0, top, 1, 1 - top)))
	add_level(["", "", "", "", "", "", "", "#L".repeat(10)], tile_set)
	lighter.style = TileLighter.STYLE_PIXELS
	add_light(Vector2i(9, 2), 30).falloff = TileLight.FALLOFF_NONE
	var image = await picture()
	for pixel in cells(Rect2i(32, 121, 256, 8)):
		near(image.get_pixelv(pixel).r, image.get_pixel(152, pixel.y).r, 0.08, pixel)


## With squares of one pixel nothing is blurred, so a cell or an edge that is wrongly culled shows.
func test_every_pixel_of_crowded_random_levels():
	add_level([])
	layer.self_modulate.a = 0
	lighter.style = TileLighter.STYLE_PIXELS
	lighter.texel_size = 1
	var colors = [Color.RED, Color.GREEN, Color.BLUE]
	var lights = colors.map(func(color): return add_light(Vector2.ZERO, 8, color))
	var bodies = range(4).map(func(_index): return add_round(Vector2.ZERO, 5))
	var line = add_occluder([Vector2(0, 0), Vector2(41, 17), Vector2(60, -9)])
	line.occluder.closed = false
	var tiles = [TileSets.WALL, TileSets.SLOPE, TileSets.THIN, TileSets.POST]
	for level in Options.read("levels", "8").to_int():
		seed(level)
		layer.clear()
		for index in randi_range(10, 70):
			var cell = Vector2i(randi_range(-2, 21), randi_range(-2, 16))
			layer.set_cell(cell, 0, tiles[randi() % (4 if level % 2 else 1)], randi() % 8 << 12)
		for node in lights + bodies + [line]:
			node.position = Vector2(randf_range(-30, 350), randf_range(-30, 270))
		for light in lights:
			light.radius = randf_range(5, 30)
			light.source_radius = [0, 0.2, 1.5].pick_random()
			light.cone_angle = [360, 360, randf() * 360].pick_random()
		var image = await picture()
		var wrong = []
		for y in 240:
			for x in range(y % 2, 320, 2):
				if distance(image.get_pixel(x, y), lighter.get_light_at(Vector2(x, y))) > 0.04:
					wrong.append(Vector2i(x, y))
		# A hard edge that passes right through a pixel's centre can round either way.
		check(wrong.size() <= 16, [level, wrong.size(), wrong.slice(0, 4)])


func test_an_opened_cell_of_a_long_occluder_lets_light_through():
	add_lighter().style = TileLighter.STYLE_PIXELS
	lighter.light_scale = 1
	add_occluder(corners(Rect2(-400, 109, 1200, 14)))
	add_light(Vector2(9.2, 3), 14)
	for is_open in [false, true, false]:
		lighter.set_cell_open(Vector2i(9, 7), is_open)
		var image = await picture()
		equal(
			[brightness(9, 10) > 0.4, drawn(image, centre(Vector2i(9, 10))).r > 0.4],
			[is_open, is_open]
		)
		near(drawn(image, centre(Vector2i(14, 10))), Color.BLACK, LEVEL)
		shows_light_at(image)

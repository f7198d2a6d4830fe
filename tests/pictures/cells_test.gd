extends "res://support/picture_case.gd"
## What the cell styles and the blend modes draw.

const SCREEN = Rect2i(0, 0, 20, 15)


func test_the_picture_equals_the_queries_in_the_frame_of_a_change():
	add_level(TileSets.room(12))
	lighter.ambient_color = Color(0.1, 0.15, 0.2)
	var light = add_light(Vector2(3.3, 4.1), 9, Color.ORANGE)
	lighter.add_circle_lighter(Vector2i(15, 5), 5, Color.BLUE)
	shows_cell_light(await picture(), SCREEN)
	light.position.x += 37
	layer.set_cell(Vector2i(7, 5), 0, TileSets.WALL)
	var image = await picture()
	shows_cell_light(image, SCREEN)
	near(drawn(image, centre(Vector2i(9, 7))), lighter.ambient_color, LEVEL, "the new shadow")
	for pixel in cells(Rect2i(64, 64, 16, 16)):
		equal(image.get_pixelv(pixel), image.get_pixel(72, 72), "a flat cell")


func test_edits_show_at_once_after_still_frames():
	var level = range(96).map(func(_y): return ".".repeat(128))
	add_level(level)
	lighter.reparent(viewport)
	viewport.canvas_transform = Transform2D().scaled(Vector2.ONE * 0.25)
	add_light(Vector2i(40, 30), 60).falloff = TileLight.FALLOFF_NONE
	for index in 8:
		layer.visible = index < 4
		for frame in 3:
			await picture()
		var wall = Vector2i(40, 30) + Vector2i(30, 20) * Vector2i(1 - (index & 2), 1)
		layer.set_cell(wall, 0, TileSets.FLOOR if index % 2 else TileSets.WALL)
		var behind = wall + Vector2i(3 - 3 * (index & 2), 2)
		equal(drawn(await picture(), centre(behind)).r, float(index % 2), index)


func test_each_of_forty_close_torches_counts():
	add_lighter()
	var torches = range(40).map(
		func(i): return add_light(Vector2i(i % 8, i / 8) * 2, 8, Color.GRAY / 12)
	)
	var all = (await picture()).get_data()
	for torch in torches:
		torch.hide()
		check((await picture()).get_data() != all)
		torch.show()


func test_no_light_leaves_a_sealed_room():
	add_level(TileSets.room(7))
	add_light(Vector2(1.4, 4.3), 20, Color.RED)
	for style in STYLES:
		lighter.style = style
		var image = await picture()
		check(image.get_pixel(56, 56).r > 0.8)
		image.fill_rect(Rect2i(0, 0, 112, 112), Color.BLACK)
		equal(image.compute_image_metrics(_black_like(image), false).max, 0.0, style)


func test_smooth_light_has_no_steps_and_glides():
	add_lighter()
	lighter.style = TileLighter.STYLE_SMOOTH
	var light = add_light(Vector2i(9, 7))
	for step in 5:
		light.position.x += 3
		var image = await picture()
		for x in range(180, 260):
			var expected = 1 - light.position.distance_to(Vector2(x + 0.5, 120.5)) / 128
			near(image.get_pixel(x, 120).r, expected, 0.02, x)


func test_a_snapshot_is_drawn_as_cells_in_every_style():
	add_lighter()
	lighter.add_circle_lighter(Vector2i(5, 5), 8)
	for style in STYLES:
		lighter.style = style
		var image = await picture()
		for x in [144, 159]:
			near(image.get_pixel(x, 81).r, 0.5, LEVEL, style)


func test_a_still_scene_casts_and_uploads_nothing():
	add_level(TileSets.room(9))
	add_light(Vector2i(3, 3))
	add_viewer(Vector2i(4, 4)).min_brightness = 0.1
	add_sensor(Vector2i(5, 5)).ignore_own_lights = true
	lighter.fog_of_war = true
	lighter.sky_color = Color.GRAY
	var far = [add_light(Vector2i(-99, -99)), add_light(Vector2i(99, 99))]
	for style in STYLES:
		lighter.style = style
		for frame in 4:
			far.map(func(light): light.position.x += 16)
			await picture()
			var uploads = Performance.get_custom_monitor("TileLighter/Uploads")
			equal(uploads, 1.0 if frame == 0 else 0.0, [style, frame])
		equal(Performance.get_custom_monitor("TileLighter/Lights cast"), 0.0)


func test_a_cookie_follows_its_texture():
	add_lighter()
	var light = add_light(Vector2i(4, 4))
	light.texture = GradientTexture2D.new()
	light.texture.gradient = Gradient.new()
	for color in [Color.RED, Color.BLUE]:
		light.texture.gradient.colors = [color, color]
		await picture()
		near(drawn(await picture(), light.position), color, LEVEL)


func test_blend_over_paints_and_darkens_nothing():
	ground.color = Color(0, 0.5, 0)
	add_lighter()
	lighter.ambient_color = Color.GRAY
	lighter.blend_mode = TileLighter.BLEND_OVER
	lighter.add_circle_lighter(Vector2i(2, 2), 8, Color.RED)
	for hdr in [false, true]:
		viewport.use_hdr_2d = hdr
		var image = await picture()
		near(drawn(image, centre(Vector2i(6, 2))), Color(0.5, 0.25, 0), 2 * LEVEL)
		near(drawn(image, centre(Vector2i(16, 2))), ground.color, LEVEL)


func test_filled_cells_lie_above_the_light():
	add_lighter()
	lighter.position = Vector2(32, 32)
	lighter.fill_cell(Vector2i(-1, 0), Color.RED)
	lighter.fill_cell(Vector2i(-1, 0), Color(0, 0, 1, 0.5))
	var image = await picture()
	near(image.get_pixel(16, 47), Color(0.5, 0, 0.5), LEVEL)
	near(image.get_pixel(32, 47), Color.BLACK)
	lighter.clear_obstacles_canvas()
	near((await picture()).get_pixel(16, 47), Color.BLACK)


func test_all_beneath_the_overlay_is_lit_wherever_the_lighter_is():
	add_lighter(ground)
	lighter.ambient_color = Color(0.5, 0.5, 0.5)
	lighter.modulate = Color.RED
	var hud = CanvasLayer.new()
	viewport.add_child(hud)
	var squares = [_add_square(viewport, 999), _add_square(viewport, 1000), _add_square(hud, 0)]
	var image = await picture()
	for square in squares:
		near(image.get_pixelv(square.position).g, 0.5 if square.z_index == 999 else 1.0, LEVEL)
	lighter.hide()
	equal((await picture()).get_pixel(200, 200), Color.WHITE)
	lighter.show()
	ground.remove_child(lighter)
	equal((await picture()).get_pixel(200, 200), Color.WHITE)
	ground.add_child(lighter)
	near((await picture()).get_pixel(200, 200).g, 0.5, LEVEL)


func test_reloading_a_scene_leaks_nothing():
	var tile_set = TileSets.occluding()
	var readings = []
	for index in 500:
		add_level(TileSets.room(5), tile_set)
		add_light(Vector2i(2, 2), 8, Color.WHITE, layer)
		lighter.fill_cell(Vector2i.ZERO, Color.RED)
		if index % 10 == 9:
			await picture()
		lighter.force_update()
		layer.free()
		if index in [99, 499]:
			await picture()
			var monitors = [Performance.OBJECT_COUNT, Performance.RENDER_TEXTURE_MEM_USED]
			readings.append(monitors.map(Performance.get_monitor))
	equal(readings[1], readings[0])


func _add_square(parent, z):
	var square = ColorRect.new()
	square.size = Vector2(10, 10)
	square.position.x = 20 * find_children("*", "ColorRect", true, false).size()
	square.z_index = z
	parent.add_child(square)
	return square


func _black_like(image):
	var black = image.duplicate()
	black.fill(Color.BLACK)
	return black

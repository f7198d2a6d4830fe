extends "res://support/picture_case.gd"
## Views that are hard to know, and loads that near a device's limits.


func test_thousands_of_lights_in_bands():
	add_lighter()
	lighter.style = TileLighter.STYLE_PIXELS
	lighter.bands = 8
	lighter.add_obstacles([Vector2i(5, 5), Vector2i(12, 9)])
	seed(1)
	for index in 3000:
		lighter.create_light(Vector2(randf() * 320, randf() * 240), 3, Color(0.006, 0.003, 0.001))
	var image = await picture()
	var same = 0
	for cell in cells(Rect2i(0, 0, 20, 15)):
		var point = centre(cell) + Vector2(0.5, 0.5)
		near(drawn(image, point), lighter.get_light_at(point), 1.0 / 8 + LEVEL, cell)
		same += int(distance(drawn(image, point), lighter.get_light_at(point)) < 2 * LEVEL)
	check(same > 290 and drawn(image, Vector2(160, 100)).r > 0.3, same)


func test_a_tall_phone_with_fog_keeps_within_the_smallest_texture_limit():
	viewport.size = Vector2i(1080, 2400)
	ground.scale *= 10
	ground.material = TileLitMaterial.new()
	add_lighter()
	lighter.fog_of_war = true
	add_light(Vector2i(300, 700), 30)
	add_viewer(Vector2i(300, 700), 15)
	var is_gles = RenderingServer.get_current_rendering_driver_name() == "opengl3_es"
	for style in STYLES:
		lighter.style = style
		for cell_pixels in [1.0, 3.2]:
			viewport.canvas_transform = Transform2D().scaled(Vector2.ONE * cell_pixels / 16)
			var image = await picture()
			near(drawn(image, centre(Vector2i(305, 700))).r, 25 / 30.0, 0.1, [style, cell_pixels])
			equal(drawn(image, centre(Vector2i(325, 700))), Color.BLACK, [style, cell_pixels])
			var buffer = RenderingServer.material_get_param(
				ground.material.get_rid(), "tile_light_buffer"
			)
			var size = RenderingServer.texture_2d_get(buffer).get_size()
			check(size[size.max_axis_index()] <= (2048 if is_gles else 8192), size)


func test_normal_maps_and_shadows_fade_as_a_view_zooms_out():
	ground.texture = CanvasTexture.new()
	var flat = Image.create(8, 8, false, Image.FORMAT_RGB8)
	flat.fill(Color(0.5, 0.5, 1))
	ground.texture.normal_texture = ImageTexture.create_from_image(flat)
	ground.material = TileLitMaterial.new()
	add_lighter()
	add_light(Vector2i(10, 10), 30)
	for style in STYLES:
		lighter.style = style
		var reds = []
		for step in 30:
			viewport.canvas_transform = Transform2D().scaled(Vector2.ONE * 0.3 * pow(0.98, step))
			reds.append(drawn(await picture(), centre(Vector2i(20, 10))).r)
			near(reds[-1], reds[maxi(step - 1, 0)], 0.05, [style, step])
		check(reds[0] < 0.2 and reds[-1] > 0.6, reds)


func test_a_view_that_the_lighter_cannot_know_is_unlit_and_unseen():
	add_lighter()
	lighter.style = TileLighter.STYLE_PIXELS
	lighter.ambient_color = Color(0.2, 0.2, 0.2)
	for index in 20:
		add_light(Vector2i(index, 7), 8, Color(0.1, 0, 0))
	add_viewer(Vector2i(10, 7), 300)
	var shift = func(x):
		RenderingServer.viewport_set_canvas_transform(
			viewport.get_viewport_rid(), viewport.world_2d.canvas, Transform2D(0, Vector2(-x, 0))
		)
	shift.call(100)
	var image = await picture()
	near(
		image.get_pixel(60, 120), lighter.get_light_at(Vector2(160, 120)), 2 * LEVEL, "the overlap"
	)
	shift.call(3000)
	for has_fog in [false, true]:
		lighter.fog_of_war = has_fog
		near((await picture()).get_pixel(160, 120).g, 0.0 if has_fog else 0.2, LEVEL)


func test_views_past_the_limit_get_a_warning_and_show_nothing_unseen():
	add_lighter()
	lighter.fog_of_war = true
	add_light(Vector2i(0, 0), 200).falloff = TileLight.FALLOFF_NONE
	add_viewer(Vector2i(0, 0), 200)
	var views = []
	for index in 16:
		check(lighter.get_setup_warnings().is_empty())
		views.append(add_viewport(Vector2i(64, 64)))
		views[-1].world_2d = viewport.world_2d
		views[-1].canvas_transform = Transform2D(0, Vector2(-400 - 160 * index, 0))
	await picture()
	warns("More than 16 viewports")
	for index in 16:
		equal(views[index].get_texture().get_image().get_pixel(32, 32).r, float(index < 15), index)


func test_a_far_view_of_a_huge_layer_shows_in_its_first_frame_what_changed_out_of_view():
	add_level(range(460).map(func(_y): return ".".repeat(460)))
	layer.self_modulate.a = 0
	ground.scale *= 2
	viewport.canvas_transform = Transform2D(0, Vector2(9000, 0))
	await picture()
	for y in 460:
		layer.set_cell(Vector2i(300, y), 0, TileSets.WALL)
	await picture()
	add_light(Vector2i(20, 120), 900)
	viewport.canvas_transform = Transform2D().scaled(Vector2.ONE / 16)
	var image = await picture()
	for y in range(0, 240, 20):
		equal([image.get_pixel(290, y).r > 0.5, image.get_pixel(310, y).r], [true, 0.0], y)

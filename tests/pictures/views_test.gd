extends "res://support/picture_case.gd"
## Light stays locked to the world in every kind of view.


func test_pan_zoom_and_turn_over_five_hundred_lights():
	add_lighter()
	seed(3)
	for index in 500:
		var color = Color(randf(), randf(), randf()) * 0.3
		add_light(Vector2(randf_range(-50, 50), randf_range(-50, 50)), 7, color)
	var camera = Camera2D.new()
	camera.ignore_rotation = false
	viewport.add_child(camera)
	for style in STYLES:
		lighter.style = style
		for zoom in [0.25, 0.6, 1.0, 2.5, 4.0]:
			var cell = Vector2i(randi_range(-40, 40), randi_range(-40, 40))
			camera.position = centre(cell) + Vector2(randf(), randf())
			camera.zoom = Vector2(zoom, zoom)
			camera.rotation = randf() * TAU
			var tolerance = LEVEL if style == TileLighter.STYLE_CELLS else 0.05
			shows_cell_light(await picture(), Rect2i(cell, Vector2i.ONE).grow(1), tolerance)


func test_a_view_zoomed_far_out():
	add_lighter()
	ground.scale *= 10000
	add_light(Vector2i(2000, 2000), 1000)
	for zoom in [0.002, 0.00001]:
		viewport.canvas_transform = Transform2D.IDENTITY.scaled(Vector2(zoom, zoom))
		var image = await picture()
		equal(image.get_pixel(200, 200), Color.BLACK)
		if zoom > 0.001:
			check(drawn(image, centre(Vector2i(2000, 2000))).r > 0.85)


func test_a_turned_layer_of_oblong_tiles():
	add_level(TileSets.room(9), TileSets.occluding(Vector2i(24, 12)))
	add_light(Vector2(4, 2), 8, Color.WHITE, layer)
	await picture()
	layer.transform = Transform2D(0.4, Vector2(1.1, 1.3), 0, Vector2(70, 5))
	shows_cell_light(await picture(), Rect2i(0, 0, 9, 9))
	add_round(Vector2(8, 6), 9)
	lighter.style = TileLighter.STYLE_PIXELS
	shows_light_at(await picture())


func test_split_screen_on_one_world():
	add_lighter()
	add_light(Vector2i(4, 4), 8, Color.RED)
	add_light(Vector2i(204, 4), 8, Color.GREEN)
	var second = add_viewport(Vector2i(200, 200))
	second.world_2d = viewport.world_2d
	second.canvas_transform = Transform2D(0, Vector2(-3200, 0))
	second.use_hdr_2d = true
	lighter.add_obstacles([Vector2i(6, 5), Vector2i(206, 3)])
	for style in STYLES:
		lighter.style = style
		shows_light_at(await picture())
		shows_light_at(await picture(second), 3 * LEVEL, second)


func test_two_worlds_do_not_light_each_other():
	add_lighter()
	var other = add_viewport()
	add_light(Vector2i(4, 4), 8, Color.WHITE, other)
	equal(drawn(await picture(), centre(Vector2i(4, 4))), Color.BLACK)


func test_a_canvas_layer_and_a_stretched_viewport():
	var canvas = CanvasLayer.new()
	canvas.offset = Vector2(-320, 0)
	viewport.add_child(canvas)
	add_lighter(canvas)
	add_light(Vector2i(24, 4), 8, Color.WHITE, canvas)
	viewport.size_2d_override = Vector2i(640, 480)
	viewport.size_2d_override_stretch = true
	var image = await picture()
	near(image.get_pixel(36, 36).r, 1.0, LEVEL)
	near(image.get_pixel(68, 36).r, 0.5, LEVEL)


func test_the_window_when_resized_and_stretched():
	ground.reparent(self)
	add_lighter(self)
	add_light(Vector2i(8, 4), 8, Color.WHITE, self)
	var window = get_window()
	window.content_scale_size = Vector2i(200, 100)
	window.content_scale_aspect = Window.CONTENT_SCALE_ASPECT_KEEP
	window.size = Vector2i(500, 400)
	for mode in [Window.CONTENT_SCALE_MODE_CANVAS_ITEMS, Window.CONTENT_SCALE_MODE_VIEWPORT]:
		window.content_scale_mode = mode
		var image = await picture(window)
		var pixel = centre(Vector2i(12, 4)) - Vector2(4, 0)
		near(image.get_pixelv(pixel * image.get_width() / 200).r, 0.5, LEVEL, mode)
	window.content_scale_mode = Window.CONTENT_SCALE_MODE_DISABLED
	window.content_scale_size = Vector2i.ZERO
	window.size = Vector2i(320, 240)


func test_hdr_gives_the_same_look():
	ground.color = Color(0.5, 0.3, 0.8)
	add_lighter()
	lighter.ambient_color = Color(0.1, 0.1, 0.1)
	add_light(Vector2i(4, 4))
	for style in STYLES:
		lighter.style = style
		var colors = []
		for hdr in [false, true]:
			viewport.use_hdr_2d = hdr
			var image = await picture()
			colors.append(range(20).map(func(x): return drawn(image, centre(Vector2i(x, 4)))))
		for x in 20:
			near(colors[1][x], colors[0][x], 1.5 * LEVEL, x)


func test_light_glides_with_physics_interpolation():
	get_tree().physics_interpolation = true
	Engine.physics_ticks_per_second = 10
	add_lighter()
	lighter.ambient_color = Color(0, 1, 0)
	ground.color = Color.RED
	var body = Polygon2D.new()
	body.polygon = corners(Rect2(-1, -100, 2, 10))
	body.position = centre(Vector2i(2, 7))
	viewport.add_child(body)
	add_light(Vector2(-0.5, -0.5), 20, Color.RED, body)
	var walk = func(): body.position.x += 40
	await get_tree().physics_frame
	await next_frame()
	get_tree().physics_frame.connect(walk)
	var places = {}
	for frame in 14:
		var image = await picture()
		var x = range(320).filter(func(column): return image.get_pixel(column, 25).g > 0.5)[0] + 1
		places[x] = true
		near(image.get_pixel(312, 120).r, 1 - (312 - x) / 320.0, 2 * LEVEL, x)
	check(places.size() > 6, "the body glides")
	get_tree().physics_frame.disconnect(walk)
	get_tree().physics_interpolation = false
	Engine.physics_ticks_per_second = 60


func test_a_setter_asks_for_a_frame_in_low_processor_mode():
	add_lighter()
	var light = add_light(Vector2i(3, 3))
	OS.low_processor_usage_mode = true
	for edit in [["energy", 0.5], ["energy", 0.25], ["enabled", false], ["name", "Unlit"]]:
		for frame in 8:
			await next_frame()
		var before = Engine.get_frames_drawn()
		light.set(edit[0], edit[1])
		brightness(3, 3)
		for frame in 3:
			await next_frame()
		equal(Engine.get_frames_drawn() > before, edit[0] != "name", edit)
	OS.low_processor_usage_mode = false


func test_a_layer_that_follows_the_viewport_at_a_scale():
	viewport.canvas_transform = Transform2D(0, Vector2(-3000, -2000))
	for follow_scale in [1.5, 0.5]:
		var canvas = CanvasLayer.new()
		canvas.follow_viewport_enabled = true
		canvas.follow_viewport_scale = follow_scale
		viewport.add_child(canvas)
		add_lighter(canvas)
		lighter.style = TileLighter.STYLE_PIXELS
		for index in 20:
			add_light(Vector2(187 + index, 132), 9, Color(0.1, 0.05, 0), canvas)
		var image = await picture()
		for pixel in cells(Rect2i(0, 0, 16, 12)):
			var from_centre = Vector2(pixel * 20) + Vector2(0.5, 0.5) - Vector2(160, 120)
			var expected = lighter.get_light_at(Vector2(3160, 2120) + from_centre / follow_scale)
			near(image.get_pixelv(pixel * 20), expected, 3 * LEVEL, [follow_scale, pixel])
		canvas.free()


func test_light_stays_on_its_tiles_under_pixel_snapping():
	var level = Node2D.new()
	viewport.add_child(level)
	stage = level
	add_level(range(12).map(func(_y): return "      #"))
	layer.self_modulate = Color.RED
	lighter.style = TileLighter.STYLE_PIXELS
	lighter.light_walls = false
	add_light(Vector2i(3, 3), 30).falloff = TileLight.FALLOFF_NONE
	for snapping in 4:
		viewport.snap_2d_transforms_to_pixel = snapping & 1
		viewport.snap_2d_vertices_to_pixel = snapping & 2
		for offsets in [[0.0, 0.2], [0.4, 0.7], [0.6, 0.45], [0.4, 0.0]]:
			level.position.x = offsets[0]
			viewport.canvas_transform = Transform2D(
				0, Vector2(3, 3), 0, Vector2(-90 - offsets[1], 0)
			)
			var edges = []
			for is_lit in [true, false]:
				lighter.visible = is_lit
				var image = await picture()
				edges.append(
					(
						range(320)
						. map(func(x): return image.get_pixel(x, 99)[int(not is_lit)] > 0.5)
						. find(false)
					)
				)
			equal(edges[0], edges[1], [snapping, offsets])


func test_two_views_of_one_box_in_different_sizes_and_colour_spaces():
	ground.color = Color(0.5, 0.5, 0.5)
	ground.material = TileLitMaterial.new()
	add_lighter()
	lighter.style = TileLighter.STYLE_PIXELS
	lighter.add_obstacle(Vector2i(6, 4))
	add_light(Vector2i(3, 4), 20)
	var small = add_viewport(Vector2i(56, 42))
	small.world_2d = viewport.world_2d
	small.canvas_transform = Transform2D().scaled(Vector2.ONE * 56 / 320)
	for blend in [TileLighter.BLEND_MULTIPLY, TileLighter.BLEND_MATERIAL]:
		for hdr in 2:
			lighter.blend_mode = blend
			small.use_hdr_2d = hdr == 0
			viewport.use_hdr_2d = hdr == 1
			var image = await picture()
			# The far view has flat cells, and the near one a shadow's edge within this cell.
			for point in [Vector2(145.5, 50.5), Vector2(158.5, 33.5), Vector2(145.5, 62.5)]:
				near(
					drawn(image, point),
					lighter.get_light_at(point) / 2,
					2 * LEVEL,
					[blend, hdr, point]
				)
			image = await picture(small)
			var cell = Vector2i(4, 9)
			near(
				drawn(image, centre(cell), small),
				lighter.get_cell_light(cell) / 2,
				2 * LEVEL,
				[blend, hdr]
			)


func test_a_nested_view_has_the_light_of_the_same_frame():
	add_lighter()
	lighter.style = TileLighter.STYLE_PIXELS
	var light = add_light(Vector2i(4, 4))
	await picture()
	var outer = viewport
	for depth in 3:
		var inner = add_viewport()
		inner.reparent(outer)
		inner.world_2d = viewport.world_2d
		outer = inner
		light.position.x += 48
		near(drawn(await picture(inner), light.position, inner).r, 1.0, 2 * LEVEL, depth)


func test_an_enlarged_edge_is_straight_and_does_not_crawl():
	add_lighter()
	lighter.style = TileLighter.STYLE_PIXELS
	lighter.add_obstacle(Vector2i(2, 1))
	var light = add_light(Vector2(0.2, 0.1), 40)
	light.falloff = TileLight.FALLOFF_NONE
	var ray = Vector2(48, 16) - light.position
	for pan in [0.0, 0.7, 1.9, 50.3]:
		viewport.canvas_transform = Transform2D(0, Vector2(3, 3), 0, Vector2(-100 - pan, pan / 3))
		var image = await picture()
		for x in range(80, 320):
			var along = (viewport.canvas_transform.affine_inverse() * Vector2(x + 0.5, 0)).x
			var on_edge = light.position + ray * (along - light.position.x) / ray.x
			var edge = (viewport.canvas_transform * on_edge).y
			var lit = 0.0
			for y in range(int(edge) - 12, int(edge) + 12):
				lit += image.get_pixel(x, y).r
			near(int(edge) - 12 + lit, edge, 0.3, [pan, x])

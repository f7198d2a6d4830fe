extends "res://support/test_case.gd"
## Lights without nodes, and the shapes, beams and flicker of those with one.


class Herd:
	extends Node2D

	func _process(_delta):
		for light in get_children():
			light.position.x = 72
			light.energy = 2


func test_a_light_without_a_node():
	add_lighter()
	var id = lighter.create_light(centre(Vector2i.ZERO), 8)
	equal(brightness(4, 0), 0.5)
	lighter.move_light(id, centre(Vector2i(2, 0)))
	lighter.set_light_color(id, Color(0, 2, 0))
	lighter.set_light_radius(id, 4)
	equal(lighter.get_cell_light(Vector2i(4, 0)), Color(0, 1, 0))
	lighter.position.x = 32
	equal(brightness(0, 0), 2.0, "it keeps its global position")
	lighter.free_light(id)
	equal(brightness(0, 0), 0.0)


func test_a_light_that_its_grid_carries_past_the_limits_is_off():
	add_lighter()
	var id = lighter.create_light(centre(Vector2i.ZERO), 8)
	equal(brightness(4, 0), 0.5)
	lighter.position.x = 16 * 1000100
	equal(brightness(4, 0), 0.0)
	lighter.set_light_radius(id, 16)
	lighter.position.x = 0
	equal(brightness(4, 0), 0.75)


func test_a_freed_or_foreign_id_reaches_no_light():
	var foreign = add_lighter().create_light(Vector2.ZERO, 8)
	add_lighter()
	var freed = lighter.create_light(Vector2.ZERO, 8)
	lighter.free_light(freed)
	var id = lighter.create_light(centre(Vector2i.ZERO), 8)
	for bad in [freed, foreign]:
		expect_error("id is %d" % bad)
		lighter.free_light(bad)
		expect_error("id is %d" % bad)
		lighter.move_lights([id, bad], [Vector2(999, 0), Vector2.ZERO])
	expect_error("position is")
	lighter.move_lights([id, id], [Vector2(999, 0), Vector2(NAN, 0)])
	equal(brightness(0, 0), 1.0)
	lighter.move_lights([id], [centre(Vector2i(4, 0))])
	equal(brightness(0, 0), 0.5)


func test_shapes_and_shadows_off():
	add_lighter()
	var light = add_light(Vector2i.ZERO)
	light.shape = TileLight.SHAPE_SQUARE
	equal(brightness(6, 7), 0.125)
	light.shape = TileLight.SHAPE_DIAMOND
	equal([brightness(2, 2), brightness(4, 5)], [0.5, 0.0])
	lighter.add_obstacle(Vector2i(1, 1))
	equal(brightness(2, 2), 0.0)
	light.shadow_enabled = false
	equal(brightness(2, 2), 0.5)


func test_a_cone_turns_and_mirrors_with_its_parent():
	add_lighter()
	var guard = Node2D.new()
	guard.position = centre(Vector2i.ZERO)
	add_child(guard)
	var light = add_light(Vector2(-0.5, -0.5), 8, Color.WHITE, guard)
	light.cone_angle = 90
	light.falloff = TileLight.FALLOFF_NONE
	var lit = func():
		return [brightness(3, 3), brightness(3, 4), brightness(-3, 0), brightness(0, 0)]
	equal(lit.call(), [1.0, 0.0, 0.0, 1.0])
	light.rotation = PI / 2
	equal(lit.call(), [1.0, 1.0, 0.0, 1.0])
	light.rotation = 0
	guard.scale.x = -1
	await next_frame()
	equal(lit.call(), [0.0, 0.0, 1.0, 1.0])
	light.cone_softness = 1
	check(brightness(-4, 2) > 0.2 and brightness(-4, 2) < 0.8, brightness(-4, 2))


func test_a_cookie():
	add_lighter()
	var light = add_light(Vector2i.ZERO)
	var image = Image.create(600, 600, false, Image.FORMAT_RGBA8)
	image.fill_rect(Rect2i(300, 0, 300, 600), Color(1, 0, 1, 0.5))
	light.texture = ImageTexture.create_from_image(image)
	near(lighter.get_cell_light(Vector2i(4, 0)), Color(0.25, 0, 0.25), 0.01)
	equal(brightness(-4, 0), 0.0)
	image.fill(Color.GREEN)
	light.texture = ImageTexture.create_from_image(image)
	near(lighter.get_cell_light(Vector2i(-4, 0)), Color(0, 0.5, 0))


func test_negative_light_is_taken_last():
	add_lighter()
	lighter.ambient_color = Color(0.25, 0.25, 0.25)
	lighter.overlap = TileLighter.OVERLAP_MAX
	add_light(Vector2i.ZERO).energy = -1
	add_light(Vector2i(4, 0))
	equal([brightness(4, 0), brightness(0, 0)], [0.75, 0.0])


func test_flicker_is_seeded_and_casts_nothing():
	add_lighter()
	var lights = [0, 1, 2, 3].map(func(x): return add_light(Vector2i(100 * x, 0)))
	for index in 4:
		lights[index].flicker = 0.5
		lights[index].flicker_seed = 7 if index < 2 else 0
	var readings = [[], [], [], []]
	for frame in 60:
		for index in 4:
			readings[index].append(brightness(100 * index, 0))
		await next_frame()
		equal(Performance.get_custom_monitor("TileLighter/Lights cast"), 4.0 if frame == 0 else 0.0)
	equal(readings[0], readings[1])
	check(readings[2] != readings[3], "two with no seed")
	check(readings[0].min() >= 0.5 and readings[0].max() - readings[0].min() > 0.15, readings[0])
	check(Performance.get_custom_monitor("TileLighter/Time (ms)") > 0)


func test_panes_dim_and_tint():
	var tile_set = TileSets.occluding()
	TileSets.add_custom(tile_set, "Light Filter", TileSets.WALL, Color(1, 0.5, 0.5))
	add_level([], tile_set)
	add_light(Vector2i.ZERO, 16)
	lighter.set_lamp(Vector2i(0, 50), 9)
	for style in [TileLighter.STYLE_CELLS, TileLighter.STYLE_PIXELS]:
		lighter.style = style
		var behind = func(): return lighter.get_light_at(centre(Vector2i(8, 0)))
		lighter.set_cell_filter(Vector2i(2, 0), Color(0.5, 0.5, 0.5))
		near(behind.call(), Color(0.25, 0.25, 0.25))
		lighter.set_cell_filter(Vector2i(3, 0), Color(0.5, 0.5, 0.5))
		near(behind.call(), Color(0.125, 0.125, 0.125))
		layer.set_cell(Vector2i(3, 0), 0, TileSets.WALL)
		await next_frame()
		near(behind.call(), Color(0.125, 0.0625, 0.0625))
		check(lighter.has_line_of_sight(Vector2i.ZERO, Vector2i(8, 0)))
		layer.clear()
		lighter.set_cell_filter(Vector2i(3, 0), Color.WHITE)
		await next_frame()
	lighter.set_cell_filter(Vector2i(1, 50), Color(1, 0.5, 0))
	near(lighter.get_cell_light(Vector2i(1, 50)), Color(8, 4, 0) / 15)


func test_a_lava_field_glows_in_its_own_colour():
	var tile_set = TileSets.occluding()
	TileSets.add_custom(tile_set, "light_emission", TileSets.FLOOR, Color(1, 0.4, 0))
	add_level(range(12).map(func(_y): return ".".repeat(12)), tile_set)
	near(lighter.get_cell_light(Vector2i(5, 5)), Color(1, 0.4, 0))
	equal([brightness(13, 5), layer.get_child_count()], [0.5, 1])
	TileSets.add_custom(tile_set, "light_radius", TileSets.FLOOR, 8)
	layer.set_cell(Vector2i(70, 0), 0, TileSets.FLOOR)
	layer.occlusion_enabled = false
	await next_frame()
	equal([brightness(13, 5), brightness(63, 0)], [0.75, 0.125])
	layer.erase_cell(Vector2i(70, 0))
	await next_frame()
	equal(brightness(63, 0), 0.0)
	TileSets.data(tile_set, TileSets.FLOOR).set_custom_data("light_radius", 5000)
	expect_error("light_radius is 5000")
	await next_frame()
	warns("light_emission is ignored")


func test_every_move_of_a_crowd_of_nodes_shows_in_the_next_query():
	var lighters = [add_lighter(), add_lighter()]
	var lights = range(100).map(func(row): return add_light(Vector2i(0, 20 * row)))
	for light in lights:
		light.lighter = lighter
	seed(1)
	for step in 400:
		var rows = range(100)
		rows.shuffle()
		rows = rows.slice(0, [1, 3, 20, 100].pick_random())
		for row in rows:
			match randi() % 40:
				0:
					lights[row].lighter = lighters.pick_random()
				1:
					lights[row].free()
					lights[row] = add_light(Vector2i(0, 20 * row))
					lights[row].lighter = lighters.pick_random()
			lights[row].position = centre(Vector2i(step, 20 * row))
		rows.shuffle()
		for row in rows.slice(0, randi() % 3):
			equal(lights[row].lighter.get_cell_brightness(Vector2i(step, 20 * row)), 1.0, step)
		if randi() % 3 == 0:
			await next_frame()


func test_crowds_may_move_in_process_thread_groups():
	add_lighter()
	for group in 3:
		var herd = Herd.new()
		herd.process_thread_group = PROCESS_THREAD_GROUP_SUB_THREAD
		add_child(herd)
		for row in 30:
			add_light(Vector2i(0, 20 * (30 * group + row)), 8, Color.WHITE, herd)
	equal(brightness(4, 0), 0.5)
	await next_frame()
	await next_frame()
	for row in 90:
		equal(brightness(4, 20 * row), 2.0)

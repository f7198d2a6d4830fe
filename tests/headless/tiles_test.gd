extends "res://support/test_case.gd"
## Which tiles block, and how edits are followed.

const FIRST = Vector2i(0, 0)
const SECOND = Vector2i(1, 0)


func test_shapes_become_cells():
	for tile_set in [
		TileSets.occluding(), TileSets.occluding(Vector2i(32, 12)), TileSets.colliding()
	]:
		add_level(["#L^'."], tile_set)
		equal(lighter.get_obstacles(), [FIRST, SECOND, Vector2i(2, 0)])
		equal(lighter.cell_to_global(Vector2i(3, -2)), layer.map_to_local(Vector2i(3, -2)))
		equal(lighter.global_to_cell(Vector2(70, -25)), layer.local_to_map(Vector2(70, -25)))
		equal(lighter.get_setup_warnings().size(), 0)
		layer.free()


func test_flips_turn_a_shape_as_godot_does():
	for size in [Vector2i(16, 16), Vector2i(48, 16)]:
		var tile_set = TileSets.occluding(size)
		TileSets.add_occluder(tile_set, TileSets.FLOOR, corners(Rect2(1.9, 2.7, 1.2, 4.1)))
		add_level([], tile_set)
		for flips in 8:
			layer.set_cell(FIRST, 0, TileSets.FLOOR, flips << 12)
			await next_frame()
			var data = TileSets.data(tile_set, TileSets.FLOOR)
			var points = data.get_occluder_polygon(0, 0, flips & 1, flips & 2, flips & 4).polygon
			var is_covered = func(cell):
				return Geometry2D.is_point_in_polygon(Vector2(cell * size), points)
			var expected = cells(Rect2i(-12, -12, 25, 25)).filter(is_covered)
			check(lighter.is_obstacle(expected[0]), flips)
			equal(lighter.get_obstacles(), expected, [size, flips])
		layer.free()


func test_a_tiles_polygon_is_edited_in_place():
	add_level(["#"])
	await next_frame()
	equal(lighter.get_obstacles(), [FIRST])
	TileSets.data(layer.tile_set, TileSets.WALL).get_occluder_polygon(0, 0).polygon = corners(
		Rect2(8, -8, 16, 16)
	)
	await next_frame()
	equal(lighter.get_obstacles(), [SECOND])


func test_sources():
	var tile_set = TileSets.colliding()
	TileSets.data(tile_set, TileSets.THIN).set_collision_polygon_one_way(0, 0, true)
	add_level(["#^."], tile_set)
	equal(lighter.get_obstacles(), [FIRST])
	tile_set.add_occlusion_layer()
	warns("No tile blocks light")
	equal(lighter.get_obstacles(), [])
	lighter.obstacle_source = TileLighter.SOURCE_COLLISION
	equal(lighter.get_obstacles(), [FIRST])
	lighter.obstacle_source = TileLighter.SOURCE_ANY_TILE
	equal(lighter.get_obstacles().size(), 3)
	check(not lighter.is_obstacle(Vector2i(3, 0)))


func test_custom_data():
	var tile_set = TileSets.occluding()
	TileSets.add_custom(tile_set, "Blocks Light", TileSets.FLOOR, true)
	TileSets.add_custom(tile_set, "passes_light", TileSets.WALL, true)
	add_level(["#."], tile_set)
	equal(lighter.get_obstacles(), [SECOND])
	tile_set.set_custom_data_layer_type(1, TYPE_STRING)
	expect_error('"passes_light" is ignored')
	warns("Set its type to bool")
	equal(lighter.get_obstacles(), [FIRST, SECOND])


func test_calls_and_tiles_do_not_erase_each_other():
	add_level(["#."])
	lighter.add_obstacle(FIRST)
	lighter.add_obstacle(SECOND)
	lighter.set_cell_open(FIRST, true)
	equal(lighter.get_obstacles(), [SECOND])
	lighter.set_cell_open(FIRST, false)
	lighter.clear_obstacles()
	equal(lighter.get_obstacles(), [FIRST])
	lighter.add_obstacle(FIRST)
	layer.clear()
	equal(lighter.get_obstacles(), [FIRST])


func test_every_query_follows_edits_with_no_call():
	add_level([])
	add_light(Vector2i(-3, 0), 60)
	var beyond = Vector2i(40, 0)
	var queries = [
		func(): return lighter.get_cell_brightness(beyond) > 0,
		func(): return lighter.has_line_of_sight(Vector2i(-70, 0), beyond),
		func(): return beyond in lighter.get_visible_cells(FIRST, 50),
		func(): return not lighter.is_obstacle(SECOND),
	]
	for is_clear in queries:
		check(is_clear.call())
		layer.set_cell(SECOND, 0, TileSets.WALL)
		await next_frame()
		check(not is_clear.call())
		layer.erase_cell(SECOND)
		await next_frame()


func test_refresh_tiles():
	add_level([".."])
	lighter.follow_tiles = false
	# A new TileSet reports one more change, which has the layer read again.
	await next_frame()
	equal(lighter.get_obstacles(), [])
	layer.set_cell(FIRST, 0, TileSets.WALL)
	layer.set_cell(SECOND, 0, TileSets.WALL)
	await next_frame()
	check(not lighter.is_obstacle(FIRST))
	lighter.refresh_tiles(Rect2i(0, 0, 1, 1))
	equal(lighter.get_obstacles(), [FIRST])
	lighter.refresh_tiles()
	equal(lighter.get_obstacles(), [FIRST, SECOND])


func test_an_edit_far_from_a_large_layer_is_found():
	add_level(range(200).map(func(_y): return ".".repeat(200)))
	check(not lighter.is_obstacle(FIRST))
	layer.set_cell(Vector2i(-5000, 9), 0, TileSets.WALL)
	await next_frame()
	check(lighter.is_obstacle(Vector2i(-5000, 9)))


func test_a_wide_light_or_viewer_never_uses_a_tile_that_is_out_of_date():
	add_level(range(600).map(func(_y): return ".".repeat(600)))
	await next_frame()
	check(not lighter.is_obstacle(FIRST))
	for x in 600:
		layer.set_cell(Vector2i(x, 205), 0, TileSets.WALL)
		layer.set_cell(Vector2i(x, 480), 0, TileSets.WALL)
	await next_frame()
	add_light(Vector2i(450, 450), 140)
	equal([brightness(450, 478), brightness(450, 500)].map(signf), [1.0, 0.0])
	var viewer = add_viewer(Vector2i(140, 200), 130)
	await next_frame()
	equal(lighter.get_explored_cells()[-1].y, 205)
	layer.set_cell(Vector2i(260, 200), 0, TileSets.WALL)
	await next_frame()
	check(not viewer.sees_cell(Vector2i(265, 200)), "nor one that changes while it stays")


func test_a_wide_view_from_a_closed_room_follows_what_a_new_door_shows():
	add_level(range(300).map(func(y): return ("#" if y in [140, 160] else ".").repeat(300)))
	for y in 300:
		for x in [140, 160]:
			layer.set_cell(Vector2i(x, y), 0, TileSets.WALL)
	var viewer = add_viewer(Vector2i(150, 150), 1000)
	await next_frame()
	layer.set_cell(Vector2i(280, 150), 0, TileSets.WALL)
	await next_frame()
	layer.erase_cell(Vector2i(160, 150))
	equal(
		[viewer.sees_cell(Vector2i(279, 150)), viewer.sees_cell(Vector2i(285, 150))], [true, false]
	)


func test_the_sky_stops_at_a_new_roof_under_one_that_is_gone():
	add_level(range(300).map(func(y): return ("#" if y == 0 else ".").repeat(200)))
	lighter.sky_color = Color.WHITE
	await next_frame()
	equal(brightness(100, 280), 0.0)
	for x in 200:
		layer.erase_cell(Vector2i(x, 0))
		layer.set_cell(Vector2i(x, 100), 0, TileSets.WALL)
	await next_frame()
	equal(brightness(100, 280), 0.0)


func test_tiles_past_sixteen_bits_keep_their_places():
	add_level([])
	var walls = [Vector2i(9, -999999), Vector2i(-32769, 0), Vector2i(3, 0), Vector2i(65539, 0)]
	for cell in walls + [Vector2i(2000000, 0)]:
		layer.set_cell(cell, 0, TileSets.WALL)
	add_light(Vector2i(65535, 0))
	equal([lighter.get_obstacles(), brightness(65537, 0), brightness(65541, 0)], [walls, 0.75, 0.0])
	while walls:
		layer.erase_cell(walls.pop_back())
		lighter.force_update()
		equal(lighter.get_obstacles(), walls)
		await next_frame()
		equal(brightness(65541, 0), 0.25)


func test_light_stays_on_a_layer_that_moves_turns_scales_or_hides():
	add_level(TileSets.room(7))
	add_light(Vector2i(3, 3), 8, Color.WHITE, layer)
	layer.transform = Transform2D(0.7, Vector2(2, -3), 0, Vector2(31, 500))
	await next_frame()
	near(brightness(5, 3), 0.75)
	equal(lighter.global_to_cell(layer.to_global(centre(Vector2i(5, 3)))), Vector2i(5, 3))
	layer.hide()
	equal(lighter.get_obstacles().size(), 24)
	layer.enabled = false
	await next_frame()
	equal(lighter.get_obstacles(), [])


func test_layers_stream_in_and_out_on_one_grid():
	add_lighter()
	var chunks = []
	for index in 3:
		chunks.append(TileSets.layer(["#"], TileSets.occluding(Vector2i(10, 10))))
		chunks[index].position = Vector2(3 + 100 * index, 0)
	add_child(chunks[0])
	add_child(chunks[1])
	equal(lighter.get_obstacles(), [FIRST, Vector2i(10, 0)])
	chunks[0].free()
	equal(lighter.get_obstacles(), [Vector2i(10, 0)])
	chunks[1].free()
	equal(lighter.cell_to_global(FIRST), Vector2(8, 5))
	add_child(chunks[2])
	equal(lighter.get_obstacles(), [Vector2i(20, 0)])


func test_listed_layers():
	add_level(["#"])
	var other = TileSets.layer([".#"])
	add_child(other)
	lighter.add_tile_layer(other)
	lighter.add_tile_layer(other)
	equal(lighter.tile_layers, [other])
	equal(lighter.get_obstacles(), [SECOND])
	lighter.tile_layers.append(layer)
	await next_frame()
	equal(lighter.get_obstacles(), [FIRST, SECOND])
	other.free()
	equal(lighter.get_obstacles(), [FIRST])
	equal(lighter.tile_layers.size(), 2)
	lighter.remove_tile_layer(layer)
	equal(lighter.tile_layers, [])


func test_layers_that_cannot_be_used_are_named():
	add_lighter()
	var layers = [TileSets.layer(["#"]), TileSets.layer([".#"])]
	layers[1].name = "Huge"
	layers[1].scale.x = 5000
	layers.map(add_child)
	expect_error("Huge")
	warns('"Huge" casts no shadow: one of its tiles')
	equal(lighter.get_obstacles(), [FIRST])


func test_occluder_nodes():
	add_lighter()
	var door = add_occluder(corners(Rect2(0, 0, 32, 3)))
	equal(lighter.get_obstacles(), [FIRST, SECOND])
	door.rotation_degrees = 90
	await next_frame()
	equal(lighter.get_obstacles(), [Vector2i(-1, 0), Vector2i(-1, 1)])
	door.occluder.polygon = corners(Rect2(0, -16, 16, 16))
	await next_frame()
	equal(lighter.get_obstacles(), [FIRST])
	door.hide()
	await next_frame()
	equal(lighter.get_obstacles(), [])
	door.show()
	lighter.force_update()
	equal(lighter.get_obstacles(), [FIRST])
	door.free()
	equal(lighter.get_obstacles(), [])


func test_built_in_lighting_gets_a_warning():
	add_level(["#"])
	lighter.follow_item_rules = false
	add_child(CanvasModulate.new())
	add_child(PointLight2D.new())
	warns("darkens the scene a second time")
	warns("Convert it, or turn on Follow Item Rules")
	lighter.blend_mode = TileLighter.BLEND_OVER
	equal(lighter.get_setup_warnings().size(), 0)


## Small demands are met cell by cell, and large ones by comparing the layer's records.
func test_random_edits_are_followed_whichever_way_they_are_read():
	seed(5)
	add_level(TileSets.room(40))
	var area = cells(Rect2i(-2, -2, 44, 44))
	var is_wall = func(cell): return layer.get_cell_atlas_coords(cell) == TileSets.WALL
	for turn in 120:
		if turn % 40 == 39:
			var shuffled = layer.get_used_cells_by_id(0, TileSets.WALL)
			shuffled.shuffle()
			layer.clear()
			shuffled.map(func(cell): layer.set_cell(cell, 0, TileSets.WALL))
		for edit in randi() % 30:
			layer.set_cell(area.pick_random(), [0, 0, -1].pick_random(), Vector2i(randi() % 2, 0))
		await next_frame()
		var asked = area if turn % 7 < 3 else area.slice(randi() % 1800).slice(0, 20)
		equal(asked.map(lighter.is_obstacle), asked.map(is_wall), turn)

extends "res://support/test_case.gd"
## Levels as people make them: backdrops, platforms, and walls where the lighter does not look.


func _add_layer(rows, at = Vector2.ZERO, parent = self):
	var added = TileSets.layer(rows)
	added.position = at
	parent.add_child(added)
	return added


func _warnings():
	return lighter.get_setup_warnings().size()


func test_the_walls_give_the_grid_behind_a_shifted_backdrop():
	_add_layer(["...."], Vector2(4, 1))
	_add_layer(["..#."])
	add_lighter()
	equal(lighter.cell_to_global(Vector2i(2, 0)), Vector2(40, 8))
	equal(lighter.get_obstacles(), [Vector2i(2, 0)])
	equal(_warnings(), 0)


func test_the_first_layer_keeps_the_grid_if_walls_lie_on_it_or_it_is_listed():
	var layers = [
		_add_layer(["."]), _add_layer(["#"], Vector2(5, 5)), _add_layer(["#"], Vector2(32, 0))
	]
	add_lighter()
	equal(lighter.cell_to_global(Vector2i.ZERO), Vector2(8, 8))
	layers.slice(0, 2).map(lighter.add_tile_layer)
	equal(lighter.cell_to_global(Vector2i.ZERO), Vector2(8, 8))


func test_a_parallax_backdrop_gives_no_grid_and_no_shadow():
	var backdrop = Parallax2D.new()
	add_child(backdrop)
	_add_layer(["####"], Vector2(4, 1), backdrop)
	_add_layer(["..#."])
	add_lighter()
	equal(lighter.get_obstacles(), [Vector2i(2, 0)])
	equal(lighter.cell_to_global(Vector2i.ZERO), Vector2(8, 8))


func test_a_layer_within_half_a_pixel_is_on_the_grid():
	_add_layer(["#"])
	_add_layer(["", "", "#"], Vector2(0.4, -0.4))
	add_lighter().style = TileLighter.STYLE_PIXELS
	add_light(Vector2(-3, 1.49))
	check(lighter.get_light_at(Vector2(40, 31.8)).r > 0)


func test_a_moving_platform_casts_a_shadow_in_every_frame():
	_add_layer(["#"])
	var platform = _add_layer(["#######"])
	add_lighter()
	add_light(Vector2i(13, 5), 10)
	for step in 40:
		platform.position = Vector2(140 + step, 112 + step / 2.0)
		await next_frame()
		for style in 3:
			lighter.style = style
			equal(lighter.get_light_at(centre(Vector2i(13, 11))).r, 0.0, step)
			check(lighter.get_light_at(centre(Vector2i(13, 6))).r > 0.5, step)
	platform.free()
	equal(lighter.get_obstacles(), [Vector2i.ZERO])


func test_layers_that_move_together_cast_no_light_again():
	var ship = Node2D.new()
	add_child(ship)
	_add_layer(["#"], Vector2.ZERO, ship)
	_add_layer(["", "..##"], Vector2(5.3, 7.1), ship)
	add_lighter(ship)
	add_light(Vector2i(3, 4), 8, Color.WHITE, ship)
	var casts = []
	for step in 8:
		ship.transform = Transform2D(0.37 * step, Vector2(101.3, 77.7) * step)
		check(brightness(3, 3) > 0)
		await next_frame()
		casts.append(Performance.get_custom_monitor("TileLighter/Lights cast"))
	check(casts.max() > 0 and casts.slice(3).max() == 0, casts)


func test_a_layer_off_the_grid_blocks_as_occluder_nodes_of_its_polygons_do():
	var random = RandomNumberGenerator.new()
	random.seed = 13
	_add_layer(["#"], Vector2(-800, 0))
	var free = _add_layer([])
	add_lighter().style = TileLighter.STYLE_PIXELS
	add_light(Vector2i(-9, -9), 30)
	var points = cells(Rect2i(-8, -8, 16, 16)).map(func(it): return centre(it) + Vector2(0.3, 1.7))
	var answers = func():
		lighter.force_update()
		return points.map(func(it): return lighter.get_light_at(it).r > 0)
	for turn in 20:
		free.transform = Transform2D(
			turn % 3 * random.randf(),
			Vector2(random.randf_range(0.5, 1.5), 1),
			0,
			Vector2(random.randf(), random.randf()) * 16
		)
		free.set_cell(
			Vector2i(random.randi_range(-3, 3), random.randi_range(-3, 3)),
			0,
			[TileSets.WALL, TileSets.SLOPE][turn % 2]
		)
		free.enabled = true
		var of_tiles = answers.call()
		free.enabled = false
		var nodes = []
		for tile in free.get_used_cells():
			var polygon = free.get_cell_tile_data(tile).get_occluder_polygon(0, 0).polygon
			nodes.append(
				add_occluder(free.transform * Transform2D(0, free.map_to_local(tile)) * polygon)
			)
		equal(of_tiles, answers.call(), turn)
		check(false in of_tiles and true in of_tiles)
		nodes.map(func(it): it.free())
		free.enabled = true
		answers.call()


func test_the_old_tile_map_node_blocks_from_above_and_beside():
	var map = ClassDB.instantiate("TileMap")
	map.tile_set = TileSets.occluding()
	map.add_layer(1)
	map.set_cell(0, Vector2i(1, 0), 0, TileSets.FLOOR)
	map.set_cell(1, Vector2i(2, 0), 0, TileSets.WALL)
	map.position = Vector2(3, 0)
	add_child(map)
	for parent in [map, self]:
		add_lighter(parent)
		equal(lighter.get_obstacles(), [Vector2i(2, 0)])
		equal(lighter.cell_to_global(Vector2i(2, 0)), Vector2(43, 8))
		map.set_cell(1, Vector2i(4, 0), 0, TileSets.WALL)
		await next_frame()
		check(lighter.is_obstacle(Vector2i(4, 0)))
		map.erase_cell(1, Vector2i(4, 0))
		lighter.free()


func test_walls_on_an_unread_layer_are_named():
	add_level(["#."])
	var walls = _add_layer([".."])
	walls.name = "Walls"
	equal(_warnings(), 0)
	walls.set_cell(Vector2i(3, 3), 0, TileSets.WALL)
	warns('"Walls" cast no shadow')
	[layer, walls].map(lighter.add_tile_layer)
	equal(_warnings(), 0)
	[layer, walls].map(lighter.remove_tile_layer)
	walls.add_child(TileLighter.new())
	equal(_warnings(), 0, "a floor with its own lighter")


func test_runtime_tile_data_is_named():
	add_level(["#."])
	var script = GDScript.new()
	script.source_code = "extends TileMapLayer\nfunc _tile_data_runtime_update(_at, _data): pass"
	script.reload()
	layer.set_script(script)
	warns("changes tile data at run time")


func test_a_material_that_the_parents_replaces_is_named():
	add_level(["#."])
	layer.material = TileLitMaterial.new()
	layer.use_parent_material = true
	warns("Use Parent Material")
	layer.use_parent_material = false
	equal(_warnings(), 0)


func test_occluder_nodes_alone_need_no_tile_that_blocks():
	add_level([".."], TileSets.plain())
	warns("No tile blocks")
	add_occluder(corners(Rect2(0, 0, 16, 16)))
	equal(_warnings(), 0)


func test_a_light_on_another_layer_shines_where_it_is_drawn_or_gets_a_warning():
	add_level(TileSets.room(15))
	var parallax = Parallax2D.new()
	parallax.scroll_offset = Vector2(32, 0)
	add_child(parallax)
	add_light(Vector2i(1, 3), 2, Color.WHITE, parallax)
	equal(brightness(3, 3), 1.0)
	var canvas_layer = CanvasLayer.new()
	add_child(canvas_layer)
	add_light(Vector2i(9, 9), 2, Color.WHITE, canvas_layer).lighter = lighter
	warns("does not act where it is drawn")
	canvas_layer.follow_viewport_enabled = true
	equal(_warnings(), 0)
	equal(brightness(9, 9), 1.0)

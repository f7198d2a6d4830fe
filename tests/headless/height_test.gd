extends "res://support/test_case.gd"
## What a server is told of suns, low obstacles, faces and indoors.

const HEDGE = TileSets.WALL


func _add_sun(degrees, elevation):
	var sun = TileSun.new()
	sun.rotation_degrees = degrees
	sun.elevation = elevation
	add_child(sun)
	return sun


func _add_hedged_village():
	var tile_set = TileSets.occluding()
	TileSets.add_custom(tile_set, "Obstacle Height", HEDGE, 0.75)
	add_level(TileSets.room(15), tile_set)


func test_a_hedge_has_a_short_shadow_in_which_a_thief_is_dark():
	_add_hedged_village()
	var sun = _add_sun(-90, 20)
	var thief = add_sensor(Vector2i(2, 7))
	for style in 3:
		lighter.style = style
		sun.rotation_degrees = -90
		equal([thief.get_brightness(), brightness(0, 7), brightness(3, 7)], [0.0, 1.0, 1.0], style)
		sun.rotation_degrees = 90
		equal([thief.get_brightness(), brightness(12, 7)], [1.0, 0.0], style)
	check(lighter.has_line_of_sight(Vector2i(-2, 7), Vector2i(2, 7)))
	sun.hide()
	equal(brightness(7, 7), 0.0)


func test_a_guard_who_needs_light_sees_what_the_sun_shows():
	_add_hedged_village()
	var sun = _add_sun(-90, 20)
	var guard = add_viewer(Vector2i(7, 7))
	guard.min_brightness = 0.5
	check(not guard.sees_cell(Vector2i(2, 7)) and guard.sees_cell(Vector2i(4, 7)))
	sun.elevation = 80
	check(guard.sees_cell(Vector2i(2, 7)))
	lighter.set_cell_indoors(Vector2i(2, 7), true)
	check(not guard.sees_cell(Vector2i(2, 7)))


func test_each_way_to_give_a_height_gives_the_same_shadow():
	var tile_set = TileSets.plain()
	TileSets.add_custom(tile_set, "obstacle_height", HEDGE, 1.0)
	add_level([], tile_set)
	add_light(Vector2i(0, 0), 20).height = 3
	var node = add_occluder(corners(Rect2(64, 0, 16, 16)))
	node.set_meta("obstacle_height", 1)
	for way in 4:
		node.visible = way == 0
		layer.set_cell(Vector2i(4, 0), 0 if way == 1 else -1, HEDGE)
		lighter.set_cell_height(Vector2i(4, 0), int(way == 2))
		lighter.force_update()
		var lit = range(4, 9).map(func(x): return brightness(x, 0) > 0)
		equal(lit, [true, way == 3, way == 3, true, true], way)
		equal(lighter.is_obstacle(Vector2i(4, 0)), way < 3, way)


func test_opening_a_cell_takes_its_low_obstacle_away():
	_add_hedged_village()
	_add_sun(-90, 20)
	equal(brightness(1, 7), 0.0)
	lighter.set_cell_open(Vector2i(0, 7), true)
	equal(brightness(1, 7), 1.0)
	lighter.set_cell_open(Vector2i(0, 7), false)
	lighter.set_cell_height(Vector2i(0, 7), 2)
	equal(brightness(5, 7), 0.0)


func test_masks_choose_what_shades_a_sun():
	add_lighter()
	var sun = _add_sun(-90, 20)
	add_occluder(corners(Rect2(0, 0, 16, 16))).occluder_light_mask = 2
	equal(brightness(2, 0), 1.0)
	sun.shadow_item_cull_mask = 2
	sun.shadow_opacity = 0.75
	equal(brightness(2, 0), 0.25)


func test_a_level_sun_falls_down_a_shaft_and_sinks_into_the_ground():
	add_level(["### ###", "### ###", "", "", "#######", "#######", "#######"])
	_add_sun(0, 0)
	equal(range(4).map(func(y): return brightness(3, y)), [1.0, 1.0, 1.0, 1.0])
	check(brightness(0, 0) > 0.9 and brightness(3, 4) > 0.9)
	equal([brightness(0, 1), brightness(0, 3), brightness(3, 5)], [0.0, 0.0, 0.0])
	lighter.wall_depth = 4
	equal(brightness(3, 5), 1.0)


func test_tiles_and_calls_make_cells_indoors():
	var tile_set = TileSets.occluding()
	TileSets.add_custom(tile_set, "indoors", TileSets.FLOOR, true)
	add_level(["."], tile_set)
	_add_sun(0, 45)
	lighter.indoor_color = Color(0, 0.25, 0)
	lighter.set_cell_indoors(Vector2i(0, 0), false)
	lighter.set_cell_indoors(Vector2i(1, 0), true)
	equal(range(3).map(func(x): return brightness(x, 0)), [0.25, 0.25, 1.0])
	layer.clear()
	lighter.set_cell_indoors(Vector2i(1, 0), false)
	lighter.force_update()
	equal(range(3).map(func(x): return brightness(x, 0)), [1.0, 1.0, 1.0])


func test_a_sun_keeps_its_direction_on_an_isometric_grid():
	add_level(
		[], TileSets.isometric(TileSet.TILE_LAYOUT_STACKED, TileSet.TILE_OFFSET_AXIS_HORIZONTAL)
	)
	lighter.set_cell_height(Vector2i(3, 4), 2)
	_add_sun(-90, 45)
	equal([brightness(4, 4), brightness(2, 4), brightness(3, 6)], [0.0, 1.0, 1.0])


func test_mistakes_are_named():
	var tile_set = TileSets.occluding()
	TileSets.add_custom(tile_set, "obstacle_height", HEDGE, 99.0)
	add_level(["#"], tile_set)
	expect_error("obstacle_height is ignored")
	warns("obstacle_height is ignored: it is 99")
	add_occluder(corners(Rect2(0, 0, 9, 9))).set_meta("obstacle_height", "low")
	warns("its obstacle_height must be a number")
	for count in 5:
		_add_sun(0, 45)
	warns("Only 4 TileSun nodes are drawn")
	lighter.roof_mask = 2
	lighter.follow_item_rules = false
	warns("Roof Mask does nothing")

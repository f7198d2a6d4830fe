extends "res://support/test_case.gd"
## Masks, sources in walls, and slivers.

const STYLES = [TileLighter.STYLE_CELLS, TileLighter.STYLE_SMOOTH, TileLighter.STYLE_PIXELS]


## A level of 24×12 cells with one column of `tile` at x = 10.
func _add_divided(tile = "#", tile_set = TileSets.occluding()):
	add_level(range(12).map(func(_y): return ".".repeat(10) + tile + ".".repeat(13)), tile_set)


## Whether the centre of `cell` is lit, in each style.
func _lit(cell):
	var in_style = func(style):
		lighter.style = style
		return lighter.get_light_at(centre(cell)).r > 0
	return STYLES.map(in_style)


func _is_lit(cell, expected, what = ""):
	equal(_lit(cell), [expected, expected, expected], "%s %s" % [cell, what])


func test_an_occlusion_layer_shades_the_lights_and_the_sight_that_select_it():
	_add_divided()
	var light = add_light(Vector2i(7, 5))
	var viewer = add_viewer(Vector2i(7, 5))
	for mask in 4:
		layer.tile_set.set_occlusion_layer_light_mask(0, mask)
		for chosen in 4:
			light.shadow_item_cull_mask = chosen
			lighter.sight_mask = 3 - chosen
			lighter.force_update()
			_is_lit(Vector2i(13, 5), mask & chosen == 0, [mask, chosen])
			equal(viewer.sees_position(centre(Vector2i(13, 5))), mask & (3 - chosen) == 0)
			equal(lighter.is_obstacle(Vector2i(10, 5)), mask & (3 - chosen) != 0)


func test_a_carried_light_passes_its_carrier_inside_it_or_by_mask():
	add_lighter()
	var body = add_occluder(corners(Rect2(-10, -14, 20, 28)), centre(Vector2i(5, 5)))
	var torch = add_light(Vector2i(5, 5))
	var other = add_light(Vector2i(5, 2), 8, Color.BLUE)
	other.shadow_item_cull_mask = 3
	_is_lit(Vector2i(1, 5), true)
	torch.position.x += 24
	_is_lit(Vector2i(1, 5), false)
	body.occluder_light_mask = 2
	torch.color = Color.RED
	await next_frame()
	_is_lit(Vector2i(1, 5), true)
	equal(lighter.get_light_at(centre(Vector2i(5, 8))).b, 0.0)


func test_water_passes_light_by_the_physics_mask():
	var tile_set = TileSets.colliding()
	tile_set.add_physics_layer()
	tile_set.set_physics_layer_collision_layer(1, 4)
	var water = TileSets.data(tile_set, TileSets.FLOOR)
	water.add_collision_polygon(1)
	water.set_collision_polygon_points(1, 0, corners(Rect2(-8, -8, 16, 16)))
	add_level(["#."], tile_set)
	equal(lighter.get_obstacles(), [Vector2i(0, 0), Vector2i(1, 0)])
	lighter.physics_mask &= ~4
	equal(lighter.get_obstacles(), [Vector2i(0, 0)])
	lighter.obstacle_source = TileLighter.SOURCE_NONE
	equal(lighter.get_obstacles(), [])
	equal(lighter.get_setup_warnings().size(), 0)


func test_a_mask_has_32_bits():
	add_lighter()
	for pair in [
		[lighter, "sight_mask"],
		[lighter, "physics_mask"],
		[add_light(Vector2i.ZERO), "shadow_item_cull_mask"]
	]:
		pair[0].set(pair[1], -1)
		expect_error("at most 32 bits")
		pair[0].set(pair[1], 1 << 32)
		equal(pair[0].get(pair[1]), -1)


func test_a_sconce_lights_its_room_and_never_the_next():
	_add_divided()
	var light = add_light(Vector2i.ZERO)
	var viewer = add_viewer(Vector2i.ZERO)
	for x in [159.99, 160, 161, 167, 169, 175, 176]:
		light.position = Vector2(x, 90)
		viewer.position = light.position
		for cell in [Vector2i(7, 5), Vector2i(13, 5)]:
			var is_own_side = (cell.x < 10) == (x < 168)
			_is_lit(cell, is_own_side, x)
			equal(viewer.sees_position(centre(cell)), is_own_side, x)


func test_a_sconce_in_the_middle_of_a_wall_shines_toward_its_y_axis():
	_add_divided()
	var light = add_light(Vector2i(10, 5))
	for degrees in [90, -90, 90]:
		light.rotation_degrees = degrees
		_is_lit(Vector2i(7, 5), degrees > 0)
		_is_lit(Vector2i(13, 5), degrees < 0)


func test_a_brazier_lights_all_round():
	add_level([".....", ".##..", ".##..", "....."])
	add_light(Vector2i(1, 1))
	for cell in [Vector2i(-2, 1), Vector2i(5, 2), Vector2i(2, 5), Vector2i(1, -2)]:
		_is_lit(cell, true)


func test_a_viewer_beside_a_thin_wall_stays_on_its_side():
	var tile_set = TileSets.occluding()
	TileSets.add_occluder(tile_set, Vector2i(5, 0), corners(Rect2(0.75, 0, 0.25, 1)))
	_add_divided(".", tile_set)
	for y in range(-20, 30):
		layer.set_cell(Vector2i(10, y), 0, Vector2i(5, 0))
	add_viewer(Vector2i(10, 5))
	add_light(Vector2i(10, 5))
	_is_lit(Vector2i(13, 5), false)
	_is_lit(Vector2i(7, 5), true)
	equal(lighter.get_explored_cells().map(func(it): return it.x).max(), 10)


func test_light_runs_along_a_floor_that_slivers_line():
	var tile_set = TileSets.occluding()
	TileSets.add_occluder(tile_set, TileSets.FLOOR, corners(Rect2(0, 0.9375, 1, 0.0625)))
	add_level([".".repeat(20), "#".repeat(20)], tile_set)
	add_light(Vector2i(8, 0))
	check(add_viewer(Vector2i(8, 0)).sees_position(centre(Vector2i(12, 0))))
	for style in STYLES:
		lighter.style = style
		check(lighter.get_light_at(centre(Vector2i(11, 0))).r > 0.5, style)
		check(lighter.get_light_at(Vector2(152, 20)).r > 0.3, style)


func test_a_torch_at_the_feet_lights_the_floor():
	add_level(["", "#".repeat(20), "#".repeat(20)])
	add_light(Vector2i.ZERO).position = Vector2(130, 15.92)
	for style in STYLES:
		lighter.style = style
		check(lighter.get_light_at(Vector2(178, 18)).r > 0.5, style)
		equal(lighter.get_light_at(Vector2(178, 60)).r, 0.0)


func test_a_cull_mode_changes_only_per_pixel_light():
	add_lighter()
	add_light(Vector2i(0, 0), 10)
	var viewer = add_viewer(Vector2i(0, 0))
	var line = add_occluder([Vector2(40, -40), Vector2(40, 60)])
	line.occluder.closed = false
	var lit = []
	for mode in 3:
		line.occluder.cull_mode = mode
		lighter.style = TileLighter.STYLE_PIXELS
		lighter.force_update()
		lit.append(lighter.get_light_at(centre(Vector2i(5, 0))).r > 0)
		check(not viewer.sees_position(centre(Vector2i(5, 0))), mode)
		equal(brightness(5, 0), 0.0, mode)
	equal(lit, [false, true, false])

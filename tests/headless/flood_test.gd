extends "res://support/test_case.gd"
## Lamps, flood lights and the sky.


func level(x, y):
	return lighter.get_flood_level(Vector2i(x, y))


func test_a_lamp_bends_round_a_corner_and_follows_tiles():
	add_level([".#.", ".#."])
	lighter.set_lamp(Vector2i(0, 1), 10, Color(1, 0.5, 0))
	equal([level(0, 1), level(1, 1), level(2, 1)], [10, 9, 6])
	near(lighter.get_cell_light(Vector2i(2, 1)), Color(6, 1, 0) / 15)
	layer.erase_cell(Vector2i(1, 1))
	await next_frame()
	equal(level(2, 1), 8)
	lighter.flood_levels = 8
	equal(brightness(2, 1), 1.0)
	lighter.remove_lamp(Vector2i(0, 1))
	equal(level(2, 1), 0)


func test_a_room_is_lit_to_its_corners_and_leaks_only_by_wall_cost():
	add_level(TileSets.room(7))
	var light = add_light(Vector2i(3, 3), 12)
	light.propagation = TileLight.PROPAGATION_FLOOD
	equal([level(0, 0), level(0, 3), level(-1, 3)], [6, 9, 0])
	lighter.flood_wall_cost = 4
	equal([level(0, 3), level(-1, 3)], [6, 5])
	light.position.x -= 16
	equal(level(-1, 3), 6)
	light.propagation = TileLight.PROPAGATION_DIRECT
	equal([level(3, 3), brightness(2, 3)], [0, 1.0])


func test_nothing_passes_a_diagonal_wall():
	add_lighter()
	lighter.add_obstacles(range(-30, 30).map(func(x): return Vector2i(x, 3 - x)))
	lighter.set_lamp(Vector2i.ZERO, 20)
	for x in range(-8, 9):
		equal([level(x, 2 - x) > 0, level(x, 4 - x)], [true, 0], x)


func test_a_shaft_lets_the_sky_in_until_it_is_capped():
	add_level(range(120).map(func(_y): return "#".repeat(80)))
	lighter.sky_color = Color(1, 0.5, 0.25)
	equal([level(40, -500), level(40, 0), level(40, 100)], [15, 14, 0])
	for y in 101:
		layer.erase_cell(Vector2i(40, y))
	layer.erase_cell(Vector2i(41, 100))
	await next_frame()
	equal([level(40, 100), level(41, 100)], [15, 14])
	near(lighter.get_cell_light(Vector2i(40, 100)), lighter.sky_color)
	layer.set_cell(Vector2i(40, -20), 0, TileSets.WALL)
	await next_frame()
	equal(level(40, 100), 0)
	layer.erase_cell(Vector2i(40, -20))
	await next_frame()
	equal(level(40, 100), 15)
	lighter.set_sky_floor(40, 90)
	equal(level(40, 100), 5)

extends "res://support/test_case.gd"
## Walls, leaks and sight, as a game meets them.


func test_a_closed_room_shows_all_its_walls_and_nothing_outside():
	add_level(TileSets.room(7))
	add_light(Vector2i(3, 3), 12)
	var room = Rect2i(0, 0, 7, 7)
	for cell in cells(room.grow(4)):
		equal(lighter.get_cell_brightness(cell) > 0, room.has_point(cell), cell)
	var seen = lighter.get_visible_cells(Vector2i(3, 3), 12)
	equal(seen.size(), 49)
	check(seen.all(room.has_point))


func test_the_second_of_two_walls_is_dark():
	add_level(["#########", "#########", "........."])
	add_light(Vector2i(4, 2))
	for x in 9:
		check(brightness(x, 1) > 0 and brightness(x, 0) == 0, x)


func test_a_diagonal_wall_is_tight():
	add_lighter()
	for x in range(-20, 20):
		lighter.add_obstacle(Vector2i(x, 5 - x))
	add_light(Vector2i.ZERO, 15)
	for cell in cells(Rect2i(-9, -9, 19, 19)):
		if cell.x + cell.y != 5:
			equal(lighter.get_cell_brightness(cell) > 0, cell.x + cell.y < 5, cell)


func test_sight_is_mutual():
	add_lighter()
	seed(7)
	var area = cells(Rect2i(0, 0, 12, 12))
	lighter.add_obstacles(area.filter(func(_cell): return randf() < 0.2))
	var open = area.filter(func(cell): return not lighter.is_obstacle(cell))
	for from in open:
		var seen = lighter.get_visible_cells(from, 20)
		for to in open:
			check(lighter.has_line_of_sight(to, from) == (to in seen))


func test_a_light_inside_a_wall_shines():
	add_level(["..#.."])
	add_light(Vector2i(2, 0))
	equal(brightness(4, 0), 0.75)


func test_the_limits_themselves_are_allowed():
	add_lighter()
	var far = Vector2i(1000000, -1000000)
	equal(lighter.get_visible_cells(far, 0), [far])
	check(lighter.has_line_of_sight(far, -far))
	lighter.add_circle_lighter(far, 1024)
	equal(lighter.get_cell_brightness(far - Vector2i(512, 0)), 0.5)


func test_a_list_of_visible_cells_is_the_scripts_own():
	add_lighter()
	var held = range(6).map(func(x): return lighter.get_visible_cells(Vector2i(10 * x, 0), 1))
	held[4].make_read_only()
	held[5].clear()
	for radius in [0, 1, 30, 80, 2, 1]:
		var seen = lighter.get_visible_cells(Vector2i(0, 99), radius)
		var expected = cells(Rect2i(0, 99, 1, 1).grow(radius)).filter(
			func(it): return it.distance_to(Vector2i(0, 99)) <= radius
		)
		check(seen.get_typed_builtin() == TYPE_VECTOR2I and not seen.is_read_only())
		seen.sort()
		expected.sort()
		check(seen == expected, radius)
	for x in 5:
		check(held[x].size() == 5 and held[x].has(Vector2i(10 * x + 1, 0)), held[x])


func test_bevelled_walls_leave_no_blind_corner():
	add_level(["", "####", "   #", "   #"])
	var viewer = add_viewer(Vector2i(3, 0))
	add_light(Vector2i(3, 0))
	var corner = Vector2i(4, 2)
	for shape in [TileLighter.WALLS_SQUARE, TileLighter.WALLS_BEVELLED]:
		lighter.wall_shape = shape
		var answers = [viewer.sees_cell(corner), brightness(4, 2) > 0]
		answers.append(lighter.has_line_of_sight(corner, Vector2i(3, 0)))
		equal(answers.count(true), 3 * shape)


func test_haze_hides_a_thief_in_every_style_and_changes_no_light():
	var tile_set = TileSets.occluding()
	TileSets.add_custom(tile_set, "Haze", TileSets.FLOOR, 0.3)
	add_level([" ..."], tile_set)
	var guard = add_viewer(Vector2i.ZERO)
	var thief = add_sensor(Vector2(5.2, 0))
	add_light(Vector2i.ZERO, 10)
	for style in 3:
		lighter.style = style
		for haze in [0.0, 0.1]:
			lighter.set_cell_haze(Vector2i(2, 0), haze)
			await next_frame()
			await next_frame()
			var answers = [thief.is_seen(), guard.sees_cell(Vector2i(4, 0))]
			answers.append(lighter.has_line_of_sight(Vector2i(4, 0), Vector2i.ZERO))
			answers.append(Vector2i(4, 0) in lighter.get_visible_cells(Vector2i.ZERO, 9))
			equal(answers.count(true), 4 * int(haze == 0), style)
			check(guard.sees_cell(Vector2i(3, 0)), "the last cell does not count")
			near(brightness(5, 0), 0.5)
	layer.erase_cell(Vector2i(1, 0))
	await next_frame()
	check(guard.sees_cell(Vector2i(4, 0)))
	expect_error("haze is 1.5, but must be from 0 to 1")
	lighter.set_cell_haze(Vector2i(1, 0), 1.5)

extends "res://support/test_case.gd"
## The calls that the Godot 3 class had, and shaped snapshots.


func test_pixels_and_cells():
	add_lighter()
	lighter.position = Vector2(100, 7)
	equal(lighter.pixel2cell(Vector2(-0.5, 16)), Vector2i(-1, 1))
	equal(lighter.cell2pixel(Vector2i(-2, 3)), Vector2(-32, 48))
	lighter.cell_size = 49
	for x in range(-300, 300):
		equal(lighter.pixel2cell(lighter.cell2pixel(Vector2i(x, x))), Vector2i(x, x))
	equal(lighter.cell_to_global(Vector2i(1, 0)), Vector2(173.5, 31.5))
	equal(lighter.global_to_cell(Vector2(99, 7)), Vector2i(-1, 0))


func test_obstacles_outside_the_tree():
	lighter = TileLighter.new()
	lighter.add_obstacle(Vector2i(2, 0))
	lighter.add_obstacle(Vector2i(2, 0))
	lighter.add_obstacles([Vector2i(1000000, -1000000), Vector2i(5, 5)])
	lighter.remove_obstacle(Vector2i(5, 5))
	equal(lighter.get_obstacles(), [Vector2i(1000000, -1000000), Vector2i(2, 0)])
	check(not lighter.has_line_of_sight(Vector2i.ZERO, Vector2i(4, 0)))
	check(lighter.has_line_of_sight(Vector2i.ZERO, Vector2i(2, 0)))
	lighter.clear_obstacles()
	check(not lighter.is_obstacle(Vector2i(2, 0)))
	lighter.free()


func test_snapshots_are_frozen_until_cleared():
	add_lighter()
	lighter.add_obstacle(Vector2i(-2, 0))
	lighter.add_circle_lighter(Vector2i.ZERO, 8, Color.RED)
	lighter.add_circle_lighter(Vector2i(20, 0), 0)
	lighter.light_cell(Vector2i(2, 0), 0.5)
	lighter.fill_cell(Vector2i(2, 0), Color.BLUE)
	lighter.clear_obstacles()
	lighter.add_obstacle(Vector2i(1, 0))
	near(lighter.get_cell_light(Vector2i(2, 0)), Color(1.25, 0.5, 0.5))
	equal([brightness(-2, 0), brightness(-3, 0)], [0.75, 0.0])
	equal([brightness(20, 0), brightness(21, 0)], [1.0, 0.0])
	lighter.clear_obstacles_canvas()
	equal(brightness(2, 0), 0.0)
	check(lighter.is_obstacle(Vector2i(1, 0)))


func test_shapes():
	add_lighter()
	var shapes = [func(_y): return 4, func(y): return tan(y / 4.0), func(y): return 3 * log(y)]
	for shape in shapes:
		lighter.clear_obstacles_canvas()
		lighter.add_shaped_lighter(Vector2i.ZERO, 5, shape)
		for cell in cells(Rect2i(-8, -8, 17, 17)):
			var is_lit = absi(cell.y) <= 5 and absi(cell.x) + 1 <= shape.call(absi(cell.y))
			equal(brightness(cell.x, cell.y), float(is_lit), cell)


func test_a_shape_is_shaded_from_outside_and_may_call_the_lighter():
	add_lighter()
	var last_row_only = func(y):
		lighter.add_obstacle(Vector2i(0, 2))
		return 9 if y == 4 else 0
	lighter.add_shaped_lighter(Vector2i.ZERO, 4, last_row_only)
	equal([brightness(0, 4), brightness(0, -4), brightness(5, 4)], [0.0, 1.0, 1.0])


func test_diagonal_gaps_and_dark_walls():
	add_lighter()
	lighter.add_obstacles([Vector2i(1, 0), Vector2i(0, 1)])
	add_light(Vector2i.ZERO)
	check(brightness(1, 0) > 0 and brightness(2, 2) == 0)
	lighter.diagonal_gaps = true
	lighter.light_walls = false
	check(brightness(1, 0) == 0 and brightness(2, 2) > 0)
	check(lighter.has_line_of_sight(Vector2i.ZERO, Vector2i(2, 2)))

extends "res://support/test_case.gd"
## Hexagons and half-offset squares agree with Godot's own layer, in every layout and on both axes.

const SHAPES = [TileSet.TILE_SHAPE_HEXAGON, TileSet.TILE_SHAPE_HALF_OFFSET_SQUARE]
const MIDDLE = Vector2i(-3, 5)


func each_grid(test):
	for shape in SHAPES:
		for layout in 6:
			for axis in 2:
				add_level([], TileSets.six_sided(shape, layout, axis))
				await test.call([shape, layout, axis])
				layer.free()


## The steps from the middle to each cell, by the layer's own neighbours. Walls pass nothing on.
func steps_from_middle(most, walls = []):
	var steps = {MIDDLE: 0}
	var queue = [MIDDLE]
	for cell in queue:
		for next in layer.get_surrounding_cells(cell):
			if next not in steps and steps[cell] < most and cell not in walls:
				steps[next] = steps[cell] + 1
				queue.append(next)
	return steps


func sorted(list):
	list.sort_custom(func(a, b): return [a.y, a.x] < [b.y, b.x])
	return list


func test_cells_are_the_layers_own():
	await each_grid(
		func(what):
			layer.transform = Transform2D(0.4, Vector2(2, 3), 0, Vector2(31, 7))
			for index in 300:
				var point = (
					Vector2(index * 37.13, index * 91.77).posmod(400) - Vector2(200.1, 200.1)
				)
				var cell = layer.local_to_map(point)
				equal(lighter.global_to_cell(layer.to_global(point)), cell, [what, point])
				near(lighter.cell_to_global(cell), layer.to_global(layer.map_to_local(cell)), 0.01)
	)


func test_flood_steps_to_the_layers_neighbours():
	await each_grid(
		func(what):
			var walls = steps_from_middle(4).keys().filter(func(it): return hash(it) % 4 == 0)
			walls.erase(MIDDLE)
			walls.map(func(it): layer.set_cell(it, 0, TileSets.WALL))
			lighter.set_lamp(MIDDLE, 8)
			equal(Array(lighter.get_obstacles()), sorted(walls), what)
			var steps = steps_from_middle(8, walls)
			for cell in steps_from_middle(9):
				equal(lighter.get_flood_level(cell), 8 - steps.get(cell, 8), [what, cell])
	)


func test_a_length_of_one_is_a_step():
	await each_grid(
		func(what):
			var light = add_light(MIDDLE, 4, Color.WHITE, layer)
			light.position = layer.map_to_local(MIDDLE)
			for cell in layer.get_surrounding_cells(MIDDLE):
				near(lighter.get_cell_brightness(cell), 0.75, 0.001, [what, cell])
			light.shape = TileLight.SHAPE_DIAMOND
			var steps = steps_from_middle(5)
			for cell in steps:
				near(lighter.get_cell_brightness(cell), maxf(1 - steps[cell] / 4.0, 0), 0.001, what)
			equal(sorted(Array(lighter.get_visible_cells(MIDDLE, 5))), sorted(steps.keys()), what)
	)


func test_a_ring_of_walls_keeps_in_the_view_and_is_saved():
	await each_grid(
		func(what):
			var steps = steps_from_middle(3)
			for cell in steps.keys().filter(func(it): return steps[it] == 3):
				if hash(cell) % 2:
					layer.set_cell(cell, 0, TileSets.WALL)
				else:
					lighter.add_obstacle(cell)
			var viewer = add_viewer(MIDDLE, 9, layer)
			viewer.position = layer.map_to_local(steps.keys()[9]) + Vector2(9, 7)
			equal(Array(lighter.get_explored_cells()), sorted(steps.keys()), what)
			lighter.style = TileLighter.STYLE_PIXELS
			for cell in steps_from_middle(4):
				if steps.get(cell) != 3:
					equal(
						viewer.sees_position(layer.map_to_local(cell)), cell in steps, [what, cell]
					)
			var plain = TileLighter.new()
			plain.load_explored(lighter.save_explored())
			equal(plain.get_explored_cells(), lighter.get_explored_cells(), what)
			plain.free()
	)


func test_a_cone_has_its_true_angle():
	await each_grid(
		func(what):
			var viewer = add_viewer(MIDDLE, 1, layer)
			viewer.position = layer.map_to_local(MIDDLE)
			for cell in layer.get_surrounding_cells(MIDDLE):
				viewer.look_at(layer.map_to_local(cell))
				for case in [[118, 2], [122, 4]]:
					viewer.cone_angle = case[0]
					check(viewer.sees_cell(cell), [what, cell])
					equal(viewer.get_visible_cells().size(), case[1], [what, cell])
	)


func test_what_was_set_before_the_layer_came_takes_its_shape():
	add_lighter()
	lighter.style = TileLighter.STYLE_PIXELS
	lighter.add_obstacle(Vector2i(2, 1))
	lighter.set_cell_haze(Vector2i(0, 3), 1)
	lighter.set_lamp(Vector2i(9, 9), 5)
	var viewer = add_viewer(Vector2i.ZERO)
	lighter.force_update()
	layer = TileSets.layer([], TileSets.six_sided(SHAPES[0]))
	add_child(layer)
	viewer.position = layer.map_to_local(Vector2i(0, 1))
	equal(
		[1, 3].map(func(x): return viewer.sees_position(layer.map_to_local(Vector2i(x, 1)))),
		[true, false]
	)
	check(not lighter.has_line_of_sight(Vector2i(-1, 3), Vector2i(1, 3)))
	equal(
		layer.get_surrounding_cells(Vector2i(9, 9)).map(lighter.get_flood_level), [4, 4, 4, 4, 4, 4]
	)


func test_a_light_in_pixels_is_round_on_squashed_hexagons():
	var tile_set = TileSets.six_sided(SHAPES[0])
	tile_set.tile_size = Vector2i(40, 20)
	add_level([], tile_set)
	lighter.style = TileLighter.STYLE_PIXELS
	var light = add_light(Vector2i.ZERO)
	light.unit = TileLight.UNIT_PIXELS
	light.radius = 200
	for index in 24:
		var point = light.position + Vector2.from_angle(index * TAU / 24) * 180
		near(lighter.get_light_at(point).r, 0.1, 0.002, index)
		var cell = lighter.global_to_cell(point)
		var expected = 1 - lighter.cell_to_global(cell).distance_to(light.position) / 200
		near(lighter.get_cell_brightness(cell), maxf(expected, 0), 0.002, index)

extends "res://support/test_case.gd"
## Every isometric layout gives the light of the same map on square tiles.

const MAP = ["#########", "#...#...#", "#.#.....#", "#...L.#.#", "#.......#", "####.####"]
const AROUND = Rect2i(-3, -3, 15, 12)
const SOURCE = Vector2i(3, 2)


## The layer's cell that lies where `cell` of the square map does.
func tile(cell):
	if layer.tile_set.tile_shape == TileSet.TILE_SHAPE_SQUARE:
		return cell
	var way = Vector2(cell.x - cell.y, cell.x + cell.y) * Vector2(16, 8)
	return layer.local_to_map(layer.map_to_local(Vector2i(-5, -4)) + way)


## Sets some things by cell before the lighter has met its layer, and some after.
func read(tile_set):
	layer = TileSets.layer([], tile_set)
	layer.transform = Transform2D(0.4, Vector2(2, 2), 0, Vector2(31, 7))
	add_child(layer)
	lighter = TileLighter.new()
	lighter.add_obstacle(tile(Vector2i(2, 4)))
	lighter.set_lamp(tile(Vector2i(7, 1)), 9, Color.BLUE)
	lighter.set_cell_filter(tile(Vector2i(5, 2)), Color.ORANGE)
	lighter.set_cell_open(tile(Vector2i(3, 0)), true)
	layer.add_child(lighter)
	lighter.force_update()
	for cell in cells(Rect2i(0, 0, 9, 6)):
		layer.set_cell(tile(cell), 0, TileSets.TILES[MAP[cell.y][cell.x]])
	await next_frame()
	for node in [add_light(SOURCE, 7, Color.YELLOW, layer), add_viewer(SOURCE, 5, layer)]:
		node.position = layer.map_to_local(tile(SOURCE))
	lighter.add_circle_lighter(tile(Vector2i(4, 5)), 3, Color.GREEN)
	var visible_cells = lighter.get_visible_cells(tile(SOURCE), 4)
	var explored = lighter.get_explored_cells()
	var obstacles = lighter.get_obstacles()
	var readings = []
	for cell in cells(AROUND).map(tile):
		var point = layer.to_global(layer.map_to_local(cell))
		near(lighter.cell_to_global(cell), point, 0.01)
		equal(lighter.global_to_cell(point), cell)
		near(lighter.cell2pixel(cell), layer.map_to_local(cell) - tile_set.tile_size / 2.0, 0.01)
		var flags = [cell in visible_cells, cell in explored, cell in obstacles]
		flags += [lighter.is_obstacle(cell), lighter.has_line_of_sight(cell, tile(SOURCE))]
		flags += [lighter.get_flood_level(cell), lighter.get_cell_visibility(cell)]
		readings.append([lighter.get_cell_light(cell), flags])
	var plain = TileLighter.new()
	plain.load_explored(lighter.save_explored())
	equal(plain.get_explored_cells(), explored)
	lighter.reveal(Rect2i(100, 100, 3, 3))
	equal(lighter.get_explored_cells(), explored + cells(Rect2i(100, 100, 3, 3)))
	lighter.load_explored(plain.save_explored())
	equal(lighter.get_explored_cells(), explored)
	plain.free()
	layer.free()
	return readings


func test_every_layout_and_axis():
	var expected = await read(TileSets.occluding())
	for layout in 6:
		for axis in 2:
			var actual = await read(TileSets.isometric(layout, axis))
			for index in expected.size():
				var what = [layout, axis, cells(AROUND)[index]]
				near(actual[index][0], expected[index][0], 0.001, what)
				equal(actual[index][1], expected[index][1], what)


func test_a_second_layer_merges_when_it_is_whole_cells_away():
	add_lighter()
	var tile_set = TileSets.isometric(TileSet.TILE_LAYOUT_STACKED, 0)
	var layers = [TileSets.layer(["#"], tile_set), TileSets.layer(["#", "#"], tile_set)]
	layers[1].position = Vector2(48, 8)
	layers.map(add_child)
	equal(lighter.get_obstacles(), [Vector2i(0, 0), Vector2i(1, 1), Vector2i(2, 2)])

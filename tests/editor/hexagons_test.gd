extends "res://support/editor_case.gd"
## The editor's tools on hexagons.

const HOME = Vector2i(5, 7)


func _open_hexagons(file):
	var root = room()
	layer.tile_set = TileSets.six_sided(TileSet.TILE_SHAPE_HEXAGON)
	add_lighter(layer)
	add_light(HOME, 3, Color.BLUE).position = layer.map_to_local(HOME)
	await open(save(root, file))


func test_the_preview_and_the_blocking_cells_follow_hexagons():
	await _open_hexagons("hexagon_cells")
	for cell in layer.get_surrounding_cells(HOME):
		near(await shown(cell), Color(0, 0, 2.0 / 3), 2.0 / 255, cell)
	await select([lighter])
	await choose("Show Blocking Cells")
	for cell in [Vector2i(0, 4), Vector2i(0, 5), Vector2i(1, 4), Vector2i(1, 5)]:
		equal((await shown(cell)).r > 0.3, cell.x == 0, cell)
	for pressed in [true, false]:
		await click(layer.map_to_local(Vector2i(0, 5)) + Vector2(11, 0), pressed)
	equal([Vector2i(0, 3), Vector2i(3, 3)].map(lighter.is_obstacle), [false, false])
	await choose("Show Blocking Cells")


func test_a_radius_drags_by_steps_between_hexagons():
	await _open_hexagons("hexagon_handles")
	var light = first("TileLight")
	await select([light])
	await drag(layer.map_to_local(HOME + Vector2i(3, 0)), layer.map_to_local(Vector2i(7, 3)))
	equal(light.radius, 4.0)

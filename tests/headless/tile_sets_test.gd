extends "res://support/test_case.gd"
## TileSets as people really make them: each works, or gets a warning that names the cause.

const ROW = ["..#.."]


func _is_shaded():
	lighter.force_update()
	return not lighter.has_line_of_sight(Vector2i(0, 0), Vector2i(4, 0))


func test_no_tile_set_until_later():
	add_level(ROW, null)
	warns("has no TileSet")
	layer.tile_set = TileSets.plain()
	warns("No tile blocks light")
	layer.tile_set.add_occlusion_layer()
	TileSets.add_occluder(layer.tile_set, TileSets.WALL, TileSets.SHAPES[TileSets.WALL])
	check(_is_shaded())
	equal(lighter.get_setup_warnings().size(), 0)


func test_an_occlusion_layer_that_nobody_painted():
	var tile_set = TileSets.colliding()
	tile_set.add_occlusion_layer()
	TileSets.data(tile_set, TileSets.FLOOR).add_occluder_polygon(0)
	add_level(ROW, tile_set)
	warns("set Obstacle Source to Collision")


func test_custom_data_as_it_is_typed():
	for data_name in ["Blocks_Light", "blocksLight", " blocks light", "BLOCKS-LIGHT"]:
		var tile_set = TileSets.plain()
		TileSets.add_custom(tile_set, data_name, TileSets.WALL, true)
		add_level(ROW, tile_set)
		check(_is_shaded(), data_name)
	for value in [1, "yes", Vector2.ONE]:
		var tile_set = TileSets.plain()
		TileSets.add_custom(tile_set, "blocks_light", TileSets.WALL, value)
		expect_error("Set its type to bool")
		add_level(ROW, tile_set)
		warns("Set its type to bool")


func test_scene_tiles_and_sources_that_are_gone():
	var tile_set = TileSets.occluding()
	var scenes = TileSetScenesCollectionSource.new()
	var door = add_occluder(corners(Rect2(-8, -8, 16, 16)))
	var scene = PackedScene.new()
	scene.pack(door)
	door.free()
	tile_set.add_source(scenes, 3)
	add_level(["....."], tile_set)
	layer.set_cell(Vector2i(1, 0), 9, TileSets.WALL)
	layer.set_cell(Vector2i(3, 0), 0, Vector2i(40, 40))
	check(not _is_shaded())
	layer.set_cell(Vector2i(2, 0), 3, Vector2i.ZERO, scenes.create_scene_tile(scene))
	layer.update_internals()
	check(_is_shaded())
	layer.set_cell(Vector2i(2, 0), 0, TileSets.WALL)
	layer.update_internals()
	await next_frame()
	check(_is_shaded())
	tile_set.remove_source(0)
	check(not _is_shaded())


func test_layers_of_another_size_or_place():
	layer = TileSets.layer(ROW)
	add_child(layer)
	add_lighter()
	var other = TileSets.layer(ROW, TileSets.occluding(Vector2i(8, 8)))
	add_child(other)
	other.position = Vector2(4, 4)
	equal(lighter.get_obstacles(), [Vector2i(1, 0), Vector2i(2, 0)])
	other.scale = Vector2(2, 2)
	other.position = Vector2(0, 32)
	equal(lighter.get_setup_warnings().size(), 0)
	equal(lighter.get_obstacles(), [Vector2i(2, 0), Vector2i(2, 2)])

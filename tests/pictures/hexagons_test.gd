extends "res://support/picture_case.gd"
## Six-sided cells are drawn as the queries have them.

const MAP = [
	"..............",
	"..#....##.....",
	"...L....#..#..",
	".#..........#.",
	"....#..'......",
	"..##.....L....",
	"......#....##.",
	".#....#.......",
	"...#.....#....",
	"..............",
]
const GRIDS = [
	[TileSet.TILE_SHAPE_HEXAGON, 0],
	[TileSet.TILE_SHAPE_HEXAGON, 1],
	[TileSet.TILE_SHAPE_HALF_OFFSET_SQUARE, 0],
	[TileSet.TILE_SHAPE_HALF_OFFSET_SQUARE, 1],
]


func add_hex_level(grid, rows = MAP):
	add_level(rows, TileSets.six_sided(grid[0], 0, grid[1]))
	layer.self_modulate.a = 0
	lighter.light_scale = 1
	lighter.ambient_color = Color(0.1, 0.1, 0.15)


func add_light_in(cell, radius, color):
	var light = add_light(cell, radius, color, layer)
	light.position = layer.map_to_local(cell) + Vector2(3.3, -2.2)
	return light


## Calls `test` with some pixels that are not on the border of their cell, and with that cell.
func each_inner_pixel(test):
	for index in 3000:
		var pixel = Vector2(index * 7919 % 320, index * 1031 / 7 % 240) + Vector2(0.5, 0.5)
		var around = corners(Rect2(pixel, Vector2.ZERO).grow(0.1)).map(layer.local_to_map)
		if around.count(around[0]) == 4:
			test.call(pixel, around[0])


func test_every_style_shows_what_the_queries_say():
	for grid in GRIDS:
		add_hex_level(grid)
		add_light_in(Vector2i(5, 3), 7, Color.ORANGE)
		add_light_in(Vector2i(1, 6), 4, Color.CYAN).shape = TileLight.SHAPE_SQUARE
		add_light_in(Vector2i(9, 6), 8, Color.GREEN).cone_angle = 200
		lighter.set_cell_filter(Vector2i(6, 2), Color.RED)
		lighter.set_cell_filter(Vector2i(6, 3), Color.RED)
		lighter.set_lamp(Vector2i(0, 0), 5, Color.BLUE)
		lighter.add_obstacle(Vector2i(3, 3))
		lighter.set_cell_open(Vector2i(7, 1), true)
		for style in STYLES:
			lighter.style = style
			shows_light_at(await picture(), 4 * LEVEL, viewport, 1.2, 2 * style)
		lighter.texel_size = 4
		shows_light_at(await picture(), 4 * LEVEL, viewport, 0.6, 5)
		layer.free()


func test_sun_bounce_and_faces():
	for grid in GRIDS.slice(0, 2):
		add_hex_level(grid)
		add_light_in(Vector2i(5, 3), 6, Color(0.6, 0.4, 0.2))
		var sun = TileSun.new()
		sun.energy = 0.3
		sun.rotation = 1
		layer.add_child(sun)
		lighter.bounce = 0.3
		lighter.set_cell_height(Vector2i(5, 5), 0.5)
		lighter.set_cell_indoors(Vector2i(8, 4), true)
		for style in STYLES:
			lighter.style = style
			shows_light_at(await picture(), 4 * LEVEL, viewport, 1.2)
		lighter.style = TileLighter.STYLE_CELLS
		lighter.wall_height = 0.4
		lighter.wall_faces = TileLighter.FACES_INSIDE
		var image = await picture()
		var face = layer.map_to_local(Vector2i(7, 1)) + Vector2(2, 10)
		near(drawn(image, face), lighter.get_light_at(face), 2 * LEVEL)
		layer.free()


func test_cells_fog_and_fills_have_the_layers_shape():
	for grid in GRIDS:
		add_hex_level(grid)
		lighter.ambient_color = Color.WHITE
		lighter.fog_of_war = true
		lighter.fill_cell(Vector2i(1, 1), Color.RED)
		add_viewer(Vector2i.ZERO, 4, layer).position = layer.map_to_local(Vector2i(5, 3))
		ground.material = TileLitMaterial.new()
		for blend in [TileLighter.BLEND_MULTIPLY, TileLighter.BLEND_MATERIAL]:
			lighter.blend_mode = blend
			var image = await picture()
			each_inner_pixel(
				func(pixel, cell):
					var expected = Color.WHITE * (lighter.get_cell_visibility(cell) / 2.0)
					expected = Color.RED if cell == Vector2i(1, 1) else expected
					near(drawn(image, pixel), expected, LEVEL, [grid, pixel])
			)
		layer.free()


func test_no_style_shows_light_or_sight_beyond_a_ring_of_walls():
	for grid in GRIDS:
		add_hex_level(grid, [])
		var room = layer.get_surrounding_cells(Vector2i(5, 4)) + [Vector2i(5, 4)]
		for cell in room:
			for wall in layer.get_surrounding_cells(cell).filter(func(it): return it not in room):
				layer.set_cell(wall, 0, TileSets.WALL)
		lighter.light_scale = 0
		add_light_in(room[-1], 9, Color.WHITE).source_radius = 0.3
		add_viewer(Vector2i.ZERO, 9, layer).position = layer.map_to_local(room[-1])
		for case in 6:
			lighter.style = case % 3
			lighter.fog_of_war = case >= 3
			lighter.ambient_color = Color.WHITE if case >= 3 else Color.BLACK
			var image = await picture()
			each_inner_pixel(
				func(pixel, cell):
					if cell in room:
						check(drawn(image, pixel).r > 0.5, [grid, case, pixel])
					elif layer.get_cell_source_id(cell) < 0:
						near(drawn(image, pixel), Color.BLACK, 0, [grid, case, pixel])
			)
		layer.free()


func test_a_normal_map_faces_the_light():
	add_hex_level(GRIDS[0], [])
	lighter.ambient_color = Color.BLACK
	var dome = Sprite2D.new()
	dome.texture = CanvasTexture.new()
	dome.texture.diffuse_texture = ImageTexture.create_from_image(
		layer.tile_set.get_source(0).texture.get_image().get_region(Rect2i(0, 0, 16, 16))
	)
	dome.texture.normal_texture = TileSets.domes(1)
	dome.material = TileLitMaterial.new()
	dome.position = layer.map_to_local(Vector2i(5, 6))
	stage.add_child(dome)
	add_light_in(Vector2i(5, 2), 12, Color.WHITE).position = dome.position + Vector2(0, -96)
	for style in STYLES:
		lighter.style = style
		var image = await picture()
		var red = func(x, y): return drawn(image, dome.position + Vector2(x, y)).r
		check(red.call(0.5, -5.5) > red.call(0.5, 5.5) + 0.3, style)
		near(red.call(-5.5, -2.5), red.call(5.5, -2.5), 0.02, style)

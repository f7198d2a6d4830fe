extends RefCounted
## TileSets and layers for tests. Every tile is white until it is painted.

const FLOOR = Vector2i(0, 0)
const WALL = Vector2i(1, 0)
## The lower left half of the cell.
const SLOPE = Vector2i(2, 0)
## The top eighth of the cell.
const THIN = Vector2i(3, 0)
## A small square in the top left corner.
const POST = Vector2i(4, 0)
const TILES = {".": FLOOR, "#": WALL, "L": SLOPE, "^": THIN, "'": POST}
const SHAPES = {
	WALL: [Vector2(0, 0), Vector2(1, 0), Vector2(1, 1), Vector2(0, 1)],
	SLOPE: [Vector2(0, 0), Vector2(1, 1), Vector2(0, 1)],
	THIN: [Vector2(0, 0), Vector2(1, 0), Vector2(1, 0.125), Vector2(0, 0.125)],
	POST: [Vector2(0, 0), Vector2(0.25, 0), Vector2(0.25, 0.25), Vector2(0, 0.25)],
}


static func plain(size = Vector2i(16, 16)):
	var image = Image.create(size.x * 8, size.y, false, Image.FORMAT_RGBA8)
	image.fill(Color.WHITE)
	var source = TileSetAtlasSource.new()
	source.texture = ImageTexture.create_from_image(image)
	source.texture_region_size = size
	for x in 8:
		source.create_tile(Vector2i(x, 0))
	var tile_set = TileSet.new()
	tile_set.tile_size = size
	tile_set.add_source(source, 0)
	return tile_set


static func occluding(size = Vector2i(16, 16)):
	var tile_set = plain(size)
	tile_set.add_occlusion_layer()
	for tile in SHAPES:
		add_occluder(tile_set, tile, SHAPES[tile])
	return tile_set


## Its wall is the whole diamond, and its slope the lower left half of that.
static func isometric(layout, axis):
	var tile_set = plain(Vector2i(32, 16))
	tile_set.tile_shape = TileSet.TILE_SHAPE_ISOMETRIC
	tile_set.tile_layout = layout
	tile_set.tile_offset_axis = axis
	tile_set.add_occlusion_layer()
	var diamond = [Vector2(0.5, 0), Vector2(1, 0.5), Vector2(0.5, 1), Vector2(0, 0.5)]
	add_occluder(tile_set, WALL, diamond)
	add_occluder(tile_set, SLOPE, [diamond[0], diamond[2], diamond[3]])
	return tile_set


## Hexagons or half-offset squares. Its wall is the whole tile, and its slope the left half of that.
static func six_sided(shape, layout = 0, axis = 0):
	var tile_set = plain(Vector2i(28, 32) if axis == 0 else Vector2i(32, 28))
	tile_set.tile_shape = shape
	tile_set.tile_layout = layout
	tile_set.tile_offset_axis = axis
	tile_set.add_occlusion_layer()
	var tip = 0.25 if shape == TileSet.TILE_SHAPE_HEXAGON else 0.0
	var half = [Vector2(0.5, 0), Vector2(0, tip), Vector2(0, 1 - tip), Vector2(0.5, 1)]
	var whole = half + [Vector2(1, 1 - tip), Vector2(1, tip)]
	var turned = func(point): return point if axis == 0 else Vector2(point.y, point.x)
	add_occluder(tile_set, WALL, whole.map(turned))
	add_occluder(tile_set, SLOPE, half.map(turned))
	return tile_set


static func colliding():
	var tile_set = plain()
	tile_set.add_physics_layer()
	for tile in SHAPES:
		data(tile_set, tile).add_collision_polygon(0)
		data(tile_set, tile).set_collision_polygon_points(0, 0, _in_pixels(tile_set, SHAPES[tile]))
	return tile_set


static func add_occluder(tile_set, tile, points):
	var polygon = OccluderPolygon2D.new()
	polygon.polygon = _in_pixels(tile_set, points)
	var index = data(tile_set, tile).get_occluder_polygons_count(0)
	data(tile_set, tile).add_occluder_polygon(0)
	data(tile_set, tile).set_occluder_polygon(0, index, polygon)


## Adds a custom data layer, and sets it on one tile.
static func add_custom(tile_set, name, tile, value):
	var index = tile_set.get_custom_data_layers_count()
	tile_set.add_custom_data_layer()
	tile_set.set_custom_data_layer_name(index, name)
	tile_set.set_custom_data_layer_type(index, typeof(value))
	data(tile_set, tile).set_custom_data_by_layer_id(index, value)


## Fills the picture of one tile, or a part of it.
static func paint(tile_set, tile, color, part = Rect2i(0, 0, 16, 16)):
	var image = tile_set.get_source(0).texture.get_image()
	image.fill_rect(Rect2i(tile * 16 + part.position, part.size), color)
	tile_set.get_source(0).texture = ImageTexture.create_from_image(image)


static func data(tile_set, tile):
	return tile_set.get_source(0).get_tile_data(tile, 0)


## A layer drawn as text, with the characters of TILES.
static func layer(rows, tile_set = occluding()):
	var result = TileMapLayer.new()
	result.tile_set = tile_set
	for y in rows.size():
		for x in rows[y].length():
			if rows[y][x] in TILES:
				result.set_cell(Vector2i(x, y), 0, TILES[rows[y][x]])
	return result


## The rows of a closed square room, walls included.
static func room(side):
	var rows = ["#".repeat(side)]
	for y in side - 2:
		rows.append("#" + ".".repeat(side - 2) + "#")
	return rows + [rows[0]]


static func _in_pixels(tile_set, points):
	var size = Vector2(tile_set.tile_size)
	return PackedVector2Array(points.map(func(point): return (point - Vector2(0.5, 0.5)) * size))


## A normal map with a dome on each of some tiles.
static func domes(count):
	var image = Image.create(16 * count, 16, false, Image.FORMAT_RGBA8)
	for x in 16 * count:
		for y in 16:
			var normal = dome_normal(Vector2(x % 16, y) - Vector2(7.5, 7.5))
			image.set_pixel(x, y, Color(normal.x + 1, 1 - normal.y, normal.z + 1, 2) / 2)
	return ImageTexture.create_from_image(image)


## With y down, at an offset in pixels from the dome's top.
static func dome_normal(offset):
	return Vector3(offset.x, offset.y, 8).normalized()


## The texture with which a PointLight2D has our linear falloff.
static func radial_falloff(side):
	var texture = GradientTexture2D.new()
	texture.gradient = Gradient.new()
	texture.gradient.reverse()
	texture.fill = GradientTexture2D.FILL_RADIAL
	texture.fill_from = Vector2(0.5, 0.5)
	texture.fill_to = Vector2(1, 0.5)
	texture.width = side
	texture.height = side
	return texture

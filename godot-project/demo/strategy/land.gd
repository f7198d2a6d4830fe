class_name StrategyLand
extends TileMapLayer
## An island of hexagons. In the TileSet, mountains block light and forests have haze.

enum Kind { GRASS, MEADOW, SAND, WATER, FOREST, MOUNTAIN, CRAG, VILLAGE }

const AREA: Rect2i = Rect2i(0, 0, 40, 26)

var _paths: AStar2D = AStar2D.new()


func _ready() -> void:
	var noise: FastNoiseLite = FastNoiseLite.new()
	noise.seed = 11
	noise.frequency = 0.006
	for y: int in AREA.size.y:
		for x: int in AREA.size.x:
			set_cell(Vector2i(x, y), 0, Vector2i(_kind_at(Vector2i(x, y), noise), 0))
	var walkable: Array[Vector2i] = get_used_cells().filter(is_walkable)
	for cell: Vector2i in walkable:
		_paths.add_point(_id_of(cell), map_to_local(cell))
	for cell: Vector2i in walkable:
		for next: Vector2i in get_surrounding_cells(cell).filter(is_walkable):
			_paths.connect_points(_id_of(cell), _id_of(next))


func is_walkable(cell: Vector2i) -> bool:
	var kind: int = get_cell_atlas_coords(cell).x
	return AREA.has_point(cell) and kind not in [Kind.WATER, Kind.MOUNTAIN, Kind.CRAG]


## The centre of the nearest cell that can be walked on.
func ground_near(point: Vector2) -> Vector2:
	return _paths.get_point_position(_paths.get_closest_point(point))


func find_way(from: Vector2, to: Vector2) -> PackedVector2Array:
	return _paths.get_point_path(_paths.get_closest_point(from), _paths.get_closest_point(to))


## A texel for each cell, in the colour near the middle of its tile.
func draw_map() -> ImageTexture:
	var tiles: Image = (tile_set.get_source(0) as TileSetAtlasSource).texture.get_image()
	var map: Image = Image.create_empty(AREA.size.x, AREA.size.y, false, Image.FORMAT_RGB8)
	for cell: Vector2i in get_used_cells():
		var corner: Vector2i = get_cell_atlas_coords(cell) * tile_set.tile_size
		map.set_pixelv(cell, tiles.get_pixelv(corner + Vector2i(13, 20)))
	return ImageTexture.create_from_image(map)


func _kind_at(cell: Vector2i, noise: FastNoiseLite) -> Kind:
	var point: Vector2 = map_to_local(cell)
	var from_middle: float = ((Vector2(cell) / Vector2(AREA.size)) * 2 - Vector2.ONE).length()
	var height: float = noise.get_noise_2dv(point) + 0.3 - 0.9 * from_middle ** 4
	if height < 0:
		return Kind.WATER if height < -0.1 else Kind.SAND
	if height > 0.54:
		return Kind.MOUNTAIN if hash(cell) % 2 else Kind.CRAG
	if noise.get_noise_2dv(point * 1.6 + Vector2(900, 0)) > 0.16:
		return Kind.FOREST
	if hash(cell) % 41 == 0:
		return Kind.VILLAGE
	return Kind.GRASS if hash(cell) % 3 else Kind.MEADOW


func _id_of(cell: Vector2i) -> int:
	return cell.y * AREA.size.x + cell.x

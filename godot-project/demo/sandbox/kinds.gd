class_name SandboxKinds
extends RefCounted
## What a cell of the sandbox can hold, as atlas coordinates, and the TileSet that shows it.

const NOTHING: Vector2i = Vector2i(-1, -1)
# Blocks and back walls. Each has a column for each set of open sides, twice over.
const TURF: Vector2i = Vector2i(0, 0)
const SOIL: Vector2i = Vector2i(0, 1)
const ROCK: Vector2i = Vector2i(0, 2)
const COPPER: Vector2i = Vector2i(0, 3)
const GOLD: Vector2i = Vector2i(0, 4)
const MUD: Vector2i = Vector2i(0, 5)
const GEODE: Vector2i = Vector2i(0, 6)
const CINDER: Vector2i = Vector2i(0, 7)
const SOIL_WALL: Vector2i = Vector2i(0, 8)
const ROCK_WALL: Vector2i = Vector2i(0, 9)
# Liquids have their surface here, and their depths in the next column.
const LAVA: Vector2i = Vector2i(0, 10)
const WATER: Vector2i = Vector2i(2, 10)
const TUFTS: Array[Vector2i] = [Vector2i(4, 10), Vector2i(5, 10), Vector2i(6, 10), Vector2i(7, 10)]
const TORCH: Vector2i = Vector2i(8, 10)
const VINE: Vector2i = Vector2i(9, 10)
const MUSHROOMS: Array[Vector2i] = [Vector2i(0, 11), Vector2i(2, 11)]
const CRYSTALS: Array[Vector2i] = [Vector2i(4, 11), Vector2i(6, 11)]
const STALACTITE: Vector2i = Vector2i(8, 11)
const CHEST: Vector2i = Vector2i(10, 11)
const TREES: Array[Vector2i] = [Vector2i(0, 13), Vector2i(6, 13)]

const SQUARE: PackedVector2Array = [Vector2(-4, -4), Vector2(4, -4), Vector2(4, 4), Vector2(-4, 4)]
## The colour of the flood light that each kind gives, with its force as alpha.
const LAMPS: Dictionary[Vector2i, Color] = {
	TORCH: Color(1, 0.9, 0.74, 16),
	LAVA: Color(1, 0.78, 0.55, 16),
	LAVA + Vector2i.RIGHT: Color(1, 0.8, 0.55, 16),
	MUSHROOMS[0]: Color(0.62, 0.8, 1, 16),
	MUSHROOMS[1]: Color(0.6, 0.8, 1, 13),
	CRYSTALS[0]: Color(0.92, 0.68, 1, 16),
	CRYSTALS[1]: Color(0.62, 1, 0.96, 15),
}


static func is_block(kind: Vector2i) -> bool:
	return kind != NOTHING and kind.y < SOIL_WALL.y


## `tile_set` must have a physics layer, and one atlas.
static func add_tiles(tile_set: TileSet) -> void:
	var source: TileSetAtlasSource = tile_set.get_source(0)
	if source.get_tiles_count() > 0:
		return
	for index: int in 32 * LAVA.y + VINE.x + 1:
		var tile: Vector2i = Vector2i(index % 32, index >> 5)
		source.create_tile(tile)
		if is_block(tile):
			source.get_tile_data(tile, 0).add_collision_polygon(0)
			source.get_tile_data(tile, 0).set_collision_polygon_points(0, 0, SQUARE)
	for tile: Vector2i in MUSHROOMS + CRYSTALS + TREES + [STALACTITE, CHEST]:
		var size: Vector2i = Vector2i(6, 8) if tile in TREES else Vector2i(2, 2)
		source.create_tile(tile, size)
		var lift: int = 4 * (size.y - 1) * (-1 if tile == STALACTITE else 1)
		source.get_tile_data(tile, 0).texture_origin = Vector2i(0, lift)

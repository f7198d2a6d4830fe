class_name DemoRooms
extends RefCounted
## Builds dungeons out of the demos' tiles.

const WALL_ROW: int = 1
const VARIANTS: int = 4


## Fills `size` with rock, digs rooms joined by corridors, and gives the rooms.
static func dig(layer: TileMapLayer, size: Vector2i, tries: int) -> Array[Rect2i]:
	var rooms: Array[Rect2i] = []
	var dug: Array[Rect2i] = []
	for attempt: int in tries:
		var extent: Vector2i = Vector2i(randi_range(5, 12), randi_range(4, 8))
		var room: Rect2i = Rect2i(
			random_cell(Rect2i(Vector2i.ZERO, size - extent).grow(-1)), extent
		)
		if rooms.any(room.grow(1).intersects):
			continue
		var here: Vector2i = room.get_center()
		var there: Vector2i = here if rooms.is_empty() else rooms[0].get_center()
		for other: Rect2i in rooms:
			if here.distance_to(other.get_center()) < here.distance_to(there):
				there = other.get_center()
		rooms.append(room)
		dug.append(room)
		for end: Vector2i in [here, there]:
			var corridor: Rect2i = Rect2i(end, Vector2i.ZERO).expand(Vector2i(here.x, there.y))
			dug.append(corridor.grow_individual(0, 0, 1, 1))
	for area: Rect2i in dug:
		for cell: Vector2i in _cells(area):
			layer.set_cell(cell, 0, Vector2i(hash(cell) % 8, 0))
	var rock: Array[Vector2i] = _cells(Rect2i(Vector2i.ZERO, size))
	rock.reverse()
	for cell: Vector2i in rock:
		if layer.get_cell_source_id(cell) < 0:
			build_wall(layer, cell)
	return rooms


## A wall shows its face where there is room below it, and else its top.
static func build_wall(layer: TileMapLayer, cell: Vector2i) -> void:
	var first: int = VARIANTS if is_wall(layer, cell + Vector2i.DOWN) else 0
	layer.set_cell(cell, 0, Vector2i(first + hash(cell) % VARIANTS, WALL_ROW))


static func is_wall(layer: TileMapLayer, cell: Vector2i) -> bool:
	return layer.get_cell_atlas_coords(cell).y == WALL_ROW


static func random_cell(area: Rect2i) -> Vector2i:
	return area.position + Vector2i(randi() % area.size.x, randi() % area.size.y)


static func _cells(area: Rect2i) -> Array[Vector2i]:
	var cells: Array[Vector2i] = []
	for y: int in area.size.y:
		for x: int in area.size.x:
			cells.append(area.position + Vector2i(x, y))
	return cells

extends RefCounted
## Recursive shadowcasting on a packed map, as a careful GDScript programmer would write it.

const OCTANTS: Array[Vector4i] = [
	Vector4i(1, 0, 0, 1),
	Vector4i(0, 1, 1, 0),
	Vector4i(0, -1, 1, 0),
	Vector4i(-1, 0, 0, 1),
	Vector4i(-1, 0, 0, -1),
	Vector4i(0, -1, -1, 0),
	Vector4i(0, 1, -1, 0),
	Vector4i(1, 0, 0, -1),
]
## The map has this much room around it, so that no cell needs a test of bounds.
const MARGIN: int = 16

## The number of the last cast, or of the last frame of fog, that saw each cell.
var seen: PackedInt32Array
var explored: PackedByteArray
var _width: int
var _walls: PackedByteArray
var _stamp: int = 0
var _found: Array[Vector2i]
var _lists: bool


func _init(size: Vector2i, walls: Array) -> void:
	_width = size.x + 2 * MARGIN
	for cells: Variant in [seen, explored, _walls]:
		cells.resize(_width * (size.y + 2 * MARGIN))
	for cell: Vector2i in walls:
		_walls[_index_of(cell)] = 1


func visible_cells(source: Vector2i, radius: int) -> Array[Vector2i]:
	_stamp += 1
	_lists = true
	_found = [source]
	_cast(source, radius)
	return _found


func update_fog(sources: Array[Vector2i], radius: int) -> void:
	_stamp += 1
	_lists = false
	for source: Vector2i in sources:
		_cast(source, radius)


func _index_of(cell: Vector2i) -> int:
	return (cell.y + MARGIN) * _width + cell.x + MARGIN


func _cast(source: Vector2i, radius: int) -> void:
	var origin: int = _index_of(source)
	seen[origin] = _stamp
	explored[origin] = 1
	for octant: Vector4i in OCTANTS:
		_scan(origin, octant.x + octant.z * _width, octant.y + octant.w * _width, 1, 0, 1, radius)


func _scan(
	origin: int, across: int, outward: int, depth: int, low: float, high: float, radius: int
) -> void:
	while depth <= radius and low < high:
		var last: int = mini(ceili(high * depth - 0.5), int(sqrt(radius * radius - depth * depth)))
		var row: int = origin + outward * depth
		var was_wall: bool = false
		for column: int in range(floori(low * depth + 0.5), last + 1):
			var index: int = row + across * column
			if seen[index] != _stamp:
				seen[index] = _stamp
				if _lists:
					_found.append(Vector2i(index % _width - MARGIN, index / _width - MARGIN))
				else:
					explored[index] = 1
			if _walls[index]:
				if not was_wall:
					_scan(origin, across, outward, depth + 1, low, (column - 0.5) / depth, radius)
				was_wall = true
			elif was_wall:
				low = (column - 0.5) / depth
				was_wall = false
		if was_wall:
			return
		depth += 1

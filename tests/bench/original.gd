extends RefCounted
## The Godot 3 class's circle of light, in typed GDScript. Each quadrant is scanned outward, and
## each obstacle leaves a wedge of shadow, unless that lies inside another.

const QUADRANTS: Array[Vector2i] = [
	Vector2i(1, 1), Vector2i(-1, 1), Vector2i(1, -1), Vector2i(-1, -1)
]

## The brightness of each lit cell. The class draws a rectangle for each, which is left out here.
var lit: Dictionary[Vector2i, float] = {}
var _obstacles: Dictionary[Vector2i, bool] = {}


func _init(walls: Array) -> void:
	for cell: Vector2i in walls:
		_obstacles[cell] = true


func add_circle_lighter(source: Vector2i, distance: int) -> void:
	for quadrant: Vector2i in QUADRANTS:
		var wedges: PackedVector2Array = []
		for y: int in distance + 1:
			for x: int in int(sqrt(distance * distance - y * y)) + 1:
				var cell: Vector2i = source + Vector2i(x, y) * quadrant
				if cell in _obstacles and cell != source:
					_add_wedge(
						wedges, Vector2((y - 0.5) / (x + 0.5), (y + 0.5) / (x - 0.5) if x else INF)
					)
				elif not _is_shaded(wedges, float(y) / x if x else 1e9):
					lit[cell] = 1.0 - sqrt(x * x + y * y) / distance


func _add_wedge(wedges: PackedVector2Array, new: Vector2) -> void:
	for wedge: Vector2 in wedges:
		if wedge.x <= new.x and new.y <= wedge.y:
			return
	wedges.append(new)


func _is_shaded(wedges: PackedVector2Array, slope: float) -> bool:
	for wedge: Vector2 in wedges:
		if wedge.x < slope and slope < wedge.y:
			return true
	return false

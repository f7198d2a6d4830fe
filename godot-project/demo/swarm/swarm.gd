extends Node2D
## Thousands of sparks that bounce through a dungeon, each a light with no node.

const SIZE: Vector2i = Vector2i(107, 60)

@export var count: int = 4000

var _ids: PackedInt64Array = []
var _positions: PackedVector2Array = []
var _velocities: PackedVector2Array = []

@onready var _map: TileMapLayer = $Map
@onready var _lighter: TileLighter = $TileLighter
@onready var _sparks: MultiMesh = ($Sparks as MultiMeshInstance2D).multimesh


func _ready() -> void:
	seed(3)
	var rooms: Array[Rect2i] = DemoRooms.dig(_map, SIZE, 900)
	_sparks.instance_count = count
	for index: int in count:
		var room: int = randi() % rooms.size()
		var color: Color = Color.from_hsv(fmod(room * 0.618, 1), 0.8, 1)
		_positions.append(_map.map_to_local(DemoRooms.random_cell(rooms[room])))
		_velocities.append(Vector2.from_angle(randf() * TAU) * randf_range(20, 70))
		_ids.append(_lighter.create_light(_positions[index], 4, color * 0.09))
		_sparks.set_instance_color(index, color.lightened(0.5))


func _process(delta: float) -> void:
	for index: int in count:
		var next: Vector2 = _positions[index] + _velocities[index] * minf(delta, 0.1)
		if DemoRooms.is_wall(_map, _map.local_to_map(next)):
			_velocities[index] = _velocities[index].rotated(randf_range(1, 5))
		else:
			_positions[index] = next
		_sparks.set_instance_transform_2d(index, Transform2D(0, _positions[index]))
	_lighter.move_lights(_ids, _positions)

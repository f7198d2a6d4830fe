extends Node2D
## A small turn-based dungeon. Slimes chase the player when they see them.

const SAVE: String = "user://explored.bin"
const STEPS: Dictionary[String, Vector2i] = {
	"ui_left": Vector2i.LEFT,
	"ui_right": Vector2i.RIGHT,
	"ui_up": Vector2i.UP,
	"ui_down": Vector2i.DOWN,
}

@export var slime: PackedScene
@export var torch: PackedScene

@onready var _map: TileMapLayer = $Map
@onready var _lighter: TileLighter = $TileLighter
@onready var _player: Node2D = $Player
@onready var _slimes: Node2D = $Slimes


func _ready() -> void:
	seed(12)
	var rooms: Array[Rect2i] = DemoRooms.dig(_map, Vector2i(40, 22), 300)
	_player.position = _map.map_to_local(rooms[0].get_center())
	for room: Rect2i in rooms:
		_spawn(torch, _map, Vector2i(room.position.x + 1, room.position.y - 1))
		_spawn(slime, _slimes, room.end - Vector2i.ONE)


func _unhandled_input(event: InputEvent) -> void:
	for action: String in STEPS:
		if event.is_action_pressed(action, true):
			_take_turn(STEPS[action])
	if event.is_action_pressed("ui_page_down"):
		FileAccess.open(SAVE, FileAccess.WRITE).store_buffer(_lighter.save_explored())
	elif event.is_action_pressed("ui_page_up") and FileAccess.file_exists(SAVE):
		_lighter.load_explored(FileAccess.get_file_as_bytes(SAVE))


func _take_turn(step: Vector2i) -> void:
	var victim: Node2D = _slime_at(_cell_of(_player) + step)
	if victim:
		victim.free()
	else:
		_try_step(_player, step)
	for monster: Node2D in _slimes.get_children():
		var way: Vector2i = _cell_of(_player) - _cell_of(monster)
		if way.length() < 8 and _lighter.has_line_of_sight(_cell_of(monster), _cell_of(_player)):
			_try_step(monster, way.sign() if randi() % 2 else Vector2i.ZERO)


func _try_step(walker: Node2D, step: Vector2i) -> void:
	var cell: Vector2i = _cell_of(walker) + step
	if not (_lighter.is_obstacle(cell) or _slime_at(cell) or cell == _cell_of(_player)):
		walker.position = _map.map_to_local(cell)


func _slime_at(cell: Vector2i) -> Node2D:
	for monster: Node2D in _slimes.get_children():
		if _cell_of(monster) == cell:
			return monster
	return null


func _cell_of(node: Node2D) -> Vector2i:
	return _map.local_to_map(node.position)


func _spawn(scene: PackedScene, parent: Node, cell: Vector2i) -> void:
	var node: Node2D = scene.instantiate()
	node.position = _map.map_to_local(cell)
	parent.add_child(node)

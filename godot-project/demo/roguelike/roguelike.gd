extends Node2D
## A small turn-based dungeon. Slimes chase the player when they see them, and eat walls.
## The true map is hidden, and the layer that is drawn has each tile as it was last seen.

const SAVE: String = "user://explored.bin"
const SIZE: Vector2i = Vector2i(40, 22)
## A slime that bumps into a wall eats it one time in this many.
const BUMPS_A_BITE: int = 6
const STEPS: Dictionary[String, Vector2i] = {
	"ui_left": Vector2i.LEFT,
	"ui_right": Vector2i.RIGHT,
	"ui_up": Vector2i.UP,
	"ui_down": Vector2i.DOWN,
}

@export var slime: PackedScene
@export var torch: PackedScene

@onready var _map: TileMapLayer = $Map
@onready var _memory: TileMapLayer = $Memory
@onready var _torches: Node2D = $Torches
@onready var _lighter: TileLighter = $TileLighter
@onready var _player: Node2D = $Player
@onready var _slimes: Node2D = $Slimes


func _ready() -> void:
	seed(12)
	var rooms: Array[Rect2i] = DemoRooms.dig(_map, SIZE, 300)
	_player.position = _map.map_to_local(rooms[0].get_center())
	for room: Rect2i in rooms:
		_spawn(torch, _torches, Vector2i(room.position.x + 1, room.position.y - 1))
		_spawn(slime, _slimes, room.end - Vector2i.ONE)
	_lighter.fog_changed.connect(func() -> void: _remember(_lighter.get_revealed_cells()))


func _unhandled_input(event: InputEvent) -> void:
	for action: String in STEPS:
		if event.is_action_pressed(action, true):
			_take_turn(STEPS[action])
	if event.is_action_pressed("ui_page_down"):
		FileAccess.open(SAVE, FileAccess.WRITE).store_buffer(_lighter.save_explored())
	elif event.is_action_pressed("ui_page_up") and FileAccess.file_exists(SAVE):
		_lighter.load_explored(FileAccess.get_file_as_bytes(SAVE))
		_remember(_lighter.get_explored_cells())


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
		else:
			_wander(monster)


func _wander(monster: Node2D) -> void:
	var step: Vector2i = STEPS.values().pick_random()
	var cell: Vector2i = _cell_of(monster) + step
	var is_inside: bool = Rect2i(Vector2i.ZERO, SIZE).grow(-1).has_point(cell)
	if is_inside and DemoRooms.is_wall(_map, cell) and randi() % BUMPS_A_BITE == 0:
		_map.set_cell(cell, 0, Vector2i(hash(cell) % 8, 0))
		if _lighter.get_cell_visibility(cell) == TileLighter.CELL_VISIBLE:
			_remember([cell])
	else:
		_try_step(monster, step)


func _remember(cells: Array[Vector2i]) -> void:
	for cell: Vector2i in cells:
		_memory.set_cell(cell, _map.get_cell_source_id(cell), _map.get_cell_atlas_coords(cell))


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

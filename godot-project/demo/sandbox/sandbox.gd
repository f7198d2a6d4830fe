class_name Sandbox
extends Node2D
## An endless side view to dig in. Chunks come and go around the player, and a day passes.

## The chunks that are kept on each side of the player's.
const LOADED: Vector2i = Vector2i(2, 1)

@export var daylight: Gradient
@export var seconds_a_day: float = 120.0

var land: SandboxLand = SandboxLand.new()
## What the player has changed, which outlives its chunk.
var edits: Dictionary[Vector2i, Vector2i] = {}
var _chunks: Dictionary[Vector2i, SandboxChunk] = {}
var _time: float = 0.0

## It has no tiles. As the first layer, it gives the cells their numbers.
@onready var grid: TileMapLayer = $Grid
@onready var lighter: TileLighter = $TileLighter
@onready var _player: Node2D = $Player
@onready var _backdrop: Node2D = $Backdrop


func _ready() -> void:
	SandboxKinds.add_tiles(grid.tile_set)
	_player.position.y = grid.map_to_local(Vector2i(0, land.surface(0) - 2)).y
	while _load_next_chunk():
		pass


func _process(delta: float) -> void:
	_time += delta / seconds_a_day
	lighter.sky_color = daylight.sample(fmod(_time, 1))
	_backdrop.modulate = lighter.sky_color
	_load_next_chunk()
	var cell: Vector2i = grid.local_to_map(get_local_mouse_position())
	if Input.is_mouse_button_pressed(MOUSE_BUTTON_LEFT):
		_edit(cell, SandboxKinds.NOTHING)
	elif (
		Input.is_mouse_button_pressed(MOUSE_BUTTON_RIGHT)
		and grid.map_to_local(cell).distance_to(_player.position) > 11
	):
		_edit(cell, SandboxKinds.SOIL)
	elif Input.is_physical_key_pressed(KEY_T) and not lighter.is_obstacle(cell):
		_edit(cell, SandboxKinds.TORCH)


func _edit(cell: Vector2i, kind: Vector2i) -> void:
	if edits.get(cell) == kind:
		return
	edits[cell] = kind
	var around: Rect2i = Rect2i(cell, Vector2i.ONE).grow(1)
	for chunk: SandboxChunk in _chunks.values():
		if chunk.cells.intersects(around):
			chunk.paint(chunk.cells.intersection(around))


## Loads at most one, so that no frame takes long, and tells whether it did.
func _load_next_chunk() -> bool:
	var middle: Vector2i = Vector2i(
		(Vector2(grid.local_to_map(_player.position)) / SandboxChunk.SIDE).floor()
	)
	var wanted: Rect2i = Rect2i(middle - LOADED, 2 * LOADED + Vector2i.ONE)
	for place: Vector2i in _chunks.keys():
		if not wanted.grow(1).has_point(place):
			_chunks[place].unload()
			_chunks.erase(place)
	for y: int in range(wanted.position.y, wanted.end.y):
		for x: int in range(wanted.position.x, wanted.end.x):
			if Vector2i(x, y) not in _chunks:
				_chunks[Vector2i(x, y)] = SandboxChunk.new(self, Vector2i(x, y))
				add_child(_chunks[Vector2i(x, y)])
				return true
	return false

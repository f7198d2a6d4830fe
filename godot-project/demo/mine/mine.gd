extends Node2D
## Three linked floors around a shaft. Those above the player are hidden, and their lamps shine on.

const STAIRS_UP: Vector2i = Vector2i(5, 6)
const STAIRS_DOWN: Vector2i = Vector2i(6, 6)
const DEPTH_TINT: Color = Color(0.5, 0.46, 0.58)
const LAMP: PackedScene = preload("res://demo/mine/lamp.tscn")

var _height: int
var _cell: Vector2i

## From the lowest up.
@onready var _floors: Array[Node] = $Floors.get_children()
## It is on no floor, so its torch goes with the highest that is shown.
@onready var _player: Node2D = $Player
@onready var _hud: DemoHud = $Hud


func _ready() -> void:
	_climb_to(_floors.size() - 1)


func _physics_process(_delta: float) -> void:
	var ground: TileMapLayer = _floors[_height].get_node("Ground")
	var cell: Vector2i = ground.local_to_map(_player.position)
	if cell != _cell:
		_cell = cell
		var tile: Vector2i = ground.get_cell_atlas_coords(cell)
		if tile in [STAIRS_UP, STAIRS_DOWN]:
			_climb_to(_height + (1 if tile == STAIRS_UP else -1))


func _process(_delta: float) -> void:
	for each: Node in _floors:
		(each.get_node("TileLighter") as TileLighter).style = _hud.lighter.style


func _unhandled_key_input(event: InputEvent) -> void:
	if event.is_action_pressed("ui_accept"):
		var lamp: Node2D = LAMP.instantiate()
		lamp.position = _player.position
		_floors[_height].add_child(lamp)


func _climb_to(height: int) -> void:
	_height = height
	for index: int in _floors.size():
		var shown: Node2D = _floors[index]
		shown.visible = index <= height
		# What lies further down is darker.
		var ground: TileMapLayer = shown.get_node("Ground")
		ground.modulate = Color.WHITE.lerp(DEPTH_TINT, minf(0.7 * absi(height - index), 1))
		for layer: TileMapLayer in shown.find_children("*", "TileMapLayer"):
			layer.collision_enabled = index == height

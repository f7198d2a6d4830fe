extends Node2D
## Two teams take turns at one screen. Each has its own fog, on the board and on the minimap.

const TEAM_NAMES: PackedStringArray = ["Blue", "Red"]
## Where each team's scouts start, and where they first go.
const ORDERS: Array[Array] = [
	[[Vector2i(9, 9), Vector2i(17, 9)], [Vector2i(8, 15), Vector2i(16, 16)]],
	[[Vector2i(30, 8), Vector2i(21, 10)], [Vector2i(31, 17), Vector2i(25, 17)]],
]

@export var scout: PackedScene

var _selected: StrategyUnit

@onready var _land: StrategyLand = $Land
@onready var _lighter: TileLighter = $TileLighter
@onready var _units: Node2D = $Units
@onready var _camera: Camera2D = $Camera
@onready var _minimap: TextureRect = $Hud/Minimap
@onready var _turn: Label = $Hud/Turn


func _ready() -> void:
	for team: int in ORDERS.size():
		for order: Array in ORDERS[team]:
			var unit: StrategyUnit = scout.instantiate()
			unit.team = team
			unit.position = _land.ground_near(_land.map_to_local(order[0]))
			unit.way = _land.find_way(unit.position, _land.map_to_local(order[1]))
			_units.add_child(unit)
	_minimap.texture = _land.draw_map()
	var fogged: ShaderMaterial = _minimap.material
	# With no team named, it shows whichever the lighter has.
	fogged.set_shader_parameter("fog", _lighter.get_fog_texture(StrategyLand.AREA))
	fogged.set_shader_parameter("unseen_color", _lighter.unseen_color)
	_begin_turn(0)


func _process(_delta: float) -> void:
	_camera.position = _selected.position


func _unhandled_input(event: InputEvent) -> void:
	var click: InputEventMouseButton = make_input_local(event) as InputEventMouseButton
	if event.is_action_pressed("ui_accept"):
		_begin_turn(1 - _lighter.team)
	elif click and click.pressed and click.button_index == MOUSE_BUTTON_LEFT:
		for unit: StrategyUnit in _units_of(_lighter.team):
			if _land.local_to_map(unit.position) == _land.local_to_map(click.position):
				_select(unit)
				return
		_selected.way = _land.find_way(_selected.position, click.position)


func _begin_turn(team: int) -> void:
	_lighter.team = team
	_turn.text = "%s's turn" % TEAM_NAMES[team]
	_select(_units_of(team)[0])
	_camera.position = _selected.position
	_camera.reset_smoothing()


func _select(unit: StrategyUnit) -> void:
	if _selected:
		_selected.is_selected = false
	_selected = unit
	unit.is_selected = true


func _units_of(team: int) -> Array[Node]:
	return _units.get_children().filter(func(unit: StrategyUnit) -> bool: return unit.team == team)

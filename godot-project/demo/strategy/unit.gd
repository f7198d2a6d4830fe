class_name StrategyUnit
extends Sprite2D
## A scout with a torch. It is drawn only while the team whose turn it is sees it.

const SPEED: float = 170.0

var team: int = 0
var is_selected: bool = false:
	set(value):
		is_selected = value
		queue_redraw()
var way: PackedVector2Array = []

@onready var _eyes: TileViewer = $Eyes


func _ready() -> void:
	_eyes.team = team
	region_rect.position.x = 16 * team


func _process(delta: float) -> void:
	if not way.is_empty():
		position = position.move_toward(way[0], SPEED * delta)
		if position == way[0]:
			way.remove_at(0)


func _draw() -> void:
	if is_selected:
		draw_arc(Vector2.ZERO, 12, 0, TAU, 24, Color.WHITE, 1)

extends TileLight
## Wanders until the mouse moves, and then follows it. The wheel changes how soft its shadows are.

var _follows_mouse: bool = false
var _time: float = 0.0

@onready var _home: Vector2 = position


func _process(delta: float) -> void:
	_time += delta
	if _follows_mouse:
		global_position = get_global_mouse_position()
	else:
		position = _home + Vector2(sin(_time * 0.7) * 28, sin(_time * 1.1) * 12)


func _unhandled_input(event: InputEvent) -> void:
	var motion: InputEventMouseMotion = event as InputEventMouseMotion
	var button: InputEventMouseButton = event as InputEventMouseButton
	if motion and motion.relative.length() > 0:
		_follows_mouse = true
	elif button and button.pressed and button.button_index == MOUSE_BUTTON_WHEEL_UP:
		source_radius = minf(source_radius + 0.05, 1)
	elif button and button.pressed and button.button_index == MOUSE_BUTTON_WHEEL_DOWN:
		source_radius = maxf(source_radius - 0.05, 0)

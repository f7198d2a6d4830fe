class_name DemoPlayer
extends CharacterBody2D
## Walks by the arrow keys or WASD, or along a route.

const SPEED: float = 80.0

## Global positions that are still to be reached.
var route: Array[Vector2] = []

@onready var _sprite: Sprite2D = $Sprite


func _physics_process(delta: float) -> void:
	velocity = steering().limit_length() * SPEED
	if not route.is_empty():
		velocity = ((route[0] - global_position) / delta).limit_length(SPEED)
		if global_position.distance_to(route[0]) < 0.1:
			route.pop_front()
	if absf(velocity.x) > 1:
		_sprite.flip_h = velocity.x < 0
	move_and_slide()


static func steering() -> Vector2:
	var arrows: Vector2 = Input.get_vector("ui_left", "ui_right", "ui_up", "ui_down")
	return arrows + Vector2(_pressed(KEY_D) - _pressed(KEY_A), _pressed(KEY_S) - _pressed(KEY_W))


static func _pressed(key: Key) -> float:
	return float(Input.is_physical_key_pressed(key))

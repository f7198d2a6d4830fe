extends CharacterBody2D
## Runs and jumps, and starts again if it falls out of the level.

const SPEED: float = 90.0
const JUMP_SPEED: float = 270.0
const GRAVITY: float = 700.0
const LOWEST: float = 400.0

@onready var _start: Vector2 = position
@onready var _sprite: Sprite2D = $Sprite


func _physics_process(delta: float) -> void:
	velocity.x = Input.get_axis("ui_left", "ui_right") * SPEED
	velocity.y += GRAVITY * delta
	if is_on_floor() and (Input.is_action_pressed("ui_accept") or Input.is_action_pressed("ui_up")):
		velocity.y = -JUMP_SPEED
	if velocity.x != 0:
		_sprite.flip_h = velocity.x < 0
	move_and_slide()
	if position.y > LOWEST:
		position = _start
		velocity = Vector2.ZERO

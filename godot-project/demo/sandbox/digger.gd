extends CharacterBody2D
## Runs, steps up single blocks, and flies for as long as jump is held, so that no pit is a trap.

const SPEED: float = 85.0
const RISE_SPEED: float = 130.0
const FALL_SPEED: float = 260.0
const GRAVITY: float = 600.0
const STEP: Vector2 = Vector2(0, -8)

@onready var _sprite: Sprite2D = $Sprite


func _physics_process(delta: float) -> void:
	var steering: Vector2 = DemoPlayer.steering()
	velocity = Vector2(signf(steering.x) * SPEED, minf(velocity.y + GRAVITY * delta, FALL_SPEED))
	if steering.y < 0 or Input.is_action_pressed("ui_accept"):
		velocity.y = -RISE_SPEED
	var ahead: Vector2 = Vector2(velocity.x * delta, 0)
	if is_on_floor() and is_on_wall() and not test_move(transform, STEP):
		if test_move(transform, ahead) and not test_move(transform.translated(STEP), ahead):
			position += STEP
	if velocity.x != 0:
		_sprite.flip_h = velocity.x < 0
	move_and_slide()

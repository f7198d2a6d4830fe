extends Node2D
## Fills an area with bouncing balls, each with a round shadow.

@export var ball: PackedScene
@export var count: int = 200
@export var area: Rect2

var _velocities: PackedVector2Array = []


func _ready() -> void:
	seed(4)
	for index: int in count:
		var body: Node2D = ball.instantiate()
		body.position = area.position + area.size * Vector2(randf(), randf())
		body.modulate = Color.from_hsv(randf(), 0.3, 1)
		add_child(body)
		_velocities.append(Vector2.from_angle(randf() * TAU) * randf_range(6, 18))


func _process(delta: float) -> void:
	for index: int in count:
		var body: Node2D = get_child(index)
		body.position += _velocities[index] * delta
		var outside: Vector2 = body.position - body.position.clamp(area.position, area.end)
		if outside.dot(_velocities[index]) > 0:
			_velocities[index] = _velocities[index].bounce(outside.normalized())

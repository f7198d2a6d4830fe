class_name DemoTour
extends Node
## Given `-- --screenshot=FILE`, plays the scene by itself, saves a picture and quits.

const OPTION: String = "--screenshot="

## Walks the route, if there is one.
@export var player: DemoPlayer
@export var route: Array[Vector2] = []
## Input actions to press in turn, one in each frame.
@export var actions: PackedStringArray = []
## One to press at the end of the route.
@export var last_action: StringName = &""
## How long the scene plays on after those.
@export var seconds_after: float = 0.5


func _ready() -> void:
	for argument: String in OS.get_cmdline_user_args():
		if argument.begins_with(OPTION):
			_play(argument.trim_prefix(OPTION))


func _play(path: String) -> void:
	if player:
		player.route = route.duplicate()
	for action: String in actions:
		_press(action)
		await get_tree().process_frame
	while player and not player.route.is_empty():
		await get_tree().process_frame
	if last_action:
		_press(last_action)
	await get_tree().create_timer(seconds_after).timeout
	await RenderingServer.frame_post_draw
	var image: Image = get_viewport().get_texture().get_image()
	var is_png: bool = path.ends_with(".png")
	get_tree().quit(image.save_png(path) if is_png else image.save_webp(path, true, 0.92))


func _press(action: StringName) -> void:
	var event: InputEventAction = InputEventAction.new()
	event.action = action
	event.pressed = true
	get_viewport().push_input.call_deferred(event)

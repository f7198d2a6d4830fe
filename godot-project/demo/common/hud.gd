class_name DemoHud
extends CanvasLayer
## A line of help, and the keys that change the style and go back to the menu.

const STYLES: PackedStringArray = ["cells", "smooth", "pixels"]

@export var lighter: TileLighter
@export var help: String = ""

@onready var _label: Label = $Label


func _process(_delta: float) -> void:
	_label.text = "%s    Tab: style (%s)    Esc: menu" % [help, STYLES[lighter.style]]


func _unhandled_key_input(event: InputEvent) -> void:
	if event.is_action_pressed("ui_focus_next"):
		lighter.style = (lighter.style + 1) % STYLES.size()
	elif event.is_action_pressed("ui_cancel"):
		get_tree().change_scene_to_file("res://demo/menu/menu.tscn")

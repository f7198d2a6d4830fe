extends Control
## Opens each of the other demos.

const DEMOS: Dictionary[String, String] = {
	"dungeon": "Walk a torch through doors, and paint walls",
	"shadows": "Slopes, thin walls and soft edges",
	"normal_maps": "Every light shades its own side",
	"crowd": "Hundreds of round shadows",
	"beams": "Stained glass, lava, cones and cookies",
	"swarm": "Thousands of lights with no nodes",
	"platformer": "A night run under a parallax sky",
	"sandbox": "An endless side view to dig in, with flood light and sky",
	"mine": "Lamps that shine from floor to floor",
	"roguelike": "Turns, monsters and fog of war",
	"strategy": "Two teams on hexagons, with a minimap",
	"stealth": "Guards' cones, smoke and a light meter",
	"village": "A day passes over houses, trees and hedges",
	"isometric": "Tall walls on a diamond grid",
}

@onready var _buttons: Container = $Buttons


func _ready() -> void:
	for demo: String in DEMOS:
		var button: Button = Button.new()
		button.text = "%s: %s" % [demo.capitalize(), DEMOS[demo]]
		button.alignment = HORIZONTAL_ALIGNMENT_LEFT
		button.pressed.connect(
			get_tree().change_scene_to_file.bind("res://demo/%s/%s.tscn" % [demo, demo])
		)
		_buttons.add_child(button)
	(_buttons.get_child(1) as Button).grab_focus()

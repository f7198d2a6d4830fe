extends "res://support/editor_case.gd"
## The dungeon in the editor, with a light selected and the blocking cells shown.


func save_picture(path):
	await open("res://demo/dungeon/dungeon.tscn")
	var light = scene.get_node("Lights/Brazier/Light")
	light.cone_angle = 150
	light.rotation = 1.2
	while view.global_canvas_transform.x.x < 1.8:
		for pressed in [true, false]:
			await click(Vector2(120, 0), pressed, MOUSE_BUTTON_WHEEL_UP)
	await select([light])
	await choose("Show Blocking Cells")
	(await window_picture()).save_webp(path, true, 0.92)

extends Node2D
## Reads its own picture: half lit four cells out on both materials, and dark behind a wall.


func _ready():
	$TileLighter.add_obstacle(Vector2i(3, 5))
	await RenderingServer.frame_post_draw
	var image = get_viewport().get_texture().get_image()
	var colors = [Vector2i(152, 88), Vector2i(88, 152), Vector2i(24, 88)].map(image.get_pixelv)
	var shares = colors.map(func(it): return Vector2i(roundi(it.r * 10), roundi(it.g * 10)))
	var is_lit = shares == [Vector2i(5, 0), Vector2i(5, 0), Vector2i.ZERO]
	printerr("the scene is lit" if is_lit else "FAILED with %s" % [colors])
	get_tree().quit()

extends SceneTree


func _initialize():
	var reference = load("res://manual/reference.gd").new()
	FileAccess.open(reference.path(), FileAccess.WRITE).store_string(reference.markdown())
	quit()

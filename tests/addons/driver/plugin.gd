@tool
extends EditorPlugin

const Options = preload("res://support/options.gd")


func _ready():
	if not (Options.read("suite") or Options.read("picture")):
		return
	OS.low_processor_usage_mode = false
	for frame in 20:
		await get_tree().process_frame
		while EditorInterface.get_resource_filesystem().is_scanning():
			await get_tree().process_frame
	if Options.read("suite"):
		await load("res://support/runner.gd").run_suite(self)
	else:
		var photographer = load("res://manual/editor_picture.gd").new()
		add_child(photographer)
		await photographer.save_picture(Options.read("picture"))
	get_tree().quit()

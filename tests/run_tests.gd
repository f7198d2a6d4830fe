extends SceneTree
## Runs the suites that need no editor.


func _initialize():
	await process_frame
	await preload("res://support/runner.gd").run_suite(root)
	quit()

extends RefCounted
## Runs each `test_` method of the files in one suite, every one in a fresh node.

const Options = preload("res://support/options.gd")


static func run_suite(parent):
	var folder = "res://" + Options.read("suite")
	var count = 0
	for file in DirAccess.get_files_at(folder):
		if not file.ends_with("_test.gd"):
			continue
		var script = load(folder.path_join(file))
		for method in script.get_script_method_list():
			var title = file.trim_suffix("_test.gd") + "." + method.name.trim_prefix("test_")
			if method.name.begins_with("test_") and title.containsn(Options.read("filter", ".")):
				await _run(parent, script, method.name, title)
				count += 1
	printerr("tests run: ", count)


static func _run(parent, script, method, title):
	var test = script.new()
	parent.add_child(test)
	await test.call(method)
	if test.checks == 0:
		test.failures.append("it checked nothing")
	for failure in test.failures.slice(0, 6):
		printerr("FAILED ", title, ": ", failure)
	if test.failures.is_empty():
		printerr("ok ", title)
	await parent.get_tree().process_frame
	test.free()

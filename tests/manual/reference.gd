extends "res://manual/help.gd"
## Makes the class reference from the help and from what the classes register.

## The members that have no help.
var undocumented = []


func path():
	return Options.read("root").path_join("docs/reference.md")


func markdown():
	var links = CLASSES.keys().map(func(type): return "[%s](#%s)" % [type, type.to_lower()])
	var blocks = [
		"# Class reference",
		"The editor's help (F1) has the same text. `cargo xtask docs` writes this page from it.",
		" · ".join(links),
	]
	for type in CLASSES:
		blocks += _blocks_of(type)
	return "\n\n".join(blocks) + "\n"


func _blocks_of(type):
	var texts = texts_of(type)
	var properties = ClassDB.class_get_property_list(type, true).filter(
		func(it): return it.type and it.name[0] != "_"
	)
	var names = properties.map(func(it): return it.name)
	var is_public = func(it):
		return (
			it.name[0] != "_"
			and not (it.name.left(4) in ["get_", "set_"] and it.name.substr(4) in names)
		)
	var constants = Array(ClassDB.class_get_integer_constant_list(type, true))
	var sections = {
		"Property": properties.map(func(it): return [it.name, _property(type, it)]),
		"Method": ClassDB.class_get_method_list(type, true).filter(is_public).map(_function),
		"Signal": ClassDB.class_get_signal_list(type, true).map(_function),
		"Constant":
		constants.map(
			func(it): return [it, "%s = %d" % [it, ClassDB.class_get_integer_constant(type, it)]]
		),
	}
	var blocks = ["## " + type, "Extends `%s`. %s" % [ClassDB.get_parent_class(type), texts[type]]]
	var order = texts.keys()
	for title in sections:
		var rows = ["| %s | |" % title, "|---|---|"]
		sections[title].sort_custom(func(a, b): return order.find(a[0]) < order.find(b[0]))
		for member in sections[title]:
			if member[0] not in texts:
				undocumented.append("%s.%s" % [type, member[0]])
			rows.append("| `%s` | %s |" % [member[1], texts.get(member[0], "")])
		if rows.size() > 2:
			blocks.append("\n".join(rows))
	return blocks


func _property(type, property):
	return (
		_typed(property) + _default(ClassDB.class_get_property_default_value(type, property.name))
	)


func _function(function):
	var arguments = function.args.map(_typed)
	for index in range(-function.default_args.size(), 0):
		arguments[index] += _default(function.default_args[index])
	var result = " -> " + _type_of(function.return) if function.return.type else ""
	return [function.name, "%s(%s)%s" % [function.name, ", ".join(arguments), result]]


func _typed(value):
	return "%s: %s" % [value.name, _type_of(value)]


func _type_of(value):
	if value.type == TYPE_ARRAY and value.hint_string:
		return "Array[%s]" % value.hint_string.split(":")[-1]
	if value.type == TYPE_OBJECT:
		return value.class_name if value.class_name else value.hint_string
	return type_string(value.type)


func _default(value):
	return "" if value == null or value is Array else " = " + var_to_str(value)

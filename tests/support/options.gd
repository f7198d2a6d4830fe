extends RefCounted
## The `--name=value` arguments after `--`.


static func read(name, default = ""):
	for argument in OS.get_cmdline_user_args():
		var value = argument.trim_prefix("--%s=" % name)
		if value != argument and value != "":
			return value
	return default

extends RefCounted
## Reads the source of the editor's help: the doc comments of the classes.

const Options = preload("res://support/options.gd")
## Each with the file or the folder that defines it.
const CLASSES = {
	"TileLighter": "lighter",
	"TileLight": "nodes/light.rs",
	"TileSun": "nodes/sun.rs",
	"TileRoundOccluder": "nodes/round_occluder.rs",
	"TileLitMaterial": "material.rs",
	"TileViewer": "nodes/viewer.rs",
	"TileSensor": "nodes/sensor.rs",
}
const EXPOSED = r"#\[(derive\(GodotClass|export|func|constant|signal)"

var _item = RegEx.create_from_string(
	r"((?: *///.*\n)+)((?: *#\[.*\n)+) *(?:pub )?(?:struct |const |fn )?(\w+)"
)


## The help of the class and of each member, by name, in the order of the source.
func texts_of(type):
	var path = Options.read("root").path_join("rust/extension/src").path_join(CLASSES[type])
	var files = [path]
	if not path.ends_with(".rs"):
		files = Array(DirAccess.get_files_at(path)).map(func(it): return path.path_join(it))
	var texts = {}
	for file in files:
		for found in _item.search_all(FileAccess.get_file_as_string(file)):
			if RegEx.create_from_string(EXPOSED).search(found.get_string(2)):
				var lines = Array(found.get_string(1).split("\n", false))
				lines = lines.map(
					func(it): return it.strip_edges().trim_prefix("///").strip_edges()
				)
				texts[found.get_string(3)] = " ".join(lines.filter(func(it): return it != ""))
	return texts

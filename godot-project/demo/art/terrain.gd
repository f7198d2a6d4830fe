extends RefCounted
## Two rows of tiles: the ground of the side view, and stained glass.

const Sheet := preload("res://demo/art/sheet.gd")
const WHOLE: Rect2i = Rect2i(0, 0, 16, 16)
const SOIL: Color = Color("a06c44")
const ROCK: Color = Color("908e9c")
const GRASS: Color = Color("69b84a")
const PANES: PackedColorArray = [Color("ff4d40"), Color("59ff66"), Color("4d80ff"), Color("ffd94d")]


static func draw(sheet: Sheet, row: int) -> void:
	var grounds: PackedColorArray = [SOIL, SOIL, ROCK, ROCK, Color("ff7a26"), Color("4a90e080")]
	grounds.append(Color("5c4a44"))
	for column: int in grounds.size():
		sheet.begin(column, row)
		_mottle(sheet, grounds[column], 0.3 if column == 4 else 0.09)
		if column == 0:
			for x: int in 16:
				sheet.fill(Rect2i(x, 0, 1, sheet.random.randi_range(3, 6)), GRASS, 0.7)
				sheet.put(Vector2i(x, 0), Sheet.shade(GRASS, 0.25), 0.7)
		for pebble: int in 4 if column < 4 else 0:
			var corner: Vector2i = Vector2i(
				4 * pebble, sheet.random.randi_range(7 * int(column == 0), 13)
			)
			var color: Color = (
				Color("a5f4ff") if column == 3 else Sheet.shade(grounds[column], -0.2)
			)
			sheet.stone(Rect2i(corner, Vector2i(4, 4 if column == 3 else 3)), color)
	for column: int in PANES.size():
		sheet.begin(column, row + 1)
		sheet.fill(WHOLE, Color("3a3444"), 0.6)
		for pane: Vector2i in Sheet.pixels(Rect2i(0, 0, 2, 2)):
			sheet.stone(
				Rect2i(pane * 7 + Vector2i.ONE, Vector2i(7, 7)), PANES[column].lightened(0.25)
			)


## Blotches of three shades that join from tile to tile.
static func _mottle(sheet: Sheet, color: Color, contrast: float) -> void:
	var noise: FastNoiseLite = FastNoiseLite.new()
	noise.seed = sheet.random.randi() >> 1
	noise.frequency = 0.2
	var shades: Image = noise.get_seamless_image(16, 16)
	for pixel: Vector2i in Sheet.pixels(WHOLE):
		var step: float = roundf(shades.get_pixelv(pixel).r * 2.6 - 1.3)
		sheet.put(pixel, Color(Sheet.shade(color, step * contrast), color.a), 0.5 + 0.1 * step)

extends SceneTree
## Draws the demos' art again. Run it with `godot --headless --script demo/art/generate.gd`.

const Sheet := preload("res://demo/art/sheet.gd")
const Terrain := preload("res://demo/art/terrain.gd")
const Isometric := preload("res://demo/art/isometric.gd")
const Backdrop := preload("res://demo/art/backdrop.gd")
const Village := preload("res://demo/art/village.gd")
const Props := preload("res://demo/art/props.gd")
const Mine := preload("res://demo/art/mine.gd")
const Blocks := preload("res://demo/art/blocks.gd")
const Hexes := preload("res://demo/art/hexes.gd")
const WHOLE: Rect2i = Rect2i(0, 0, 16, 16)
const FLAGSTONE: Color = Color("a39d98")
const BRICK: Color = Color("c2a58c")
const CAP: Color = Color("686274")
const WOOD: Color = Color("b98351")
const MOSS: Color = Color("7d9a55")
const PAVINGS: Array[Array] = [
	[Rect2i(0, 0, 16, 16)],
	[Rect2i(0, 0, 8, 8), Rect2i(8, 0, 8, 8), Rect2i(0, 8, 16, 8)],
	[Rect2i(0, 0, 10, 16), Rect2i(10, 0, 6, 7), Rect2i(10, 7, 6, 9)],
	[Rect2i(0, 0, 16, 9), Rect2i(0, 9, 7, 7), Rect2i(7, 9, 9, 7)],
]
const PALETTE: Dictionary[String, Color] = {
	"k": Color("2b2233"),
	"e": Color("2b2233"),
	"W": Color("fffbe8"),
	"s": Color("f5c7a0"),
	"b": Color("4a78c2"),
	"B": Color("74a4e8"),
	"r": Color("b5353f"),
	"R": Color("de5a55"),
	"y": Color("ffd35c"),
	"o": Color("f08a32"),
	"w": Color("7a4f30"),
	"t": Color("ad7646"),
	"T": Color("d19c63"),
	"i": Color("717689"),
	"I": Color("aab0c0"),
	"g": Color("62bd5a"),
	"G": Color("9be37c"),
	"d": Color("3c8a4c"),
	"c": Color("a9c6dc"),
	"C": Color("dff4ff"),
	"p": Color("a9a199"),
	"P": Color("dcd4c6"),
}

var _sheet: Sheet = Sheet.new(Vector2i(8, 7))


func _init() -> void:
	for column: int in 8:
		_sheet.begin(column, 0)
		_floor(column)
		_sheet.begin(column, 1)
		if column < 4:
			_wall_face(column)
		else:
			_wall_top(column)
	var furniture: Array[Callable] = [_planks, _carpet, _door, _crate, _slope, _fence, _ball]
	for column: int in furniture.size():
		_sheet.begin(column, 2)
		furniture[column].call()
	var sprites: PackedStringArray = (
		FileAccess.get_file_as_string("res://demo/art/sprites.txt").split("\n\n")
	)
	for index: int in sprites.size():
		_sheet.begin(index % 8, 3 + (index >> 3))
		_sheet.sprite(sprites[index].split("\n", false).slice(1), PALETTE)
	Terrain.draw(_sheet, 5)
	Mine.draw(_sheet, 6)
	_sheet.save("res://demo/art/tiles")
	Isometric.project(_sheet.colors).save_png("res://demo/art/isometric.png")
	Backdrop.save("res://demo/art/night")
	Village.draw(_sheet.colors).save_png("res://demo/art/village.png")
	Props.draw().save_png("res://demo/art/props.png")
	Backdrop.save_day("res://demo/art/day")
	Blocks.new().draw(_sheet.colors, Props.draw()).save_png("res://demo/art/blocks.png")
	Hexes.new().draw().save_png("res://demo/art/hexes.png")
	quit()


func _floor(variant: int) -> void:
	_sheet.fill(WHOLE, Sheet.shade(FLAGSTONE, -0.32), 0.15)
	for rect: Rect2i in PAVINGS[variant % 4]:
		_sheet.stone(rect, FLAGSTONE)
	if variant in [4, 5]:
		_sheet.scribble(Vector2i(3, 1), 11, Vector2i.ONE, Sheet.shade(FLAGSTONE, -0.27), 0.35)
	elif variant > 5:
		_sheet.scribble(Vector2i(9, 8), 22, Vector2i.ZERO, MOSS, 0.8)


func _wall_face(variant: int) -> void:
	_sheet.fill(WHOLE, Sheet.shade(BRICK, -0.52), 0.0)
	for row: int in 3:
		for brick: int in 2:
			var rect: Rect2i = Rect2i(8 * brick + 4 * (row % 2), 4 + 4 * row, 8, 4)
			_sheet.stone(rect, Sheet.shade(BRICK, -0.09 * row), 0.06)
	_sheet.fill(Rect2i(0, 0, 16, 2), Sheet.shade(CAP, 0.15), 1.1)
	_sheet.fill(Rect2i(0, 2, 16, 1), Sheet.shade(CAP, 0.55), 0.9)
	if variant == 3:
		_sheet.scribble(Vector2i(6, 14), 20, Vector2i.ZERO, Sheet.shade(MOSS, -0.15), 0.8)


func _wall_top(variant: int) -> void:
	_sheet.fill(WHOLE, Sheet.shade(CAP, -0.42), 0.0)
	for row: int in 3:
		var split: int = _sheet.random.randi_range(6, 10)
		var top: int = [0, 5, 11][row]
		var height: int = 6 if row == 1 else 5
		_sheet.stone(Rect2i(0, top, split, height), CAP, 0.03 * (variant - 3))
		_sheet.stone(Rect2i(split, top, 16 - split, height), CAP)


func _planks() -> void:
	_sheet.fill(WHOLE, Sheet.shade(WOOD, -0.45), 0.2)
	for row: int in 4:
		_sheet.stone(Rect2i([0, 9, 4, 12][row], 4 * row, 16, 4), WOOD)


func _carpet() -> void:
	for pixel: Vector2i in Sheet.pixels(WHOLE):
		var ring: float = absf(pixel.x - 7.5) + absf(pixel.y - 7.5)
		var color: Color = Color("d9a254") if ring == 5 or ring == 1 else Color("a8404a")
		_sheet.put(pixel, Sheet.shade(color, -0.07 * ((pixel.x + pixel.y) % 2)), 0.5)


func _door() -> void:
	_sheet.fill(WHOLE, PALETTE["k"], 0.0)
	for plank: int in 3:
		_sheet.stone(Rect2i(1 + 5 * plank, 0, 5, 16), WOOD, 0.08)
	for top: int in [3, 11]:
		_sheet.fill(Rect2i(0, top, 16, 2), PALETTE["i"], 1.0)
		for rivet: int in 3:
			_sheet.put(Vector2i(2 + 5 * rivet, top), PALETTE["I"], 1.3)
	_sheet.fill(Rect2i(12, 7, 2, 2), PALETTE["y"], 1.2)


func _crate() -> void:
	_sheet.fill(Rect2i(1, 1, 14, 14), PALETTE["k"], 0.6)
	_sheet.fill(Rect2i(2, 2, 12, 12), PALETTE["T"], 1.3)
	_sheet.fill(Rect2i(4, 4, 8, 8), PALETTE["w"], 0.7)
	for step: int in 7:
		_sheet.fill(Rect2i(4 + step, 10 - step, 2, 2), PALETTE["t"], 1.1)


## The lower left half of a tile.
func _slope() -> void:
	_wall_top(4)
	for y: int in 16:
		_sheet.fill(Rect2i(y + 1, y, 15 - y, 1), Color.TRANSPARENT, 0.0)
		_sheet.put(Vector2i(y, y), Sheet.shade(CAP, 0.45), 0.6)


## A thin wall along the top of a tile.
func _fence() -> void:
	_sheet.fill(Rect2i(0, 0, 16, 4), Sheet.shade(WOOD, -0.5), 0.2)
	_sheet.stone(Rect2i(0, 0, 16, 4), WOOD)


func _ball() -> void:
	for pixel: Vector2i in Sheet.pixels(WHOLE):
		var squared: float = 52 - Vector2(pixel).distance_squared_to(Vector2(7.5, 7.5))
		if squared > 0:
			_sheet.put(pixel, Color("f2eee6"), sqrt(squared) / Sheet.RELIEF)

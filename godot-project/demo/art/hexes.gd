extends RefCounted
## Hexagonal tiles of 28×32 pixels: two of grass, sand, water, forest, two mountains and a village.

const Sheet := preload("res://demo/art/sheet.gd")
const SIZE: Vector2i = Vector2i(28, 32)
const GRASS: Color = Color("7fb255")
const GROUNDS: PackedColorArray = [
	GRASS,
	Color("8cba5c"),
	Color("dcc78c"),
	Color("4f92cf"),
	Color("5c9448"),
	Color("968f7c"),
	Color("968f7c"),
	Color("a9b565"),
]

var _image: Image = Image.create_empty(SIZE.x * GROUNDS.size(), SIZE.y, false, Image.FORMAT_RGBA8)
var _random: RandomNumberGenerator = RandomNumberGenerator.new()
var _column: int = 0


func draw() -> Image:
	for column: int in GROUNDS.size():
		_column = column
		_random.seed = column
		_ground(GROUNDS[column])
		match column:
			0, 1:
				_specks(7, Vector2i(1, 2), Sheet.shade(GRASS, -0.16))
				_specks(3 * column, Vector2i.ONE, Color("fff3b0"))
			3:
				_specks(5, Vector2i(4, 1), Color("8cc4ee"))
			4:
				for foot: Vector2i in [
					Vector2i(14, 13), Vector2i(7, 18), Vector2i(21, 19), Vector2i(13, 26)
				]:
					_fill(Rect2i(foot - Vector2i(1, 1), Vector2i(2, 3)), Color("5a3c26"))
					_peak(foot, 5, 11, Color("2f7a45"), 0)
			5, 6:
				var side: int = 1 if column == 5 else -1
				_peak(Vector2i(14 + 3 * side, 21), 10, 18, Color("a7a3ad"), 6)
				_peak(Vector2i(14 - 4 * side, 26), 8, 12, Color("8f8a96"), 3)
			7:
				for corner: Vector2i in [Vector2i(12, 9), Vector2i(3, 14), Vector2i(14, 19)]:
					_house(corner)
	return _image


## Its rim is darker, so that the board shows.
func _ground(color: Color) -> void:
	for pixel: Vector2i in Sheet.pixels(Rect2i(Vector2i.ZERO, SIZE)):
		var from_centre: Vector2 = (Vector2(pixel) + Vector2(0.5, 0.5) - SIZE / 2.0).abs()
		var inset: float = minf(14 - from_centre.x, 16 - from_centre.y - from_centre.x * 4 / 7)
		if inset > 0:
			var grain: float = _random.randi_range(-1, 1) * 0.025
			_fill(Rect2i(pixel, Vector2i.ONE), Sheet.shade(color, -0.1 if inset < 0.7 else grain))


func _specks(count: int, size: Vector2i, color: Color) -> void:
	for speck: int in count:
		_fill(Rect2i(Vector2i(_random.randi_range(4, 20), _random.randi_range(8, 23)), size), color)


## A cone that is lit from the left, with this many rows of snow.
func _peak(foot: Vector2i, half_width: int, height: int, color: Color, snow: int) -> void:
	for row: int in height:
		var half: int = ceili(half_width * (row + 0.5) / height)
		var ridge: int = _random.randi_range(-1, 1) if row > 2 else 0
		for x: int in range(-half, half):
			var tone: Color = Color("f4f6fb") if row < snow - posmod(x, 2) else color
			var amount: float = -0.28 if x >= ridge else 0.1
			_fill(Rect2i(foot + Vector2i(x, row - height), Vector2i.ONE), Sheet.shade(tone, amount))


func _house(corner: Vector2i) -> void:
	_fill(Rect2i(corner + Vector2i(1, 2), Vector2i(8, 4)), Color("efe0bd"))
	_fill(Rect2i(corner + Vector2i(1, -2), Vector2i(8, 2)), Color("cf6a48"))
	_fill(Rect2i(corner, Vector2i(10, 2)), Color("a94c38"))
	_fill(Rect2i(corner + Vector2i(2, 3), Vector2i(2, 3)), Color("5a3c26"))
	_fill(Rect2i(corner + Vector2i(6, 3), Vector2i(2, 2)), Color("ffc23c"))


func _fill(rect: Rect2i, color: Color) -> void:
	_image.fill_rect(Rect2i(rect.position + Vector2i(_column * SIZE.x, 0), rect.size), color)

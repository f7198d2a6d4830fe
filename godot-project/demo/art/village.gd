extends RefCounted
## Three-quarter tiles. A row each: paths, water, the ground and low things, and houses.

const Sheet := preload("res://demo/art/sheet.gd")
const WHOLE: Rect2i = Rect2i(0, 0, 16, 16)
const GRASS: Color = Color("6fa651")
const EARTH: Color = Color("c4a273")
const WATER: Color = Color("4f94c4")
const LEAF: Color = Color("3f7d45")
const TIMBER: Color = Color("6b4630")
const PLASTER: Color = Color("e6d5b0")
const STONE: Color = Color("9a958f")
const SHINGLE: Color = Color("a8654c")
const BLOOMS: PackedColorArray = [Color("fff3c4"), Color("f08fa8"), Color("ffd35c")]


## It borrows the planks and the crate of the `dungeon` sheet.
static func draw(dungeon: Image) -> Image:
	var sheet: Sheet = Sheet.new(Vector2i(16, 4))
	for corners: int in 16:
		sheet.begin(corners, 0)
		_patch(sheet, corners, EARTH, Sheet.shade(GRASS, -0.18))
		sheet.begin(corners, 1)
		_patch(sheet, corners, WATER, Color("8c7a55"))
	for variant: int in 6:
		sheet.begin(variant, 2)
		_grass(sheet)
		for bloom: int in 3 * maxi(variant - 2, 0) >> 1:
			var at: Vector2i = Vector2i(sheet.random.randi() % 16, sheet.random.randi() % 16)
			sheet.put(at + Vector2i.DOWN, LEAF, 0)
			sheet.put(at, BLOOMS[variant - 3], 0)
	sheet.colors.blit_rect(dungeon, Rect2i(0, 32, 16, 16), Vector2i(96, 32))
	sheet.colors.blit_rect(dungeon, Rect2i(16, 32, 16, 16), Vector2i(112, 32))
	sheet.colors.blit_rect(dungeon, Rect2i(48, 32, 16, 16), Vector2i(128, 32))
	var lows: Array[Callable] = [_hedge.bind(true), _hedge.bind(false), _fence]
	for index: int in lows.size():
		sheet.begin(9 + index, 2)
		lows[index].call(sheet)
	for variant: int in 4:
		sheet.begin(variant, 3)
		_wall(sheet, variant % 2 == 1, variant > 1)
	sheet.begin(4, 3)
	for row: int in 2:
		sheet.fill(Rect2i(0, 8 * row, 16, 8), Sheet.shade(TIMBER, -0.3), 0)
		sheet.stone(Rect2i(5 * row, 8 * row, 16, 8), TIMBER)
	for variant: int in 9:
		sheet.begin(5 + variant, 3)
		_roof(sheet, variant % 3, floori(variant / 3.0))
	for half: int in 2:
		sheet.begin(14 + half, 3)
		_panes(sheet, half == 1, Color("ffcf6b"))
	return sheet.colors


static func _grass(sheet: Sheet) -> void:
	sheet.fill(WHOLE, GRASS, 0)
	for tuft: int in 7:
		var at: Vector2i = Vector2i(sheet.random.randi() % 16, sheet.random.randi() % 16)
		var tone: Color = Sheet.shade(GRASS, 0.1 if tuft % 2 else -0.1)
		for blade: Vector2i in [Vector2i.ZERO, Vector2i(-1, -1), Vector2i(1, -1)]:
			sheet.put(at + blade, tone, 0)


## Grass, with `inside` about those of its corners that are set in the bits of `corners`.
static func _patch(sheet: Sheet, corners: int, inside: Color, rim: Color) -> void:
	_grass(sheet)
	for pixel: Vector2i in Sheet.pixels(WHOLE):
		var share: Vector2 = (Vector2(pixel) + Vector2(0.5, 0.5)) / 16
		var top: float = lerpf(corners & 1, corners >> 1 & 1, share.x)
		var depth: float = lerpf(top, lerpf(corners >> 2 & 1, corners >> 3, share.x), share.y)
		depth += 0.05 * (sin(2 * TAU * share.x + 1) + sin(TAU * (share.y + share.x)))
		if depth > 0.55:
			var speck: float = (
				0.08 * sheet.random.randi_range(-1, 1) * float(sheet.random.randf() < 0.12)
			)
			sheet.put(pixel, Sheet.shade(inside, speck + 0.1 * float(depth < 0.66)), 0)
		elif depth > 0.45:
			sheet.put(pixel, rim, 0)


static func _hedge(sheet: Sheet, shows_front: bool) -> void:
	for pixel: Vector2i in Sheet.pixels(WHOLE):
		var tone: float = -0.1 - 0.03 * (pixel.y - 7) if shows_front and pixel.y > 6 else 0.12
		sheet.put(pixel, Sheet.shade(LEAF, tone), 0)
	for leaf: int in 22:
		var at: Vector2i = Vector2i(sheet.random.randi() % 16, sheet.random.randi() % 15)
		var tone: float = 0.08 if shows_front and at.y > 6 else 0.36
		sheet.fill(Rect2i(at, Vector2i(2, 1)), Sheet.shade(LEAF, tone), 0)
		sheet.put(at + Vector2i.DOWN, Sheet.shade(LEAF, tone - 0.45), 0)


static func _fence(sheet: Sheet) -> void:
	var wood: Color = Color("b98a5a")
	for top: int in [5, 9]:
		sheet.fill(Rect2i(0, top, 16, 2), Sheet.shade(wood, -0.2), 0)
	for left: int in [2, 10]:
		sheet.fill(Rect2i(left, 3, 3, 11), wood, 0)
		sheet.fill(Rect2i(left + 2, 3, 1, 11), Sheet.shade(wood, -0.35), 0)
		sheet.fill(Rect2i(left, 2, 2, 1), Sheet.shade(wood, 0.2), 0)


## The upper or the lower half of a timbered wall.
static func _wall(sheet: Sheet, is_lower: bool, has_window: bool) -> void:
	for pixel: Vector2i in Sheet.pixels(WHOLE):
		sheet.put(pixel, Sheet.shade(PLASTER, -0.04 * float(sheet.random.randf() < 0.15)), 0)
	for left: int in [0, 15]:
		sheet.fill(Rect2i(left, 0, 1, 16), TIMBER, 0)
	sheet.fill(Rect2i(0, 6 if is_lower else 0, 16, 2), TIMBER, 0)
	if is_lower:
		sheet.fill(Rect2i(0, 8, 16, 8), Sheet.shade(STONE, -0.35), 0)
		for block: int in 4:
			sheet.stone(Rect2i(8 * block + 4 * (block >> 1), 8 + 4 * (block >> 1), 8, 4), STONE)
	else:
		sheet.fill(Rect2i(1, 2, 14, 1), Sheet.shade(PLASTER, -0.25), 0)
	if has_window:
		sheet.fill(Rect2i(3, 0 if is_lower else 7, 10, 4 if is_lower else 9), TIMBER, 0)
		_panes(sheet, is_lower, Color("9cc4d6"))


static func _panes(sheet: Sheet, is_lower: bool, color: Color) -> void:
	for left: int in [4, 9]:
		sheet.fill(Rect2i(left, 0, 3, 3) if is_lower else Rect2i(left, 9, 3, 6), color, 0)


## `side` is its left, middle or right, and `course` its back, its front or its eaves.
static func _roof(sheet: Sheet, side: int, course: int) -> void:
	var color: Color = Sheet.shade(SHINGLE, [-0.22, 0.04, -0.03][course])
	sheet.fill(WHOLE, Sheet.shade(color, -0.35), 0)
	for tile: int in 16:
		sheet.stone(Rect2i(4 * tile + 2 * (tile >> 2 & 1), 4 * (tile >> 2), 4, 4), color)
	if course != 1:
		sheet.fill(Rect2i(0, 13, 16, 3), Sheet.shade(TIMBER, 0.5 - 0.3 * course), 0)
	if side != 1:
		sheet.fill(Rect2i(7 * side, 0, 2, 16), TIMBER, 0)

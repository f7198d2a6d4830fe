extends RefCounted
## The tiles that join floors: a grate, stairs and a rail. The hole has no picture.

const Sheet := preload("res://demo/art/sheet.gd")
const IRON: Color = Color("717689")
const STEP: Color = Color("b8b0a6")
const WOOD: Color = Color("b98351")


static func draw(sheet: Sheet, row: int) -> void:
	sheet.begin(4, row)
	for bar: int in [0, 5, 10, 14]:
		sheet.fill(Rect2i(0, bar, 16, 2), Sheet.shade(IRON, -0.3), 0.6)
	for bar: int in [0, 5, 10, 14]:
		sheet.fill(Rect2i(bar, 0, 2, 16), IRON, 0.9)
	for is_down: bool in [false, true]:
		sheet.begin(5 + int(is_down), row)
		sheet.fill(Rect2i(0, 0, 16, 16), Color("2b2233"), 0)
		for step: int in 4:
			var tone: float = -0.2 * (3 - step) if is_down else 0.14 * (2 - step)
			var inset: int = 1 + (3 - step) * int(is_down)
			sheet.stone(Rect2i(inset, 4 * step, 17 - 2 * inset, 4), Sheet.shade(STEP, tone))
	sheet.begin(7, row)
	sheet.fill(Rect2i(0, 13, 16, 3), Sheet.shade(WOOD, -0.45), 0.4)
	sheet.fill(Rect2i(0, 12, 16, 2), WOOD, 0.9)
	sheet.fill(Rect2i(6, 11, 4, 5), Sheet.shade(WOOD, -0.55), 0.9)
	sheet.fill(Rect2i(7, 11, 2, 3), Sheet.shade(WOOD, 0.2), 1.2)

extends "res://support/test_case.gd"
## Draws into a viewport of its own, over white ground, so that a pixel's colour is its light.

const Options = preload("res://support/options.gd")
const STYLES = [TileLighter.STYLE_CELLS, TileLighter.STYLE_SMOOTH, TileLighter.STYLE_PIXELS]
const LEVEL = 1.01 / 255

var viewport
var ground


func _init():
	viewport = add_viewport()
	stage = viewport
	ground = Polygon2D.new()
	ground.polygon = corners(Rect2(-4000, -4000, 8000, 8000))
	viewport.add_child(ground)


func add_viewport(size = Vector2i(320, 240)):
	var result = SubViewport.new()
	result.size = size
	result.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	result.canvas_item_default_texture_filter = Viewport.DEFAULT_CANVAS_ITEM_TEXTURE_FILTER_NEAREST
	add_child(result)
	return result


## The very next frame.
func picture(of = viewport):
	await RenderingServer.frame_post_draw
	var image = of.get_texture().get_image()
	await next_frame()
	return image


## The colour drawn at a point of the canvas.
func drawn(image, point, by = viewport):
	var pixel = by.canvas_transform * point
	var color = image.get_pixelv(Vector2i(pixel.floor()))
	var is_linear = (
		by.use_hdr_2d and RenderingServer.get_current_rendering_method() != "gl_compatibility"
	)
	return color.linear_to_srgb() if is_linear else color


## Checks that each cell's centre shows what the lighter says of it.
func shows_cell_light(image, rect, tolerance = LEVEL, by = viewport):
	for cell in cells(rect):
		var actual = drawn(image, lighter.cell_to_global(cell), by)
		near(actual, limited(lighter.get_cell_light(cell)), tolerance, cell)


## What a `max_brightness` of 1 makes of some light, where there is no sky.
func limited(light):
	var ambient = lighter.get_light_at(Vector2(0, 1e6))
	var scale = 1.0 / max(light.r, light.g, light.b, 1.0) if lighter.keep_hue else 1.0
	for channel in 3:
		light[channel] = maxf(light[channel] * scale, minf(light[channel], ambient[channel]))
	return light.clamp()


## Checks that pixels all over the picture show what `get_light_at` says. Where light changes
## within `blur_pixels`, any value from there will do. Two may be a little further off, as a pixel
## on a face under grazing light is blended with the shadow that lies inside the wall. Among many
## polygons some `outliers` may be anything, as the picture blurs each polygon's very rim.
func shows_light_at(image, tolerance = 3 * LEVEL, by = viewport, blur_pixels = 0.6, outliers = 0):
	var to_canvas = by.canvas_transform.affine_inverse()
	var light_at = func(pixel): return lighter.get_light_at(to_canvas * pixel)
	var strays = 0
	for index in 4000:
		var pixel = (
			Vector2(index * 7919 % by.size.x, index * 1031 / 7 % by.size.y) + Vector2(0.5, 0.5)
		)
		var actual = drawn(image, to_canvas * pixel, by)
		var expected = light_at.call(pixel)
		if distance(actual, expected) > tolerance:
			var steps = cells(Rect2i(-6, -6, 13, 13))
			var around = steps.map(func(step): return light_at.call(pixel + step * blur_pixels / 6))
			for channel in 3:
				var values = around.map(func(color): return color[channel])
				var blur = tolerance if values.max() - values.min() > tolerance else 0.0
				expected[channel] = clampf(
					actual[channel], values.min() - blur, values.max() + blur
				)
		strays += int(distance(actual, expected) > tolerance)
		if strays > outliers or distance(actual, expected) <= tolerance:
			near(actual, expected, tolerance * (3 if strays <= 2 else 1), pixel)

class_name FrameBench
extends "res://bench/bench.gd"
## What lighting costs a frame, in five rows for each case:
##   added   the time that it adds to the unlit frame, beside Godot's own lights
##   gpu     the GPU's share of that, beside the same
##   cpu     the lighter's own time, with its sensors and fog, beside that of the Cells style
##   cold    the same, with the CPU's caches emptied before each frame
##   whole   the whole frame, beside the unlit one

const FrameScene = preload("res://bench/frame_scene.gd")
const WARM_UP = 8
## A case runs for at least this many frames, and then until it has the most or has had its time.
const LEAST_FRAMES = 7
const MOST_FRAMES = 300
const SECONDS = 0.7
## Noise can hide a cost that is very small.
const LEAST_NS = 1e4
## A software renderer empties the caches the more it draws, and so slows the same code up to four
## times. Writing this much first puts both sides on a level.
const CACHE_BYTES = 96 << 20

## Each look, with the look of Godot's lights and the one of the Cells style that it is held to.
const CASES = {
	"cells": ["godot", "cells"],
	"smooth": ["godot", "cells"],
	"hard": ["godot", "cells"],
	"hard flicker": ["godot flicker", "cells"],
	"soft": ["godot soft", "cells"],
	"soft normals": ["godot soft normals", "cells"],
	"soft normals material": ["godot soft normals", "cells"],
	"soft normals flicker": ["godot soft normals flicker", "cells"],
	"soft fog": ["", "cells fog"],
}

var _times = {}
var _cache_filler = PackedInt64Array()


func _initialize():
	await process_frame
	_cache_filler.resize(CACHE_BYTES / 8)
	printerr("Drawn by ", RenderingServer.get_video_adapter_name())
	for scene in FrameScene.SCENES:
		for count in FrameScene.SCENES[scene].counts:
			for look in CASES:
				await _report_case(scene, count, look)
	quit()


func _report_case(scene, count, look):
	var title = (
		"%s %s %d %s: " % [RenderingServer.get_current_rendering_method(), scene, count, look]
	)
	for row in ["added", "gpu", "cpu", "cold", "whole"]:
		var peer = "unlit" if row == "whole" else CASES[look][int(row in ["cpu", "cold"])]
		if peer in ["", look] or not wants(title + row):
			continue
		var times = []
		for side in [look, peer]:
			var time_of_side = await _time_of(scene, count, side, row)
			if row in ["added", "gpu"]:
				time_of_side -= await _time_of(scene, 0, "unlit", row)
			times.append(maxf(time_of_side, LEAST_NS))
		report(title + row, times[0], peer, times[1])


## The median over a run of frames. One run of a look serves all its rows but the cold one.
func _time_of(scene, count, look, row):
	var key = [scene, 0 if look == "unlit" else count, look, row == "cold"]
	if key not in _times:
		var stage = FrameScene.new(scene, key[1], look.split(" "))
		root.add_child(stage)
		_times[key] = await _run(stage, row == "cold")
		stage.free()
	return _times[key][{"added": "whole", "cold": "cpu"}.get(row, row)]


func _run(stage, is_cold):
	RenderingServer.viewport_set_measure_render_time(stage.get_viewport_rid(), true)
	var samples = {"whole": [], "gpu": [], "cpu": []}
	var spent = 0
	for frame in WARM_UP + MOST_FRAMES:
		if is_cold:
			_cache_filler.fill(frame)
		var start = Time.get_ticks_usec()
		stage.step(frame)
		await process_frame
		var whole = 1e3 * (Time.get_ticks_usec() - start)
		var gpu = RenderingServer.viewport_get_measured_render_time_gpu(stage.get_viewport_rid())
		gpu += _monitor("TileLighter/GPU time (ms)")
		if frame < WARM_UP:
			continue
		samples.whole.append(whole)
		samples.gpu.append(1e6 * gpu)
		samples.cpu.append(1e6 * _monitor("TileLighter/Time (ms)"))
		spent += whole
		if spent > 1e9 * SECONDS and samples.whole.size() >= LEAST_FRAMES:
			break
	for row in samples:
		samples[row] = median(samples[row])
	return samples


## The monitors exist once there has been a lighter.
func _monitor(id):
	return Performance.get_custom_monitor(id) if Performance.has_custom_monitor(id) else 0.0

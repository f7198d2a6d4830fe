class_name FrameBench
extends "res://bench/bench.gd"
## What lighting costs a frame, in four rows for each case:
##   added   the time that it adds to the unlit frame, beside Godot's own lights
##   gpu     the GPU's share of that, beside the same
##   cpu     the lighter's own time, with its sensors and fog, beside that of the Cells style
##   whole   the whole frame, beside the unlit one

const FrameScene = preload("res://bench/frame_scene.gd")
const WARM_UP = 8
## A case runs for at least this many frames, and then until it has the most or has had its time.
const LEAST_FRAMES = 7
const MOST_FRAMES = 300
const SECONDS = 0.7
## Noise can hide a cost that is very small.
const LEAST_NS = 1e4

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


func _initialize():
	await process_frame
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
	for row in ["added", "gpu", "cpu", "whole"]:
		var peer = {"cpu": CASES[look][1], "whole": "unlit"}.get(row, CASES[look][0])
		if peer in ["", look] or not wants(title + row):
			continue
		var times = []
		for side in [look, peer]:
			var time_of_side = (await _times_of(scene, count, side))[row]
			if row in ["added", "gpu"]:
				time_of_side -= (await _times_of(scene, 0, "unlit"))[row]
			times.append(maxf(time_of_side, LEAST_NS))
		report(title + row, times[0], peer, times[1])


## The medians over a run of frames, by row. Each look is run once.
func _times_of(scene, count, look):
	var key = [scene, 0 if look == "unlit" else count, look]
	if key not in _times:
		var stage = FrameScene.new(scene, key[1], look.split(" "))
		root.add_child(stage)
		_times[key] = await _run(stage)
		stage.free()
	return _times[key]


func _run(stage):
	RenderingServer.viewport_set_measure_render_time(stage.get_viewport_rid(), true)
	var samples = {"whole": [], "gpu": [], "cpu": []}
	var spent = 0
	for frame in WARM_UP + MOST_FRAMES:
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
	var medians = {"added": median(samples.whole)}
	for row in samples:
		medians[row] = median(samples[row])
	return medians


## The monitors exist once there has been a lighter.
func _monitor(id):
	return Performance.get_custom_monitor(id) if Performance.has_custom_monitor(id) else 0.0

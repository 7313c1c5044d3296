extends Node3D
## The add-on's step for the demo's 200 drones, against the part of it that is the runtime's own.
## It quits with 1 above 1.5 times.
##
## The flight repeats exactly, so each step counts with its best time, which a busy machine disturbs least.

const STEPS := 20 * 60
const RUNS := 4


func _ready() -> void:
	var crowd := []
	var rest := []
	for times: Array in [crowd, rest]:
		times.resize(STEPS)
		times.fill(INF)
	for run in RUNS:
		await get_tree().process_frame
		var demo: Node3D = load("res://main.tscn").instantiate()
		add_child(demo)
		var volume: VoxwingVolume3D = demo.get_node("Volume")
		for step in STEPS:
			await get_tree().process_frame
			crowd[step] = minf(crowd[step], volume.get_crowd_usec())
			rest[step] = minf(rest[step], volume.get_step_usec() - volume.get_crowd_usec())
		demo.free()
	var own := _median(crowd)
	var whole := own + _median(rest)
	print("200 drones: the add-on %.0f µs a step, the runtime %.0f µs, ratio %.2f" % [whole, own, whole / own])
	get_tree().quit(int(whole > 1.5 * own))


func _median(times: Array) -> float:
	times.sort()
	return times[times.size() >> 1]

extends Node3D
## The add-on's step for the demo's 200 drones, against the part of it that is the runtime's own.
##
## It compares medians, which a busy machine disturbs least, and quits with 1 above 1.5 times.

const STEPS := 30 * 60


func _ready() -> void:
	var demo: Node3D = load("res://main.tscn").instantiate()
	add_child(demo)
	var volume: VoxwingVolume3D = demo.get_node("Volume")
	var whole := []
	var crowd := []
	for step in STEPS:
		await get_tree().physics_frame
		whole.append(volume.get_step_usec())
		crowd.append(volume.get_crowd_usec())
	whole.sort()
	crowd.sort()
	var ratio: float = whole[STEPS >> 1] / crowd[STEPS >> 1]
	print("200 drones: the add-on %.0f µs a step, the runtime %.0f µs, ratio %.2f" % [whole[STEPS >> 1], crowd[STEPS >> 1], ratio])
	get_tree().quit(int(ratio > 1.5))

extends Node3D
## The demo's keys and its line of figures. The chase itself needs no script.

const DEBUG_AUTO := 0
const DEBUG_ALWAYS := 1

var _drones := 0
var _usec := 0.0

@onready var _volume: VoxwingVolume3D = $Volume


func _ready() -> void:
	_volume.squad_member_spawned.connect(func(_squad: String, _drone: Node3D) -> void: _drones += 1)


func _process(_delta: float) -> void:
	_usec = lerpf(_usec, _volume.get_step_usec(), 0.05)
	var doors := [$NorthDoor, $SouthDoor].map(func(door: Node) -> String: return "open" if door.open else "shut")
	$Help.text = "Click, then mouse and W A S D Q E: fly     1, 2: doors (%s, %s)     N: navigation\n" % doors
	$Help.text += "%d drones, %.2f ms a step" % [_drones, _usec / 1000.0]


func _unhandled_key_input(event: InputEvent) -> void:
	if not event.is_pressed() or event.is_echo():
		return
	match event.physical_keycode:
		KEY_1:
			$NorthDoor.open = not $NorthDoor.open
		KEY_2:
			$SouthDoor.open = not $SouthDoor.open
		KEY_N:
			_volume.debug_draw = DEBUG_AUTO if _volume.debug_draw == DEBUG_ALWAYS else DEBUG_ALWAYS

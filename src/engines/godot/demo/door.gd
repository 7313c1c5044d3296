extends AnimatableBody3D
## A door that slides up into the wall. Give it a child called Gate, which is open only while the doorway is clear.

const TRAVEL := 5.0
const SPEED := 8.0

@export var open := true

@onready var _shut_at := position
@onready var _gate: VoxwingGate3D = $Gate


func _ready() -> void:
	position = _wanted_position()


func _physics_process(delta: float) -> void:
	_gate.open = open and position.is_equal_approx(_wanted_position())
	position = position.move_toward(_wanted_position(), SPEED * delta)


func _wanted_position() -> Vector3:
	return _shut_at + Vector3.UP * (TRAVEL if open else 0.0)

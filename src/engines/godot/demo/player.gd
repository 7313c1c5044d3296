extends CharacterBody3D
## Flies where the camera looks. Its VoxwingObstacle3D is all that the drones need of it.

const SPEED := 10.0
const ACCELERATION := 30.0
const RADIANS_PER_PIXEL := 0.003

@onready var _arm: SpringArm3D = $Arm


func _ready() -> void:
	_arm.add_excluded_object(get_rid())


func _unhandled_input(event: InputEvent) -> void:
	if event is InputEventMouseButton:
		Input.mouse_mode = Input.MOUSE_MODE_CAPTURED
	elif event.is_action_pressed("ui_cancel"):
		Input.mouse_mode = Input.MOUSE_MODE_VISIBLE
	elif event is InputEventMouseMotion and Input.mouse_mode == Input.MOUSE_MODE_CAPTURED:
		rotate_y(-event.relative.x * RADIANS_PER_PIXEL)
		_arm.rotation.x = clampf(_arm.rotation.x - event.relative.y * RADIANS_PER_PIXEL, -1.4, 1.4)


func _physics_process(delta: float) -> void:
	var wish := _arm.global_basis * Vector3(_axis(KEY_A, KEY_D), 0, _axis(KEY_W, KEY_S))
	wish.y += _axis(KEY_Q, KEY_E)
	velocity = velocity.move_toward(wish.limit_length() * SPEED, ACCELERATION * delta)
	move_and_slide()


func _axis(negative: Key, positive: Key) -> float:
	return float(Input.is_physical_key_pressed(positive)) - float(Input.is_physical_key_pressed(negative))

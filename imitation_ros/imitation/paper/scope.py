"""The robots that the method may be used on."""

from imitation_ros.errors import InputError
from imitation_ros.robot.humanoid import Robot


def require_suitable(robot: Robot, simulated: bool) -> None:
    """Raise InputError unless the robot may fall, has the paper's sensors, and stands without feedback."""
    if not simulated:
        raise InputError("--method paper learns by falling, so it runs only with --backend sim")
    if not robot.pad_names:
        raise InputError(f"--method paper learns from foot pressure, and {robot.name} has no foot pads")
    if robot.motors:
        raise InputError(f"--method paper plays open loop, and the motors of {robot.name} need feedback")

"""What identification found, in plain words."""

import numpy as np

from imitation_ros.robot.description import Robot
from imitation_ros.robot.specimen import Specimen
from imitation_ros.robot.sway import feedback_for

_NOTABLE = np.radians(0.3)
_NOTABLE_LAG_S, _NOTABLE_SHIFT = 0.004, 0.003
_DIRECTIONS = (("forward", "back"), ("left", "right"))


def findings(robot: Robot, specimen: Specimen) -> list[str]:
    """A sentence for each way, masses aside, in which `specimen` notably differs from a rigid description."""
    legs, lines = np.r_[robot.segments["left_leg"], robot.segments["right_leg"]], []
    if feedback_for(robot, specimen):
        said = f"{1 / np.mean(1 / robot.servos.stiffness[legs]):.0f}" if robot.servos else "rigid"
        stiffness = 1 / specimen.compliance[legs].mean()
        lines.append(f"Its leg servos give under load, at {stiffness:.0f} N m/rad (described: {said}).")
    if abs((lag := specimen.lag[legs].mean()) - robot.servo_lag) > _NOTABLE_LAG_S:
        lines.append(f"Its legs lag by {1e3 * lag:.0f} ms (described: {1e3 * robot.servo_lag:.0f}).")
    if (zeros := np.abs(specimen.zeros)).max() > _NOTABLE:
        lines.append(
            f"Its joint zeros are off, {robot.joints[zeros.argmax()]} the most, "
            f"by about {np.degrees(zeros.max()):.1f} degrees."
        )
    if (mount := np.linalg.norm(specimen.imu_mount)) > _NOTABLE:
        lines.append(f"Its inertial unit sits about {np.degrees(mount):.1f} degrees askew.")
    shifts = [
        f"{1e3 * abs(shift):.0f} mm further {names[int(shift < 0)]}"
        for shift, names in zip(specimen.trunk_shift[:2], _DIRECTIONS, strict=True)
        if abs(shift) > _NOTABLE_SHIFT
    ]
    return [*lines, f"Its trunk's mass sits about {' and '.join(shifts)}."] if shifts else lines

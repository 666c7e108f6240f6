"""A clip as a kinematic reference for a tracker, with no trial and no run folder."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.mocap.capture import Window
from imitation_ros.mocap.clip import ClipOptions
from imitation_ros.mocap.feasibility import name_spans
from imitation_ros.mocap.human import HumanMotion, limb_directions
from imitation_ros.retarget.kinematic import at_rate, retarget_kinematically
from imitation_ros.robot.directions import angles_between
from imitation_ros.robot.humanoid import Robot
from imitation_ros.robot.kinematics import Kinematics
from imitation_ros.robot.pose import Pose
from imitation_ros.runs.human_window import load_window
from imitation_ros.runs.playback.export import write_export
from imitation_ros.runs.tracker_file import TRACKER_HZ, in_tracker_order, tracker_joints, tracker_text

KINEMATIC = "The result is kinematic: it is not balanced, and no robot may play it."
LONGEST_S = 3600.0
_OVERLAP, _BEHIND = 0.02, np.radians(60)  # leg lengths, and a limb's error, from which the user is told


@dataclass(frozen=True)
class KinematicReference:
    """A robot's poses on the teacher's clock. They are not balanced.

    Attributes:
        rows: (frames, 7 + joints) at 30 Hz: the base's position and xyzw quaternion, then the `joints`.
        joints: Their names, in the order of the columns.
        limb_error_deg: The mean angle between the robot's limbs and the teacher's.
        shortfalls: A phrase for each way in which the robot's limits left it short, with the clip's seconds.
    """

    rows: Array
    joints: tuple[str, ...]
    limb_error_deg: float
    shortfalls: tuple[str, ...]

    @property
    def duration(self) -> float:
        """Seconds from the first row to the last."""
        return (len(self.rows) - 1) / TRACKER_HZ

    def write(self, path: str | Path) -> None:
        """Store it as a tracker's file, in place of any at `path`. Raises InputError."""
        write_export(Path(path), tracker_text(self.rows))


def _judged(robot: Robot, human: HumanMotion, configurations: Array) -> KinematicReference:
    kinematics = Kinematics(robot)
    points = Pose(kinematics, configurations).points
    gaps = kinematics.least_clearances(configurations, 0.0, floor=True)
    errors = angles_between(limb_directions(points), limb_directions(human.points))
    found = {
        "parts overlap each other or the floor": gaps < -_OVERLAP * kinematics.leg_length,
        f"a limb is over {np.degrees(_BEHIND):.0f} degrees off": errors.max(axis=1) > _BEHIND,
    }
    return KinematicReference(
        in_tracker_order(robot, configurations),
        tuple(tracker_joints(robot)),
        float(np.degrees(errors.mean())),
        tuple(
            f"{what} at {name_spans(at, human.rate, human.start)}" for what, at in found.items() if at.any()
        ),
    )


def retarget_file(
    clip: str, robot: Robot, window: Window, options: ClipOptions, say: Callable[[str], None]
) -> KinematicReference:
    """The reference for a capture or a video. `say` is told what was corrected in it. Raises InputError."""
    return retarget_motion(load_window(clip, window, options, say, LONGEST_S, to_learn=False), robot)


def retarget_motion(motion: HumanMotion, robot: Robot) -> KinematicReference:
    """The reference for a motion that has been read already."""
    human = at_rate(motion, TRACKER_HZ)
    return _judged(robot, human, retarget_kinematically(robot, human))

"""The feedback that steadies a mirroring robot."""

from imitation_ros.balance.pendulum import feedback_for
from imitation_ros.robot.humanoid import Robot
from imitation_ros.robot.specimen import Specimen
from imitation_ros.runs.folder import RunFolder


def live_feedback(robot: Robot, run: str) -> Specimen | None:
    """That of the last trial of `run` or, without one, for `robot` as described. Raises InputError."""
    if not run:
        return feedback_for(robot, Specimen.described(robot))
    folder = RunFolder(run)
    folder.require_robot(robot)
    last = folder.trial_count
    return folder.trial(last).attempt.motion.feedback if last else live_feedback(robot, "")

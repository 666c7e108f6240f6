"""Brings the stored arrays of earlier releases up to date. The files themselves are left as they are.

A resumed run holds trials of several releases, so each file is told by the arrays that it lacks.
"""

import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from imitation_ros.arrays import Array, named_under, prefixed, resample
from imitation_ros.balance.pendulum import feedback_from
from imitation_ros.balance.plan import continuous
from imitation_ros.balance.trajectory import Trajectory
from imitation_ros.imitation.actions import performed
from imitation_ros.robot.humanoid import Robot
from imitation_ros.robot.specimen import Specimen


def current_trajectory(arrays: Mapping[str, Array]) -> dict[str, Array]:
    """A trajectory's arrays. One from before twists were imitated leaves the waist free.

    One from before limits were named is at the teacher's tempo, and names none.
    """
    knots = len(arrays["configurations"])
    return {"twists": np.full(knots, np.nan), "limits": np.zeros(knots), "tempo": np.ones(()), **arrays}


def is_current_trial(arrays: Mapping[str, Array]) -> bool:
    """Whether a trial's arrays hold a whole plan, which is the newest thing that they gained."""
    return "commands.postures" in arrays


def current_trial(robot: Robot, arrays: Mapping[str, Array]) -> dict[str, Array]:
    """An earlier trial's arrays with a whole plan. Its commands and its feedback stay exactly as stored.

    What the plan lacks is found as it was when the trial was made, by solving its base with its actions.
    """
    base, commands = current_trajectory(named_under("base", arrays)), named_under("commands", arrays)
    specimen = feedback_from(commands) or Specimen.described(robot)
    actions = arrays["joint_offsets"], arrays["leans"]
    plan = performed(specimen.kinematics(robot), Trajectory.from_arrays(base), *actions).plan(robot, specimen)
    rows = replace(plan, feedback=None).balance_arrays()
    # Release 0.1 never backed out, and always sent the motion's own targets.
    sent = resample(arrays["readings.times"], commands["times"], commands["angles"])
    lacking = {"backed_out_s": np.array(math.nan), "readings.commands": sent}
    plan_arrays = rows | commands | {"attitudes": continuous(commands.get("attitudes", plan.attitudes))}
    return lacking | dict(arrays) | prefixed("base", base) | prefixed("commands", plan_arrays)

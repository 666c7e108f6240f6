"""How two descriptions differ, which decides whether a run that was made with one holds for the other."""

from collections.abc import Iterator
from dataclasses import asdict, astuple
from typing import Any

import numpy as np

from imitation_ros.robot.humanoid import Robot

Facts = Iterator[tuple[str, Any]]
_ROUNDING = 1e-6  # a run's copy of a description has been written out and read again


def _by_joint(robot: Robot, **columns: Any) -> Facts:
    for what, values in columns.items():
        for joint, value in zip(robot.joints, values, strict=True):
            yield f"the {what.replace('_', ' ')} of {joint}", value


def _body_facts(robot: Robot) -> Facts:
    """The properties that are needed to interpret a recorded trial."""
    yield "the name", robot.name
    yield "the joints", repr(robot.joints)
    yield "the foot pads", repr(robot.pad_names)
    yield from _by_joint(robot, range=np.c_[robot.lower, robot.upper], stance_angle=robot.stance)
    for link, body in robot.model.bodies.items():
        yield f"the mass of {link}", body.mass
        yield f"the centre of mass of {link}", body.centre
        yield f"the inertia of {link}", body.inertia
        yield f"the joint that moves {link}", np.r_[body.origin.ravel(), body.axis]
    yield "the mimic joints", np.column_stack(robot.couplings)
    yield "the segments", repr({name: sorted(own.tolist()) for name, own in robot.segments.items()})
    yield "the points", [robot.model.at_zero(link) for link in robot.points]
    for foot in robot.feet:
        place = robot.model.at_zero(foot.link).ravel()
        yield f"the sole of {foot.link}", np.r_[place, foot.centre, foot.size, foot.pads.ravel()]
    yield "the place of the inertial unit", robot.model.at_zero(robot.imu.link)


def _drive_facts(robot: Robot) -> Facts:
    """The properties of the actuators, for which a motion's commands and feedback were computed."""
    yield from _by_joint(robot, top_speed=robot.speed, peak_torque=robot.torque)
    yield "the servo lag", robot.servo_lag
    yield "the servos", list(asdict(robot.servos).values()) if robot.servos else []
    yield "the motors", np.hstack(astuple(robot.motors)) if robot.motors else []
    yield "the motor counts", repr(list(robot.motor_counts.items()))
    if bus := robot.dynamixel:
        yield from _by_joint(robot, servo_id=bus.ids, sign=bus.signs, position_gains=bus.gains)
        yield "the axes and scales of the inertial board", bus.board.per_count


def _same(ours: Any, theirs: Any) -> bool:
    if isinstance(ours, str):
        return bool(ours == theirs)
    return np.shape(ours) == np.shape(theirs) and np.allclose(ours, theirs, rtol=_ROUNDING, atol=_ROUNDING)


def difference(first: Robot, second: Robot, drives: bool = True) -> str:
    """The first thing in which two descriptions differ, such as `the mass of torso`; or nothing.

    Without `drives`, the servos, their limits and the bus may differ. A bus that only one of the two
    describes does not count as a difference.
    """
    ours, theirs = (dict([*_body_facts(r), *(_drive_facts(r) if drives else ())]) for r in (first, second))
    if first.model.bodies.keys() != second.model.bodies.keys() and first.joints == second.joints:
        return "the links"
    return next((name for name in ours if name in theirs and not _same(ours[name], theirs[name])), "")

"""PyBullet, without what its C code prints."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from imitation_ros.arrays import Array

__all__ = ["STEP_S", "bullet", "gear", "joint_states", "silenced"]

STEP_S = 0.002
_GEAR_NM = 1e4  # what a gear can pass on, which is to be no limit
_GEAR_DRIFT = 0.1  # the share of its error that a gear takes back in a step


@contextmanager
def silenced() -> Iterator[None]:
    """Send the process's output nowhere."""
    sys.stdout.flush()
    saved = {stream: os.dup(stream) for stream in (1, 2)}
    with open(os.devnull, "w") as nowhere:
        for stream in saved:
            os.dup2(nowhere.fileno(), stream)
    try:
        yield
    finally:
        for stream, copy in saved.items():
            os.dup2(copy, stream)
            os.close(copy)


with silenced():
    import pybullet as bullet


def joint_states(client: int, body: int, joints: list[int]) -> Array:
    """(2, joints) their angles and speeds."""
    return np.array([state[:2] for state in bullet.getJointStates(body, joints, client)]).T


def gear(
    client: int, follower: tuple[int, int], leader: tuple[int, int], ratio: float, offset: float | None
) -> None:
    """Turn one joint `ratio` times as fast as another. Each is a body and a joint of it.

    With an `offset`, the follower's angle is held at `ratio * leader + offset` too.
    """
    constraint = bullet.createConstraint(
        *follower, *leader, bullet.JOINT_GEAR, (0, 0, 1), (0, 0, 0), (0, 0, 0), physicsClientId=client
    )
    held = {} if offset is None else {"erp": _GEAR_DRIFT, "relativePositionTarget": offset}
    bullet.changeConstraint(constraint, gearRatio=-ratio, maxForce=_GEAR_NM, physicsClientId=client, **held)

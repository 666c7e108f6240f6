"""What a display derives from a robot's poses as they come: its footprints, and its capture point."""

from collections import deque

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.balance.pendulum import Pendulum
from imitation_ros.balance.plan import Plan
from imitation_ros.balance.support import Footprint, flat, middle_of
from imitation_ros.imitation.steps import first_footprints
from imitation_ros.robot.kinematics import Kinematics

_UP, _DOWN = 0.03, 0.02  # leg lengths above the other sole, from which a foot swings and has landed again
_SMOOTHING_S = 0.06  # of the velocity of the centre of mass
_MOST_STEPS = 400


class Trail:
    """Follows one robot, in the frame of its poses.

    Attributes:
        planned, taken: Each step's foot and footprint, since the motion began.
        dcm: (2,) the divergent component of motion, or capture point.
    """

    def __init__(self, kinematics: Kinematics) -> None:
        self._kinematics, self._time = kinematics, np.inf
        self.planned: list[tuple[int, Footprint]] = []
        self.taken: deque[tuple[int, Footprint]] = deque(maxlen=_MOST_STEPS)
        self._swinging: int | None = None
        self._centre, self._velocity, self._lowest = np.zeros(3), np.zeros(3), 0.0
        self.update(-np.inf, kinematics.stance)

    def begin(self, plan: Plan | None) -> None:
        """A motion begins, from where the feet are."""
        self.taken.clear()
        self.planned = []
        if plan:
            here, there = middle_of(self._feet), middle_of(first_footprints(plan))
            for step in plan.footsteps:
                heading = np.exp(1j * step.heading) * here.heading / there.heading
                self.planned.append(
                    (step.foot, Footprint(here.world(there.local(flat(step.position))), heading))
                )

    def update(self, time: float, configuration: Array) -> None:
        """Take the robot's `configuration` (7 + joints,) at `time`, in seconds."""
        (at := self._kinematics).update(configuration)
        centre, step_s, self._time = at.centre(), time - self._time, time
        if step_s < 0:
            self._velocity = np.zeros(3)
        elif step_s > 0:
            self._velocity += ((centre - self._centre) / step_s - self._velocity) * min(
                step_s / _SMOOTHING_S, 1
            )
        self._centre, self._feet = centre, list(map(Footprint.of, at.soles, at.sole_rotations))
        self.dcm = Pendulum(centre[2] - at.soles[:, 2].min()).dcm(centre, self._velocity)[:2]
        heights = (at.soles[:, 2] - at.soles[::-1, 2]) / at.leg_length
        if self._swinging is not None and heights[self._swinging] < _DOWN:
            self.taken.append((self._swinging, self._feet[self._swinging]))
            self._swinging, self._lowest = None, _DOWN
        if heights.max() > _UP:
            self._swinging = int(heights.argmax())
        elif self.taken and self._swinging is None and 0 < heights[foot := self.taken[-1][0]] < self._lowest:
            self.taken[-1], self._lowest = (foot, self._feet[foot]), heights[foot]  # it is still coming down

"""From arming to `ready`: what a robot has yet to do before it counts as standing in its stance."""

from collections.abc import Callable

import numpy as np

from imitation_ros.control import guards
from imitation_ros.control.balance_control import BalanceControl
from imitation_ros.control.device import Device
from imitation_ros.control.estimator import StateEstimator
from imitation_ros.control.states import Cause
from imitation_ros.robot.motion import TOLERANCE_S, Sample

_STANDING_S = 1.5  # on its feet before it is ready. Without pads, it is the operator's time to set it down.
_LOADED_S = 0.1  # on its feet before a robot with motors begins to balance
_OFF_STANCE_S = 1.0  # for which a joint may be measured away from the stance while it is commanded there


class StanceCheck:
    """Watches the joints of a robot that is commanded to its stance."""

    def __init__(self, device: Device, stop: Callable[..., None]) -> None:
        """`stop` is the loop's."""
        self._device, self._stop, self._tolerance = device, stop, guards.stance_tolerance(device.robot)
        self.restart()

    def restart(self) -> None:
        """Forget how long a joint has been away."""
        self._off_from = np.inf

    def reached(self, sample: Sample) -> bool:
        """Whether the joints are measured at the stance. If they stay away from it, stop on a fault.

        Waiting for longer would leave targets in force that the robot jumps to once its servos respond.
        """
        device, robot = self._device, self._device.robot
        errors = np.abs(sample.angles - robot.stance) * device.driven
        worst = (errors - self._tolerance).argmax()
        reached = bool(errors[worst] <= self._tolerance[worst])
        self._off_from = np.inf if reached else min(self._off_from, sample.time)
        # A simulated robot's time stands still at rest, so it would never come any closer.
        if not reached and (device.simulated or sample.time > self._off_from + _OFF_STANCE_S):
            joint, degrees = robot.joints[worst], np.degrees(errors[worst])
            self._stop(Cause.STUCK_OFF_STANCE, joint=joint, degrees=degrees, advice=device.tracking_advice)
        return reached


class Homing:
    """One way to the stance. The robot may be held in the air for the first part of it.

    Attributes:
        gravity: (3,) as the estimator had it at the start.
    """

    def __init__(
        self, device: Device, estimator: StateEstimator, stance: StanceCheck, balance: BalanceControl
    ) -> None:
        self._device, self._estimator, self._stance, self._balance = device, estimator, stance, balance
        self.gravity, self._standing_from = estimator.gravity, np.inf

    def lacking(self, sample: Sample, moving: bool) -> Cause | None:
        """What the robot has yet to do; None once it has stood still for long enough."""
        balance, simulated = self._balance, self._device.simulated
        if moving:
            lacking: Cause | None = Cause.HOMING
        elif balance.balancer:  # it leans as its load needs
            lacking = None
        elif not self._stance.reached(sample):
            lacking = Cause.OFF_STANCE
        else:
            lacking = None if simulated else guards.not_on_its_feet(self._estimator)
        self._standing_from = np.inf if lacking else min(self._standing_from, sample.time)
        if lacking or simulated:
            return lacking
        # Stiff joints alone can let a robot with a load topple, so it balances as soon as it stands.
        if not (balance.holds_itself or balance.balancer) and sample.time > self._standing_from + _LOADED_S:
            balance.engage()
        if balance.balancer and not balance.balancer.calm:
            self._standing_from = sample.time
        stood = sample.time > self._standing_from + _STANDING_S - TOLERANCE_S
        return None if stood and (balance.balancer or self._estimator.at_rest) else Cause.SETTLING

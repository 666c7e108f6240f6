"""The loop that every robot runs under, and what an operator or a commander may ask of it."""

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.balance.plan import Plan
from imitation_ros.balance.stepping_goals import SteppingGoals
from imitation_ros.control import guards
from imitation_ros.control.cycle import ControlCycle
from imitation_ros.control.live_stream import LiveStream
from imitation_ros.control.playback import Playback
from imitation_ros.control.states import ARMED, Cause, State
from imitation_ros.errors import ImitationError, InputError
from imitation_ros.mocap.strides import Stride
from imitation_ros.robot.motion import HOLD_S, Motion, require_driven, require_playable
from imitation_ros.robot.specimen import Specimen


class ControlLoop(ControlCycle):
    """Takes requests, or refuses them with the reason. They are carried out in the turns that follow."""

    @property
    def following(self) -> bool:
        """Whether the targets that are being written are live ones."""
        return isinstance(self.source, LiveStream)

    def arm(self) -> None:
        """Go slowly to the stance, and be ready once measured standing there. Raises ImitationError."""
        if self.state == State.FALLEN:
            raise ImitationError("the robot has fallen; stand it up, and call reset")
        self._require_heard()
        if self.state in ARMED or self.pending:
            return
        if guards.lying(self.estimator):
            self.stop(Cause.NOT_UPRIGHT)
            raise ImitationError(self.reason)
        self.device.enable()
        self._arming = True
        self._finish_request()

    def reset(self, in_stance: bool = True) -> None:
        """Take the operator's word that the robot stands. Only a simulated robot is armed by it.

        Args:
            in_stance: Whether a simulated robot must be measured at the stance to be ready. A caller that
                stands it up in the first pose of a motion gives False.

        Raises:
            ImitationError: A physical robot is moving, or is not heard.
        """
        if not self.device.simulated:
            self._require_heard()
            if self.state == State.RUNNING:
                raise ImitationError("the robot is moving; stop it first")
            if self.state in ARMED or self.pending:
                return
        self._halt()
        self.device.reset()
        self._resetting, self._checks_reset_pose = True, in_stance
        while self._resetting and self.turn():
            pass

    def cancel(self) -> None:
        """Give the plan under way up for the stance, by steps if need be, and stay armed there.

        Raises:
            ImitationError: No motion is under way, or it is a table, which has no way out but `stop`.
        """
        if not (self._trial and self.cause in (Cause.COMMANDED, Cause.CANCELLING)):
            raise ImitationError("no motion is under way")
        if not self._planned:
            raise ImitationError("only a plan can be cancelled, and this is a table of angles; call stop")
        self._enter(Cause.CANCELLING)

    def prepare(self, motion: Motion) -> None:
        """Do the slow part of `play` first, so that the motion does not begin late. Raises InputError."""
        self._require_free_for(motion)
        if self.afoot:
            raise InputError("the robot has yet to step back into its stance")
        self.balance.prepare(motion)

    def play(self, motion: Motion) -> None:
        """Go gently to the first pose of a plan or a table, and play it as a trial. Raises InputError."""
        self.prepare(motion)
        if (balancer := self.balancer) and balancer.stepping:
            balancer.stepping = None
            balancer.stand(balancer.pose)
        self._begin(motion, HOLD_S)
        self.cause, self.reason, self.backed_out_s, self._trial_begun = Cause.COMMANDED, "", np.nan, False
        self.cancelled, self._planned = False, isinstance(motion, Plan) and not motion.bare

    def follow(self, angles: Array, seconds: float = 0.0, feedback: Specimen | None = None) -> None:
        """Make for a live target (joints,), to be there in `seconds`. Raises InputError.

        The first target of a stream says whether the stream has `feedback`.
        """
        self._require_free_for(Motion.of(np.array([seconds]), angles[None]))
        if not isinstance(self.source, LiveStream):
            self._written_for = self._next_due() - self.device.period
            self.source = LiveStream(self._robot, self.balance.follow(feedback), self._written_for)
        self.source.aim(angles, seconds)
        self.cause, self.reason = Cause.COMMANDED, ""

    def step(self, stride: Stride | None) -> None:
        """Add a person's footwork to the live targets; with None, the feet go back to the stance.

        It is ignored unless the stream has feedback, and the robot has a radius to step in.
        """
        balancer = self.balancer
        if self.following and balancer and balancer.steering and balancer.radius and not self._stop_due:
            if not (balancer.stepping or balancer.recovery):
                balancer.stand(balancer.pose)  # the new goals have a world of their own
                specimen = balancer.whole_body.drives.specimen
                balancer.stepping = SteppingGoals(self._robot, specimen, balancer.radius)
            if balancer.stepping:
                balancer.stepping.follow(stride)

    def _require_heard(self) -> None:
        if self.sample is None:
            raise ImitationError(self.reason if self.state == State.FAULT else "the robot does not answer")

    def _require_free_for(self, motion: Motion) -> None:
        busy = self._homing or self.cause in (Cause.STOPPING, Cause.RECOVERING)
        if self.state not in ARMED or busy or isinstance(self.source, Playback):
            raise InputError(f"the robot is {self.state}{f': {self.reason}' if self.reason else ''}")
        require_playable(self._robot, motion)
        require_driven(self._robot, motion.angles, self.device.driven)

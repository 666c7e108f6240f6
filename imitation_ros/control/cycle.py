"""One cycle of the control loop: read, estimate, supervise, and write the targets that are due."""

from collections.abc import Callable

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.balance.plan import Plan
from imitation_ros.control import guards
from imitation_ros.control.balance_control import BalanceControl
from imitation_ros.control.balancer import Balancer
from imitation_ros.control.device import Device, DeviceFault
from imitation_ros.control.estimator import StateEstimator
from imitation_ros.control.homing import Homing, StanceCheck
from imitation_ros.control.live_stream import LiveStream
from imitation_ros.control.playback import Playback
from imitation_ros.control.resampler import Resampler
from imitation_ros.control.states import ARMED, AT_REST, Cause, State
from imitation_ros.robot.motion import HOLD_S, TOLERANCE_S, Motion, Sample, ramp

_UNHEARD_S = 0.25  # between two samples, beyond which the estimate starts afresh
STOPPING_S = 3.5  # after which a robot is frozen even if it has not come to rest
_TAKEN_UP_S = 0.1  # into a plan, by when the balancer is following it
_AT_STANCE = np.radians(1)


class ControlCycle:
    """Owns the state, stops and fall detection. It has no clock but the device's: call `turn` without end.

    Trials, live targets, the way to the stance and the way back out of a trial all take the same cycle.

    Attributes:
        cause: Why it is in its `state`.
        reason: The same in words, for the operator.
        balance: Turns the targets into commands.
        source: What the targets come from, or None while none are written.
        sample: The newest, at the device's own rate. None while the device is not heard.
        backed_out_s: When in the last trial it gave the motion up and made for the stance, or NaN.
        cancelled: Whether it did so on request.
    """

    def __init__(
        self,
        device: Device,
        on_sample: Callable[[Sample, bool], None],
        on_state: Callable[[State, str], None] = lambda state, reason: None,
    ) -> None:
        """`on_sample` gets a sample every `SAMPLE_S`, and whether it is one of a trial's.

        `on_state` gets each new state and its reason, but for the `running` that `play` and `follow` cause.
        """
        self.device, self._robot = device, device.robot
        self._on_sample, self._on_state = on_sample, on_state
        self.estimator = StateEstimator(device.robot)
        self.balance = BalanceControl(device, self.estimator)
        self.cause, self.reason = Cause.UNARMED, ""
        self.sample: Sample | None = None
        self.source: Playback | LiveStream | None = None
        self.backed_out_s, self.cancelled = np.nan, False
        self._resampler: Resampler | None = None
        self._arming = self._resetting = False  # until the device has answered
        self._written_for = -np.inf  # the time at which the last target is due
        self._homing: Homing | None = None
        self._stance, self._trial_begun = StanceCheck(device, self.stop), False
        self._checks_reset_pose, self._planned = True, False
        self._stop_due: tuple[Cause, float] | None = None  # while stopping: why, and the latest time

    @property
    def state(self) -> State:
        """Disarmed, ready, running, done, fallen or fault."""
        return self.cause.state

    @property
    def pending(self) -> bool:
        """Whether an `arm` or a `reset` still awaits the device's answer."""
        return self._arming or self._resetting

    @property
    def moving(self) -> bool:
        """Whether targets are being written."""
        return self.source is not None

    @property
    def afoot(self) -> bool:
        """Whether live footwork has taken the feet out of the stance."""
        balancer = self.balancer
        return bool(balancer and balancer.stepping and (balancer.stepping.afoot or balancer.recovery))

    @property
    def commanded(self) -> bool:
        """True while executing a command; false while homing."""
        return self.moving and not self._homing

    @property
    def balancer(self) -> Balancer | None:
        """What keeps the robot on its feet. None while it is held or stopped, or plays a bare table."""
        return self.balance.balancer

    @property
    def target(self) -> Array:
        """(joints,) the last target written or, before any, what the servos hold."""
        return self.balance.target

    def turn(self) -> bool:
        """One cycle: take the device's next sample, if there is one, and write the targets that are due.

        Returns:
            Whether there was a sample. Call again at once if so.
        """
        try:
            raw = self.device.read()
        except DeviceFault as fault:
            self.sample = None
            self.stop(fault.cause, detail=fault)
            return False
        if raw:
            sample, step_s = self._estimate(raw)
            self._publish(sample)
            self._supervise(sample)
        self._finish_request()
        while self.source and (slot := self._next_slot(self.source)):
            self._written_for, step_s = slot
            self._write(self.source.solve(self._written_for, step_s), self._written_for, step_s)
        if raw and not self.source:
            self._balance_at_rest(min(step_s, self.device.longest_gap))
        return raw is not None

    def stop(self, cause: Cause = Cause.STOP_REQUESTED, **details: object) -> None:
        """Write no further target until armed again. Only a reset clears a fall.

        A robot would topple if frozen in mid-stride. So unless it has fallen or has a fault,
        it first comes to rest on both feet.
        """
        if not (cause.state == State.DISARMED and self._comes_to_rest(cause)):
            self._freeze(cause, **details)

    def go_quiet(self) -> None:
        """Report no more samples or states, since whoever took them has shut down."""
        self._on_sample, self._on_state = lambda sample, in_trial: None, lambda state, reason: None

    def _give_up(self, trial: Playback, time: float) -> None:
        """Carry out a `cancel`, unless the plan is past its last row or has been given up already."""
        if self.balancer and trial.start + _TAKEN_UP_S < time < trial.end - HOLD_S:
            self.cancelled |= bool(np.isnan(trial.backed_out_s))
            self.balancer.come_to_rest()

    def _freeze(self, cause: Cause, **details: object) -> None:
        self._halt()
        if self.state != State.FALLEN:
            self._enter(cause, **details)
        if self.state == State.FALLEN:
            self.device.give_way()

    def _comes_to_rest(self, cause: Cause) -> bool:
        balancer, simulated = self.balancer, self.device.simulated
        if (
            not (balancer and self.sample)
            or self._homing
            or (not self.source and (simulated or balancer.calm))
        ):
            return False
        if not self._stop_due:
            self._stop_due = cause, self.sample.time + STOPPING_S
            if isinstance(self.source, Playback):
                self.source.stretch(0.0)
            if balancer.stepping:
                balancer.stepping.follow(None)
            balancer.come_to_rest()
            self._enter(Cause.STOPPING)
        return True

    def _balance_at_rest(self, step_s: float) -> None:
        """Motors need a command in every cycle, and servos once they step. A simulated robot's time stops."""
        device = self.device
        if self.state in ARMED and not (self.pending or device.simulated):
            for _ in range(device.live_lookahead - device.queued):
                if not self._write(None, self._next_due(), step_s):
                    break

    def _write(self, wanted: Array | None, due: float, step_s: float) -> bool:
        if command := self.balance.command(wanted, due, step_s):
            self.device.write(command)
        return bool(command)

    def _halt(self) -> None:
        self.source = self._homing = self._stop_due = None
        self._arming = self._resetting = False
        self._stance.restart()
        self.balance.release()
        self.device.hold()

    def _enter(self, cause: Cause, **details: object) -> None:
        reason = cause.wording.format(**details)
        if (cause, reason) != (self.cause, self.reason):
            self.cause, self.reason = cause, reason
            self._on_state(self.state, reason)

    def _finish_request(self) -> None:
        if not self.pending or self.device.busy or self.sample is None:
            return
        arming, self._arming, self._resetting = self._arming, False, False
        self.balance.target = self.sample.command
        if arming:
            self._begin_homing(self.sample)
        elif self.device.simulated:
            self.device.enable()
            if not self._checks_reset_pose or self._stance.reached(self.sample):
                self._become_ready()
        else:
            self.estimator.forget()
            self._enter(Cause.RESET)

    def _begin_homing(self, sample: Sample) -> None:
        self._homing = Homing(self.device, self.estimator, self._stance, self.balance)
        self.balance.target = sample.command
        self.balance.release(sample)
        if not self._at_stance:
            self._begin(Motion.of(np.zeros(1), self._robot.stance[None]), 0.0)
        self._home(self._homing, sample)

    def _next_due(self) -> float:
        """When the robot will reach the next target that is written."""
        assert self.sample
        return self.sample.time + (self.device.queued + 1) * self.device.period

    def _next_slot(self, source: Playback | LiveStream) -> tuple[float, float] | None:
        """When the next target is due and how long after the last, if the device has room for one."""
        device = self.device
        if device.queued >= (device.lookahead if isinstance(source, Playback) else device.live_lookahead):
            return None
        due = max(self._next_due(), self._written_for)
        step_s = due - self._written_for
        if isinstance(source, Playback):
            if self._written_for > source.end - TOLERANCE_S:
                return None
            if self.commanded and due > source.start and step_s > device.longest_gap + TOLERANCE_S:
                self.stop(Cause.LATE)
                return None
        return due, min(step_s, device.longest_gap)

    def _begin(self, motion: Motion, hold_s: float) -> None:
        assert self._resampler
        device, approach = self.device, ramp(self._robot, self.target, motion.angles[0])
        if isinstance(motion, Plan) and motion.feedback and motion.resumes and self.balancer:
            # The balancer makes the commands, so only its pose has a way to go. A trial settles for longer.
            approach = ramp(self._robot, self.balancer.pose, motion.postures[0])
        run_up_s = 2 * (device.lookahead - 1) * device.period  # standing still, while the queue fills
        start = self._resampler.next_time(self._next_due() + run_up_s + approach.duration)
        self._written_for = self._next_due() - device.period
        self.source = Playback(approach, motion, start, hold_s)
        if not self._homing:
            self.balance.play(motion, self.source)

    @property
    def _trial(self) -> Playback | None:
        return self.source if isinstance(self.source, Playback) and not self._homing else None

    def _estimate(self, raw: Sample) -> tuple[Sample, float]:
        """The estimator's sample, and the seconds since the last."""
        step_s = raw.time - self.sample.time if self.sample else np.inf
        gap_s = abs(step_s)
        if not (0 < step_s <= _UNHEARD_S and self._resampler):
            if self.moving:
                self.stop(Cause.CLOCK_JUMP, seconds=step_s)
            self.estimator.forget()
            self._resampler, step_s = Resampler(raw), self.device.period
        if (trial := self._trial) and not self._trial_begun and raw.time > trial.start - TOLERANCE_S:
            self.estimator.attitude.take_as_level()
            self._trial_begun = True
        self.sample = self.estimator.update(raw, step_s, self.moving, self.balance.steering)
        self.balance.observe(self.sample, gap_s, self.moving)
        return self.sample, step_s

    def _publish(self, newest: Sample) -> None:
        assert self._resampler
        trial = self._trial
        if trial and self.balancer:
            newest = newest._replace(errors=self.balancer.errors)
        for sample in self._resampler.push(newest):
            in_trial = trial and trial.start - TOLERANCE_S < sample.time < trial.end + TOLERANCE_S
            if not self._resetting:  # the robot is being stood up
                self._on_sample(sample, bool(in_trial))

    def _supervise(self, sample: Sample) -> None:
        """Stop on a fall or a fault, end a motion that is over, and finish homing."""
        if trial := self._trial:
            self.backed_out_s = trial.backed_out_s
            if self.cause == Cause.CANCELLING and not self.cancelled:
                self._give_up(trial, sample.time)
        if self.state in ARMED and not self.pending:
            self._guard(sample)
        over = isinstance(self.source, Playback) and sample.time > self.source.end - TOLERANCE_S
        balancer = self.balancer
        at_rest = self._stop_due and balancer and balancer.calm and not self.afoot
        if self._stop_due and balancer and (over or at_rest or sample.time > self._stop_due[1]):
            self._freeze(self._stop_due[0])
        elif over:
            self.source = None
            if trial:
                self.balance.finish()
                ending = Cause.FINISHED if np.isnan(self.backed_out_s) else Cause.BACKED_OUT
                self._enter(Cause.CANCELLED if self.cancelled else ending)
        if self._homing:
            self._home(self._homing, sample)
        elif (recovering := balancer and balancer.recovery) and self.state in AT_REST:
            self._enter(Cause.RECOVERING)
        elif self.cause == Cause.RECOVERING and not recovering:
            self._enter(Cause.AT_STANCE)
        elif self.state == State.READY and not (self.pending or self.balance.steering) and self._at_stance:
            self._stance.reached(sample)

    @property
    def _at_stance(self) -> bool:
        return bool(np.abs(self.target - self._robot.stance).max() <= _AT_STANCE)

    def _guard(self, sample: Sample) -> None:
        estimate, device = self.estimator, self.device
        balancer = self.balancer if self.balance.steering else None
        if balancer and balancer.lifted and not (self.moving or balancer.recovery or self._stop_due):
            self._begin_homing(sample)  # its operator has picked it up, so it goes stiff
            return
        if balancer:
            cause = balancer.fall
        elif self._homing:
            cause = guards.fall_while_homing(estimate, self._homing.gravity)
        else:
            cause = guards.fall(estimate)
        if cause:
            self.stop(cause)
        # A simulated servo cannot burn out, and the learner is to see what an overload leads to.
        elif not device.simulated and (joint := guards.blocked_joint(self._robot, sample, device.driven)):
            self.stop(Cause.BLOCKED, joint=joint)

    def _home(self, homing: Homing, sample: Sample) -> None:
        lacking = homing.lacking(sample, self.moving)
        if not lacking:
            self._homing = None
            self.estimator.attitude.take_as_level()
            self._become_ready()
        elif self._homing:  # or else the stance's check has stopped it
            self._enter(lacking)

    def _become_ready(self) -> None:
        self.balance.ready()
        self._enter(Cause.AT_STANCE)

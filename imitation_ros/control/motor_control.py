"""The commands of a robot with motors: stiff while it may be off its feet, and whole-body control on them."""

import math

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.balance.goal import BODY, Goal, Goals, StandingGoals
from imitation_ros.balance.plan import Plan
from imitation_ros.control.body_estimator import BodyState
from imitation_ros.control.device import Command, Device
from imitation_ros.control.estimator import StateEstimator
from imitation_ros.control.footing import Footing
from imitation_ros.control.playback import Playback
from imitation_ros.control.recovery import Recovery
from imitation_ros.control.states import Cause
from imitation_ros.control.whole_body import WholeBody
from imitation_ros.errors import InputError
from imitation_ros.robot.kinematics import Kinematics
from imitation_ros.robot.motion import Motion, Sample
from imitation_ros.robot.specimen import Specimen

_OVERSTEP = (0.06, 0.025)  # leg lengths of `Footing.overstep` from which it steps: in a stride, and standing
_STANDING = 0.3  # of the weight that each foot is going to bear
_FALLEN = math.tan(math.radians(35))  # of the line from the nearer sole to the centre of mass
_UNLOADED, _UNLOADED_S = 0.45, 0.25  # of the weight on both feet, and for how long, of a robot that is lifted
_LAPSE_S = 0.1  # between two samples, after which the estimate starts afresh
_FADE_S = 1.0  # in which the torques that were found on arming give way to the stiff gains
_UNSOLVED_S = 0.1  # for which the last command may stand in
_CALM, _CALM_SPEED = 0.04, 0.3  # leg lengths between the DCM and the centre of mass; rad/s of any joint
_FOOT_MOVED = 0.03  # leg lengths


class MotorControl:
    """Chooses each cycle's goal: a plan's, one on both feet, or that of recovery steps.

    Attributes:
        whole_body: None while the commands are stiff.
        recovery: The steps that are under way, if any.
        may_step: Whether it may take them. Not while the operator may be holding the robot.
        recoveries: How often the last motion needed them.
    """

    def __init__(self, device: Device, estimator: StateEstimator) -> None:
        self._device, self._robot, self._estimator = device, device.robot, estimator
        self._specimen, self._kinematics = Specimen.described(device.robot), Kinematics(device.robot)
        self._stance = StandingGoals(self._kinematics, device.robot.stance).goal
        self._prepared: tuple[Motion, Goals | None] | None = None
        self._torques, self.recoveries = np.zeros(len(device.robot.joints)), 0
        self.release()

    def release(self, sample: Sample | None = None) -> None:
        """Go back to stiff commands. They begin with the torques of `sample`, lest the robot sag."""
        self.whole_body: WholeBody | None = None
        self.recovery: Recovery | None = None
        self._playing: tuple[Goals, Playback] | None = None
        self._last: tuple[Goal, BodyState] | None = None
        self._unloaded_s = self._unsolved_s = 0.0
        self._torques = sample.torques if sample else 0 * self._torques
        self.may_step = False

    def engage(self, sample: Sample, target: Array) -> None:
        """Balance the robot, which stands still on both feet, in the pose `target`."""
        self._command = self._device.command_for(sample.angles)._replace(torques=sample.torques)
        self.whole_body = WholeBody(self._robot, self._specimen, sample, self._estimator.gravity)
        self.stand(target)

    def stand(self, target: Array, specimen: Specimen | None = None) -> None:
        """Take goals on both feet from now on, for the robot as `specimen` has it."""
        assert self.whole_body
        self._calibrate(specimen)
        self._standing = StandingGoals(self._kinematics, target)
        self._footing: Footing | None = None
        self._playing = self.recovery = None

    def _calibrate(self, specimen: Specimen | None) -> None:
        if self.whole_body and specimen and specimen is not self._specimen:
            self._specimen, self._kinematics = specimen, specimen.kinematics(self._robot)
            self.whole_body.calibrate(specimen)
            self._footing = None

    def prepare(self, motion: Motion) -> None:
        """The slow part of `play`, which may come first. Raises InputError if the motion cannot be played."""
        if self._prepared and self._prepared[0] is motion:
            return
        if not isinstance(motion, Plan):
            self._require_feet_down(motion.angles)
            self._prepared = motion, None
            return
        self._calibrate(motion.feedback.specimen if motion.feedback else None)
        self._prepared = motion, Goals(self._kinematics, motion)

    def _require_feet_down(self, angles: Array) -> None:
        kinematics, apart = self._kinematics, []
        for row in angles:
            kinematics.update_joints(row)
            apart.append((kinematics.soles[1] - kinematics.soles[0]) @ kinematics.sole_rotations[0])
        moved = np.abs(np.array(apart) - (self._stance.places[1] - self._stance.places[0])).max()
        if moved > _FOOT_MOVED * kinematics.leg_length:
            raise InputError(
                "the motion moves a foot, and this robot steps only by a plan, which a table of angles "
                "lacks; play the folder of a run"
            )

    def play(self, motion: Motion, playback: Playback, target: Array) -> None:
        """Follow `playback` of `motion`, from the pose `target`."""
        self.prepare(motion)
        assert self._prepared and self.whole_body
        self.stand(target)
        self._estimator.gyro_bias = self._estimator.gyro_bias + self.whole_body.estimator.take_gyro_bias()
        goals, self._prepared, self.recoveries = self._prepared[1], None, 0
        self._playing = (goals, playback) if goals else None

    def come_to_rest(self) -> None:
        """Give up whatever is under way, for a stance on both feet. `calm` says when it is there."""
        if self._last and self._playing and not self.recovery:
            self._recover(*self._last)
        if self.recovery:
            self.recovery.return_to(None)

    @property
    def calm(self) -> bool:
        """Whether the robot stands on both feet, and so still that its motors could freeze."""
        if self.recovery or not self._last:
            return not self.recovery
        (goal, state), leg = self._last, self._kinematics.leg_length
        still = (
            abs(state.sway) / state.fall_rate < _CALM * leg
            and np.abs(self._command.speeds).max() < _CALM_SPEED
        )
        return bool(still and goal.shares.min() > 0.25)

    @property
    def lifted(self) -> bool:
        """Whether its feet have ceased to bear its weight."""
        return self._unloaded_s > _UNLOADED_S

    @property
    def fall(self) -> Cause | None:
        """Why the robot counts as fallen, if it does: no step could catch it, or no command be found."""
        if not self._last:
            return None
        offsets = (self._last[1].centre - self._last[1].soles).tolist()
        if all(math.hypot(x, y) > _FALLEN * z for x, y, z in offsets) or self._unsolved_s > _UNSOLVED_S:
            return Cause.NOT_UPRIGHT
        return Cause.OFF_ITS_FEET if self.lifted else None

    def observe(self, sample: Sample, target: Array, step_s: float) -> None:
        """Take a sample, `step_s` after the last."""
        if self.whole_body and step_s > _LAPSE_S and not (self._playing or self.recovery):
            self.engage(sample, target)
        elif self.whole_body:
            self.whole_body.estimator.update(sample, step_s)

    def command(self, target: Array, due: float, step_s: float) -> Command:
        """For the device's time `due`. `target` (joints,) is what the motion's table or stream asks for."""
        if not self.whole_body:
            self._torques = self._torques * max(1 - step_s / _FADE_S, 0)
            return self._device.command_for(target)._replace(torques=self._torques)
        state = self.whole_body.state()
        time = due - self._device.period + self.whole_body.estimator.delay_s
        goal = self._goal(state, target, time, step_s)
        command = self.whole_body.command(goal, step_s, steady=not self.recovery)
        self._unloaded_s = (self._unloaded_s + step_s) * (state.pressing.sum() < _UNLOADED)
        self._unsolved_s = (self._unsolved_s + step_s) * (command is None)
        self._last, self._command, self._time = (goal, state), command or self._command, time
        return self._command

    def _goal(self, state: BodyState, target: Array, time: float, step_s: float) -> Goal:
        assert self.whole_body
        if self.recovery and self.recovery.settled:
            self._go_on(self.recovery, state, time)
        if self.recovery:
            return self.recovery.goal(state, step_s)
        if self._playing:
            goal = self._playing[0].at(self._playing[1].clock.read(time))
        else:
            goal = self._standing.toward(target, step_s)
        footing = self._footing = self._footing or Footing(self._kinematics, goal, state)
        goal = footing.fit(goal, state, self.whole_body.estimator.tipping, step_s)
        leg, lead = self._kinematics.leg_length, math.hypot(*goal.twists[BODY, :2]) / state.fall_rate
        standing = bool(goal.contacts.all() and goal.coming.min() > _STANDING and lead < _CALM * leg)
        if footing.overstep > _OVERSTEP[standing] * leg and self.may_step and not self._unloaded_s:
            self._time = time
            return self._recover(goal, state).goal(state, step_s)
        return goal

    def _recover(self, goal: Goal, state: BodyState) -> Recovery:
        """Pause the motion, and begin to step. A plan that `resumes` is taken up where it last could be."""
        assert self._footing
        self.recovery, self.recoveries = (
            Recovery(self._kinematics, self._stance, goal, state),
            self.recoveries + 1,
        )
        self._home: Goal | None = self._standing.goal
        if self._playing:
            goals, playback = self._playing
            reading = playback.clock.read(self._time)
            self._resume_s = goals.resumable_before(reading) if goals.plan.resumes else math.nan
            self._home = goals.at(self._resume_s) if goals.plan.resumes else None
            playback.clock.set_rate(self._time, 0.0)
            if not goals.plan.resumes:
                playback.backed_out_s = max(self._time - playback.start, 0.0)
        self.recovery.return_to(self._home and self._footing.laid(self._home))
        return self.recovery

    def _go_on(self, recovery: Recovery, state: BodyState, time: float) -> None:
        """The recovery is over."""
        assert self._footing
        arrived, self.recovery = not recovery.anywhere, None
        if self._home and arrived:
            self._footing.resume(self._home, state)
            if self._playing:
                self._playing[1].clock.jump(time, self._resume_s)
            else:
                self._standing = StandingGoals(self._kinematics, self._home.posture[0])
            return
        if self._playing:
            goals, playback = self._playing
            playback.backed_out_s = float(np.fmin(playback.backed_out_s, time - playback.start))
            playback.clock.jump(time, goals.plan.duration)
        self.stand(self._robot.stance)

    def finish(self) -> None:
        """The motion has been played to its end. Stand where it has left the robot."""
        if self._playing:
            self.stand(self._playing[0].plan.postures[-1])

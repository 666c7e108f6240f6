"""Keeps a robot on its feet. Each cycle's goal is a plan's, a standing one, or a recovery's.

The divergent component of motion (DCM) is taken from the angular momentum about the floor, which only the
centre of pressure can change. An error in it is answered by the centre of pressure, then by the trunk and the
arms, then by the place of the next footstep, and last by recovery steps, which stop the plan's clock.

After those a trial is given up: the robot backs out to its stance where it is, and stays armed. In playing
and at rest it walks back instead, and a mirror that steps goes on from where it is. A plan is taken up at the
last moment at which it had both feet down with the DCM between them, so a part of it is repeated. A shove
before a plan has begun postpones it.

A push that needs a step beyond the `radius` topples the robot. With a radius of 0, a stop only puts the feet
together. A robot that is lifted takes no step. One with no pads, no torques and servos of unknown stiffness
could not tell that it is lifted, and so takes no step at rest.
"""

import math
from typing import NamedTuple

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.balance.goal import BODY, Goal, Goals, StandingGoals
from imitation_ros.balance.stepping_goals import SteppingGoals
from imitation_ros.control.body_estimator import BodyState
from imitation_ros.control.device import Command
from imitation_ros.control.drives import Drives
from imitation_ros.control.footing import Footing
from imitation_ros.control.playback import Playback
from imitation_ros.control.recovery import Recovery
from imitation_ros.control.states import Cause
from imitation_ros.control.whole_body import WholeBody
from imitation_ros.robot.motion import Sample

_OVERSTEP = (0.06, 0.025)  # leg lengths of `Footing.overstep` from which it steps: in a stride, and standing
_STANDING = 0.3  # of the weight that each foot bears, or is going to
_CALM, _CALM_SPEED = 0.04, 0.3  # leg lengths between the DCM and the centre of mass; rad/s of any joint
_FALLEN = math.radians(35)  # of `_lean`
_UNLOADED, _UNLOADED_S = 0.45, 0.25  # of the weight on both feet, and for how long, of a robot that is lifted
_MOST_SETBACKS, _PROGRESS_S = 2, 0.5  # a plan is given up if it fails so often more without getting further
_UNSOLVED_S = 0.1  # for which the last command may stand in


def _lean(centre: Array, soles: Array) -> float:
    """Radians from the vertical to the line from the nearer sole to the centre of mass."""
    return min(math.atan2(math.hypot(x, y), z) for x, y, z in (centre - soles).tolist())


class _Playing(NamedTuple):
    goals: Goals
    playback: Playback


class Balancer:
    """It begins with a robot that stands still on both feet, and lasts for as long as those carry it.

    Attributes:
        kinematics: With the masses of the specimen in use.
        radius: Metres from where it should be, within which it may step unasked. At 0 it never does.
        steering: Whether it gives the commands. Servos are only watched at rest, and in an open-loop plan.
        pose: (joints,) the one that it stands in, or makes for, outside a plan.
        recovery: The steps that are under way, if any.
        stepping: What gives the goals for live targets, if those come with footwork.
        last: The newest cycle's goal and state.
        errors: Those of `ERROR_NAMES` in that cycle. Empty unless it steered by a plan.
    """

    def __init__(self, drives: Drives, sample: Sample, gravity: Array, command: Command) -> None:
        """The accelerometer points along `gravity` (3,), and `command` is in force. Call `stand` next."""
        self.whole_body = WholeBody(drives, sample, gravity)
        self.kinematics = drives.specimen.kinematics(drives.robot)
        self._robot, self._command, self.radius = drives.robot, command, 0.0
        self._unloaded_s = self._unsolved_s = self._time = 0.0
        self.steering = not drives.holds_itself
        self.last: tuple[Goal, BodyState] | None = None
        self.errors, self._overstep = np.zeros(0), 0.0
        self._footing: Footing | None = None
        self.stepping: SteppingGoals | None = None

    def calibrate(self, drives: Drives) -> None:
        """Go on with another model of the same robot, which is standing on both feet."""
        self.whole_body.calibrate(drives)
        self.kinematics, self._footing = drives.specimen.kinematics(self._robot), None

    def stand(self, angles: Array) -> None:
        """Take goals on both feet from now on, beginning in the pose `angles`."""
        self._standing, self.pose = StandingGoals(self.kinematics, angles), angles
        self._footing = None
        self._playing: _Playing | None = None
        self._next: _Playing | None = None
        self._given_up = False  # a plan whose table still gives targets, which may be those of a stride
        self._stopping = False  # once a jump has landed
        self.recovery: Recovery | None = None

    def play(self, goals: Goals, playback: Playback) -> None:
        """Take a plan's `goals` by the clock of `playback`, once that has approached its first pose."""
        self._next, self._trouble_s, self._setbacks = _Playing(goals, playback), -math.inf, 0
        self._origin, self._resume_s = self.pose, 0.0
        self.steering = bool(goals.plan.feedback) or not self.whole_body.drives.holds_itself

    def finish(self) -> None:
        """A motion has been played to its end. Stand where it has left the robot."""
        self._given_up = False
        if self._playing:
            self.stand(self._playing.goals.plan.postures[-1])

    def come_to_rest(self) -> None:
        """Give up a plan or a recovery for a stance on both feet. `calm` says when it is there.

        A jump that has been launched is landed first.
        """
        self._next = None
        if self.last and self._footing and self._playing and not self.recovery:
            self._stopping = self.last[0].committed > 0
            if self._stopping:
                clock = self._playing.playback.clock
                clock.jump(self._time, self._reading)
            else:
                self._recover(*self.last, self._footing)
        if self.recovery:
            self.recovery.return_to(None)

    @property
    def calm(self) -> bool:
        """Whether the robot stands on both feet, and so still that its joints could freeze."""
        if self.recovery or self._stopping or not self.last:
            return not (self.recovery or self._stopping)
        goal, state = self.last
        swaying = abs(state.sway) / state.fall_rate > _CALM * self.kinematics.leg_length
        return not (
            swaying
            or goal.shares.min() < _STANDING
            or (self.steering and np.abs(self.whole_body.speeds).max() > _CALM_SPEED)
        )

    @property
    def lifted(self) -> bool:
        """Whether its feet have ceased to bear its weight."""
        return self._unloaded_s > _UNLOADED_S

    @property
    def fall(self) -> Cause | None:
        """Why the robot counts as fallen, if it does: no step could catch it, or no command be found."""
        toppled = False
        if self.last and (lean := _lean(self.last[1].centre, self.last[1].soles)) > _FALLEN:
            places = self.last[0].places  # a leap is planned to lean far
            toppled = bool(self.recovery) or lean > _lean(places[BODY], places[:BODY]) + _FALLEN / 3
        if toppled or self._unsolved_s > _UNSOLVED_S:
            return Cause.NOT_UPRIGHT
        return Cause.OFF_ITS_FEET if self.lifted else None

    def command(self, target: Array | None, sampled_at: float, due: float, step_s: float) -> Command | None:
        """The answer to the sample of that time, which is `due` then. None unless it is `steering`.

        `target` (joints,) is what a table or a stream asks for, if any.
        """
        body, resting = self.whole_body, target is None
        if self._next:  # the table's approach starts from the last commands, which are not a pose
            first, share = self._next.goals.plan.postures[0], self._next.playback.approached(due)
            self.pose = first + (1 - share) * (self._origin - first)
        elif not (target is None or self._given_up):
            self.pose = target
        if resting and body.drives.holds_itself and self.calm:
            self.steering = False
        delay_s = body.drives.delay_s(due - sampled_at) * self.steering
        state, self._time = (
            body.state(delay_s) if self.steering else body.sensed_state(),
            sampled_at + delay_s,
        )
        if self.recovery and self.recovery.settled:
            self._go_on(self.recovery.anywhere, state)
        goal = self.recovery.goal(state, step_s) if self.recovery else self._goal(state, resting, step_s)
        self._unloaded_s = (self._unloaded_s + step_s) * (
            body.estimator.carried < _UNLOADED and not goal.committed
        )
        self.last, self.errors = (goal, state), np.zeros(0)
        if not self.steering:
            body.watch(goal, step_s)
            return None
        command = body.command(goal, step_s, steady=not self.recovery)
        if self._playing and not self.recovery:
            self.errors = np.append(body.errors, self._overstep * (not goal.committed))
        self._unsolved_s = (self._unsolved_s + step_s) * (command is None)
        self._command = command or self._command
        return self._command

    def _goal(self, state: BodyState, resting: bool, step_s: float) -> Goal:
        """The motion's own or, if the feet as they are cannot keep the robot on that, a recovery's first."""
        if self._next and self._next.playback.clock.read(self._time) >= 0:
            self._playing, self._next, self._footing = self._next, None, None
        if self._playing:
            self._reading = self._playing.playback.clock.read(self._time)
            goal = self._playing.goals.at(self._reading)
        elif self.stepping:
            dcm = state.centre_on_floor + state.sway / state.fall_rate
            goal = self.stepping.toward(self.pose, state.feet, dcm, step_s)
        else:
            goal = self._standing.toward(self.pose, step_s)
        yielding = self.whole_body.drives.yielding
        footing = self._footing = self._footing or Footing(self.kinematics, goal, state, yielding)
        goal = footing.fit(goal, state, self.whole_body.estimator.tipping, step_s)
        leg = self.kinematics.leg_length
        slow = math.hypot(*goal.twists[BODY, :2]) / state.fall_rate < _CALM * leg
        standing = bool(slow and goal.contacts.all() and goal.coming.min() > _STANDING)
        # A robot at rest may have been picked up, and must not step unless it would know that.
        on_the_floor = not self._unloaded_s and (self.whole_body.drives.feels_the_floor or not resting)
        self._overstep = footing.overstep / (_OVERSTEP[standing] * leg)
        tipping = self._overstep > 1 and self.radius and on_the_floor
        if (tipping or self._stopping) and not goal.committed:
            recovery = self._recover(goal, state, footing)
            if self._stopping:
                recovery.return_to(None)
            return recovery.goal(state, step_s)
        return goal

    def _recover(self, goal: Goal, state: BodyState, footing: Footing) -> Recovery:
        """Pause the motion, and begin to step. A plan that `resumes` is taken up where it last could be."""
        stance = StandingGoals(self.kinematics, self._robot.stance).goal
        goal = self.stepping.give_up(goal) if self.stepping else goal
        self.recovery = Recovery(self.kinematics, stance, goal, state, self.radius or math.inf)
        self._home, self.steering = self._standing.goal, True
        if self.stepping:  # it begins again wherever the steps end
            return self.recovery
        if self._next:  # the plan has yet to begin
            self._next.playback.postpone(self._time)
        if self._playing:
            goals, playback = self._playing
            reading = playback.clock.read(self._time)
            self._setbacks = 0 if reading > self._trouble_s + _PROGRESS_S else self._setbacks + 1
            # A plan that fails again where it was taken up gets a longer run-up.
            latest = max(min(reading, self._resume_s - _PROGRESS_S), 0) if self._setbacks else reading
            self._resume_s, self._trouble_s = goals.resumable_before(latest), max(reading, self._trouble_s)
            self._home = goals.at(self._resume_s)
            playback.clock.set_rate(self._time, 0.0)
            if not goals.plan.resumes or self._setbacks >= _MOST_SETBACKS:
                playback.backed_out_s = max(self._time - playback.start, 0.0)
                return self.recovery
        self.recovery.return_to(footing.laid(self._home))
        return self.recovery

    def _go_on(self, given_up: bool, state: BodyState) -> None:
        """The recovery is over."""
        self.recovery, playing, self._stopping = None, self._playing or self._next, False
        if begins := self._next:
            begins.playback.go_on(self._time)
        if given_up or not self._footing:
            self.stand(self._robot.stance)
        else:
            self._footing.resume(self._home, state)
            self._standing = StandingGoals(self.kinematics, self._home.posture[0])
        if playing and given_up:
            (goals, playback), self._given_up = playing, True
            playback.backed_out_s = float(np.fmin(playback.backed_out_s, max(self._time - playback.start, 0)))
            playback.clock.jump(self._time, goals.plan.duration)
        elif playing and not begins:
            playing.playback.clock.jump(self._time, self._resume_s)

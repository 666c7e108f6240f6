"""The live mirror. It takes markers and encoders, and has no clock of its own.

It gives the joint targets of a robot on both feet, and the person's footwork. The control loop makes steps
of that, so a late or lost message never leaves the robot in mid-stride.
"""

import numpy as np
import pinocchio as pin

from imitation_ros.arrays import Array, skew, unit
from imitation_ros.balance.standing_solver import ConstraintSolver, Goal
from imitation_ros.body import PARTS, SIDES
from imitation_ros.control.integrator import Integrator
from imitation_ros.control.lead_filter import Lead
from imitation_ros.mocap.human import pair
from imitation_ros.mocap.strides import NEITHER, Stride, StrideFinder, side_by_side
from imitation_ros.mocap.watcher import Frame, Watcher
from imitation_ros.retarget.easing import EASE_S, eased, trust_in
from imitation_ros.retarget.pose_model import PoseModel
from imitation_ros.retarget.views import human_view
from imitation_ros.robot.directions import DIRECTIONS, chest_directions, chest_rotation, robot_points
from imitation_ros.robot.humanoid import SEGMENTS
from imitation_ros.robot.kinematics import Kinematics

STALE_S = 0.25  # without a valid frame, after which the robot holds
HOLD_S = 1.5  # that it holds before it returns to its stance
LONGEST_RETURN_S = 20.0
JOIN_S = 0.1  # over which it gathers speed when a person appears
GENTLE_PACE = 0.2  # share of the top speeds at first, and on the way back
SHORTEST_STEP_S, LONGEST_STEP_S = 0.001, 0.04  # a late frame moves the robot no further than the longest
STOPPED_S = 0.1  # without a command, by when the servos have come to rest
AHEAD_S = 0.06  # how far the commands may run ahead of the robot's clock
CLOCK_SLACK = 1.05  # by which our clock may be the faster one
JUDGE_S, OVERDUE_S = (
    0.03,
    0.1,
)  # ages at which the certainty is renewed when idle, and before the next command
PARTS_AT_ONCE = 2  # judged between two frames: all five would delay the next on a slow machine
DEEPEST_LEAN = np.radians(100)
AT_STANCE = np.radians(0.5)
_UP = np.array([0.0, 0.0, 1.0])
_ARMS = [SEGMENTS.index(arm) for arm in ("left_arm", "right_arm")]
_ARM_BONES = np.array([[DIRECTIONS.index(side + bone) for bone in ("upperarm", "forearm")] for side in SIDES])
_LOWER_BODY = [index for index, segment in enumerate(SEGMENTS) if not segment.endswith("arm")]


def trunk_attitude(points: Array, share: float = 1.0) -> Array:
    """(3, 3) `share` of the chest's rotation in `points` (14, 3), without its turn about the vertical."""
    up = chest_rotation(np.nan_to_num(points))[2]  # the world's, in the chest's axes
    lean = share * min(np.arccos(np.clip(up[2], -1, 1)), DEEPEST_LEAN)
    return pin.exp3(lean * unit(skew(up) @ _UP))


class Mirror:
    """Call `feel` with each reading, `see` with each frame, and `command` after it or at 50 Hz at least.

    Calling `prepare` after each command makes the next one quicker.

    Attributes:
        state: waiting (in the stance), following, holding or returning.
        certainty: (5,) the model's for each of `SEGMENTS`, at one of the last frames with a person in it.
        points: (14, 3) the person's joint centres in the last frame, NaN where lost; or None.
    """

    def __init__(
        self,
        model: PoseModel,
        subject: str = "",
        naming: str = "",
        literal: bool = False,
        steps: bool = False,
    ) -> None:
        """The robot must be in its stance. `subject` and `naming` are as for `LivePose`.

        If it is `literal`, an arm in full view points as the person's does, and the model only chooses how.
        A general model knows only the robot's own poses, which those of an arm with no twist are far from.
        Only a robot that `steps` gets a `stride`. Any other makes of the legs what it can on both feet.
        """
        self._literal, self._steps = literal, steps
        self._model, self._robot = model, model.robot
        self._kinematics, self._watcher = Kinematics(self._robot), Watcher(subject, naming)
        self._solver, self._integrator = ConstraintSolver(self._robot), Integrator(self._robot)
        self.state, self._trust = "waiting", np.ones(len(SEGMENTS))
        self.certainty = np.array([float(not len(self._robot.segments[segment])) for segment in SEGMENTS])
        self._goal, self._strides = self._solver.stance, StrideFinder()
        self._stride: Stride | None = None
        self._stride_at = -np.inf
        self.points: Array | None = None
        self._leads: list[Lead] = []  # for a goal's angles and its directions
        self._seen_at = self._heard_at = self._joined_at = self._commanded_at = self._felt_at = -np.inf
        self._encoders, self._credit_s, self._returning_s = self._robot.stance, AHEAD_S, 0.0
        self._newest = np.zeros(0), np.zeros(0)  # the last frame's view, and the model's angles for it
        self._judged_at = dict.fromkeys(model.parts, -np.inf)
        # The first use of a set of joints fits an inverse process, for which no frame has time.
        for lost in (None, *PARTS[1:4], *PARTS[5:]):
            for side in (0, 1):
                points = robot_points(self._kinematics, self._robot.stance[None])
                if lost:
                    last = 4 if lost in PARTS[:4] else len(PARTS)
                    for part in PARTS[PARTS.index(lost) : last]:
                        pair(points, part)[:, side] = np.nan
                model.to_robot(human_view(points))

    @property
    def reason(self) -> str:
        """Why the robot is not following, when it is not."""
        silent = self._commanded_at > self._heard_at + STALE_S
        return "the stream has stopped" if silent else self._watcher.problem

    @property
    def stride(self) -> Stride | None:
        """The footwork for the last command. Once the legs are lost it stands, and then there is none."""
        unseen_s = self._commanded_at - self._stride_at
        if not self._stride or unseen_s > STALE_S + HOLD_S:
            return None
        return self._stride if unseen_s <= STALE_S else self._stride._replace(lifted=NEITHER, share=0.5)

    @property
    def stuck(self) -> bool:
        """Whether it should be back in its stance by now. The solver can be trapped by a body part."""
        return self.state == "returning" and self._returning_s > LONGEST_RETURN_S

    @property
    def eased_segments(self) -> tuple[str, ...]:
        """Those that are nearer the stance than the person, since the model is unsure of them."""
        return tuple(segment for segment, trust in zip(SEGMENTS, self._trust, strict=True) if trust < 0.5)

    def see(self, time: float, frame: Frame) -> None:
        """Take the frame that came at `time` seconds: metres or millimetres, z up, NaN or 0,0,0 if lost."""
        self._heard_at, self.points = time, None
        if (points := self._watcher.see(time, frame)) is None:
            return
        self.points = points
        if stride := self._steps and self._strides.see(time, points):
            self._stride, self._stride_at, points = stride, time, side_by_side(points, stride)
        view = human_view(points[None])
        (angles,) = self._model.to_robot(view, judged=False).values
        self._newest = view, angles[None]
        self._judge(time, self._older(time - OVERDUE_S))
        change = (time - self._seen_at) / EASE_S
        copied = self._literal & ~np.isnan(pair(points, "wrist")[:, 0])
        trust = trust_in(self.certainty)
        trust[_ARMS] = np.maximum(trust[_ARMS], copied)
        self._trust = np.clip(trust, self._trust - change, self._trust + change)
        angles = eased(self._robot, angles, self._trust)
        limbs = chest_directions(robot_points(self._kinematics, angles[None])[0])
        limbs[_ARM_BONES[copied]] = chest_directions(np.nan_to_num(points))[_ARM_BONES[copied]]
        goal = Goal(angles, limbs @ trunk_attitude(points, self._trust[_LOWER_BODY].max()).T)
        if self.state != "following":
            self.state, self._joined_at = "following", time
            self._leads = [Lead(values, self._robot.servo_lag) for values in goal]
        angles, limbs = (
            lead.ahead(now, time - self._seen_at) for lead, now in zip(self._leads, goal, strict=True)
        )
        self._goal, self._seen_at = Goal(angles, unit(limbs)), time

    def prepare(self) -> None:
        """Do what can wait until a command is out, so that the next frame need not wait for it."""
        self._solver.prepare()
        self._judge(self._seen_at, self._older(self._seen_at - JUDGE_S)[:PARTS_AT_ONCE])

    def _older(self, time: float) -> list[str]:
        """The model's parts that were last judged before `time`, the oldest first."""
        return sorted((p for p, at in self._judged_at.items() if at < time), key=self._judged_at.__getitem__)

    def _judge(self, time: float, parts: list[str]) -> None:
        if parts:
            (renewed,) = self._model.certainty(*self._newest, parts)
            self.certainty = np.where(np.isnan(renewed), self.certainty, renewed)
            self._judged_at |= dict.fromkeys(parts, time)

    def feel(self, robot_time: float, encoders: Array) -> None:
        """Take a reading of the `encoders` (joints,), made at `robot_time` seconds of the robot's clock."""
        earned_s = CLOCK_SLACK * max(robot_time - self._felt_at, 0.0)
        self._credit_s = min(self._credit_s + earned_s, AHEAD_S)
        self._felt_at, self._encoders = robot_time, encoders

    def command(self, time: float) -> Array:
        """(joints,) the servos' targets at `time` seconds: in range, and within reach of the last.

        They pause while no reading comes. A robot that has fallen behind would otherwise find its targets
        far ahead, and rush there with no regard for balance.
        """
        elapsed_s, unseen_s = time - self._commanded_at, time - self._seen_at
        step_s, self._commanded_at = min(elapsed_s, LONGEST_STEP_S, self._credit_s), time
        if elapsed_s > STOPPED_S:
            self._solver.halt()
        if step_s < SHORTEST_STEP_S:
            return self._integrator.last
        self._credit_s -= step_s
        self._returning_s = self._returning_s + step_s if self.state == "returning" else 0.0
        if unseen_s <= STALE_S:
            pace = min(GENTLE_PACE + (1 - GENTLE_PACE) * (time - self._joined_at) / JOIN_S, 1.0)
            wanted = self._solver.step(self._goal, step_s, pace)
        elif unseen_s <= STALE_S + HOLD_S:
            self.state, wanted = "holding", self._solver.step(None, step_s)
        else:
            wanted = self._solver.step(self._solver.stance, step_s, GENTLE_PACE)
            self.state = "waiting" if np.abs(wanted - self._robot.stance).max() < AT_STANCE else "returning"
        return self._integrator.command(wanted, self._encoders, step_s)

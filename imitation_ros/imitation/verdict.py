"""Whether a trial is good enough, judged only by what the robot sensed.

A trial is accepted if it was no babbling, was played to its end with no fall or recovery step, and keeps
every limit below. `faults.Cause` holds the limits. A figure that does not apply is NaN, and breaks none.

Balance:

    tipping       <= 0.85  How far rocking ever took the capture point, over half a sole. Past 1, only a step
                           would save the robot. It does not apply to motors that take torques.
    last_sway_deg <= 0.7   The rocking at the end of the second after the motion. Not for such motors either.
    overstep      <= 0.5   With feedback, how far the centre of pressure that was needed ever lay beyond the
                           soles, over the distance at which the robot takes a recovery step. A jump does not
                           count.
    edge_s        <= 0.4   With pads, the longest time with all the load on one edge of them.

Likeness, of a trial that was played to its end. Distances are in each body's own leg lengths.

    limb_error_deg   <= 15    The mean angle to the teacher's thighs, shanks, arms and trunk.
    worst_limb_deg   <= 40    The same for the limb that is furthest off.
    worst_moment_deg <= 60    The largest error of any limb at any moment, outside a high jump with its launch
                              and its landing.
    lurch_deg        <= 20    The furthest that the trunk leans where the teacher's does not. It may lean the
                              same way less, or half as far again.
    twist_error_deg  <= 30    The range of the error in the chest's twist against the hips, as far as the
                              waist can twist.
    within_reach     >= 0.1   The share of the teacher's variation that the robot's joints could follow.
    follows          >= 0.7   The share of the variation in the limbs' directions that is reproduced, if the
                              teacher moves.
    leg_amplitude    >= 0.65  The size of the legs' movement over the teacher's, if those move.
    arm_amplitude    >= 0.85  The same for the arms.
    height           >= 0.5   The rise and fall of the hips above the lower foot, over the teacher's, if that
                              is more than 0.15 leg lengths.
    foot_lift        >= 0.7   Of the time that the teacher's foot is raised, if that is 0.16 s or more, the
                              share with the robot's up and unloaded. The worse foot counts. The part of a
                              flight that was planned on the floor does not.
    jump             >= 0.5   If the teacher jumps, how high the lower sole gets, over the teacher's. The
                              limit is on the height that the motors allow, if that is less.
    travel           >= 0.5   The way made in the teacher's direction, over the teacher's, if that is more
                              than 0.4 leg lengths.
    excursion        >= 0.25  The same for the feet, at the teacher's furthest from the start.
    path             >= 0.4   The same moment by moment, along a path of more than two leg lengths.
    turn             >= 0.85  The share that is made of a turn of more than 60 degrees.

These have no limit:

    peak_tilt_deg             The largest tilt of the bearing sole.
    foot_slide_mm             The furthest that a foot moved while it was flat. A slip of both alike is not
                              seen.
    slowdown, worst_slowdown  The robot's time over the teacher's, on average and at worst. Unlike a slowed
                              stretch's `factor`, they include `--tempo`.

What a robot cannot do is named as left out, and earns no score. That covers a limb that has no joints or is
out of their reach, a notable twist of the chest that the waist cannot make, jumps that are made lower or not
at all, and a bridged stretch. The limits then apply against the best pose that the joints allow; see
`retarget.reach`. The stored `limb_error_deg`, `follows`, amplitudes and `height` still compare with the
teacher, so an accepted trial may show one beyond its limit.
"""

from dataclasses import asdict, dataclass, replace

import numpy as np
from scipy.ndimage import gaussian_filter1d

from imitation_ros.arrays import Array, resample, spans
from imitation_ros.balance.contacts import foot_heights
from imitation_ros.balance.jumps import highest_jump, jumps_left_out, possible_share, with_feet_down
from imitation_ros.balance.pendulum import Pendulum
from imitation_ros.balance.targets import KNOT_S
from imitation_ros.control.states import State
from imitation_ros.imitation.faults import Cause, Fault, broken_limits
from imitation_ros.imitation.measurement import Measurement
from imitation_ros.mocap.bridging import bridges_left_out
from imitation_ros.mocap.human import HumanMotion, heading, limb_directions
from imitation_ros.retarget.likeness import Likeness, compare, lurch_of
from imitation_ros.retarget.reach import LIMB_NAMES, Reach
from imitation_ros.retarget.twist import chest_twist
from imitation_ros.robot.directions import turned_toward
from imitation_ros.robot.kinematics import ROOT, Kinematics
from imitation_ros.robot.motion import SAMPLE_S

# The columns of trials.csv. New ones go last.
FIGURES = ("tipping", "edge_s", "last_sway_deg", "limb_error_deg", "foot_lift", "follows", "leg_amplitude",
           "arm_amplitude", "travel", "peak_tilt_deg", "foot_slide_mm", "slowdown", "worst_slowdown",
           "worst_limb_deg", "path", "turn", "excursion", "height", "worst_moment_deg", "lurch_deg",
           "twist_error_deg", "within_reach", "jump", "overstep")  # fmt: skip
_ONLY_BY_REACH = ("worst_limb_deg", "worst_moment_deg", "lurch_deg", "twist_error_deg", "within_reach")
_TEACHER_RAISED, _ROBOT_RAISED = 0.07, 0.05  # leg lengths
_RAISED_S = 4 * KNOT_S  # a foot that the teacher raises for less than this in total is not judged
_LEAPING = 0.5  # of `Targets.leaping`
_UNLOADED = 0.1  # of the load
_TIPPING = np.radians(2)
_LAST_S = 0.4
_ROCKING_S = 0.06  # the tilt is smoothed over this, so that a landing's impact does not count as rocking
_SIDES = ("to the right", "forward", "to the left", "backward")  # by the axis of the tilt: +x, +y, -x, -y


@dataclass(frozen=True)
class Verdict:
    """The judgement of one trial.

    Attributes:
        faults: Why it cannot be accepted, worst first. Empty if it can.
        balanced_s: How long the robot stayed up: until it began to tip, or the whole motion.
        trouble_s: When it began to tip or came nearest to that; NaN if its balance was good.
        direction: Which way it fell, or empty.
        figures: The measurements behind the faults. NaN where one does not apply.
        left_out: What the robot cannot do of the teacher's motion, and is therefore not judged by.
    """

    faults: tuple[Fault, ...]
    balanced_s: float
    trouble_s: float
    direction: str
    figures: dict[str, float]
    left_out: tuple[str, ...] = ()

    @property
    def accepted(self) -> bool:
        """Whether the robot stayed up with a margin and imitated the whole motion."""
        return not self.faults

    @property
    def text(self) -> str:
        """The faults in words."""
        return "; ".join(fault.text for fault in self.faults)


def _sole_heights(measured: Measurement) -> Array:
    """(knots, 2) of each sole's lowest corner, in leg lengths."""
    body = measured.performed
    half = np.array([foot.size for foot in body.robot.feet]) / 2
    lowest = body.soles[..., 2] - (np.abs(body.sole_rotations[..., 2, :2]) * half).sum(axis=-1)
    return lowest / body.kinematics.leg_length


def _foot_lift(measured: Measurement, knots: Array, raised: Array) -> float:
    """The share of the teacher's `raised` knots at which the robot's foot is up too, for the worse foot."""
    unloaded = measured.pressures.sum(axis=2) < _UNLOADED * measured.loads[:, None]
    up = ((_sole_heights(measured) > _ROBOT_RAISED) & unloaded)[knots]
    return float(min((up[raised[:, f], f].mean() for f in range(2) if raised[:, f].any()), default=np.nan))


def _imitation(measured: Measurement, teacher: HumanMotion) -> dict[str, float]:
    targets = measured.trial.attempt.base.targets
    knots = np.flatnonzero(np.isfinite(targets.teacher_times))
    if not len(knots) or not measured.trial.completed:
        return asdict(Likeness()) | dict.fromkeys(
            ("foot_lift", "foot_slide_mm", "slowdown", "worst_slowdown", "jump"), np.nan
        )
    times, highest = targets.teacher_times[knots], highest_jump(teacher)
    raised = resample(times, teacher.times, foot_heights(teacher)) > _TEACHER_RAISED
    # A foot is not judged in the part of a jump that the robot is too weak for. The jump as a whole is.
    flying = resample(times, teacher.times, teacher.contacts).max(axis=1, keepdims=True) < 0.5
    raised &= ~(flying & (targets.contacts[knots] > 0))
    raised &= np.gradient(times) @ raised >= _RAISED_S
    return asdict(
        compare(measured.performed.points[knots], resample(times, teacher.times, teacher.points))
    ) | {
        "foot_lift": _foot_lift(measured, knots, raised),
        "foot_slide_mm": 1e3 * float(measured.slides.max()),
        "jump": float(_sole_heights(measured).min(axis=1).max() / highest) if highest else np.nan,
        "slowdown": float(KNOT_S / np.diff(times).mean()),
        "worst_slowdown": float(KNOT_S / np.diff(times).min()),
    }


def _tipping(measured: Measurement) -> Array:
    """(samples,) the capture point's offset due to the tilt, as a share of half the sole.

    At 1, a robot that stood over the middle of one sole could no longer come back without a step.
    """
    pendulum = Pendulum(float(np.median(measured.body.centres[:, 2])))
    tilts = gaussian_filter1d(measured.tilts, _ROCKING_S / SAMPLE_S, axis=0, mode="nearest")
    rates = np.diff(tilts, axis=0, prepend=tilts[:1]) / SAMPLE_S
    return pendulum.tipping(tilts, rates, measured.body.kinematics.robot.feet[0].size)


def _lurch(robot: Array, teacher: Array, inside: Array) -> float:
    """The trunk's largest unwanted lean, in radians. `teacher` has points only for the knots `inside`.

    In the lead-in and the lead-out, any lean beyond that at their two ends is unwanted.
    """
    ours, (first, last) = limb_directions(robot), np.flatnonzero(inside)[[0, -1]]
    wanted = turned_toward(limb_directions(teacher), ours[inside])
    leans = np.arccos(np.clip(ours[:, -1, 2], -1, 1))
    in_leads = [lead.max() - lead[[0, -1]].max() for lead in (leans[: first + 1], leans[last:])]
    lurches = lurch_of(ours[inside, -1], wanted[:, -1], heading(robot[inside]))
    return float(max(np.linalg.norm(lurches, axis=1).max(), *in_leads))


def _by_reach(measured: Measurement, reach: Reach) -> tuple[dict[str, float], dict[str, str]]:
    """The likeness to the nearest poses that the robot can reach, and the worst limb of some figures."""
    times = (targets := measured.trial.attempt.base.targets).teacher_times
    if not (measured.trial.completed and (inside := np.isfinite(times)).any()):
        return dict.fromkeys(_ONLY_BY_REACH, np.nan), {}
    found = reach.judge(measured.performed.points[inside], times[inside])
    # For the moment of a high jump, a robot must crouch deeper than a person, and hold its arms back.
    leaping = targets.leaping[inside, None] > _LEAPING
    means, worst = found.errors_deg.mean(axis=0), (found.errors_deg * ~leaping).max(axis=0)
    teacher = resample(times[inside], reach.teacher.times, reach.teacher.points)
    wanted = reach.waist.reachable(chest_twist(teacher))
    twist_errors = reach.waist.twist(measured.body.configurations[inside, ROOT:]) - wanted
    figures = {
        "worst_limb_deg": float(means.max()),
        "worst_moment_deg": float(worst.max()),
        "lurch_deg": float(np.degrees(_lurch(measured.performed.points, teacher, inside))),
        "twist_error_deg": float(np.degrees(np.ptp(np.r_[0, twist_errors]))),
        "within_reach": found.within_reach,
    }
    by_limb = {
        "limb_error_deg": means,
        "worst_limb_deg": means,
        "worst_moment_deg": worst,
        "follows": found.misses,
    }
    return asdict(found.likeness) | figures, {name: LIMB_NAMES[own.argmax()] for name, own in by_limb.items()}


def _verdict(measured: Measurement, reach: Reach) -> Verdict:
    trial, tilts = measured.trial, np.linalg.norm(measured.tilts, axis=1)
    on_edge = max(spans(measured.on_edge), key=lambda span: span[1] - span[0], default=(0, 0))
    tipping = _tipping(measured)
    overstep = np.nan_to_num(trial.readings.errors[:, -1]) if len(trial.readings.errors) else np.zeros(1)
    figures = {
        "tipping": float(tipping.max()),
        "overstep": float(overstep.max()) if len(trial.readings.errors) else np.nan,
        "peak_tilt_deg": float(np.degrees(tilts.max())),
        "edge_s": (on_edge[1] - on_edge[0]) * KNOT_S if measured.has_pads else np.nan,
        "last_sway_deg": float(
            np.degrees(np.ptp(measured.tilts[-round(_LAST_S / SAMPLE_S) :], axis=0).max())
        ),
    } | _imitation(measured, reach.teacher)
    if trial.readings.has_torques:
        # Whole-body control gives a trial up when its margin is gone. What looks like rocking is gear play.
        figures |= {"tipping": np.nan, "last_sway_deg": np.nan}
    judged, limbs = _by_reach(measured, reach)
    judged["jump"] = figures["jump"] / (possible_share(measured.body.kinematics, reach.teacher) or np.nan)
    faults, figures = broken_limits(figures | judged, limbs), judged | figures
    ended_s = min(float(trial.readings.times[-1]), trial.attempt.motion.duration)
    if trial.fell:
        began_s = min(float(np.flatnonzero(np.r_[True, tilts < _TIPPING])[-1] * SAMPLE_S), ended_s)
        began_s = float(np.fmin(began_s, trial.backed_out_s))
        side = _SIDES[round(np.arctan2(*measured.tilts[-1, ::-1]) / (np.pi / 2)) % 4]
        return Verdict((Cause.FELL.fault(began_s, direction=side),), began_s, began_s, side, figures)
    if trial.ending != State.DONE:
        return Verdict((Cause.STOPPED.fault(ended_s),), ended_s, np.nan, "", figures)
    if trial.backed_out:
        at_s = trial.backed_out_s
        return Verdict((Cause.BACKED_OUT.fault(at_s),), at_s, at_s, "", figures)
    troubles = {
        Cause.TIPPING: tipping.argmax() * SAMPLE_S,
        Cause.OVERSTEP: overstep.argmax() * SAMPLE_S,
        Cause.EDGE_S: on_edge[0] * KNOT_S,
        Cause.LAST_SWAY_DEG: ended_s,
    }
    trouble_s = next((float(troubles[fault.cause]) for fault in faults if fault.of_balance), np.nan)
    if trial.attempt.kind == "babbling":
        faults = (Cause.EXPLORING.fault(),)
    return Verdict(faults, ended_s, trouble_s, "", figures)


def reach_of(kinematics: Kinematics, teacher: HumanMotion) -> Reach:
    """What a robot is judged against."""
    return Reach(kinematics, with_feet_down(kinematics, teacher))


def judge(measured: Measurement, teacher: HumanMotion, reach: Reach | None = None) -> Verdict:
    """The verdict on a measured trial.

    Its figures compare it with the teacher, but its faults allow for what the robot's joints cannot reach.
    Pass its `reach_of` to save time when judging many trials of one teacher.
    """
    reach = reach or reach_of(measured.body.kinematics, teacher)
    left_out = (*reach.left_out, *jumps_left_out(measured.body.kinematics, teacher))
    left_out += tuple(bridges_left_out(teacher))
    return replace(_verdict(measured, reach), left_out=left_out)

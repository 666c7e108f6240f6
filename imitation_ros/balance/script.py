"""What a trajectory is asked to do at each knot: the teacher's poses and contacts, led in and out."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.ndimage import maximum_filter1d
from scipy.spatial.transform import Rotation

from imitation_ros.arrays import Array, ease, resample, spans
from imitation_ros.mocap.human import HumanMotion, pair
from imitation_ros.retarget.directions import directions, robot_points, root_rotations
from imitation_ros.robot.kinematics import ROOT, Kinematics

KNOT_S = 0.04
_SHORTEST_SWING_S = 0.2  # a shorter lift is a shuffle, unless the foot is clearly raised
_SHORTEST_DOUBLE_S = 0.08
_SHIFT_S = 0.6  # to move the weight between one foot and both, where there is time
_STEP_S = 0.6  # for a step of the lead-in or lead-out
_SETTLE_S = 0.2
_LEAD_SPEED = 0.3  # of a joint's top speed, on average
_LONGEST_LEAD_S = 3.6
_RAISED = 0.05  # leg lengths by which the teacher's foot is clearly off the floor
_STEP_HEIGHT, _RAISED_HEIGHT = 0.06, 0.09  # leg lengths by which the robot's then is, in mid-swing and raised
_LIFT_S = 0.12
_SAME_PLACE, _SAME_HEADING = 0.12, np.radians(20)  # leg lengths and rad within which no step is needed


@dataclass(frozen=True)
class Script:
    """Targets at knots `KNOT_S` apart.

    Attributes:
        teacher_times: (knots,) the second of the window that a knot imitates, NaN in the leads.
        postures: (knots, joints) retargeted angles.
        leans: (knots, 3) the root's rotation vector, with the heading taken out.
        contacts: (knots, 2) 1 where the left and the right foot is planted, else 0. One always is.
        lifts: (knots, 2) metres by which each sole is to clear the floor.
    """

    teacher_times: Array
    postures: Array
    leans: Array
    contacts: Array
    lifts: Array

    @property
    def times(self) -> Array:
        """(knots,) seconds."""
        return np.arange(len(self.postures)) * KNOT_S

    @property
    def shares(self) -> Array:
        """(knots, 2) the share of the weight that each foot is to bear."""
        left = self.contacts[:, 0] / self.contacts.sum(axis=1)
        for first, end in spans(left == 0.5):
            before, after = left[max(first - 1, 0)], left[min(end, len(left) - 1)]
            shift = min(_SHIFT_S / KNOT_S, (end - first - 1) / 2)
            corners = [first - 1e-6, first + shift, end - 1 - shift, end - 1 + 1e-6]
            left[first:end] = np.interp(np.arange(first, end), corners, [before, 0.5, 0.5, after])
        return np.c_[left, 1 - left]

    def directions(self, kinematics: Kinematics) -> Array:
        """(knots, 11, 3) the limb directions of the postures."""
        local = directions(robot_points(kinematics, self.postures))
        return local @ np.swapaxes(Rotation.from_rotvec(self.leans).as_matrix(), 1, 2)


def _knots(seconds: float) -> int:
    return round(seconds / KNOT_S)


def foot_heights(teacher: HumanMotion) -> Array:
    """(frames, 2) how far each of the teacher's feet is above where it rests, in leg lengths."""
    heights = [pair(teacher.points, part)[..., 2] for part in ("ankle", "toe")]
    return np.minimum(*(z - np.median(z.min(axis=1)) for z in heights)) / teacher.leg_length


def _steppable(contacts: Array, heights: Array) -> Array:
    """The teacher's contacts without shuffles or flight, and with both feet down between any two swings."""
    contacts = contacts.copy()
    flying = np.flatnonzero(~contacts.any(axis=1))
    contacts[flying, heights[flying].argmin(axis=1)] = True
    for foot in range(2):
        for first, end in spans(~contacts[:, foot]):
            if end - first < _knots(_SHORTEST_SWING_S) and heights[first:end, foot].max() < _RAISED:
                contacts[first:end, foot] = True
    swings = sorted((first, end, foot) for foot in range(2) for first, end in spans(~contacts[:, foot]))
    for (_, end, foot), (first, _, other) in pairwise(swings):
        missing = max(_knots(_SHORTEST_DOUBLE_S) - (first - end), 0)
        contacts[max(end - missing // 2, 0) : end, foot] = True
        contacts[first : first + missing - missing // 2, other] = True
    return contacts


def _stands_elsewhere(kinematics: Kinematics, postures: Array, leans: Array) -> bool:
    """Whether the feet of these postures lie so differently from the stance's that a step is due."""
    layouts = []
    for configuration in (
        kinematics.stance,
        *np.c_[leans * 0, Rotation.from_rotvec(leans).as_quat(), postures],
    ):
        kinematics.update(configuration)
        facing = kinematics.sole_rotations[:, :2, 0] @ [1, 1j]
        gap = complex(*(kinematics.soles[0] - kinematics.soles[1])[:2]) * np.exp(-1j * np.angle(facing.sum()))
        layouts.append((gap, np.angle(facing[0] / facing[1])))
    gap, splay = np.abs(np.mean(layouts[1:], axis=0) - layouts[0])
    return bool(gap > _SAME_PLACE * kinematics.leg_length or splay > _SAME_HEADING)


def _lead(kinematics: Kinematics, posture: Array, contacts: Array, step: bool) -> tuple[Array, Array]:
    """Blend from the stance (0) to `posture` (1), and contacts, for the knots before `contacts` begin."""
    robot = kinematics.robot
    moving_s = (np.abs(posture - robot.stance) / robot.speed).max() / _LEAD_SPEED
    both, lifted = [[True, True]], np.flatnonzero(~contacts.all(axis=1))
    rows = both * _knots(_SETTLE_S + _SHIFT_S)
    if not contacts[0].all():
        rows += [contacts[0].tolist()] * _knots(max(_STEP_S, moving_s - _SHIFT_S))
    elif step:
        # The foot that the teacher lifts first stays, so that steps alternate.
        bearing = ~contacts[lifted[0]] if len(lifted) else np.array([True, False])
        already_s = lifted[0] * KNOT_S if len(lifted) else 0.0
        rows += [bearing.tolist()] * _knots(_STEP_S) + both * _knots(max(_SHIFT_S - already_s, _SETTLE_S))
    rows += both * (_knots(_SETTLE_S + moving_s) - len(rows)) if contacts[0].all() else []
    rows = rows[: _knots(_LONGEST_LEAD_S)]
    return ease((np.arange(len(rows)) - _knots(_SETTLE_S)) / (len(rows) - _knots(_SETTLE_S))), np.array(rows)


def _lifts(contacts: Array, raised: Array) -> Array:
    lifts = np.zeros(contacts.shape)
    for foot in range(2):
        wanted = np.where(maximum_filter1d(raised[:, foot], 3), _RAISED_HEIGHT, _STEP_HEIGHT)
        for first, end in spans(~contacts[:, foot]):
            from_floor = np.minimum(np.arange(end - first) + 1, np.arange(end - first, 0, -1))
            lifts[first:end, foot] = wanted[first:end] * ease(from_floor * KNOT_S / _LIFT_S)
    return lifts


def write_script(kinematics: Kinematics, teacher: HumanMotion, angles: Array, stretch: Array) -> Script:
    """The script for retargeted `angles` (frames, joints), each frame slowed by `stretch` (frames,)."""
    clock = np.r_[0, np.cumsum(stretch[1:] + stretch[:-1])] / (2 * teacher.rate)
    times = np.interp(np.linspace(0, clock[-1], max(_knots(clock[-1]), 1) + 1), clock, teacher.times)
    rotations = root_rotations(robot_points(kinematics, angles), teacher.points)
    left = rotations[:, :, 1]  # stays level in a bow, unlike the forward axis
    level = Rotation.from_rotvec(np.outer(np.arctan2(left[:, 0], left[:, 1]), [0, 0, 1]))
    leans = (level * Rotation.from_matrix(rotations)).as_rotvec()
    postures, leans, heights, down = (
        resample(times, teacher.times, values)
        for values in (angles, leans, foot_heights(teacher), teacher.contacts)
    )
    contacts = _steppable(down >= 0.5, heights)

    standing = slice(0, max(np.argmin(np.r_[contacts.all(axis=1), False]), 1))
    step_in = _stands_elsewhere(kinematics, postures[standing], leans[standing])
    blend_in, contacts_in = _lead(kinematics, postures[0], contacts, step_in)
    blend_out, contacts_out = _lead(kinematics, postures[-1], contacts[::-1], step_in or not contacts.all())
    leads = len(blend_in), len(blend_out)

    def led(values: Array, at_rest: Array) -> Array:
        before, after = (
            at_rest + b[:, None] * (v - at_rest) for b, v in ((blend_in, values[0]), (blend_out, values[-1]))
        )
        return np.concatenate([before, values, after[::-1]])

    contacts = np.concatenate([contacts_in, contacts, contacts_out[::-1]])
    return Script(
        teacher_times=np.pad(times, leads, constant_values=np.nan),
        postures=led(postures, kinematics.robot.stance),
        leans=led(leans, Rotation.from_quat(kinematics.stance[3:ROOT]).as_rotvec()),
        contacts=contacts.astype(float),
        lifts=_lifts(contacts, np.pad(heights > _RAISED, (leads, (0, 0)))) * kinematics.leg_length,
    )

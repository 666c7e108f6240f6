"""The tasks of every trajectory, whatever its objective. They are stiff penalties rather than hard limits.

Costs are per radian or per leg length, so that they suit a robot of any size. They are relative to
imitation, in which a limb that points a radian wrong has a residual of 1.
"""

from collections.abc import Iterator

import numpy as np

from imitation_ros.arrays import Array, spans
from imitation_ros.balance.agility import agility
from imitation_ros.balance.dynamics import LEAST_LOAD
from imitation_ros.balance.targets import KNOT_S, Targets
from imitation_ros.balance.tasks.difference import ACCELERATION, CHANGE, Difference
from imitation_ros.balance.tasks.floor import FloorWrench, SoleMoves
from imitation_ros.robot.humanoid import GRAVITY, Robot
from imitation_ros.robot.kinematics import ROOM, Kinematics
from imitation_ros.robot.pose import corners_of
from imitation_ros.robot.tasks.joints import Couplings, Posture
from imitation_ros.robot.tasks.limbs import Clearance, LegReach
from imitation_ros.robot.tasks.limits import RANGE_MARGIN
from imitation_ros.robot.tasks.placement import UprightRoot
from imitation_ros.robot.tasks.soles import LevelSoles, SoleHeights
from imitation_ros.robot.tasks.task import Task

PINNED = 300.0  # The commands start exactly in the stance and are coupled exactly, so a gap would be a jerk.
PLANTED = 150.0  # Nearly rigid: a planted sole that is a millimetre off tips the whole robot.
STILL = 1500.0  # For the slip from one knot to the next, which adds up over all the knots of a stance.
LIFT = 40.0  # Softer, since the lift that is asked for has a margin.
LANDING = 20.0  # At touchdown. Twice as much takes the foot's lift away, and leaves it no time to swing.
LANDING_S = 0.2  # before touchdown, over which that cost grows from 0
LIFT_OFF, LIFT_OFF_S = 15.0, 0.12  # the same after lift-off, where the jerk of a long leg rocks a narrow sole
ALIGHTING = 12.0  # in place of `LANDING`, at the end of a flight
# For a foot's sideways move as it takes off and as it lands. One that scuffs the floor trips the jump.
STRAIGHT = 40.0
LEVEL = 6.0  # for the tilt of a sole that is about to land
ROLLING = 6.0  # For the raised end of a planted sole. Soft, so that it may rise as the robot's stride needs.
PIVOT = 150.0  # for the corners of a heel or toe that turns. They are close together, so this is soft.
FLYING = 10.0  # per weight that the floor would have to supply in a flight
# Leg lengths from hip to ankle in the landing of a low jump and of a high one, and the cost of more.
# A straight leg could neither reach for the floor nor give way.
BENT, READY = (0.96, 0.88), 30.0
JUMP_MARGIN = np.radians(7)  # from the end of each range, for the errors of a jump
MOST_LOAD = 2.2  # weights. A harder launch or landing leaves the waist no torque to hold the chest up.
APART = 25.0  # Stiff enough that imitation uses up the gap between body parts, and no more.
NEAR = 0.09  # leg lengths within which a pair of body parts is linearised
RANGE = 20.0  # A limb that is a radian from its target pushes its joint only 0.14 degrees into the margin.
SPEED = 3.0  # per top speed. Softer, since what is left over only makes a joint trail for a moment.
TOP_ACCELERATION = 10.0  # per top acceleration, where the URDF gives one
GYRO, GYRO_SHARE = 1.0, 0.6  # A trunk that tilts faster than its gyro can tell would hide a fall.
SPEED_SHARE, ACCELERATION_SHARE = 0.96, 0.8  # of the top values. The rest is for feedback.
SOFT_SPEED_SHARE = 0.8  # The command of a soft servo must also follow its load.


def servo_limits(robot: Robot) -> Iterator[Task]:
    """Keep the commands, which lead the angles by the servos' lag, within range, speed and acceleration."""
    lead, half = robot.servo_lag / KNOT_S, (robot.upper - robot.lower) / 2
    angles = Posture(robot.lower + half, cost=RANGE, tolerance=half - RANGE_MARGIN)
    yield angles
    yield Difference(angles, (0.5 - lead, 0.5 + lead), cost=RANGE, tolerance=half - RANGE_MARGIN / 2)
    speeds = robot.motors.full_torque_speed if robot.motors else robot.speed
    reach, share = np.minimum(speeds, robot.speed) * KNOT_S, SOFT_SPEED_SHARE if robot.servos else SPEED_SHARE
    for stencil in ((lead - 1, 1 - 2 * lead, lead), (lead, -1 - 2 * lead, lead + 1)):
        yield Difference(angles, stencil, cost=SPEED / reach.mean(), tolerance=share * reach)
    if (bounded := np.isfinite(robot.acceleration)).any():
        free = ACCELERATION_SHARE * np.where(bounded, robot.acceleration, 0)
        yield Difference(angles, ACCELERATION, cost=TOP_ACCELERATION / robot.acceleration, tolerance=free)


def _landing_costs(targets: Targets, size: float) -> Array:
    """(knots, 2) the cost of a swinging sole's move to the next knot, which slows it before it lands.

    A leg that sags puts its foot down a few millimetres early, at the speed that the plan has there. On a
    robot whose `size` is over 1, the sole is also slowed after it lifts off.
    """
    contacts, costs = targets.contacts, np.zeros(targets.contacts.shape)
    for foot in range(2):
        for first, end in spans(contacts[:, foot] == 0):
            if first and end < len(contacts):
                since_s = np.arange(end - first + 1) * KNOT_S
                shares = np.maximum([1 - since_s / LIFT_OFF_S, 1 - since_s[::-1] / LANDING_S], 0) ** 2
                costs[first - 1 : end, foot] = [LIFT_OFF * max(size - 1, 0), LANDING * size] @ shares
    # A leg cannot hold its foot back for that long while the body flies.
    costs[targets.ballistic] = np.minimum(
        costs[targets.ballistic], (costs[targets.ballistic] / (LANDING * size)) ** 4 * ALIGHTING
    )
    return costs


def _contacts(kinematics: Kinematics, targets: Targets, settled: float) -> Iterator[Task]:
    """A planted sole stays where it is, flat or on its heel or toe. A swinging one clears the floor."""
    leg, contacts = kinematics.leg_length, targets.contacts[..., None]
    raised = np.maximum(np.sin(targets.pitches)[..., None] * -2 * corners_of(kinematics.robot)[..., 0], 0)
    yield SoleHeights(raised, cost=contacts * np.where(raised > 0, ROLLING, PLANTED) / leg)
    clear = np.maximum(1 - contacts, raised > 0)
    yield SoleHeights(targets.lifts[..., None] + raised / 2, cost=clear * LIFT / leg, one_sided=True)
    slips = np.stack(
        [contacts[1:] * contacts[:-1] * [1, 1, 0] * PLANTED * (STILL / PLANTED) ** settled] * 2, 2
    )
    slips[:, :, 1] = np.where(
        np.diff(targets.pivots, axis=0)[..., None], PIVOT * np.array([1, 1, 0]), slips[:, :, 1]
    )
    landings = _landing_costs(targets, agility(kinematics).foot_time_scale ** 2)[:-1, :, None, None]
    changes = np.diff(contacts, axis=0) * (targets.ballistic[1:] & targets.ballistic[:-1])[:, None, None]
    slips += (STRAIGHT * np.abs(changes) * [1, 1, 0])[:, :, None]
    yield SoleMoves(cost=(slips + landings) * np.sqrt(2) / leg)


def _flights(kinematics: Kinematics, targets: Targets, settled: float) -> Iterator[Task]:
    """In the air the floor supplies nothing, and outside it the floor only pushes, and not too hard."""
    weight, ballistic = kinematics.mass * GRAVITY, targets.ballistic[1:-1, None]
    levers = np.repeat([1, kinematics.leg_length / 3], 3)
    yield FloorWrench(list(range(6)), cost=ballistic * FLYING * (1 + 2 * settled) / (weight * levers))
    yield FloorWrench([2], LEAST_LOAD * weight, cost=~ballistic * -FLYING / weight, one_sided=True)
    yield FloorWrench([2], MOST_LOAD * weight, cost=FLYING / 3 / weight, one_sided=True)


def _landings(kinematics: Kinematics, targets: Targets) -> Iterator[Task]:
    """Come down on level soles and bent knees, with no joint near the end of its range."""
    robot, leg, leaping = kinematics.robot, kinematics.leg_length, targets.leaping[:, None]
    half = (robot.upper - robot.lower) / 2
    yield Posture(
        robot.lower + half, cost=RANGE / 2, tolerance=half - leaping * np.minimum(JUMP_MARGIN, half / 3)
    )
    down = targets.ballistic & ~np.roll(targets.airborne, -2)
    landing = down[:, None] * np.roll(targets.contacts, -2, axis=0)
    yield LegReach(leg * np.interp(leaping, [0, 1], BENT), cost=landing * READY / leg, one_sided=True)
    yield LevelSoles(cost=LEVEL * (landing * (1 - targets.contacts))[..., None])


def constraints(kinematics: Kinematics, targets: Targets, settled: float) -> Iterator[Task]:
    """Begin and end at rest in the stance, keep the contacts and the servos' limits, and do not collide.

    As `settled` goes from 0 to 1, the cost of a slip grows from `PLANTED` to `STILL`. Far from the answer,
    so stiff a task would be swamped by what its linearisation leaves out.
    """
    robot, leg = kinematics.robot, kinematics.leg_length
    pinned = np.zeros((len(targets.contacts), 1))
    pinned[[0, 1, -2, -1]] = PINNED  # two knots at each end fix the speed as well as the pose
    yield Posture(robot.stance, cost=pinned)
    yield from servo_limits(robot)
    if robot.imu.gyro_range < robot.speed.max():
        seen = GYRO_SHARE * robot.imu.gyro_range * KNOT_S
        yield Difference(UprightRoot(), CHANGE, cost=GYRO / seen, tolerance=seen)
    yield Couplings(cost=PINNED)
    yield from _contacts(kinematics, targets, settled)
    if targets.airborne.any():
        yield from _flights(kinematics, targets, settled)
        yield from _landings(kinematics, targets)
    yield Clearance(gap=ROOM * leg, within=NEAR * leg, cost=APART / leg)

"""The joints' zeros and the inertial unit's mounting, from where gravity points while a sole is flat.

A loaded sole lies on the floor, and two planted soles are equally high. The encoders and the accelerometer
disagree with that by angles that are linear in both unknowns. Only sums along a leg show in any one pose,
so the prior shares them out, and the joints of the arms are not seen at all.
"""

import numpy as np
from scipy.spatial.transform import Rotation

from imitation_ros.arrays import Array, skew
from imitation_ros.balance.dynamics import UP, TrajectoryKinematics, second_difference
from imitation_ros.balance.targets import KNOT_S
from imitation_ros.imitation.identification.least_squares import robust_weights, smoothed, solve
from imitation_ros.imitation.measurement import Measurement
from imitation_ros.robot.humanoid import GRAVITY
from imitation_ros.robot.kinematics import ROOT, TWIST

_ZERO, _MOUNT = np.radians(0.7), np.radians(0.7)  # deviations of the priors
_SLOPE = np.radians(0.4)  # of the floor
_FLAT = np.radians(0.2)  # of a sole that bears all the weight. One that bears half may stand on an edge.
_HEIGHT = 0.004  # leg lengths, between two planted soles
_SMOOTHING_S = 0.2
_INDEPENDENT = KNOT_S / 0.5  # the share of a knot's error that is independent of its neighbours'


def _imu_places(body: TrajectoryKinematics) -> Array:
    kinematics, places = body.kinematics, []
    for configuration in body.configurations:
        kinematics.update(configuration)
        places.append(kinematics.link_transforms([kinematics.robot.imu.link])[0, :3, 3])
    return np.array(places)


def unexplained_force(measured: Measurement) -> tuple[Array, Array]:
    """Leg odometry's root rotations (knots, 3, 3), and the m/s^2 (knots, 3) felt beyond its motion."""
    body = measured.body
    root = Rotation.from_quat(body.configurations[:, 3:ROOT]).as_matrix()
    felt = (root @ measured.acceleration[..., None])[..., 0]
    return root, felt - (second_difference(_imu_places(body), KNOT_S) + GRAVITY * UP)


def alignment_rows(measured: Measurement) -> Array:
    """(rows, joints + 3 + 2 + 1) one trial's equations in the zeros, the mounting and the floor's slope."""
    body, (root, unexplained) = measured.body, unexplained_force(measured)
    # The root's rotation against the floor, beyond leg odometry's, as factors of the unknowns and a value.
    joints = body.configurations.shape[1] - ROOT
    turn = np.zeros((len(root), 3, joints + 6))
    turn[:, :2, joints:-3], turn[:, :2, -3:-1] = -root[:, :2], -np.eye(2)
    turn[:, :2, -1] = np.cross(UP, unexplained)[:, :2] / GRAVITY
    rows, weight = [], np.sqrt(_INDEPENDENT)
    for foot in range(2):
        tilt = turn.copy()
        tilt[..., :joints] = body.sole_jacobians[:, foot, 3:, TWIST:]
        tilt[..., -1] -= np.cross(UP, body.sole_rotations[:, foot, :, 2])
        share = measured.load_shares[:, foot]
        valid = measured.steady & (share > 0.3)
        rows += [
            smoothed(tilt[:, axis] * share[:, None] ** 2, valid, _SMOOTHING_S) * weight / _FLAT
            for axis in (0, 1)
        ]
    apart = body.soles[:, 0] - body.soles[:, 1]
    height = -(skew(apart) @ turn)[:, 2]
    height[:, :joints] = (body.sole_jacobians[:, 0] - body.sole_jacobians[:, 1])[:, 2, TWIST:]
    height[:, -1] -= apart[:, 2]
    both = measured.steady & (measured.load_shares.min(axis=1) > 0.1)
    rows.append(smoothed(height, both, _SMOOTHING_S) * weight / (_HEIGHT * body.kinematics.leg_length))
    return np.concatenate(rows)


def alignment_deviations(joints: int, sloping: bool) -> Array:
    """Of the priors of the unknowns of `alignment_rows`."""
    return np.repeat([_ZERO, _MOUNT, _SLOPE * sloping], [joints, 3, 2])


def align(equations: Array) -> tuple[Array, Array]:
    """The zeros (joints,) and the mounting (3,) from `alignment_rows`, with the floor taken to be level."""
    joints, weights = equations.shape[1] - 6, np.ones(len(equations))
    for _ in range(3):
        unknowns = solve(equations * weights[:, None], alignment_deviations(joints, sloping=False))
        weights = robust_weights(equations, unknowns, 2 * np.sqrt(_INDEPENDENT))
    return unknowns[:joints], unknowns[joints:-2]

"""The teacher's PCA directions mapped to the joints, and the attempts that babble along them."""

from dataclasses import dataclass

import numpy as np

from imitation_ros.arrays import Array, ease, resample
from imitation_ros.balance.dynamics import TrajectoryKinematics
from imitation_ros.balance.objectives import nearness
from imitation_ros.balance.optimiser import optimise
from imitation_ros.balance.targets import KNOT_S
from imitation_ros.balance.trajectory import Trajectory
from imitation_ros.imitation.trial import Attempt
from imitation_ros.robot.directions import turned
from imitation_ros.robot.kinematics import ROOT, TWIST, Kinematics
from imitation_ros.robot.specimen import Specimen

LEANS = 2
_RIDGE = 0.05  # in latent units: a direction along which the teacher moves less is hardly used
_FADE_S = 0.4
_NO_VARIANCES = np.zeros((0, 0))


def envelope(knots: int) -> Array:
    """(knots, 1) 1, fading to 0 at both ends, where the robot is in its stance."""
    from_end = np.minimum(np.arange(knots), np.arange(knots)[::-1])
    return ease((from_end - 1) * KNOT_S / _FADE_S)[:, None]


def carried(body: TrajectoryKinematics, shares: Array, joint_offsets: Array) -> Array:
    """(knots, 2) how far `joint_offsets` move the centre of mass over a support that stays put."""
    support = np.einsum("kf,kfwv->kwv", shares, body.sole_jacobians)
    root = np.linalg.solve(support[..., :TWIST], -support[..., TWIST:] @ joint_offsets[..., None])
    momenta = (body.momentum_map[:, :2] @ np.c_[root[..., 0], joint_offsets][..., None])[..., 0]
    return turned(momenta / body.kinematics.mass, -body.support(shares)[1])


def performed(kinematics: Kinematics, base: Trajectory, joint_offsets: Array, leans: Array) -> Trajectory:
    """`base` with an attempt's `joint_offsets` and `leans`, within the solver's constraints."""
    if not (joint_offsets.any() or leans.any()):
        return base
    body, shares = base.body(kinematics), base.targets.shares
    centres = body.from_support(body.centres, shares) + carried(body, shares, joint_offsets) + leans
    tasks = nearness(kinematics, base.targets, body.angles + joint_offsets, body.soles, centres)
    solved = optimise(kinematics, base.targets, base.configurations, lambda _: tasks, solved=True)
    return Trajectory(base.targets, solved)


def unchanged(
    kinematics: Kinematics, base: Trajectory, kind: str = "reference", specimen: Specimen | None = None
) -> Attempt:
    """The attempt that plays `base` as it is, on `specimen` or else on the robot as it is described."""
    offsets, leans = np.zeros_like(base.targets.postures), np.zeros((len(base.configurations), LEANS))
    return Attempt(kind, base, offsets, leans, _NO_VARIANCES, base.plan(kinematics.robot, specimen))


@dataclass(frozen=True)
class ActionSpace:
    """The latent in which a posture's errors are measured and corrected, and in which the robot babbles.

    Attributes:
        directions: (latent dimensions, joints) radians a unit of the teacher's latent.
    """

    directions: Array

    @classmethod
    def through(cls, reference: Trajectory, times: Array, latent: Array) -> "ActionSpace":
        """Regress the reference's angles on the teacher's `latent` (frames, dimensions) at `times`."""
        inside = np.isfinite(reference.targets.teacher_times)
        latent = resample(reference.targets.teacher_times[inside], times, latent)
        latent, angles = latent - latent.mean(axis=0), reference.configurations[inside, ROOT:]
        spread = latent.T @ latent + len(latent) * _RIDGE**2 * np.eye(latent.shape[1])
        return cls(np.linalg.solve(spread, latent.T @ angles))

    @property
    def latents(self) -> int:
        """How many of an action's coordinates are latent."""
        return len(self.directions)

    def encode(self, joint_offsets: Array) -> Array:
        """(knots, latents) the latent offsets nearest to `joint_offsets` (knots, joints)."""
        gram = self.directions @ self.directions.T + _RIDGE**2 * np.eye(self.latents)
        return np.linalg.solve(gram, self.directions @ joint_offsets.T).T

    def realise(
        self,
        kinematics: Kinematics,
        base: Trajectory,
        actions: Array,
        kind: str,
        specimen: Specimen | None = None,
    ) -> Attempt:
        """The attempt that adds `actions` (knots, latents + 2) to `base`, within the solver's constraints.

        The last two lean the centre of mass forward and to the left, in metres, and keep the contacts.
        The commands are for `specimen`, whose masses `kinematics` has.
        """
        actions = actions * envelope(len(actions))
        joint_offsets, leans = actions[:, : self.latents] @ self.directions, actions[:, self.latents :]
        motion = performed(kinematics, base, joint_offsets, leans).plan(kinematics.robot, specimen)
        return Attempt(kind, base, joint_offsets, leans, _NO_VARIANCES, motion)

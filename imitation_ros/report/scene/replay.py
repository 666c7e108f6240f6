"""A trial put back into the world, from nothing but what the robot sensed."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.spatial.transform import Rotation

from imitation_ros.arrays import Array
from imitation_ros.balance.targets import KNOT_S
from imitation_ros.control.attitude import AttitudeEstimator
from imitation_ros.imitation.measurement import Measurement
from imitation_ros.imitation.trial import Trial
from imitation_ros.report.scene.footing import Footing
from imitation_ros.robot.kinematics import Kinematics
from imitation_ros.robot.motion import SAMPLE_S, Readings
from imitation_ros.robot.odometry import leg_odometry

FRAME_S = KNOT_S
SAMPLES_A_FRAME = round(FRAME_S / SAMPLE_S)


def posed_links(kinematics: Kinematics, configurations: Array) -> Array:
    """(frames, links, 4, 4) from each link of the URDF to the world."""
    transforms = []
    for configuration in configurations:
        kinematics.update(configuration)
        transforms.append(kinematics.link_transforms(kinematics.robot.urdf.links))
    return np.array(transforms)


@dataclass(frozen=True)
class Replay:
    """A robot's movement in frames `FRAME_S` apart. The last frame is the last sample.

    Attributes:
        transforms: (frames, links, 4, 4) from each link of the URDF to the world.
        tilts: (frames,) radians by which the bearing sole has tipped.
    """

    transforms: Array
    tilts: Array
    footing: Footing

    @classmethod
    def planned(cls, kinematics: Kinematics, configurations: Array) -> "Replay":
        """A trajectory that no robot has played, so with no pressure."""
        transforms, frames = posed_links(kinematics, configurations), len(configurations)
        pressures = np.zeros((frames, len(kinematics.robot.pad_names)))
        return cls(transforms, np.zeros(frames), Footing.of(kinematics, transforms, pressures))

    @classmethod
    def of(cls, kinematics: Kinematics, trial: Trial, measured: Measurement | None = None) -> "Replay":
        """`sensed`, but with the flights and the rolling feet of a trial that was played to its end."""
        if not (trial.completed and trial.attempt.base.targets.lively):
            return cls.sensed(kinematics, trial.readings)
        measured = measured or Measurement(kinematics, trial)
        configurations, tilts = measured.performed.configuration, measured.tilts[::SAMPLES_A_FRAME]
        standing = ((0, len(tilts) - len(configurations)), (0, 0))
        replay = cls.planned(kinematics, np.pad(configurations, standing, mode="edge"))
        return replace(replay, tilts=np.linalg.norm(tilts, axis=1))

    @classmethod
    def sensed(cls, kinematics: Kinematics, readings: Readings) -> "Replay":
        """By leg odometry, with the bearing sole tipped about its edge as far as the gyro says."""
        estimator, states = AttitudeEstimator(kinematics), []
        for sample in readings.samples():
            estimator.update(sample)
            states.append((estimator.tilt, estimator.foot, kinematics.sole_rotations[estimator.foot]))
        samples = np.r_[0 : len(states) - 1 : SAMPLES_A_FRAME, len(states) - 1]
        tilts, bearing, soles = (np.array(column)[samples] for column in zip(*states, strict=True))
        tipped = Rotation.from_rotvec(np.c_[tilts, np.zeros(len(tilts))]).as_matrix()
        attitudes = tipped @ np.swapaxes(soles, 1, 2)
        transforms = posed_links(
            kinematics, leg_odometry(kinematics, readings.angles[samples], bearing, attitudes)
        )
        pressures = readings.pressures[samples]
        # Odometry tips the sole about its centre, which sinks one edge below the floor.
        corners = Footing.of(kinematics, transforms, np.zeros_like(pressures)).soles
        transforms[:, :, 2, 3] -= corners[..., 2].min(axis=(1, 2))[:, None]
        return cls(transforms, np.linalg.norm(tilts, axis=1), Footing.of(kinematics, transforms, pressures))

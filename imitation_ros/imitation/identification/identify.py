"""A specimen from trials, and whether two specimens are the same robot."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from imitation_ros.imitation.identification.alignment import align, alignment_rows
from imitation_ros.imitation.identification.delay import command_delay
from imitation_ros.imitation.identification.loads import Loads
from imitation_ros.imitation.identification.motors import MotorProblem
from imitation_ros.imitation.identification.servos import ServoProblem
from imitation_ros.imitation.measurement import Measurement
from imitation_ros.robot.humanoid import Robot
from imitation_ros.robot.specimen import Specimen

# Two specimens differ by less than these if they are one robot with one load.
_SAME_WEIGHT, _SAME_CENTRE = 0.02, 0.06  # of the weight, where pads tell it; sole widths
_SAME_BURDEN = 0.06  # of the weight over the motors' strength, which changes as they warm
_SAME_ZEROS, _SAME_SAG = np.radians(0.8), np.radians(1.5)  # of any joint; of the servos at peak torque


def identify(trials: Sequence[Measurement], weigh: bool = True) -> tuple[Specimen, list[Measurement]]:
    """The specimen that one or more trials were played on, and the trials measured again with its zeros."""
    kinematics = trials[0].body.kinematics
    robot, alignment = kinematics.robot, np.concatenate([alignment_rows(measured) for measured in trials])
    zeros, mount = align(alignment)
    aligned = [measured.with_zeros(zeros) for measured in trials]
    prior = replace(Specimen.described(robot), zeros=zeros, imu_mount=mount)
    if not (torqued := [measured for measured in aligned if measured.trial.readings.has_torques]):
        loads = Loads.joined([Loads.of(measured) for measured in aligned])
        return ServoProblem(kinematics, prior, loads).fit(weigh), aligned
    delay_s = command_delay(robot, [measured.trial.readings for measured in torqued])
    prior = replace(prior, lag=np.full(len(zeros), delay_s))
    loads = Loads.joined([Loads.of(measured, prior) for measured in torqued])
    specimen = MotorProblem(kinematics, prior, loads, alignment).fit(weigh)
    return specimen, [measured.with_zeros(specimen.zeros) for measured in trials]


def same_weight(robot: Robot, first: Specimen, second: Specimen) -> bool:
    """Whether two specimens weigh the same, as far as pads or torques can tell."""
    masses = [specimen.kinematics(robot).mass for specimen in (first, second)]
    burdens = [mass / s.strength.mean() for mass, s in zip(masses, (first, second), strict=True)]
    return bool(
        (not robot.pad_names or abs(masses[0] / masses[1] - 1) < _SAME_WEIGHT)
        and (not robot.motors or abs(burdens[0] / burdens[1] - 1) < _SAME_BURDEN)
    )


def same_robot(robot: Robot, first: Specimen, second: Specimen) -> bool:
    """Whether the trials behind two specimens may be pooled."""
    bodies, centres = [specimen.kinematics(robot) for specimen in (first, second)], []
    for body in bodies:
        body.update(body.stance)
        centres.append(body.centre()[:2])
    sags = [np.mean(specimen.compliance * robot.torque) for specimen in (first, second)]
    return bool(
        same_weight(robot, first, second)
        and np.linalg.norm(centres[0] - centres[1]) < _SAME_CENTRE * robot.feet[0].size.min()
        and np.abs(first.zeros - second.zeros).max() < _SAME_ZEROS
        and abs(sags[0] - sags[1]) < max(_SAME_SAG, max(sags) / 4)
    )

"""Generated teachers and what the stack makes of them, computed once for all tests."""

import tempfile
from functools import cache
from pathlib import Path

from imitation_ros.balance.reference import make_reference
from imitation_ros.imitation.actions import ActionSpace, unchanged
from imitation_ros.imitation.measurement import Measurement
from imitation_ros.imitation.teacher import Teacher
from imitation_ros.imitation.trial import Trial
from imitation_ros.imitation.verdict import judge
from imitation_ros.mocap.clip import load_motion
from imitation_ros.mocap.example import write_example
from imitation_ros.retarget.direct import DirectRetargeter
from imitation_ros.robot.description import load_robot
from imitation_ros.robot.kinematics import Kinematics
from imitation_ros.sim.simulator import Simulator

ROBOT = load_robot()
KINEMATICS = Kinematics(ROBOT)


@cache
def teacher(name="one_leg"):
    with tempfile.TemporaryDirectory() as folder:
        write_example(Path(folder, "clip.bvh"), name)
        return Teacher.of(load_motion(Path(folder, "clip.bvh")))


def reference_of(human, prior="balanced"):
    return make_reference(KINEMATICS, human, DirectRetargeter(ROBOT).retarget(human.points), prior)


@cache
def reference(name="one_leg", prior="balanced"):
    return reference_of(teacher(name).motion, prior)


def space(name="one_leg"):
    return ActionSpace.through(reference(name), teacher(name).motion.times, teacher(name).latent)


def play(attempt, open_loop=False, **payloads):
    simulator = Simulator(ROBOT, payloads)
    readings = simulator.run(attempt.motion.nominal() if open_loop else attempt.motion)
    simulator.world.close()
    return Trial(attempt, readings, simulator.loop.state, simulator.loop.backed_out_s)


@cache
def first_trial(name="one_leg", prior="balanced", **payloads):
    return play(unchanged(KINEMATICS, reference(name, prior)), **payloads)


def judged(trial, name="one_leg"):
    return trial, judge(Measurement(KINEMATICS, trial), teacher(name).motion)


@cache
def fall():
    """The plain copy, played without its plan, so that it cannot back out."""
    return play(first_trial(prior="copy").attempt, open_loop=True)

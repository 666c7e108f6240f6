"""A mirror wired to the simulator in this process, on a clock that no busy machine can disturb."""

from dataclasses import dataclass
from time import process_time

import numpy as np

from imitation_ros.arrays import resample
from imitation_ros.body import POINTS
from imitation_ros.control.loop import ControlLoop
from imitation_ros.control.mirror import Mirror
from imitation_ros.mocap.human import LIMBS, limb_directions
from imitation_ros.mocap.stream import Stream
from imitation_ros.retarget.pairs import exercise_pairs
from imitation_ros.retarget.pose_model import PoseModel
from imitation_ros.robot.description import load_robot
from imitation_ros.robot.directions import angles_between, robot_points, turned_toward
from imitation_ros.robot.kinematics import Kinematics
from imitation_ros.robot.motion import SAMPLE_S
from imitation_ros.robot.pose import Pose
from imitation_ros.runs.playback.live_feedback import live_feedback
from imitation_ros.sim.device import SimulatedDevice
from imitation_ros.sim.world import Variation

ARMS = [index for index, limb in enumerate(LIMBS) if limb.endswith("arm")]
GENERAL = {}


def general_model(name="hoap2"):
    if name not in GENERAL:
        robot = load_robot(name)
        GENERAL[name] = PoseModel.train(robot, *exercise_pairs(robot))
    return GENERAL[name]


def person(robot, angles):
    """Joint centres of a child who stands as the robot would with each row of `angles`."""
    kinematics = Kinematics(robot)
    return robot_points(kinematics, angles) * 0.55 / kinematics.leg_length + [0, 0, 1]


def posed(robot, **degrees):
    angles = robot.stance.copy()
    for name, amount in degrees.items():
        angles[robot.joint_index(name)] = np.radians(amount)
    return angles


def stream_of(points, rate=50):
    return Stream(POINTS, points, rate)


def limb_errors(points, human_points):
    """(frames, 9) degrees between two bodies' limbs, with the heading taken out."""
    wanted, shown = limb_directions(human_points), limb_directions(points)
    return np.degrees(angles_between(turned_toward(shown, wanted), wanted))


@dataclass
class Mirrored:
    """A row for each frame."""

    times: np.ndarray
    seconds: np.ndarray  # of processor time from a frame to its command
    commands: np.ndarray
    points: np.ndarray
    heights: np.ndarray  # of each sole's lowest corner
    states: list
    reasons: list
    eased: list
    fallen: bool
    afoot: bool  # at the end

    def limb_errors(self, human_points):
        return limb_errors(self.points, human_points)


def body_of(kinematics, root_pose, angles):
    """The joint centres, and the height of each sole's lowest corner."""
    pose = Pose(kinematics, np.r_[root_pose, angles])
    return pose.points, pose.sole_corners()[0][..., 2].min(axis=1)


def mirrored(model, stream, dark=lambda time: False, late=lambda time: "", specimen=0, experience=""):
    """No frame comes while `dark`. `late` names who is not running at a time: the mirror or the robot."""
    robot, kinematics = model.robot, Kinematics(model.robot)
    feedback, literal = live_feedback(robot, experience), model is GENERAL.get(robot.name)
    mirror = Mirror(model, literal=literal, steps=bool(feedback))
    device = SimulatedDevice(robot, variation=Variation(specimen=specimen))
    loop = ControlLoop(device, lambda sample, _: mirror.feel(sample.time, sample.angles))
    loop.reset()
    loop.follow(robot.stance, feedback=feedback)
    loop.turn()
    command, rows, bodies = robot.stance, [], []

    def note_body():
        bodies.append(body_of(kinematics, device.world.root_pose(), device.world.angles()))

    note_body()
    for time, frame in stream.frames():
        # A period is played with the command that had come when it began.
        while len(bodies) * SAMPLE_S < time + 1e-9:
            if late(time) != "robot" and loop.moving:
                loop.follow(command, SAMPLE_S * (device.period < SAMPLE_S))
                loop.step(mirror.stride)
                for _ in range(round(SAMPLE_S / device.period)):
                    loop.turn()
            note_body()
        began = process_time()
        if late(time) != "mirror":
            if not dark(time):
                mirror.see(time, frame)
            command = mirror.command(time)
        seconds = process_time() - began
        mirror.prepare()
        rows.append((time, seconds, command, mirror.state, mirror.reason, mirror.eased_segments))
    device.world.close()
    times, seconds, commands, *words = zip(*rows, strict=True)
    sampled = np.arange(len(bodies)) * SAMPLE_S
    body = (resample(np.array(times), sampled, np.array(part)) for part in zip(*bodies, strict=True))
    ending = loop.state == "fallen", loop.afoot
    return Mirrored(*map(np.array, (times, seconds, commands)), *body, *map(list, words), *ending)

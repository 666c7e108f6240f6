"""`imitate retarget` against GMR, on the G1: speed, likeness, and what makes a reference unusable.

    python benchmarks/gmr_retargeting.py CLIP.npz ...

It needs GMR (github.com/YanjieZe/GMR) to be importable, with its assets. The clips are SMPL parameters at
30 Hz, with `poses` and `trans`. GMR runs on its default settings. It gets the joints of our own SMPL
skeleton, since the body model is licensed, and its result gets the constant height that best stands it on
the floor.
Our time includes reading and cleaning the clip. GMR's includes nothing but its solver.

GMR's own MuJoCo model of the G1, with the maker's meshes, judges the floor and the collisions of both.
"""

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import sys
import time
from pathlib import Path

import mujoco
import numpy as np
from general_motion_retargeting import GeneralMotionRetargeting
from scipy.spatial.transform import Rotation

from imitation_ros.mocap.clip import load_motion
from imitation_ros.mocap.formats import smpl
from imitation_ros.mocap.human import HumanMotion, limb_directions
from imitation_ros.retarget.kinematic import at_rate, retarget_kinematically
from imitation_ros.robot.description import load_robot
from imitation_ros.robot.directions import angles_between, turned_toward
from imitation_ros.robot.kinematics import Kinematics
from imitation_ros.robot.pose import Pose

ROBOT, RATE = load_robot("g1"), 30.0
DEEP_M, JUMP = 0.01, 0.5  # an overlap that counts, and radians between two frames that count as a jump
MEASURES = (
    "Frames a second",
    "Limb error, °",
    "Slide of a planted foot, mm/s",
    "Deepest below the floor, mm, mean over clips",
    "Gap or overlap with the floor while the teacher stands, mm",
    "Frames with parts over 1 cm into each other, %",
    "Frames with a joint that jumps by over 0.5 rad, %",
    "Joints' acceleration, rad/s², root mean square",
)


def run_gmr(path: Path) -> tuple[np.ndarray, float, mujoco.MjModel]:
    """Its configurations in our order, the seconds that they took, and its model."""
    with np.load(path) as clip:
        poses, travel = clip["poses"][:, :66], clip["trans"]
    local = Rotation.from_rotvec(poses.reshape(-1, 3)).as_matrix().reshape(len(poses), -1, 3, 3)
    placed = smpl.SKELETON.place(np.zeros((len(poses), 3)), local)
    places = placed.origins + travel[:, None]
    turns = Rotation.from_matrix(placed.rotations.reshape(-1, 3, 3)).as_quat()[:, [3, 0, 1, 2]]
    frames = [
        dict(zip(smpl.NAMES, zip(at, turn, strict=True), strict=True))
        for at, turn in zip(places, turns.reshape(len(poses), -1, 4), strict=True)
    ]
    gmr = GeneralMotionRetargeting("smplx", "unitree_g1", actual_human_height=1.66)  # its figure for no shape
    began = time.process_time()
    rows = np.array([gmr.retarget(frame) for frame in frames])
    seconds = time.process_time() - began
    order = [gmr.model.joint(name).qposadr[0] for name in ROBOT.joints]
    return rows[:, [0, 1, 2, 4, 5, 6, 3, *order]], seconds, gmr.model


def contacts(model: mujoco.MjModel, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """(frames,) each: the height of the lowest point, and the deepest overlap of two parts."""
    data, lowest, deepest = mujoco.MjData(model), [], []
    order = [model.joint(name).qposadr[0] for name in ROBOT.joints]
    meshes = [geom for geom in range(model.ngeom) if model.geom_type[geom] == mujoco.mjtGeom.mjGEOM_MESH]
    starts, counts = (
        model.mesh_vertadr[model.geom_dataid[meshes]],
        model.mesh_vertnum[model.geom_dataid[meshes]],
    )
    vertices = [model.mesh_vert[start : start + count] for start, count in zip(starts, counts, strict=True)]
    for row in rows:
        data.qpos[[0, 1, 2, 4, 5, 6, 3, *order]] = row
        mujoco.mj_kinematics(model, data)
        mujoco.mj_collision(model, data)
        heights = [
            (v @ data.geom_xmat[g, 6:]).min() + data.geom_xpos[g, 2]
            for g, v in zip(meshes, vertices, strict=True)
        ]
        lowest.append(min(heights))
        deepest.append(-data.contact.dist[model.geom_bodyid[data.contact.geom].all(axis=1)].min(initial=0))
    return np.array(lowest), np.array(deepest)


def judge(rows: np.ndarray, seconds: float, model: mujoco.MjModel, human: HumanMotion, ground: bool) -> list:
    """A (sum, count) for each of `MEASURES`. With `ground`, the motion gets its best constant height."""
    pose, (lowest, deepest) = Pose(Kinematics(ROBOT), rows), contacts(model, rows)
    standing = human.contacts.any(axis=1)
    lowest -= ground * np.median(lowest[standing])
    ours = limb_directions(pose.points)
    errors = angles_between(ours, turned_toward(limb_directions(human.points), ours))
    ends = pose.sole_corners()[0].reshape(len(rows), 2, 2, 2, 3).mean(axis=3)[..., :2]  # the toe and the heel
    slides = np.linalg.norm(np.diff(ends, axis=0), axis=3).min(axis=2)[
        human.contacts[1:] & human.contacts[:-1]
    ]
    steps, frames = np.diff(pose.angles, axis=0), len(rows)
    return [
        (frames, seconds),
        (np.degrees(errors.mean()) * frames, frames),
        (1e3 * RATE * slides.sum(), len(slides)),
        (-1e3 * min(lowest.min(), 0), 1),
        (1e3 * np.abs(lowest[standing]).sum(), standing.sum()),
        (100 * np.count_nonzero(deepest > DEEP_M), frames),
        (100 * np.count_nonzero(np.abs(steps).max(axis=1) > JUMP + 1e-9), frames),
        (np.sqrt(np.square(np.diff(steps, axis=0)).mean()) * RATE**2 * frames, frames),
    ]


def main() -> None:
    """Print a Markdown table."""
    totals = np.zeros((2, len(MEASURES), 2))
    for path in map(Path, sys.argv[1:]):
        theirs, their_s, model = run_gmr(path)
        began = time.process_time()
        human = at_rate(load_motion(path), RATE)
        ours, our_s = retarget_kinematically(ROBOT, human), time.process_time() - began
        totals += [judge(ours, our_s, model, human, False), judge(theirs, their_s, model, human, True)]
    print("| | Ours | GMR |\n|---|---|---|")
    for name, (ours, theirs) in zip(MEASURES, (totals[..., 0] / totals[..., 1]).T, strict=True):
        print(f"| {name} | {ours:.1f} | {theirs:.1f} |")


if __name__ == "__main__":
    main()

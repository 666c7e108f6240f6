"""The coach accepts no motion that was not performed, and names what a robot cannot do."""

import logging
from dataclasses import replace

import numpy as np
import pytest
import yaml
from scipy.spatial.transform import Rotation
from tasks import KINEMATICS, ROBOT, first_trial, play, reference, teacher

import imitation_ros
from imitation_ros.balance.reference import make_reference, solve
from imitation_ros.body import POINTS
from imitation_ros.imitation.actions import unchanged
from imitation_ros.imitation.measurement import Measurement
from imitation_ros.imitation.trial import Trial
from imitation_ros.imitation.verdict import judge
from imitation_ros.mocap.example import write_example
from imitation_ros.retarget.direct import DirectRetargeter
from imitation_ros.retarget.likeness import lurch_of
from imitation_ros.robot.description import described_robot
from imitation_ros.robot.kinematics import Kinematics
from imitation_ros.robot.urdf import Urdf
from imitation_ros.sim.simulator import Simulator

ARMS = [k for k, name in enumerate(POINTS) if name.endswith(("shoulder", "elbow", "wrist"))]


def bump(times, at=1.8, width=0.35):
    return np.exp(-(((times - at) / width) ** 2))


def faults_against(points):
    """Those of the wave, as it was played, if the teacher had had these `points`."""
    measured = Measurement(KINEMATICS, first_trial("wave"))
    assert judge(measured, teacher("wave").motion).accepted
    return judge(measured, replace(teacher("wave").motion, points=points)).text


@pytest.mark.parametrize(
    ("way", "returns", "said"),
    [
        ([0.47, 0, 0], False, "covered only"),
        ([0, 0.47, 0], True, "its feet got only"),
        ([0, 0, 0.47], True, "lifted its foot for only"),
    ],
)
def test_a_hop_that_was_not_made_is_a_fault(way, returns, said):
    human = teacher("wave").motion
    share = bump(human.times) if returns else np.clip(2 * (human.times - 1.5), 0, 1)
    assert said in faults_against(human.points + share[:, None, None] * way)


def test_a_crouch_that_was_not_made_is_a_fault():
    human = teacher("wave").motion
    above_the_ankles = human.points[0, :, 2] > 0.2
    sunk = human.points - np.multiply.outer(np.outer(bump(human.times), above_the_ankles), [0, 0, 0.2])
    assert "its hips rose and fell only" in faults_against(sunk)


def test_a_punch_that_was_not_thrown_is_a_fault():
    human = teacher("wave").motion
    points, (shoulder, *arm) = human.points.copy(), ARMS[:3]
    swing = Rotation.from_rotvec(np.outer(bump(human.times, 0.4, 0.1), [0, -np.pi / 2, 0]))
    for point in arm:
        points[:, point] = points[:, shoulder] + swing.apply(points[:, point] - points[:, shoulder])
    assert faults_against(points).endswith("degrees off for a moment")


@pytest.mark.parametrize("at", [1.1, 3.5], ids=["in the lead-in", "in the window"])
def test_a_lurch_of_the_trunk_is_a_fault(at):
    targets, waist = reference("wave").targets, np.array(ROBOT.joints) == "body_joint_1"
    first = np.isfinite(targets.teacher_times).argmax()
    targets = targets.retimed(np.r_[:first:0.5, first : len(targets.times)])  # a lead-in with time to bow
    bow = (
        1.45 * bump(targets.times, at, 0.45)[:, None]
    )  # the solver keeps the balance, and makes a part of it
    bowing = replace(
        targets, attitudes=targets.attitudes + bow * [0, 1, 0], postures=targets.postures + bow * waist
    )
    trial = play(unchanged(KINEMATICS, solve(KINEMATICS, bowing, "balanced")))
    verdict = judge(Measurement(KINEMATICS, trial), teacher("wave").motion)
    assert trial.completed and verdict.figures["limb_error_deg"] < 10  # the means pass
    assert "its trunk lurched" in verdict.text


@pytest.mark.parametrize("facing", [0.0, 2.0])
@pytest.mark.parametrize(
    ("ours", "theirs", "lurch"),
    [((50, 0), (55, -35), 0), ((50, 25), (55, -35), 25), ((45, 30), (60, 0), 30), ((40, 0), (20, 0), 10)],
)
def test_a_part_of_the_teachers_lean_is_no_lurch_and_any_other_lean_is(ours, theirs, lurch, facing):
    trunks = (
        (Rotation.from_rotvec([0, 0, facing]) * Rotation.from_rotvec([-left, ahead, 0], True)).apply(
            [[0, 0, 1]]
        )
        for ahead, left in (ours, theirs)
    )
    assert np.degrees(np.linalg.norm(lurch_of(*trunks, np.array([facing])))) == pytest.approx(lurch, abs=1e-6)


def twisting():
    """The wave, with the chest and the arms turned by 32 degrees to either side."""
    human = teacher("wave").motion
    points, middle = human.points.copy(), human.points[:, ARMS[::3]].mean(axis=1)
    turn = Rotation.from_rotvec(
        np.outer(np.sin(2 * np.pi * human.times / human.duration), [0, 0, np.radians(32)])
    )
    for point in ARMS:
        points[:, point] = middle + turn.apply(points[:, point] - middle)
    return replace(human, points=points)


def test_a_robot_with_a_waist_must_twist_and_one_without_is_said_not_to():
    human, xml = twisting(), ROBOT.source.copy()
    waist = xml.find("joint[@name='body_joint_1']")
    waist.find("axis").set("xyz", "0 0 1")
    waist.find("limit").attrib.update(lower="-1.5", upper="1.5")
    robot = described_robot(
        ROBOT.path, yaml.safe_load(ROBOT.path.read_text()), Urdf.of(ROBOT.source.path, xml)
    )
    kinematics = Kinematics(robot)

    def verdict_on(imitated):
        angles = DirectRetargeter(robot).retarget(imitated.points)
        attempt = unchanged(kinematics, make_reference(kinematics, imitated, angles, "balanced"))
        return judge(
            Measurement(kinematics, Trial(attempt, Simulator(robot).run(attempt.motion), "done")), human
        )

    assert "twist of its chest" in verdict_on(teacher("wave").motion).text
    twisted = verdict_on(human)
    assert twisted.accepted and twisted.figures["twist_error_deg"] < 12 and not twisted.left_out
    (left_out,) = judge(Measurement(KINEMATICS, first_trial("wave")), human).left_out
    assert left_out.startswith("the chest's twist of 64 degrees")


@pytest.mark.parametrize(("motion", "learned"), [("squat", True), ("wave", False)])
def test_arms_that_a_robot_lacks_are_named_and_earn_nothing(tmp_path, caplog, motion, learned):
    entries = yaml.safe_load(ROBOT.path.read_text()) | {"urdf": str(ROBOT.source.path)}
    entries["segments"] |= {"left_arm": [], "right_arm": []}
    (tmp_path / "armless.yaml").write_text(yaml.safe_dump(entries))
    write_example(tmp_path / "clip.bvh", motion)
    with caplog.at_level(logging.INFO, "imitation_ros"):
        options = {"retargeter": "direct", "flawed": 0, "trials": 1, "out": tmp_path / "run"}
        run = imitation_ros.learn(tmp_path / "clip.bvh", tmp_path / "armless.yaml", **options)
    named = "the arms, for which the robot has no joints"
    assert (run.summary["success"], run.summary["left_out"]) == (learned, [named])
    assert f"Left out: {named}." in (caplog.messages[-1] if learned else caplog.text)
    assert f"Left out: {named}." in (run.path / "report.html").read_text()
    assert learned or any("its joints can make only" in fault for fault in run.summary["faults"])


def test_the_last_line_gives_the_slowdown_and_the_travel(tmp_path, caplog):
    write_example(tmp_path / "walk.bvh", "walk")
    with caplog.at_level(logging.INFO, "imitation_ros"):
        run = imitation_ros.learn(tmp_path / "walk.bvh", retargeter="direct", flawed=0, out=tmp_path / "run")
    figures = run.summary["figures"]
    assert f"takes {figures['slowdown']:.2f} times the teacher's time" in caplog.messages[-1]
    assert f"covers {figures['travel']:.0%} of the teacher's way" in caplog.messages[-1]

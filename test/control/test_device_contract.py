"""What holds under the control loop for every device, with foot pads and without."""

import numpy as np
import pytest
from device_rigs import DynamixelRig, Hoap2Rig, Ros2ControlRig, SimRig, shoulder_degrees
from robot_rig import there_and_back, topple, wave, with_feedback, without_pads

from imitation_ros.control.device import Command
from imitation_ros.control.drives import ServoDrives
from imitation_ros.errors import ImitationError, InputError
from imitation_ros.robot.description import load_robot
from imitation_ros.robot.motion import SAMPLE_S

ROBOT = load_robot()
SHOULDER = ROBOT.joint_index("rarm_joint_1")
pytestmark = pytest.mark.parametrize("kind", [SimRig, Hoap2Rig, Ros2ControlRig, DynamixelRig])


@pytest.fixture(params=["pads", "no pads"])
def robot(request, tmp_path):
    return ROBOT if request.param == "pads" else load_robot(without_pads(tmp_path))


def raised(degrees):
    return ROBOT.stance - np.radians(degrees) * (np.arange(len(ROBOT.joints)) == SHOULDER)


def test_a_trial_has_every_sample_and_what_was_sent(kind, robot):
    rig, motion = kind(robot).arm(), wave(robot)
    readings = rig.play(motion)
    assert rig.loop.state == "done"
    assert np.diff([sample.time for sample in rig.trial]) == pytest.approx([SAMPLE_S] * 100)
    assert np.abs(readings.commands - motion.at(readings.times)).max() < 0.005
    assert np.abs(readings.angles - motion.at(readings.times - robot.servo_lag)).max() < 0.025
    assert readings.pressures.sum(axis=1).mean() == pytest.approx(
        7.16 * 9.81 * bool(rig.device.robot.pad_names), rel=0.02
    )
    assert readings.acceleration[:, 2].mean() == pytest.approx(9.81, rel=0.02)


def test_nothing_moves_unarmed_and_a_stop_holds_until_armed_again(kind):
    rig = kind(ROBOT)
    for _ in range(2):
        for command in (lambda: rig.loop.play(wave(ROBOT)), lambda: rig.loop.follow(raised(10))):
            with pytest.raises(InputError, match="disarmed"):
                command()
        assert rig.arm().loop.state == "ready" and shoulder_degrees(rig) == pytest.approx(90, abs=0.5)
        rig.loop.play(there_and_back(ROBOT, 4, rarm_joint_1=-90))
        rig.run(5, lambda: shoulder_degrees(rig) < 70)
        rig.loop.stop()
        rig.run(0.6)
        assert shoulder_degrees(rig) == pytest.approx(67.5, abs=3)


def test_a_fall_ends_the_trial_and_needs_a_reset(kind, robot):
    rig = kind(robot).arm()
    readings = rig.play(topple(robot))
    assert rig.loop.state == "fallen" and readings.times[-1] == pytest.approx(0.96, abs=0.06)
    with pytest.raises(ImitationError, match="fallen"):
        rig.loop.arm()
    rig.reset()
    assert rig.loop.state == ("ready" if rig.device.simulated else "disarmed")
    rig.arm().play(wave(robot))
    assert rig.loop.state == "done"


def test_a_live_target_takes_the_time_that_it_is_given(kind):
    rig = kind(ROBOT).arm()
    rig.loop.follow(raised(90), 5.0)
    rig.run(2.5)
    assert shoulder_degrees(rig) == pytest.approx(45, abs=3)
    rig.loop.follow(raised(30), 0.5)  # in place of the first, from where that has got to
    rig.run(0.3)
    assert 48 < shoulder_degrees(rig) < 56
    rig.run(1)
    assert shoulder_degrees(rig) == pytest.approx(60, abs=0.5)


def test_a_correction_is_held_to_the_limits(kind, monkeypatch):
    monkeypatch.setattr(ServoDrives, "command", lambda *_: Command(raised(500)))
    rig = kind(ROBOT).arm()
    commands = rig.play(with_feedback(ROBOT, there_and_back(ROBOT, 0.4))).commands
    # The stand-in for ros2_control varies its period by a fifth.
    assert np.abs(np.diff(commands[:, SHOULDER])).max() == pytest.approx(
        ROBOT.speed[SHOULDER] * SAMPLE_S, rel=0.25
    )
    assert commands[:, SHOULDER].min() == pytest.approx(ROBOT.lower[SHOULDER], abs=1e-3)

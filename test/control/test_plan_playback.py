"""The loop plays a motion: it stretches the clock, and commands what the device takes."""

import numpy as np
import pytest
from robot_rig import there_and_back, wave
from tasks import ROBOT

from imitation_ros.control.device import CommandMode
from imitation_ros.control.loop import ControlLoop
from imitation_ros.errors import InputError
from imitation_ros.robot.description import load_robot
from imitation_ros.robot.motion import SAMPLE_S
from imitation_ros.sim.device import SimulatedDevice
from imitation_ros.sim.simulator import Simulator

G1 = load_robot("g1")


def play_until(loop, seconds):
    while loop.moving and loop.sample.time < loop.source.start + seconds:
        loop.turn()


def test_a_stretched_clock_waits_and_slows_and_the_motion_is_still_played_whole():
    simulator, motion, commands = Simulator(ROBOT), wave(ROBOT), []
    (loop := simulator.loop).reset()
    loop.play(motion)
    playback = loop.source
    with pytest.raises(InputError, match="between 0 and 1"):
        playback.stretch(1.5)
    while loop.moving:
        loop.turn()
        commands.append(loop.target)
        if len(commands) in (11, 21):
            playback.stretch(0.0 if len(commands) == 11 else 0.5)
    clock = np.r_[np.arange(11), np.full(10, 10), 10 + np.arange(1, len(commands) - 20) / 2] * SAMPLE_S
    assert np.array(commands) == pytest.approx(motion.at(clock), abs=1e-6)
    assert loop.state == "done" and clock[-1] == pytest.approx(motion.duration + 1, abs=SAMPLE_S)


def armed():
    loop = ControlLoop(SimulatedDevice(G1), lambda sample, in_trial: None)
    loop.reset()
    return loop


def test_an_impedance_device_plays_a_table_and_reads_speeds_and_torques():
    (loop := armed()).play(motion := there_and_back(G1, 1.0, right_shoulder_pitch_joint=-40))
    play_until(loop, 0.25)
    before = loop.sample
    play_until(loop, 0.35)
    after, time = loop.sample, loop.sample.time - loop.source.start
    assert loop.device.takes is CommandMode.IMPEDANCE and loop.device.period == G1.motors.period
    assert after.angles == pytest.approx(motion.at(np.array([time]))[0], abs=0.15)
    moved = (after.angles - before.angles) / (after.time - before.time)
    assert (before.speeds + after.speeds) / 2 == pytest.approx(moved, abs=0.3) and moved.min() < -1
    assert after.torques == pytest.approx(after.demands, abs=3) and np.abs(after.torques).max() > 8


def test_a_feed_forward_torque_deflects_a_joint_by_that_torque_over_the_commanded_stiffness():
    device, wrist = armed().device, G1.joint_index("left_wrist_roll_joint")
    command = device.command_for(G1.stance)
    torques, stiffness = 15.0 * (np.arange(len(G1.joints)) == wrist), command.stiffness.copy()
    stiffness[wrist] = 50.0
    for _ in range(100):
        device.write(command._replace(torques=torques, stiffness=stiffness))
        sample = device.read()
    stiction = G1.motors.dry_friction[wrist] / 50
    assert sample.angles[wrist] - G1.stance[wrist] == pytest.approx(15 / 50, abs=1.1 * stiction)

"""The balancer on position servos: it steers those that give, and only watches an open-loop plan."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from robot_rig import there_and_back, with_feedback
from tasks import KINEMATICS, ROBOT, first_trial, judged, reference, teacher

from imitation_ros.balance.pendulum import feedback_for, softness
from imitation_ros.balance.plan import Plan
from imitation_ros.balance.reference import make_reference
from imitation_ros.control.device import Command
from imitation_ros.control.states import Cause
from imitation_ros.imitation.measurement import Measurement
from imitation_ros.imitation.trial import Trial
from imitation_ros.retarget.direct import DirectRetargeter
from imitation_ros.robot.description import load_robot
from imitation_ros.robot.kinematics import Kinematics
from imitation_ros.robot.motion import SAMPLE_S, Motion, Readings, require_playable
from imitation_ros.robot.specimen import Specimen
from imitation_ros.runs.playback.live_feedback import live_feedback
from imitation_ros.sim import world
from imitation_ros.sim.device import Shove
from imitation_ros.sim.flaws import draw_flaws
from imitation_ros.sim.simulator import Simulator
from imitation_ros.sim.world import Variation

OP3, LOAD = load_robot("op3"), {"rarm_joint_4": 0.8}


@cache
def plan_of(robot, name):
    human = teacher(name).motion
    angles = DirectRetargeter(robot).retarget(human.points)
    return make_reference(Kinematics(robot), human, angles, "balanced").plan(robot)


def at_rest(simulator, seconds):
    """The causes that the loop goes through, while time runs as it does for a physical robot."""
    loop, device, causes = simulator.loop, simulator.device, set()
    device.simulated = False
    for _ in range(round(seconds / device.period)):
        if not device.queued:
            device.write(Command(loop.target))
        loop.turn()
        causes.add(loop.cause)
    return causes


def test_an_open_loop_plan_that_would_fall_is_given_up_for_the_stance():
    motion, simulator = reference().plan(ROBOT), Simulator(ROBOT, LOAD)
    simulator.run(motion.nominal())
    assert simulator.fallen
    readings = simulator.run(motion)
    assert (simulator.loop.state, simulator.loop.cause) == ("done", Cause.BACKED_OUT)
    assert readings.angles[-1] == pytest.approx(ROBOT.stance, abs=0.25)
    require_playable(ROBOT, Motion.of(readings.times, readings.commands))
    simulator.run(Motion.of(np.zeros(1), ROBOT.stance[None]))
    assert np.isnan(simulator.loop.backed_out_s) and not simulator.loop.reason


def test_such_a_trial_is_no_fall_and_is_measured_only_as_far_as_it_followed_its_motion():
    trial, verdict = judged(Trial.from_arrays(first_trial(**LOAD).to_arrays()))
    assert trial.backed_out and not (trial.fell or trial.completed or trial.interrupted)
    assert "backed out" in verdict.text and verdict.trouble_s == trial.backed_out_s
    assert len(Measurement(KINEMATICS, trial).shares) == pytest.approx(trial.backed_out_s / 0.04, abs=1.5)


def test_an_open_loop_plan_that_holds_is_sent_exactly_as_its_table():
    trial = first_trial()
    assert trial.completed and trial.attempt.motion.feedback is None
    assert trial.readings.commands == pytest.approx(trial.attempt.motion.at(trial.readings.times), abs=1e-9)


@pytest.mark.parametrize("robot", [ROBOT, OP3], ids=["open loop", "steered"])
@pytest.mark.parametrize(("name", "step"), [("walk", 1), ("one_leg", 0)])
def test_a_stop_in_mid_swing_ends_on_two_feet_where_the_frozen_robot_stands(robot, name, step):
    simulator, plan = Simulator(robot), plan_of(robot, name)
    (loop := simulator.loop).reset()
    loop.play(plan)
    while (
        loop.sample.time < loop.source.start + (plan.footsteps[step].lift_s + plan.footsteps[step].land_s) / 2
    ):
        loop.turn()
    loop.stop()
    stopped_at = loop.sample.time
    while loop.cause == Cause.STOPPING:
        loop.turn()
    assert loop.cause == Cause.STOP_REQUESTED and loop.sample.time - stopped_at < 2.5
    for _ in range(1000):
        simulator.world.step(loop.target)
    assert simulator.world.floor_contact()[0][:, 0].min() > 0.1 * 9.81 * robot.model.mass


def test_a_second_steered_plan_begins_on_time_although_the_last_commands_sag():
    simulator, plan = Simulator(OP3, variation=Variation(specimen=2)), plan_of(OP3, "walk")
    simulator.run(plan)
    (loop := simulator.loop).play(plan)
    start = loop.source.start
    while loop.sample.time < start + 0.2:
        loop.turn()
        assert not loop.balancer.recovery and loop.source.start == start


def test_a_shove_before_a_trial_postpones_it_with_its_samples():
    simulator, plan = Simulator(OP3), plan_of(OP3, "squat")
    (loop := simulator.loop).reset()
    simulator.device.shove = Shove(loop.sample.time, 0.5, np.pi)
    head = np.isin(OP3.joints, ["head_pan"])
    loop.play(plan := replace(plan, angles=plan.angles + 0.5 * head, postures=plan.postures + 0.5 * head))
    planned = (playback := loop.source).start
    while loop.moving:
        loop.turn()
    readings = Readings.of(simulator._trial)
    assert loop.cause == Cause.FINISHED and playback.start > planned + 0.2
    assert readings.angles[: len(plan.times)] == pytest.approx(plan.postures, abs=0.12)


def test_at_rest_servos_get_no_command_until_a_shove_needs_a_step():
    simulator = Simulator(OP3)
    simulator.loop.reset()
    assert at_rest(simulator, 0.5) == {Cause.AT_STANCE} and (simulator.loop.target == OP3.stance).all()
    simulator.device.shove = Shove(simulator.loop.sample.time, 0.65, np.radians(45))
    assert at_rest(simulator, 6) == {Cause.AT_STANCE, Cause.RECOVERING}
    assert simulator.loop.state == "ready" and not simulator.loop.balance.steering


@pytest.mark.parametrize("robot", [ROBOT, OP3], ids=["by its pads", "by its sag"])
def test_a_robot_that_is_picked_up_and_swung_takes_no_step(robot):
    simulator = Simulator(robot)
    simulator.loop.reset()
    body, step, mass = simulator.world, simulator.world.step, robot.model.mass
    held = body.root_pose()[:3] + np.array([0, 0, 0.04])

    def carried(command):
        body.push(
            tuple(mass * (200 * (held - body.root_pose()[:3]) - 25 * body.imu_motion()[1] + [0, 0, 9.81]))
        )
        step(command)

    body.step = carried
    at_rest(simulator, 0.4)
    held[0] += 0.15
    assert Cause.RECOVERING not in at_rest(simulator, 0.6) and (simulator.loop.target == robot.stance).all()


@pytest.mark.parametrize("specimen", [1, 6])
def test_knees_that_bend_quickly_from_straight_are_not_taken_for_lifted(specimen):
    simulator = Simulator(OP3, variation=Variation(specimen=specimen))
    simulator.run(replace(plan_of(OP3, "wave"), feedback=Specimen.described(OP3)))
    assert simulator.loop.cause == Cause.FINISHED


def sway_after_a_push(live, feedback):
    """The trunk's mean speed of pitching, from half a second after a push."""
    simulator, rates = Simulator(OP3), []
    loop, motion = simulator.loop, with_feedback(OP3, there_and_back(OP3, 3.0))
    loop.reset()
    if not live:
        loop.play(motion if feedback else replace(motion, feedback=None))
    for turn in range(140):
        if live:
            loop.follow(OP3.stance, SAMPLE_S, live_feedback(OP3, "") if feedback else None)
        if turn == 50:
            simulator.world.push((120, 0, 0))
        loop.turn()
        rates.append(loop.sample.gyro[1])
    assert not simulator.fallen
    return np.abs(rates[75:]).mean()


@pytest.mark.parametrize("live", [False, True])
def test_feedback_damps_the_sway_after_a_push(live):
    assert sway_after_a_push(live, True) < 0.6 * sway_after_a_push(live, False)


def test_late_commands_do_not_rock_the_robot_from_foot_to_foot(monkeypatch):
    monkeypatch.setattr(world, "draw_flaws", lambda *given: replace(draw_flaws(*given), delay_s=0.04))
    simulator = Simulator(OP3, variation=Variation(specimen=2))
    readings = simulator.run(with_feedback(OP3, there_and_back(OP3, 4.0)))
    assert readings.times[-1] > 4.9 and np.abs(readings.gyro[100:, 0]).max() < 0.1


def test_a_rigid_robot_gets_no_feedback_and_softness_grows_with_compliance():
    assert feedback_for(ROBOT, Specimen.described(ROBOT)) is None
    usual = Specimen.described(OP3)
    assert feedback_for(OP3, usual) is usual
    assert softness(OP3, replace(usual, compliance=4 * usual.compliance)) == pytest.approx(
        4 * softness(OP3, usual)
    )


def test_feedback_survives_a_message():
    motion = with_feedback(OP3, there_and_back(OP3, 0.2))
    arrays, again = motion.to_arrays(), Plan.from_arrays(motion.to_arrays())
    assert (again.feedback.compliance == motion.feedback.compliance).all()
    assert all(np.array_equal(a, arrays[name], equal_nan=True) for name, a in again.to_arrays().items())

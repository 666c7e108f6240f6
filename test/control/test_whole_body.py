"""Whole-body control of a flawed G1 in the simulator, which is told none of its flaws."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from tasks import teacher

from imitation_ros.balance.reference import make_reference
from imitation_ros.control.loop import ControlLoop
from imitation_ros.control.states import Cause
from imitation_ros.errors import InputError
from imitation_ros.retarget.direct import DirectRetargeter
from imitation_ros.robot.description import load_robot
from imitation_ros.robot.kinematics import Kinematics
from imitation_ros.robot.motion import Motion
from imitation_ros.sim.device import Shove, SimulatedDevice
from imitation_ros.sim.world import Variation

G1 = load_robot("g1")


@cache
def plan_of(name):
    human = teacher(name).motion
    angles = DirectRetargeter(G1).retarget(human.points)
    return make_reference(Kinematics(G1), human, angles, "balanced").plan(G1)


@pytest.fixture
def ready():
    """A loop over a robot whose time runs at rest too, as a physical one's does."""
    devices = []

    def make(specimen=1, radius=1.5, **payloads):
        devices.append(device := SimulatedDevice(G1, payloads, Variation(specimen=specimen)))
        loop = ControlLoop(device, lambda *_: None)
        loop.balance.radius = radius
        loop.reset()
        device.simulated = False
        device.write(device.command_for(G1.stance))
        return loop

    yield make
    for device in devices:
        device.close()


def run(loop, seconds, until=lambda: False):
    """The root link's true positions meanwhile."""
    end, path = loop.sample.time + seconds, [loop.device.world.root_pose()[:3]]
    while loop.sample and loop.sample.time < end and not until() and loop.turn():
        path.append(loop.device.world.root_pose()[:3])
    return np.array(path)


def shove(loop, speed, degrees):
    loop.device.shove = Shove(loop.sample.time, speed, np.radians(degrees))


def stands_frozen(loop):
    world, height = loop.device.world, Kinematics(G1).stance[2]
    for _ in range(750):
        world.step(loop.device._played)
    return loop.balancer is None and world.root_pose()[2] > height - 0.03


def test_it_stands_on_one_leg_with_a_load_that_it_was_not_told_of(ready):
    loop, plan = ready(specimen=0, right_elbow_joint=1.5), plan_of("one_leg")
    run(loop, 1.0)
    loop.play(plan)
    swing, start = plan.footsteps[0], loop.source.start
    run(loop, 20, lambda: loop.sample.time > start + (swing.lift_s + swing.land_s) / 2)
    loads, state = loop.device.world.floor_contact()[0][:, 0], loop.balancer.last[1]
    assert loads[swing.foot] == 0 and state.pressing[swing.foot] == pytest.approx(0, abs=0.1)
    assert state.pressing[1 - swing.foot] == pytest.approx(1, abs=0.2)
    assert loop.balancer.whole_body.estimator.bias[1] < -0.005  # the load is on the right
    assert np.abs(loop.sample.angles - plan.at(np.array([loop.sample.time - start]))).mean() < np.radians(3)
    run(loop, 20, lambda: not loop.moving)
    assert loop.cause == Cause.FINISHED


def test_the_predicted_state_is_nearer_to_the_later_robot_than_the_sample_is(ready):
    loop, plan = ready(specimen=0), plan_of("walk")
    loop.play(plan)
    predicted, sampled = [], []
    for _ in range(round((plan.footsteps[1].land_s + 0.3) / loop.device.period)):
        loop.turn()
        predicted.append(loop.balancer.last[1].angles)
        sampled.append(loop.sample.angles)
    later = round(loop.balancer.whole_body.drives.delay_s(loop.device.period) / loop.device.period)
    errors = [np.std(np.array(angles[:-later]) - sampled[later:]) for angles in (predicted, sampled)]
    assert errors[0] < errors[1] / 2


@pytest.mark.parametrize("degrees", [0, 135])
def test_shoved_at_rest_it_steps_says_so_and_comes_back(ready, degrees):
    loop = ready()
    run(loop, 0.5)
    shove(loop, 0.7, degrees)
    start = run(loop, 1, lambda: loop.cause == Cause.RECOVERING)[0]
    with pytest.raises(InputError, match="stepping to keep its balance"):
        loop.play(plan_of("one_leg"))
    path = run(loop, 10, lambda: loop.state != "running") - start
    assert loop.state == "ready" and np.linalg.norm(path, axis=1).max() > 0.12
    assert np.linalg.norm(path[-1]) < 0.08


def test_with_no_radius_it_takes_no_step_and_knows_that_it_has_fallen(ready):
    loop, steps = ready(radius=0.0), []
    shove(loop, 0.9, 0)
    run(loop, 3, lambda: steps.append(loop.balancer and loop.balancer.recovery))
    assert loop.state == "fallen" and not any(steps)


@pytest.mark.parametrize("resumes", [True, False])
def test_shoved_in_a_walk_a_played_plan_goes_on_to_its_goal_and_a_trial_is_given_up(ready, resumes):
    loop, plan = ready(), replace(plan_of("walk"), resumes=resumes)
    loop.play(plan)
    start = run(loop, plan.footsteps[1].lift_s + 0.1)[0]
    shove(loop, 0.6, 180)
    run(loop, 1, lambda: loop.balancer.recovery)
    assert loop.balancer.recovery
    way = np.linalg.norm((run(loop, 30, lambda: not loop.moving)[-1] - start)[:2])
    planned = np.linalg.norm((plan.positions[-1] - plan.positions[0])[:2])
    assert loop.cause == (Cause.FINISHED if resumes else Cause.BACKED_OUT)
    assert way == pytest.approx(planned, abs=0.1) if resumes else way < planned / 2


@pytest.mark.parametrize(("name", "step"), [("walk", 1), ("one_leg", 0)])
def test_a_stop_in_mid_swing_ends_on_two_feet_where_the_frozen_robot_stands(ready, name, step):
    loop, plan = ready(specimen=2), plan_of(name)
    loop.play(plan)
    run(loop, (plan.footsteps[step].lift_s + plan.footsteps[step].land_s) / 2)
    loop.stop()
    assert loop.cause == Cause.STOPPING
    seconds = len(run(loop, 5, lambda: loop.state != "running")) * loop.device.period
    assert loop.cause == Cause.STOP_REQUESTED and seconds < 2.5 and stands_frozen(loop)


def test_frozen_its_ankles_go_on_bearing_the_moment_that_the_model_lacks(ready):
    loop = ready(specimen=0)
    run(loop, 0.3)
    ankles = [G1.joint_index(f"{side}_ankle_pitch_joint") for side in ("left", "right")]
    before = loop.device._next.held(G1.motors).torques[ankles].sum()
    loop.balancer.whole_body.estimator._drag[0] += 0.01  # as if the weight were a centimetre further ahead
    loop.turn()
    gained = loop.device._next.held(G1.motors).torques[ankles].sum() - before
    assert gained == pytest.approx(0.01 * G1.model.mass * 9.81, rel=0.05)


def test_a_fault_freezes_it_at_once(ready):
    loop = ready()
    loop.play(plan_of("one_leg"))
    run(loop, 0.3)
    loop.stop(Cause.DEVICE, detail="a motor is hot")
    assert loop.state == "fault" and stands_frozen(loop)


def test_lifted_at_rest_it_goes_stiff_and_waits_to_be_set_down(ready):
    loop = ready()
    run(loop, 0.3)
    world, step, angles = loop.device.world, loop.device.world.step, []
    height = world.root_pose()[2] + 0.05

    def hoisted(command):  # a springy rope
        lacking, (_, rising, _) = height - world.root_pose()[2], world.imu_motion()
        world.push(
            (-300 * rising[0], -300 * rising[1], 9.81 * G1.model.mass + 3000 * lacking - 500 * rising[2])
        )
        step(command)
        angles.append(world.angles())

    world.step = hoisted
    run(loop, 0.6)
    assert loop.balancer is None and loop.state == "running"
    assert np.abs(np.array(angles) - G1.stance).max() < np.radians(35)


def test_a_table_may_move_the_arms_but_no_foot(ready):
    loop, times = ready(), np.array([0.0, 0.6])

    def table(joint, radians):
        return Motion.of(times, G1.stance + np.outer([0, radians], np.array(G1.joints) == joint))

    with pytest.raises(InputError, match="moves a foot"):
        loop.play(table("left_hip_pitch_joint", -0.3))
    loop.play(wave := table("left_shoulder_pitch_joint", -1.2))
    run(loop, 3, lambda: not loop.moving)
    assert loop.cause == Cause.FINISHED and loop.sample.angles == pytest.approx(wave.angles[-1], abs=0.06)


def test_a_plan_that_follows_another_pose_is_approached_gently(ready):
    loop, arm = ready(), G1.joint_index("left_shoulder_pitch_joint")
    loop.play(
        Motion.of(np.array([0.0, 0.4]), G1.stance + np.outer([0, -0.6], np.arange(len(G1.joints)) == arm))
    )
    run(loop, 3, lambda: not loop.moving)
    loop.play(plan_of("one_leg"))
    speeds = []
    run(loop, 1.4, lambda: speeds.append(loop.sample.speeds[arm]))
    assert max(speeds) < 1.0 and loop.sample.angles[arm] == pytest.approx(G1.stance[arm], abs=0.1)


def test_it_balances_live_targets_that_swing_both_arms(ready):
    loop, arms = ready(), np.array(["shoulder_pitch" in name for name in G1.joints])
    for time in np.arange(100) * 0.02:
        loop.follow(target := G1.stance - arms * 0.7 * (1 - np.cos(5 * time)), 0.02)
        run(loop, 0.019)
        assert loop.following and not loop.balancer.recovery
    assert loop.sample.angles == pytest.approx(target, abs=0.3)

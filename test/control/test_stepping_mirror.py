"""The mirror on robots that step."""

import numpy as np
import pytest
from mirror_rig import general_model, mirrored, stream_of

from imitation_ros.balance.gait import Gait
from imitation_ros.balance.pendulum import feedback_for
from imitation_ros.balance.support import flat
from imitation_ros.control.loop import ControlLoop
from imitation_ros.control.states import State
from imitation_ros.errors import InputError
from imitation_ros.mocap.clip import load_motion
from imitation_ros.mocap.example import write_example
from imitation_ros.mocap.human import heading
from imitation_ros.mocap.strides import NEITHER, Stride, StrideFinder
from imitation_ros.mocap.take import Take
from imitation_ros.robot.description import load_robot
from imitation_ros.robot.kinematics import Kinematics
from imitation_ros.robot.motion import SAMPLE_S, Motion
from imitation_ros.robot.specimen import Specimen
from imitation_ros.sim.device import Shove, SimulatedDevice
from imitation_ros.sim.world import Variation

OP3 = load_robot("op3")
STANDING = Stride(NEITHER, 0.5, 0.0, 0.0, 0.0, 0.3, 0.0)
LEFT_UP = STANDING._replace(lifted=0, ahead=0.3, above=0.3)


@pytest.fixture
def example(tmp_path):
    def person(name):
        write_example(tmp_path / "clip.bvh", name)
        return load_motion(tmp_path / "clip.bvh")

    return person


class Stepper:
    """A flawed robot that is sent footwork, with its stance as the live target."""

    def __init__(self, robot=OP3, radius=None):
        self.device, self._kinematics = (
            SimulatedDevice(robot, variation=Variation(specimen=1)),
            Kinematics(robot),
        )
        self.loop, self._feedback = ControlLoop(self.device, lambda *_: None), Specimen.described(robot)
        self.loop.balance.radius = self.loop.balance.radius if radius is None else radius
        self.loop.reset()
        self.soles = []

    def send(self, seconds, *stride):
        """With no `stride`, none is sent."""
        loop, world = self.loop, self.device.world
        for _ in range(round(seconds / SAMPLE_S)):
            if stride:
                loop.follow(world.robot.stance, SAMPLE_S, self._feedback)
                loop.step(*stride)
            for _ in range(round(SAMPLE_S / self.device.period)):
                loop.turn()
            self._kinematics.update(np.r_[world.root_pose(), world.angles()])
            self.soles.append(self._kinematics.soles)
        return self.soles[-1][0] - self.soles[-1][1]


def test_a_flawed_robot_turns_with_the_person_and_comes_to_its_stance_when_they_are_lost(example):
    person = example("turn")
    points = np.r_[person.points[::2], np.zeros((round(3 * person.rate / 2), 14, 3))]
    run = mirrored(general_model("op3"), stream_of(points, person.rate / 2), specimen=1)
    assert not run.fallen and not run.afoot and "returning" in run.states
    turns = (np.unwrap(heading(body))[[0, -1]] @ [-1, 1] for body in (run.points, person.points))
    assert next(turns) == pytest.approx(next(turns), abs=np.radians(25))


@pytest.mark.parametrize("name", ["op3", "g1"])
def test_a_foot_stays_up_while_it_is_asked_to_and_comes_down_when_the_footwork_ceases(name):
    robot = Stepper(load_robot(name))
    leg = Kinematics(robot.device.robot).leg_length
    robot.send(0.3, STANDING)
    assert robot.send(1.2, LEFT_UP._replace(lifted=1, ahead=-0.3, above=-0.3))[2] < -0.2 * leg
    with pytest.raises(InputError, match="step back"):
        robot.loop.play(Motion.of(np.arange(2.0), np.tile(robot.device.robot.stance, (2, 1))))
    assert np.abs(robot.send(1.5)[::2]).max() < 0.08 * leg
    assert robot.loop.state == State.RUNNING and not robot.loop.afoot


def test_a_stop_on_one_leg_ends_in_the_stance():
    (robot := Stepper()).send(1, LEFT_UP)
    robot.loop.stop()
    assert robot.loop.state == State.RUNNING
    assert np.abs(robot.send(3)[::2]).max() < 0.015 and robot.loop.state == State.DISARMED


def test_it_saves_itself_from_a_shove_and_goes_on():
    (robot := Stepper()).send(1, LEFT_UP)
    robot.device.shove, recoveries = Shove(robot.loop.sample.time, 0.35, np.pi / 2), set()
    for _ in range(175):
        apart = robot.send(SAMPLE_S, LEFT_UP)
        recoveries.add(robot.loop.balancer.recovery)
    assert len(recoveries - {None}) == 1 and apart[2] > 0.04


@pytest.mark.parametrize("radius", [0.0, 0.25])
def test_a_person_who_walks_away_takes_the_robot_no_further_than_its_radius(radius):
    robot = Stepper(radius=radius)
    for step in range(6 if radius else 1):
        stride = STANDING._replace(ahead=0.6 * (1 - 2 * (step % 2)))
        robot.send(0.6, stride._replace(lifted=step % 2))
        robot.send(0.3, stride)
    furthest = (np.array(robot.soles)[..., 0] - robot.soles[0][:, 0]).max()
    assert radius / 3 - 0.001 < furthest < radius * 0.7 + 0.005 and robot.loop.state == State.RUNNING


@pytest.mark.parametrize("name", ["hoap2", "op3", "g1"])
def test_no_footwork_crosses_the_legs(name):
    kinematics, generator = Kinematics(load_robot(name)), np.random.default_rng(0)
    gait, width = Gait(kinematics, 10.0), kinematics.robot.feet[0].size[1]
    gait.stand(np.c_[kinematics.soles, np.zeros(2)])
    for foot, *values in zip(generator.integers(0, 2, 200), *generator.uniform(-3, 3, (6, 200)), strict=True):
        gait.follow(Stride(foot, *values))
        gait.soles[foot] = gait.footholds.place_for(foot)
        apart = flat(gait.soles[0] - gait.soles[1]) * np.exp(-1j * gait.soles[:, 3].mean())
        assert apart.imag > width and abs(apart) < kinematics.leg_length


@pytest.mark.parametrize(
    ("name", "noise"), [("walk", 0.0), ("one_leg", 0.01), ("squat", 0.02), ("wave", 0.02)]
)
def test_each_step_is_found_once_and_noise_is_none(example, name, noise):
    person, finder = example(name), StrideFinder()
    points = person.points + np.random.default_rng(0).normal(0, noise, person.points.shape)
    lifted = np.array([finder.see(*frame).lifted for frame in zip(person.times, points, strict=True)])
    for foot in range(2):
        found, true = (
            np.flatnonzero(np.diff(1 * up) > 0) for up in (lifted == foot, ~person.contacts[:, foot])
        )
        assert person.times[found] == pytest.approx(person.times[true], abs=0.25)


def test_footwork_that_is_no_persons_is_none():
    assert Stride.checked(LEFT_UP) == LEFT_UP
    for wrong in ((), LEFT_UP[:-1], LEFT_UP._replace(lifted=2), LEFT_UP._replace(ahead=np.nan)):
        assert Stride.checked(wrong) is None


@pytest.mark.parametrize("stamped", [True, False])
def test_a_take_reads_back_as_the_clip_despite_jitter_and_a_gap(example, tmp_path, stamped):
    person, take = example("walk"), Take()
    assert not take.write(tmp_path / "seen.csv") and not (tmp_path / "seen.csv").exists()
    late = 50 + np.random.default_rng(0).uniform(0, 0.3 / person.rate, len(person.times))
    for time, delay, points in zip(person.times, late, person.points, strict=True):
        if not 1 < time < 1.1:
            take.add(time + delay, time * stamped, points)
    take.write(tmp_path / "seen.csv")
    seen = load_motion(tmp_path / "seen.csv")
    assert seen.duration == pytest.approx(person.duration, abs=0.05)
    assert np.abs(seen.points[-1] - seen.points[0] - person.points[-1] + person.points[0]).max() < 0.02


def test_a_rigid_robot_gets_no_feedback_and_so_no_steps():
    robot = Stepper(hoap2 := load_robot())
    robot._feedback = feedback_for(hoap2, Specimen.described(hoap2))
    assert abs(robot.send(0.8, LEFT_UP)[2]) < 0.002

"""Jumps, and feet that roll and pivot. The teachers are generated, and the truth is the simulator's."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from tasks import first_trial, judged, reference, teacher

from imitation_ros.arrays import spans
from imitation_ros.balance.agility import agility
from imitation_ros.balance.banded import change_of
from imitation_ros.balance.contacts import steppable, with_leaps, with_room_to_swing
from imitation_ros.balance.flight import longest_flight_s, lowered
from imitation_ros.balance.objectives import TORQUES
from imitation_ros.balance.reference import make_reference
from imitation_ros.balance.targets import KNOT_S, in_the_air
from imitation_ros.balance.tasks.floor import FloorWrench, SoleMoves
from imitation_ros.balance.tasks.linearisation import Linearisation
from imitation_ros.balance.trajectory import Trajectory
from imitation_ros.control.states import State
from imitation_ros.imitation.actions import ActionSpace
from imitation_ros.imitation.coach import CoachSettings, Outcome, next_request, outcome_of
from imitation_ros.imitation.course import Course, LocalLearner
from imitation_ros.imitation.experience import LearnerSettings
from imitation_ros.imitation.faults import Cause
from imitation_ros.imitation.measurement import Measurement
from imitation_ros.imitation.planner import PlannerSettings
from imitation_ros.imitation.reference import Reference
from imitation_ros.imitation.trial import Trial
from imitation_ros.imitation.verdict import judge
from imitation_ros.learning.babbling import smooth_noise
from imitation_ros.report.flights import jumps_of
from imitation_ros.report.page import write_report
from imitation_ros.report.scene.replay import Replay
from imitation_ros.report.stage import Stage
from imitation_ros.retarget.direct import DirectRetargeter
from imitation_ros.robot.description import load_robot
from imitation_ros.robot.kinematics import Kinematics
from imitation_ros.robot.motion import SAMPLE_S
from imitation_ros.robot.pose import Pose
from imitation_ros.robot.tasks.limbs import LegReach
from imitation_ros.runs.writer import RunWriter
from imitation_ros.sim.simulator import Simulator
from imitation_ros.sim.world import Variation

G1 = load_robot("g1")
BODY = Kinematics(G1)


@cache
def planned(name):
    human = teacher(name).motion
    return make_reference(BODY, human, DirectRetargeter(G1).retarget(human.points), "balanced")


class Watched(Simulator):
    """Keeps the true configuration at each sample of the last trial."""

    def _on_sample(self, sample, in_trial):
        super()._on_sample(sample, in_trial)
        if in_trial:
            self.truth.append(np.r_[self.world.root_pose(), self.world.angles()])
            self.each(len(self.truth) * SAMPLE_S)

    def play(self, attempt, number=0, each=lambda time: None):
        self.truth, self.each = [], each
        return Trial(attempt, self.run(attempt.motion, number), self.loop.state, self.loop.backed_out_s)


@cache
def learned(name, specimen=0):
    """The course, and the true poses of each trial."""
    own, simulator = teacher(name), Watched(G1, variation=Variation(specimen=specimen))
    space = ActionSpace.through(planned(name), own.motion.times, own.latent)
    learner = LocalLearner(G1, space, LearnerSettings(), PlannerSettings())
    course = Course(G1, own.motion, planned(name), learner, CoachSettings(trials=4), careful=bool(specimen))
    truths = [Pose(BODY, np.array(simulator.truth)) for _ in course.run(simulator.play)]
    simulator.world.close()
    return course, truths


def clearances(pose):
    return pose.sole_corners()[0][..., 2].min(axis=(1, 2))


@pytest.mark.parametrize(("name", "feet"), [("golf", [1]), ("pivot", [0, 1])])
def test_a_foot_turns_on_its_ball(name, feet):
    course, (truth,) = learned(name)
    assert course.outcome is Outcome.LEARNED
    times = course.history[0][0].attempt.motion.teacher_times
    corners = truth.sole_corners()[0][: len(times)][np.isfinite(times)]
    for foot in feet:
        toes, heels = corners[:, foot, :2], corners[:, foot, 2:]
        ball = toes.mean(axis=1)
        headings = np.degrees(np.angle((ball - heels.mean(axis=1))[:, :2] @ [1, 1j]))
        assert headings[-1] - headings[0] > 30 and heels[..., 2].max() > 0.04
        assert toes[..., 2].min(axis=1).max() < 0.005 and np.ptp(ball[:, :2], axis=0).max() < 0.04


def test_the_report_gives_a_flight_as_it_was_truly_flown(tmp_path):
    (course, truths), own = learned("jump", specimen=1), teacher("jump")
    reference = Reference(planned("jump"), np.ones((len(own.latent), 5)), {})
    run = RunWriter.create(tmp_path / "run", {"clip": "jump.bvh"}, G1, own, reference)
    run.add(1, course.history[-1][0])
    run.conclude(course.history[-1:], course.outcome)
    run.close()
    (jump,), truth = jumps_of(Stage(run), 1), clearances(truths[-1]) / BODY.leg_length
    assert jump.flown.seconds == pytest.approx(np.count_nonzero(truth > 0.01) * SAMPLE_S, abs=0.06)
    assert jump.flown.height == pytest.approx(truth.max(), abs=0.03)
    assert jump.planned.seconds == pytest.approx(jump.teacher.seconds, abs=0.08)
    page = write_report(run).read_text()
    assert f"{jump.flown.start_s:.2f}</td>" in page and 'class="bar flight intended"' in page


def test_a_flawed_robot_works_up_to_a_jump_and_knows_how_high_it_got():
    course, truths = learned("jump", specimen=1)
    assert course.outcome is Outcome.LEARNED and not any(trial.fell for trial, _ in course.history)
    gentle, low, full = (clearances(truth).max() for truth in truths)
    assert gentle < 0.01 and 0.02 < low < 0.75 * full
    assert np.count_nonzero(clearances(truths[-1]) > 0.01) * SAMPLE_S > 0.25
    trial, verdict = course.history[-1]
    assert clearances(Measurement(BODY, trial).performed).max() == pytest.approx(full, abs=0.02)
    assert verdict.figures["jump"] > 0.7 and not verdict.left_out
    assert Replay.of(BODY, trial).footing.soles[..., 2].min(axis=(1, 2)).max() == pytest.approx(
        full, abs=0.02
    )


def test_a_robot_that_does_not_push_off_is_not_seen_to_jump():
    trial, _ = learned("jump", specimen=1)[0].history[-1]
    still = replace(
        trial.readings, angles=0 * trial.readings.angles + G1.stance, gyro=0 * trial.readings.gyro
    )
    verdict = judge(Measurement(BODY, replace(trial, readings=still)), teacher("jump").motion)
    assert verdict.figures["jump"] < 0.05 and Cause.JUMP in [fault.cause for fault in verdict.faults]


def test_a_full_jump_is_not_tried_after_low_ones_fail_and_one_that_fails_is_made_smaller():
    gentle, low, full = learned("jump", specimen=1)[0].history
    landing_s = spans(planned("jump").targets.airborne)[0][1] * KNOT_S

    def failed(trial, verdict):
        return replace(trial, ending=State.FALLEN), replace(
            verdict, faults=(Cause.FELL.fault(),), trouble_s=landing_s
        )

    def mode(*history):
        return next_request(history, planned("jump"), CoachSettings(), False, True).mode

    assert [mode(gentle), mode(gentle, failed(*low)), mode(gentle, low)] == ["low", "low", "plan"]
    assert outcome_of([gentle, failed(*low), failed(*low)], CoachSettings()) is Outcome.NO_LOW_JUMP
    assert mode(gentle, low, failed(*full)) == "slower"
    assert lowered(planned("jump").targets, 0.5).airborne.sum() < planned("jump").targets.airborne.sum()


def test_a_stop_in_the_air_lands_first():
    trial, _ = learned("jump", specimen=1)[0].history[-1]
    simulator, (first, end) = (
        Watched(G1, variation=Variation(specimen=1)),
        spans(trial.attempt.base.targets.airborne)[0],
    )
    simulator.play(
        trial.attempt, each=lambda time: time > (first + end) / 2 * KNOT_S and simulator.loop.stop()
    )
    assert simulator.loop.state == State.DISARMED
    assert simulator.world.root_pose()[2] == pytest.approx(BODY.stance[2], abs=0.03)
    simulator.world.close()


def test_a_planned_flight_is_ballistic():
    body, ((first, end),) = planned("jump").body(BODY), spans(planned("jump").targets.airborne)
    times = np.arange(end - first + 2) * KNOT_S
    assert 2 * np.polyfit(times, body.centres[first - 1 : end + 1], 2)[0] == pytest.approx(
        [0, 0, -9.81], abs=0.1
    )
    speeds = (body.velocities[1:] + body.velocities[:-1]) / 2
    spins = (body.momentum_map[:, 3:] @ speeds[..., None])[first:end, :, 0]
    assert np.ptp(spins, axis=0).max() < 0.5  # kg m^2/s, which would turn the body by 3 degrees in the flight


@pytest.mark.parametrize(
    ("name", "task", "tolerance"),
    [
        ("jump", FloorWrench([3, 4, 5]), 0.03),
        ("jump", replace(TORQUES, share=0.0), 0.1),
        ("jump", LegReach(0.5), 1e-3),
        ("pivot", SoleMoves(), 1e-3),
    ],
)
def test_linearisations_agree_with_finite_differences(name, task, tolerance):
    start, columns = planned(name).configurations, BODY.body_columns
    steps = np.zeros((len(start), 6 + len(G1.joints)))
    steps[:, columns] = 1e-7 * smooth_noise(np.random.default_rng(0), len(start), len(columns), 4)
    moved = np.array(list(map(BODY.integrate, start, steps)))
    before, after = (
        task.residual(Linearisation(BODY, rows, planned(name).targets)) for rows in (start, moved)
    )
    actual = after.values - before.values
    assert np.linalg.norm(change_of(before, steps[:, columns]) - actual) <= tolerance * np.linalg.norm(actual)


def test_a_robot_that_cannot_jump_keeps_its_feet_down_and_says_so():
    assert reference("jump").targets.contacts.all()
    _, verdict = judged(first_trial("jump"), "jump")
    assert any("stays on the floor, since position servos cannot jump" in words for words in verdict.left_out)
    assert verdict.accepted
    burdened = Kinematics(G1, extra_masses=3 * BODY.masses)
    assert longest_flight_s(burdened) == 0 < longest_flight_s(BODY, 1) < longest_flight_s(BODY)


@given(st.integers(0, 10_000))
def test_room_to_swing_adds_no_flight(seed):
    rng = np.random.default_rng(seed)
    contacts = np.repeat(rng.random((20, 2)) < 0.7, rng.integers(1, 9, 20), axis=0)
    heights = ~contacts * rng.uniform(0.02, 0.2)
    contacts = with_leaps(BODY, steppable(BODY, contacts, heights), rng.random(len(contacts)))
    roomy = with_room_to_swing(contacts, heights, agility(BODY))
    assert np.array_equal(in_the_air(roomy), in_the_air(contacts))


def test_a_trajectory_from_before_there_were_jumps_has_flat_feet():
    arrays = {k: v for k, v in reference().to_arrays().items() if k not in ("pitches", "pivots", "course")}
    assert Trajectory.from_arrays(arrays).plan(load_robot()).angles == pytest.approx(
        first_trial().attempt.motion.angles
    )

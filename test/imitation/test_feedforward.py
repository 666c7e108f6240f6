"""The residual, the forward model and belief propagation: on a known plant, and on a flawed robot."""

from dataclasses import replace

import numpy as np
import pytest
from tasks import ROBOT, reference, teacher

from imitation_ros.balance.feedforward import SWAY, TASKS, TRUNK
from imitation_ros.balance.reference import make_reference
from imitation_ros.imitation.actions import ActionSpace
from imitation_ros.imitation.experience import Experience, Knowledge, LearnerSettings
from imitation_ros.imitation.inference import Deviations, infer
from imitation_ros.imitation.planner import Planner, PlannerSettings, Request
from imitation_ros.imitation.prior import designed_model
from imitation_ros.imitation.residual import differences, residual_of
from imitation_ros.imitation.states import STEP_KNOTS, Episode, contexts
from imitation_ros.imitation.trial import Trial
from imitation_ros.learning.forward_model import ForwardModel
from imitation_ros.retarget.direct import DirectRetargeter
from imitation_ros.robot.description import load_robot
from imitation_ros.robot.kinematics import Kinematics
from imitation_ros.sim.simulator import Simulator
from imitation_ros.sim.world import Variation

SLOPES = np.c_[0.5 * np.eye(2), -0.5 * np.eye(2), np.zeros((2, 3))]
LOOSE = Deviations(actions=np.full(2, 0.05), errors=np.full(2, 0.005))


def plant(actions, rng, noise=0.0005):
    """An episode of the example walk, on a first-order plant under a disturbance that repeats."""
    targets = reference("walk").targets
    phases, context = targets.phases[::STEP_KNOTS], contexts(targets)
    pushed, states = 0.02 * np.c_[np.sin(2 * phases), np.cos(3 * phases)], np.zeros((len(phases), 2))
    actions, noise = actions + 0 * states, noise + 0 * phases
    for step in range(len(phases) - 1):
        following = SLOPES @ np.r_[states[step], actions[step] - pushed[step], context[step]]
        states[step + 1] = following + rng.normal(0, noise[step], 2)
    return Episode(phases, states, actions, context)


def test_a_plan_cancels_a_disturbance_that_repeats_and_predicts_what_is_left():
    rng, targets = np.random.default_rng(0), reference("walk").targets
    first = plant(0.0, rng)
    planned = infer(ROBOT, designed_model(SLOPES), residual_of([first]), targets, LOOSE, 1.0, 10)
    second = plant(planned.actions, rng)
    assert second.states[8:-8].std() < 0.2 * first.states[8:-8].std()
    assert np.abs(second.states - planned.states).max() < 0.003


def test_the_differences_of_trials_give_the_plant_although_the_actions_follow_the_disturbance():
    rng, episodes = np.random.default_rng(0), []
    for _ in range(4):
        last = episodes[-1] if episodes else None
        episodes.append(plant(last.actions + 0.6 * np.roll(last.states, -1, axis=0) if last else 0.0, rng))
    inputs, following = np.hsplit(differences(episodes), [-2])
    assert pytest.approx(SLOPES, abs=0.05) == np.linalg.lstsq(inputs, following, rcond=None)[0].T
    rows = np.concatenate([np.c_[e.states[:-1], e.actions[:-1], e.states[1:]] for e in episodes])
    naive = np.linalg.lstsq(rows[:, :4], rows[:, 4:], rcond=None)[0].T
    assert np.abs(naive[:, 2:] - SLOPES[:, 2:4]).max() > 0.3


def test_touchdowns_that_vary_get_a_component_and_keep_the_plan_near_what_was_tried():
    rng, targets = np.random.default_rng(0), reference("walk").targets
    landing = contexts(targets)[:, 1] > 0.5
    episodes = [plant(rng.normal(0, 0.01, (len(landing), 2)), rng, 0.0005 + 0.02 * landing) for _ in range(8)]
    model = ForwardModel.fit(*np.hsplit(differences(episodes), [2, -2]), rng, slopes=SLOPES)
    still = np.zeros((len(landing), 2))
    noise = np.sqrt(model.predict(still, np.c_[still, contexts(targets)])[1][:, 0, 0])
    assert model.size > 1 and np.median(noise[landing]) > 3 * np.median(noise[~landing])
    residual = np.c_[episodes[0].phases, still + 0.01, still]
    careful = LOOSE._replace(actions=np.full(2, 0.01))
    changes = infer(ROBOT, model, residual, targets, careful, 1.0, 10).actions[:, 0]
    assert changes[landing].mean() < 0.8 * changes[8:-8][~landing[8:-8]].mean()


def test_a_trial_counts_only_as_far_as_it_got():
    rng = np.random.default_rng(0)
    whole, cut = plant(0.0, rng), plant(0.01, rng)
    cut.states[20:] = np.nan
    residual = residual_of([whole, cut])
    assert residual[25:, 1:] == pytest.approx(np.c_[whole.states, whole.actions][25:])
    assert residual[:15, 3:] == pytest.approx(0.01 * 2 / 3)  # the newer trial has twice the weight
    assert len(differences([whole, cut])) <= 2 * 19


@pytest.fixture(scope="module")
def walks():
    """A flawed OP3's first two attempts at the example walk, and a way to play others."""
    robot, taught = load_robot("op3"), teacher("walk")
    angles = DirectRetargeter(robot).retarget(taught.motion.points)
    base = make_reference(Kinematics(robot), taught.motion, angles, "balanced")
    space, simulator = (
        ActionSpace.through(base, taught.motion.times, taught.latent),
        Simulator(robot, variation=Variation(specimen=2)),
    )
    experience, planner = (
        Experience(robot, space, LearnerSettings()),
        Planner(robot, space, PlannerSettings()),
    )

    def play(attempt):
        trial = Trial(
            attempt, simulator.run(attempt.motion), simulator.loop.state, simulator.loop.backed_out_s
        )
        return Trial.from_arrays(trial.to_arrays())

    for number, mode in enumerate(("gentle", "plan", "plan"), 1):
        knowledge = Knowledge.from_arrays(experience.fit().to_arrays())
        experience.add(play(planner.propose(Request(mode, base), knowledge, number)))
    return *(measured.trial for measured in experience.trials[1:]), play


def errors_of(trial):
    errors = trial.readings.errors[: len(trial.attempt.motion.times), :TASKS]
    return np.nan_to_num(errors) / ([0.22] * 6 + [1] * 3)  # the legs are 0.22 m long


def test_a_flawed_robot_follows_its_second_plan_more_closely(walks):
    first, second, _ = walks
    assert first.completed and second.completed and not len(first.attempt.motion.feedforward)
    window = np.isfinite(first.attempt.motion.teacher_times)
    assert errors_of(second)[window].std() < 0.8 * errors_of(first)[window].std()
    assert second.attempt.base.targets.pushes == pytest.approx(second.attempt.motion.feedforward[::2, SWAY])
    assert second.attempt.predicted.shape == (len(second.attempt.variances), TASKS)


def test_the_controller_leans_against_an_error_that_it_is_told_to_expect(walks):
    first, _, play = walks
    plan, pitch = first.attempt.motion, TRUNK.start + 1
    fed = np.zeros((len(plan.times), TASKS + plan.angles.shape[1]))
    fed[:50, pitch], fed[-50:, 0] = 0.05, 0.01
    change = errors_of(play(replace(first.attempt, motion=replace(plan, feedforward=fed)))) - errors_of(first)
    assert change[20:50, pitch].mean() < -0.005 and change[-35:, 0].mean() < -0.005

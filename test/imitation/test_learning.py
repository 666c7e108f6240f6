"""The learner without ROS: weighing, actions, and whole courses of trials."""

from dataclasses import replace

import numpy as np
import pytest
from tasks import KINEMATICS, ROBOT, first_trial, judged, play, reference, space

from imitation_ros.imitation.experience import Experience, Knowledge, LearnerSettings
from imitation_ros.imitation.measurement import Measurement
from imitation_ros.imitation.planner import Planner, PlannerSettings, Request
from imitation_ros.imitation.states import task_errors
from imitation_ros.robot.specimen import Specimen

NOTHING = Knowledge(Specimen.described(ROBOT), None)


def knowledge_of(trials, **settings):
    experience = Experience(ROBOT, space(), LearnerSettings(**settings))
    for trial in trials:
        experience.add(trial)
    return Knowledge.from_arrays(experience.fit().to_arrays())


def planner():
    return Planner(ROBOT, space(), PlannerSettings())


@pytest.fixture(scope="module")
def gentle():
    return planner().propose(Request("gentle", reference()), NOTHING, 1)


@pytest.mark.parametrize(
    ("joint", "kg"), [("larm_joint_4", 0.0), ("larm_joint_4", 0.9), ("rarm_joint_5", 0.4)]
)
def test_one_gentle_trial_weighs_a_payload(gentle, joint, kg):
    trial = play(gentle, **{joint: kg})
    assert not trial.fell
    extra = knowledge_of([trial]).extra_masses
    arm = [1 + k for k, name in enumerate(ROBOT.joints) if name[:4] == joint[:4]]
    assert extra.sum() == pytest.approx(kg, abs=0.03)
    assert extra[arm].sum() == pytest.approx(kg, abs=0.12)


def test_a_run_with_another_load_does_not_spoil_the_weighing(gentle):
    earlier = replace(first_trial(), source=1)
    assert knowledge_of([earlier]).extra_masses.sum() == pytest.approx(0, abs=0.03)
    assert knowledge_of([earlier, play(gentle, rarm_joint_4=1.0)]).extra_masses.sum() == pytest.approx(
        1, abs=0.03
    )


def test_a_lean_moves_the_centre_of_mass_by_as_much():
    base = reference("squat")
    actions = np.tile([0, 0, 0, 0, 0.008, -0.012], (len(base.configurations), 1))
    trial = play(space("squat").realise(KINEMATICS, base, actions, "babbling"))
    leaning, upright = (
        (measured := Measurement(KINEMATICS, each)).body.from_support(measured.body.centres, measured.shares)
        for each in (trial, first_trial("squat"))
    )
    assert np.median(leaning - upright, axis=0) == pytest.approx([0.008, -0.012], abs=0.001)


def test_a_latent_action_moves_the_joints_along_its_direction():
    base, actions = reference("wave"), space("wave")
    offsets = np.tile([0.2, 0, 0, 0, 0, 0], (len(base.configurations), 1))
    moved = actions.realise(KINEMATICS, base, offsets, "planned").motion.angles - base.plan(ROBOT).angles
    assert np.median(actions.encode(moved)[:, 0]) == pytest.approx(0.2, rel=0.15)


def test_the_plan_after_a_plain_copy_is_balanced():
    first = first_trial("one_leg", "copy")
    plan = planner().propose(Request("plan", reference("one_leg", "copy")), knowledge_of([first]), 2)
    assert not first.completed and judged(play(plan))[1].accepted


def test_open_loop_the_pads_teach_a_load_that_was_not_weighed():
    """The plan moves the body away from it, so the pressure comes back to where it was planned."""
    first, unweighed = first_trial("squat", rarm_joint_4=0.6), {"weigh": False}
    second = play(
        planner().propose(Request("plan", reference("squat")), knowledge_of([first], **unweighed), 2),
        rarm_joint_4=0.6,
    )
    before, after = (
        np.median(task_errors(Measurement(KINEMATICS, each), NOTHING.specimen)[:, 1])
        for each in (first, second)
    )
    assert second.attempt.motion.feedback is None and before < -0.005 and abs(after) < 0.4 * abs(before)

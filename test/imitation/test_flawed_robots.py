"""Identifying a flawed specimen, and learning on it."""

import logging
from dataclasses import replace

import numpy as np
import pytest
from tasks import KINEMATICS, ROBOT, first_trial, reference, space

import imitation_ros
from imitation_ros.errors import InputError
from imitation_ros.imitation.experience import Knowledge
from imitation_ros.imitation.identification.identify import identify, same_robot
from imitation_ros.imitation.identification.weighing import softer_by
from imitation_ros.imitation.measurement import Measurement
from imitation_ros.imitation.planner import Planner, PlannerSettings, Request
from imitation_ros.imitation.recognition import recognised, standing
from imitation_ros.imitation.trial import Trial
from imitation_ros.mocap.example import write_example
from imitation_ros.robot.description import load_robot
from imitation_ros.robot.kinematics import Kinematics
from imitation_ros.robot.specimen import Specimen
from imitation_ros.runs.findings import findings, notes_on
from imitation_ros.runs.folder import RunFolder
from imitation_ros.runs.playback.load_check import load_check
from imitation_ros.runs.playback.open_loop import open_loop_verdict
from imitation_ros.runs.summary_text import closing_lines
from imitation_ros.sim.replays import rehearse
from imitation_ros.sim.simulator import Simulator
from imitation_ros.sim.world import Variation

LEGS = np.r_[ROBOT.segments["left_leg"], ROBOT.segments["right_leg"]]
DESCRIBED = Specimen.described(ROBOT)


def said_of(specimen):
    return [finding.text for finding in findings(ROBOT, notes_on(ROBOT, specimen, np.zeros(26)))]


@pytest.fixture(scope="module")
def found():
    """For some specimens, their flaws and what one gentle trial shows of them."""
    planner, pairs = Planner(ROBOT, space(), PlannerSettings()), []
    gentle = planner.propose(Request("gentle", reference()), Knowledge(DESCRIBED, None), 1)
    for specimen in (0, 1, 2):
        simulator = Simulator(ROBOT, variation=Variation(specimen=specimen))
        trial = Trial(gentle, simulator.run(gentle.motion), simulator.loop.state)
        assert not trial.fell
        pairs.append((simulator.world.flaws, identify([Measurement(KINEMATICS, trial)])[0]))
    return pairs


def test_one_gentle_trial_finds_stiffness_delay_and_weight(found):
    for flaws, specimen in found[1:]:
        servos = flaws.servos
        assert specimen.compliance[LEGS].mean() == pytest.approx((1 / servos.stiffness[LEGS]).mean(), rel=0.3)
        lag = (servos.damping / servos.stiffness)[LEGS].mean() + flaws.delay_s
        assert specimen.lag[LEGS].mean() == pytest.approx(lag, abs=0.012)
        assert specimen.kinematics(ROBOT).mass == pytest.approx(KINEMATICS.masses @ flaws.masses, rel=0.04)


def test_the_zeros_that_it_finds_level_the_soles(found):
    def soles(zeros):
        KINEMATICS.update(KINEMATICS.stance + np.r_[np.zeros(7), zeros])
        return (KINEMATICS.sole_rotations[0].T @ KINEMATICS.sole_rotations[1])[:2, 2]

    before = sum(np.linalg.norm(soles(flaws.zeros)) for flaws, _ in found[1:])
    assert sum(np.linalg.norm(soles(flaws.zeros - s.zeros)) for flaws, s in found[1:]) < before / 2


def test_a_flawless_robot_is_found_to_be_so_and_specimens_are_told_apart(found):
    flawless, first, second = (specimen for _, specimen in found)
    assert said_of(flawless) == [] and same_robot(ROBOT, flawless, DESCRIBED)
    assert not same_robot(ROBOT, first, second)


def test_findings_name_figures_and_sides():
    specimen = replace(
        DESCRIBED, compliance=DESCRIBED.compliance + 1 / 40, trunk_shift=np.array([-0.009, 0.005, 0])
    )
    assert said_of(specimen) == [
        "Its legs give under load like springs of 40 N m/rad (described: rigid).",
        "Its trunk's weight sits 9 mm further back and 5 mm further left than described.",
    ]


def test_servos_that_are_as_soft_as_described_are_no_finding():
    op3 = load_robot("op3")
    usual = Specimen.described(op3)
    for factor, count in ((1.02, 0), (1.3, 1)):
        notes = notes_on(op3, replace(usual, compliance=factor * usual.compliance), np.zeros(21))
        assert len(notes["findings"]) == count


def test_a_mass_is_stated_as_a_fact_only_where_pads_weighed_it():
    (weighed,) = findings(ROBOT, {"extra_mass_kg": {"right_forearm": -0.2}})
    assert weighed.text == "Its right forearm is about 0.20 kg lighter than described."
    (inferred,) = findings(load_robot("op3"), {"extra_mass_kg": {"right_forearm": 0.09}})
    assert inferred.text.startswith("Its joints sag as if its right forearm were about 0.09 kg heavier")
    assert "the servos may be the cause" in inferred.text and inferred.link == "right_forearm"


@pytest.fixture(scope="module")
def on_an_op3(tmp_path_factory):
    folder = tmp_path_factory.mktemp("op3")
    write_example(folder / "stand.bvh", "one_leg")
    write_example(folder / "wave.bvh", "wave")
    return imitation_ros.learn(folder / "stand.bvh", "op3", specimen=1, out=folder / "run").path


def test_a_known_robot_needs_no_gentle_trial_and_its_experience_adds_up(on_an_op3, tmp_path):
    clip, same = on_an_op3.with_name("wave.bvh"), {"specimen": 1, "retargeter": "direct", "end": 1.5}
    second = imitation_ros.learn(clip, "op3", experience=on_an_op3, out=tmp_path / "second", polish=1, **same)
    assert [(row["kind"], row["accepted"]) for row in second.table()] == [("planned", "1")] * 2
    errors = [float(row["limb_error_deg"]) for row in second.table()]
    assert errors[second.summary["best_trial"] - 1] == min(errors)
    assert 'class="c0 predicted"' in (second.path / "report.html").read_text()
    third = imitation_ros.learn(clip, "op3", experience=second.path, out=tmp_path / "third", **same)
    sources = [(trial.source, trial.attempt.kind) for trial in third.earlier_trials("experience")]
    assert sources == [(1, "babbling"), (1, "planned"), (0, "planned"), (0, "planned")]
    assert third.summary["trials"] == 1 and third.summary["success"]


def test_a_robot_with_another_load_or_softer_servos_is_not_recognised_at_its_stance(on_an_op3):
    run = RunFolder(on_an_op3)
    op3, before = run.robot(), run.stance()
    soft = replace(op3, servos=replace(op3.servos, stiffness=0.6 * op3.servos.stiffness))

    def at_stance(robot, **payloads):
        simulator = Simulator(robot, payloads, Variation(specimen=1))
        return simulator.run(standing(robot), 5).part(slice(-20, None))

    usual, softer = at_stance(op3), at_stance(soft)
    assert recognised(op3, before, usual) and not recognised(op3, before, softer)
    assert not recognised(op3, before, at_stance(op3, head_pan=0.7))
    ratio = softer_by(Kinematics(op3), softer) / softer_by(Kinematics(op3), usual)
    assert ratio == pytest.approx(1 / 0.6, rel=0.15)


def test_servos_that_are_far_softer_than_described_do_not_pass_for_a_load(on_an_op3):
    run = RunFolder(on_an_op3)
    op3, attempt = run.robot(), run.trial(1).attempt
    soft = replace(op3, servos=replace(op3.servos, stiffness=0.6 * op3.servos.stiffness))
    plan = replace(attempt.motion, feedback=Specimen.described(soft))
    simulator = Simulator(soft)
    trial = Trial(attempt, simulator.run(plan), simulator.loop.state)
    found = identify([Measurement(Kinematics(op3), trial)])[0]
    legs = np.r_[op3.segments["left_leg"], op3.segments["right_leg"]]
    assert (found.compliance * soft.servos.stiffness)[legs].mean() == pytest.approx(1, abs=0.15)
    assert abs(found.extra_masses.sum()) < 0.15 * op3.model.mass


def test_a_flawed_op3_learns_without_foot_sensors_or_a_fall(on_an_op3):
    run = RunFolder(on_an_op3)
    assert run.summary["success"] and run.summary["trials"] <= 3 and run.summary["falls"] == 0
    assert run.table()[0]["kind"] == "babbling" and "Its legs follow a command" in " ".join(
        closing_lines(run)
    )
    assert "Its legs follow a command" in (run.path / "report.html").read_text()
    motion = run.motion()
    assert motion.feedback and run.specimen == 1
    assert not run.summary["safe_to_play"]  # one simulated specimen says nothing of a physical robot
    assert open_loop_verdict(run, motion).endswith("Without it the simulated robot stayed up.")
    toppling = replace(motion, angles=motion.angles.copy())
    toppling.angles[:, run.robot().joint_index("l_ank_roll")] *= -1
    assert "Without it the simulated robot fell at" in open_loop_verdict(run, toppling)

    said, run.summary["extra_mass_kg"] = [], {"right_upper_arm": 0.15}
    run.manifest.settings["payload"] = "r_el=0.3"
    with pytest.raises(InputError, match="no foot pads"):
        load_check(run, said.append)
    run.manifest.settings["backend"] = "ros2_control"
    assert load_check(run, said.append) is None and "0.15 kg" in said[0]
    assert "never been tried without" in open_loop_verdict(run, motion)


def test_a_simulated_run_says_on_how_many_flawed_specimens_it_holds(tmp_path, caplog):
    write_example(tmp_path / "wave.bvh", "wave")
    with caplog.at_level(logging.INFO, "imitation_ros"):
        run = imitation_ros.learn(
            tmp_path / "wave.bvh", "op3", retargeter="direct", flawed=2, out=tmp_path / "run"
        )
    assert run.summary["flawed_specimens"] == {"held": 2, "of": 2}
    assert caplog.messages[-1].endswith(
        "is safe to play on a physical robot: it holds on 2 of 2 flawed specimens."
    )
    copy = first_trial(prior="copy").attempt.motion
    assert rehearse(ROBOT, 2, copy, DESCRIBED) == 0


def test_the_gentle_trial_moves_the_load_from_foot_to_foot():
    gentle = Planner(ROBOT, space(), PlannerSettings()).propose(
        Request("gentle", reference()), Knowledge(DESCRIBED, None), 2
    )
    readings = Simulator(ROBOT).run(gentle.motion)
    left = readings.pressures[:, :4].sum(axis=1) / readings.pressures.sum(axis=1)
    planned = gentle.motion.shares[:, 0]
    assert planned.max() > 0.85 and planned.min() < 0.15
    assert np.corrcoef(left[: len(planned)], planned)[0, 1] > 0.9

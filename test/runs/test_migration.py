"""A run that stored only sentences gets the codes that it would have today."""

import json

import pytest
from made_runs import make_run

from imitation_ros.imitation.coach import Outcome
from imitation_ros.imitation.faults import Cause
from imitation_ros.runs.advice import advise
from imitation_ros.runs.folder import RunFolder
from imitation_ros.runs.migration import faults_from, outcome_from

# As the releases without codes wrote them, in the order of `Cause`.
FAULTS = (
    "fell to the left at 1.2 s; was stopped at 0.4 s; wobbled, and backed out at 2.0 s; was only exploring; "
    "rocked 90% of the way to tipping over; stood on the edge of its soles for 0.6 s; "
    "was still swaying by 1.0 degrees at the end; limbs were off by 20 degrees, the left upper arm most; "
    "the right thigh was 45 degrees further off than its joints need be; "
    "the trunk was 70 degrees off for a moment; its trunk lurched by 25 degrees; "
    "the twist of its chest was off by 35 degrees; its joints can make only 5% of the movement; "
    "lifted its foot for only 10% of the time; followed only 50% of the movement, the left shank least; "
    "legs moved only 40% as far; arms moved only 60% as far; covered only 20% of the way; "
    "kept to only 30% of the path; made only 50% of the turn; its feet got only 10% as far; "
    "its hips rose and fell only 30% as far"
)


def test_every_old_fault_has_its_cause_and_its_part_of_the_body():
    faults = faults_from(FAULTS)
    assert [fault.cause for fault in faults] == [
        cause for cause in Cause if cause not in (Cause.JUMP, Cause.OVERSTEP)
    ]
    assert [k for k, fault in enumerate(faults) if fault.of_balance] == [0, 2, 4, 5, 6]
    assert [fault.part for fault in faults[7:]] == [
        "arm", "leg", "torso", "torso", "torso", "", "leg", "leg", "leg", "arm", "", "", "", "leg", "leg"
    ]  # fmt: skip
    first_release = faults_from("rocked by 4.5 degrees; limbs were off by 20 degrees")
    assert [fault.cause for fault in first_release] == [Cause.TIPPING, Cause.LIMB_ERROR_DEG]
    assert faults_from("") == []


def test_every_old_outcome_has_its_code():
    sentences = (
        "it is not finished",
        "learned",
        "the budget of trials is spent",
        "3 plans in a row fell at the same instant",
        "the robot stays up, but cannot get closer to the teacher",
        "6 plans in a row did no better",
        "the next plan would only repeat one that lost its balance",
    )
    assert list(map(outcome_from, sentences)) == [each for each in Outcome if each is not Outcome.NO_LOW_JUMP]


@pytest.mark.parametrize("outcome", [Outcome.BUDGET_SPENT, Outcome.UNFINISHED])
def test_a_run_without_codes_gets_the_same_advice(tmp_path, outcome):
    run = make_run(tmp_path / "run", ("fall",) * 5, outcome)
    old = {key: value for key, value in run.summary.items() if key not in ("outcome_code", "trial_faults")}
    assert len(old) == len(run.summary) - 2
    (run.path / "summary.json").write_text(json.dumps(old))
    again = RunFolder(run.path)
    assert (again.outcome, again.faults(1), advise(again)) == (outcome, run.faults(1), advise(run))

from dataclasses import replace

import numpy as np
import tasks
from tasks import first_trial, judged, reference

from imitation_ros.imitation.coach import (
    UNKNOWN,
    CoachSettings,
    Known,
    Outcome,
    best_of,
    next_request,
    outcome_of,
    polishing,
)
from imitation_ros.imitation.faults import Cause

SETTINGS = CoachSettings(trials=30, patience=3)


def fall(kind, at_s):
    trial, verdict = judged(tasks.fall())
    return replace(trial, attempt=replace(trial.attempt, kind=kind)), replace(
        verdict, balanced_s=at_s, trouble_s=at_s
    )


def mode(history, experienced=False, careful=False, known=UNKNOWN):
    request = next_request(history, reference(), SETTINGS, experienced, careful, known)
    return request and request.mode


def test_the_first_trial():
    assert mode([]) is None
    assert mode([], experienced=True) == "plan"
    assert mode([], careful=True) == mode([], experienced=True, careful=True) == "gentle"
    assert mode([], experienced=True, careful=True, known=Known(robot=True)) == "plan"


def test_it_babbles_once_and_slows_down_when_plans_stall():
    history = [fall("reference", 1.0)]
    for expected, at_s in (
        ("gentle", 6),
        ("plan", 2),
        ("plan", 3),
        ("plan", 3),
        ("slower", 3),
    ):
        assert mode(history) == expected
        history.append(fall("planned" if expected in ("plan", "slower") else "babbling", at_s))


def test_reasons_to_stop():
    assert outcome_of([judged(first_trial())], SETTINGS) is Outcome.LEARNED
    assert outcome_of([fall("planned", at_s) for at_s in (2.1, 2.0, 2.05)], SETTINGS) is Outcome.SAME_FALL
    stuck = [fall("planned", at_s) for at_s in (3.0, 2.0, 2.5, 1.0)]
    assert outcome_of(stuck[:3], SETTINGS) is Outcome.UNFINISHED
    assert outcome_of(stuck, SETTINGS).text(stuck) == "3 plans in a row did no better"
    assert outcome_of(stuck[:2], replace(SETTINGS, trials=2)) is Outcome.BUDGET_SPENT


def test_a_steady_but_poor_likeness_is_slowed_and_soon_given_up():
    trial, verdict = judged(first_trial())
    poor = trial, replace(verdict, faults=(Cause.ARM_AMPLITUDE.fault(0.6),))
    assert mode([poor]) == "slower"
    assert outcome_of([poor] * 3, SETTINGS) is Outcome.UNLIKE_TEACHER


def test_a_steered_robot_learns_its_errors_away_before_it_is_slowed():
    trial, verdict = judged(first_trial())
    steered = replace(
        trial, readings=replace(trial.readings, errors=np.zeros((len(trial.readings.times), 10)))
    )
    poor = steered, replace(verdict, faults=(Cause.FOLLOWS.fault(0.6),))
    assert [mode([poor] * count) for count in range(1, 5)] == ["plan", "plan", "slower", "slower"]
    assert outcome_of([poor] * 5, CoachSettings()) is Outcome.UNLIKE_TEACHER


def test_low_steps_are_raised_before_the_motion_is_slowed():
    trial, verdict = judged(first_trial())
    low = trial, replace(verdict, faults=(Cause.FOOT_LIFT.fault(0.6),))
    request = next_request([low], reference(), SETTINGS, False, False)
    assert (request.mode, mode([low] * 2)) == ("plan", "slower")
    assert request.base.targets.lifts.max() > 1.2 * reference().targets.lifts.max()


def test_polishing_keeps_the_closest_trial_that_is_no_riskier_and_ends_at_one_that_is():
    trial, verdict = judged(first_trial())

    def accepted(error_deg, tipping=0.2):
        return trial, replace(
            verdict, figures=verdict.figures | {"limb_error_deg": error_deg, "tipping": tipping}
        )

    first, closer, further, risky = accepted(5), accepted(4), accepted(6), accepted(3, tipping=0.6)
    two = replace(SETTINGS, polish=2)
    assert not polishing([first], SETTINGS) and not polishing([fall("planned", 1)], two)
    assert polishing([fall("planned", 1), first, further], two) and mode([first, further]) == "plan"
    assert not polishing([first, further, closer], two) and best_of([first, closer, further]) is closer
    for worse in (risky, fall("planned", 1)):
        assert not polishing([first, worse], two) and best_of([first, worse]) is first
        assert outcome_of([first, worse], two) is Outcome.LEARNED

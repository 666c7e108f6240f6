import json

import numpy as np
import pytest
from tasks import ROBOT, fall, first_trial, judged, reference, teacher

from imitation_ros.errors import InputError
from imitation_ros.imitation.coach import Outcome
from imitation_ros.imitation.reference import Reference
from imitation_ros.runs.folder import RunFolder
from imitation_ros.runs.layout import MOTION, UNSAFE_MOTION
from imitation_ros.runs.motion_csv import read_motion, write_motion
from imitation_ros.runs.writer import RunWriter


def create(path, overwrite=False):
    made = Reference(reference(), np.ones((len(teacher().latent), 5)), {})
    return RunWriter.create(path, {"clip": "stand.bvh"}, ROBOT, teacher(), made, overwrite)


def test_a_run_reads_back_and_only_an_accepted_motion_is_handed_out(tmp_path):
    writer, history = (
        create(tmp_path / "run"),
        [judged(fall()), judged(first_trial())],
    )
    writer.add(1, history[0][0])
    writer.conclude(history[:1], Outcome.BUDGET_SPENT)
    assert (writer.path / UNSAFE_MOTION).exists() and not (writer.path / MOTION).exists()
    with pytest.raises(InputError, match="no motion that is safe to play: the budget of trials"):
        RunFolder(writer.path).motion()

    writer.add(2, history[1][0])
    writer.conclude(history, Outcome.LEARNED)
    run = RunFolder(writer.path)
    assert not (run.path / UNSAFE_MOTION).exists()
    assert (run.summary["success"], run.summary["trials"], run.summary["falls"]) == (True, 2, 1)
    assert [(row["kind"], row["fell"]) for row in run.table()] == [("reference", "1"), ("reference", "0")]
    assert run.motion().angles == pytest.approx(history[1][0].attempt.motion.angles, abs=1e-6)
    assert (run.outcome, run.summary["outcome"]) == (Outcome.LEARNED, "learned")
    assert [tuple(run.faults(number)) for number in (1, 2)] == [verdict.faults for _, verdict in history]
    assert run.robot().fingerprint == ROBOT.fingerprint
    for stored, (trial, _) in zip(run.trials(), history, strict=True):
        np.testing.assert_equal(stored.to_arrays(), trial.to_arrays())
    np.testing.assert_equal(run.teacher().to_arrays(), teacher().to_arrays())
    json.loads((run.path / "summary.json").read_text(), parse_constant=pytest.fail)


def test_a_run_is_replaced_only_on_request_and_never_while_in_use(tmp_path):
    writer = create(tmp_path / "run")
    with pytest.raises(InputError, match="already holds a run"):
        create(tmp_path / "run")
    for second in (lambda: RunWriter(writer.path), lambda: create(writer.path, overwrite=True)):
        with pytest.raises(InputError, match="another run is writing"):
            second()
    writer.close()
    create(tmp_path / "run", overwrite=True).close()
    with pytest.raises(InputError, match="is not a run folder"):
        create(tmp_path, overwrite=True)
    assert [path.name for path in tmp_path.iterdir()] == ["run"]


def test_a_later_format_and_a_pickle_are_refused(tmp_path):
    run = create(tmp_path / "run")
    np.savez(run.trial_path(1), kind=np.array([print], dtype=object))
    with pytest.raises(InputError, match="damaged"):
        run.trials()
    (run.path / "run.json").write_text('{"format": 5}')
    with pytest.raises(InputError, match="format 5"):
        RunFolder(run.path)


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace(",", ";").replace(".", ","),
        lambda text: text.replace(",", "\t").replace("\n", "\r\n").upper(),
        lambda text: "\ufeffMy motion, take 2\n\n" + text.replace("\n", "\n,,\n", 3),
    ],
)
def test_a_motion_saved_by_a_spreadsheet_is_the_same(tmp_path, saved):
    path, motion = tmp_path / "motion.csv", reference("squat").plan(ROBOT)
    write_motion(path, ROBOT, motion)
    path.write_text(saved(path.read_text()), newline="")
    again = read_motion(path, ROBOT)
    assert again.angles == pytest.approx(motion.angles, abs=1e-6)
    assert again.teacher_times == pytest.approx(motion.teacher_times, abs=1e-6, nan_ok=True)

"""A sequence as a run whose trials are rehearsals on the identified model. No robot is touched."""

import hashlib
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from imitation_ros.errors import os_errors_as_input
from imitation_ros.imitation.actions import ActionSpace
from imitation_ros.imitation.coach import CoachSettings, Outcome
from imitation_ros.imitation.course import Course
from imitation_ros.imitation.experience import Experience, Knowledge, LearnerSettings
from imitation_ros.imitation.planner import Planner, PlannerSettings, Request
from imitation_ros.imitation.teacher import Teacher
from imitation_ros.imitation.trial import Attempt, Trial
from imitation_ros.mocap.latent import PoseLatent
from imitation_ros.outputs import replacing
from imitation_ros.runs import layout
from imitation_ros.runs.destination import require_free
from imitation_ros.runs.findings import notes_on
from imitation_ros.runs.folder import RunFolder
from imitation_ros.runs.inputs import content_hash
from imitation_ros.runs.manifest import enter, holds_run
from imitation_ros.runs.sequence import Sequence
from imitation_ros.runs.summary_text import trial_line
from imitation_ros.runs.writer import RunWriter
from imitation_ros.sim.replays import rehearse, rehearse_identified
from imitation_ros.sim.simulator import Simulator, trial_seed
from imitation_ros.sim.world import Variation

KEPT = Path("runs", "sequences")
# A model has nothing to teach by babbling, so a rehearsal that fails is only planned again or slowed.
_COACH = CoachSettings(trials=4, babbling=0, gentle=False)
_OF_THE_ROBOT = ("backend", "payload", "specimen", "machine")  # settings that a rehearsal takes over
_LATENTS = 4


class _Rehearser:
    """A `Learner` that knows the robot from its own trials. Rehearsals must not pass for such trials."""

    def __init__(self, basis: RunFolder, space: ActionSpace) -> None:
        experience = Experience(basis.robot(), space, LearnerSettings())
        for trial in basis.trials():
            experience.add(replace(trial, source=1))
        self._knowledge, self._planner = experience.fit(), Planner(basis.robot(), space, PlannerSettings())

    def tell(self, trial: Trial) -> None:
        pass

    def fit(self) -> Knowledge:
        return self._knowledge

    def plan(self, request: Request, number: int) -> Attempt:
        return self._planner.propose(request, self._knowledge, number)


def _kept_path(sequence: Sequence) -> Path:
    runs = content_hash(run.trial_path(run.summary["best_trial"]) for run in sequence.runs.values())
    return KEPT / f"{sequence.name}-{hashlib.sha256(ascii(sequence.text() + runs).encode()).hexdigest()[:10]}"


def _create(sequence: Sequence, path: Path, overwrite: bool, flawed: int) -> RunWriter:
    basis = sequence.basis
    settings = {name: basis.settings[name] for name in _OF_THE_ROBOT if name in basis.settings} | {
        "clip": str((sequence.file or path / layout.SEQUENCE).resolve()),
        "robot": str(sequence.robot.path.resolve()),
        "calibration": basis.copy_of("calibration"),
        "experience": str(basis.path.resolve()),
        "flawed": flawed,
        "rehearsed": True,
    }
    require_free(
        path, settings, overwrite, [*(run.path for run in sequence.runs.values()), sequence.file or ""]
    )
    human, reference = sequence.joined()
    teacher = Teacher(human, PoseLatent.fit(human.points, _LATENTS).encode(human.points))
    folder = RunWriter.create(path, settings, sequence.robot, teacher, reference, overwrite)
    folder.record_link(basis.manifest.link)
    enter(path, path / layout.SEQUENCE)
    with replacing(path / layout.SEQUENCE) as partial:
        partial.write_text(sequence.text(), encoding="utf-8")
    return folder


@os_errors_as_input()
def rehearse_sequence(
    sequence: Sequence,
    path: Path | None,
    say: Callable[[str], None],
    overwrite: bool = False,
    flawed: int = CoachSettings.flawed,
) -> RunFolder:
    """Join `sequence`, rehearse it, and replay the result on `flawed` specimens. Raises InputError.

    The run at `path` is returned whether a rehearsal was accepted or not. By default it is the kept one.
    """
    if path is None:
        path, overwrite = _kept_path(sequence), True
    robot, basis = sequence.robot, sequence.basis
    with closing(_create(sequence, path, overwrite, flawed)) as folder:
        teacher, start = folder.teacher(), folder.reference().trajectory
        seconds = teacher.motion.duration
        say(f"Rehearsing {seconds:.1f} s on the robot as {basis.path} identified it, into {path}")
        learner = _Rehearser(basis, ActionSpace.through(start, teacher.motion.times, teacher.latent))
        specimen = learner.fit().specimen
        folder.store_knowledge(learner.fit())
        simulator = Simulator(robot, variation=Variation(identified=specimen))

        def play(attempt: Attempt, number: int) -> Trial:
            readings = simulator.run(attempt.motion, trial_seed(0, str(number)))
            folder.add(
                number, trial := Trial(attempt, readings, simulator.loop.state, simulator.loop.backed_out_s)
            )
            return trial

        course = Course(robot, teacher.motion, start, learner, _COACH, earlier=[basis.trials()])
        with closing(simulator.device):
            for judged in course.run(play):
                say(trial_line(len(course.history), judged, "rehearsal"))
        notes = notes_on(robot, specimen, specimen.extra_masses)
        # As with any run, a motion for one flawed simulated robot is not meant for a physical one.
        if flawed and course.outcome is Outcome.LEARNED and not basis.specimen:
            replay = rehearse if basis.simulated else rehearse_identified
            held = replay(robot, flawed, course.history[-1][0].attempt.motion, specimen)
            notes["flawed_specimens"] = {"held": held, "of": flawed}
        folder.conclude(course.history, course.outcome, notes)
    return RunFolder(path)


@os_errors_as_input()
def kept_rehearsal(sequence: Sequence, say: Callable[[str], None], physical: bool = True) -> RunFolder:
    """The rehearsed run of `sequence`. It is kept under `KEPT`, and made again once an item or a run changes.

    Only a `physical` robot needs the replays on flawed specimens. Raises InputError.
    """
    path, flawed = _kept_path(sequence), CoachSettings.flawed * physical
    if holds_run(path):
        run = RunFolder(path)
        if run.outcome is not Outcome.UNFINISHED and run.settings["flawed"] >= flawed:
            return run
    return rehearse_sequence(sequence, None, say, flawed=flawed)


def open_run(source: str | Path, say: Callable[[str], None]) -> RunFolder:
    """A run folder, or the `kept_rehearsal` of a sequence file. Raises InputError."""
    return kept_rehearsal(Sequence([source]), say) if layout.is_sequence(source) else RunFolder(source)

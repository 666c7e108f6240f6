"""A course of trials that keeps its run folder up to date."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from typing import Any

import numpy as np

from imitation_ros.imitation.coach import CoachSettings, Outcome, best_of
from imitation_ros.imitation.course import Course, Learner, Play
from imitation_ros.imitation.paper.course import PaperCourse
from imitation_ros.imitation.reference import Reference
from imitation_ros.imitation.teacher import Teacher
from imitation_ros.imitation.trial import Attempt, Trial
from imitation_ros.robot.description import DEFAULT_ROBOT, load_robot
from imitation_ros.robot.motion import Motion, Readings
from imitation_ros.robot.specimen import Specimen
from imitation_ros.runs.destination import claim_beside
from imitation_ros.runs.findings import NOTES, notes_on
from imitation_ros.runs.folder import RunFolder
from imitation_ros.runs.manifest import holds_run
from imitation_ros.runs.summary_text import closing_lines, trial_line
from imitation_ros.runs.writer import RunWriter

Stand = Callable[[], Readings]  # what the robot senses while it stands still in its stance
Rehearse = Callable[[Motion, Specimen], int]  # counts the flawed specimens, with that load, that stay up
_NOTES = (*NOTES, "flawed_specimens")  # the summary's entries that cannot be derived from the verdicts


@dataclass(frozen=True)
class RunSettings:
    """The coach's parameters that say where a run comes from and where it goes.

    Attributes:
        out: The run folder. With `numbered`, the first name like it that is free.
        experience: An earlier run whose trials go to the forward model.
        origin: An earlier run whose learned motion is the first to build on.
    """

    robot: str = DEFAULT_ROBOT
    backend: str = "sim"
    out: str = "runs/run"
    numbered: bool = True
    overwrite: bool = False
    resume: bool = False
    experience: str = ""
    origin: str = ""


class Training:
    """Opens or makes the run folder, and stores each trial before anything else is done with it."""

    def __init__(
        self,
        run: RunSettings,
        coach: CoachSettings,
        options: Mapping[str, Any],
        teacher: Teacher,
        reference: Reference,
        learner: Learner,
        say: Callable[[str], None],
    ) -> None:
        """`options` are stored with the run, and `say` takes a line for the user. Raises InputError."""
        self._robot, self._learner, self._say = load_robot(run.robot), learner, say
        if run.resume:
            self.folder = RunWriter(run.out)
            self.folder.amend({"trials": coach.trials, "flawed": coach.flawed, "polish": coach.polish})
            if options.get("no_video"):
                self.folder.amend({"no_video": True})
        else:
            path = claim_beside(Path(run.out)) if run.numbered else Path(run.out)
            # A coach that was started by hand gets no options, so these come from its parameters.
            options = {"clip": "", **options, "backend": run.backend}
            options |= {"from": run.origin, "experience": run.experience}
            self.folder = RunWriter.create(path, options, self._robot, teacher, reference, run.overwrite)
        origin, experience = (self.folder.earlier_trials(option) for option in ("from", "experience"))
        start = origin[-1].attempt.base if origin and self._is_of_same_clip(teacher) else reference.trajectory
        runs = [list(trials) for _, trials in groupby(experience, attrgetter("source"))]
        earlier = [trials for trials in (origin, *reversed(runs)) if trials]
        # A flawed specimen is treated as a physical robot: no risky trials, and no replays on others.
        careful = run.backend != "sim" or bool(options.get("specimen"))
        self._flawed, self._careful = 0 if careful else coach.flawed, careful
        kind = PaperCourse if coach.method == "paper" else Course
        self.course = kind(self._robot, teacher.motion, start, learner, coach, careful, earlier)
        self._notes = {name: kept for name, kept in self.folder.summary.items() if name in _NOTES}

    def _is_of_same_clip(self, teacher: Teacher) -> bool:
        """A run of format 1 has no copy of its origin, which a run of another clip may have replaced."""
        manifest = self.folder.manifest
        return manifest.format > 1 or np.array_equal(
            RunFolder(manifest.settings["from"]).teacher().motion.points, teacher.motion.points
        )

    def _meet(self, standing: Readings) -> None:
        """Let the course see the robot in its stance. Only a run on the same one can vouch for it."""
        own, path, before = self.folder, self.folder.settings.get("experience", ""), None
        own.store_stance(standing)
        if path and not own.settings.get("from") and holds_run(Path(path)):
            other = RunFolder(path)
            ours, theirs = ((run.simulated, run.specimen, run.manifest.link) for run in (own, other))
            before = other.stance() if ours == theirs else None
        if self.course.meet(standing, before):
            self._say(f"In its stance the robot agrees with {path}, so it needs no gentle trial")
        elif path:
            self._say(f"The robot is not recognised as that of {path}, so it begins gently")

    def run(
        self, play: Play, stand: Stand, rehearse: Rehearse, on_judged: Callable[[], None] = lambda: None
    ) -> bool:
        """Go on from the stored trials to the end. Returns whether the motion was learned."""
        folder, course, robot = self.folder, self.course, self._robot

        def play_and_store(attempt: Attempt, number: int) -> Trial:
            if knowledge := course.knowledge:  # the new notes drop the replays, whose motion may be replaced
                folder.store_knowledge(knowledge)
                self._notes = notes_on(robot, knowledge.specimen, knowledge.extra_masses)
            folder.add(number, trial := play(attempt, number))
            return trial

        self._say(f"Learning {folder.teacher().motion.duration:.1f} s of motion into {folder.path}")
        for number, trial in enumerate(folder.trials(), 1):
            folder.complete(number, trial)
            self._say(trial_line(number, course.add(trial)))
        if self._careful and not course.history:
            self._meet(stand())
        for judged in course.run(play_and_store):
            self._keep()
            self._say(trial_line(len(course.history), judged))
            on_judged()
        replayed = self._notes.get("flawed_specimens", {"of": 0})["of"]
        if self._flawed > replayed and course.outcome is Outcome.LEARNED:
            best = best_of(course.history)
            assert best
            held = rehearse(best[0].attempt.motion, self._learner.fit().specimen)
            self._notes["flawed_specimens"] = {"held": held, "of": self._flawed}
        folder.conclude(course.history, course.outcome, self._notes)
        for line in closing_lines(folder):
            self._say(line)
        return bool(folder.summary["success"])

    def _keep(self) -> None:
        """Store how the run stands in mid-course. One that is being polished has learned its motion."""
        outcome = Outcome.LEARNED if self.course.outcome is Outcome.LEARNED else Outcome.UNFINISHED
        self.folder.conclude(self.course.history, outcome, self._notes)

    def keep_cut_short(self, trial: Trial) -> None:
        """Store and count a trial that was under way when the run had to end."""
        number = len(self.course.history) + 1
        self.folder.add(number, trial)
        judged = self.course.judge(trial)
        self._keep()
        self._say(trial_line(number, judged))

"""Runs the trials, judges each, and keeps the run folder."""

from dataclasses import dataclass, replace
from pathlib import Path

from tqdm import tqdm

from imitation_ros.imitation.actions import unchanged
from imitation_ros.imitation.coach import CoachSettings, Judged, next_request, reason_to_stop
from imitation_ros.imitation.measurement import Measurement
from imitation_ros.imitation.trial import Attempt, Trial
from imitation_ros.imitation.verdict import judge
from imitation_ros.nodes.backend_client import BackendClient
from imitation_ros.nodes.learner_client import LearnerClient
from imitation_ros.nodes.process import StackNode, run_node
from imitation_ros.nodes.progress import Progress
from imitation_ros.nodes.task import Task
from imitation_ros.report.closing import report_or_folder
from imitation_ros.robot.description import DEFAULT_ROBOT, load_robot
from imitation_ros.robot.kinematics import Kinematics
from imitation_ros.runs.destination import claim_beside
from imitation_ros.runs.folder import RunFolder
from imitation_ros.runs.layout import KNOWLEDGE
from imitation_ros.runs.storage import read_json, write_arrays
from imitation_ros.runs.summary_text import closing_lines, notable_masses, trial_line
from imitation_ros.runs.writer import UNFINISHED, RunWriter


@dataclass(frozen=True)
class RunSettings:
    """The coach's parameters that say where a run comes from and where it goes.

    Attributes:
        out: The run folder. With `numbered`, the first name like it that is free.
        manifest: A JSON file of the run's options. It is stored with the run, and steers nothing here.
        experience: An earlier run whose trials go to the forward model.
        origin: An earlier run whose learned motion is the first to build on.
    """

    robot: str = DEFAULT_ROBOT
    backend: str = "sim"
    out: str = "runs/run"
    numbered: bool = True
    overwrite: bool = False
    resume: bool = False
    manifest: str = ""
    experience: str = ""
    origin: str = ""


class CoachNode(StackNode):
    """Its exit status is the run's: 0 learned, 1 not."""

    leads = True

    def __init__(self) -> None:
        super().__init__("coach")
        self._run, self._settings = self.settings(RunSettings), self.settings(CoachSettings)
        self._robot = load_robot(self._run.robot)
        self._kinematics = Kinematics(self._robot)
        self._progress = tqdm(bar_format="{desc} [{elapsed}]", desc="retargeting", leave=False, disable=None)
        self.create_timer(1.0, self._progress.refresh)
        self._backend, self._learner = BackendClient(self, self._robot, tqdm.write), LearnerClient(self)
        self._history: list[Judged] = []
        self._masses: dict[str, float] = {}
        self._folder: RunWriter | None = None
        self._under_way: tuple[Attempt, Task] | None = None

    def _open(self, task: Task) -> RunWriter:
        run = self._run
        if run.resume:
            return RunWriter(run.out)
        path = claim_beside(Path(run.out)) if run.numbered else Path(run.out)
        options = read_json(Path(run.manifest)) if run.manifest else {}
        return RunWriter.create(path, options, self._robot, task.teacher, task.reference, run.overwrite)

    def _take(self, trial: Trial, task: Task) -> None:
        self._learner.tell(trial)
        self._judge(trial, task)

    def _judge(self, trial: Trial, task: Task) -> None:
        self._history.append((trial, judge(Measurement(self._kinematics, trial), task.teacher.motion)))
        tqdm.write(trial_line(len(self._history), self._history[-1]))

    def _learn(self, folder: RunWriter) -> None:
        knowledge = self._learner.fit()
        write_arrays(folder.path / KNOWLEDGE, knowledge.to_arrays())
        self._masses = notable_masses(self._robot, knowledge.extra_masses, self._kinematics.mass)

    def _play(self, attempt: Attempt, number: int) -> Trial:
        self._progress.set_description_str(
            f"trial {number} of at most {self._settings.trials}: {attempt.kind}"
        )
        readings = None
        while readings is None:  # a trial stopped before its first sample has tried nothing
            self._backend.prepare()
            readings, ending = self._backend.play(attempt.motion, str(number))
        return Trial(attempt, readings, ending)

    def work(self) -> int:
        """Try motions until one is accepted, or there is reason to give up."""
        run, history, task = self._run, self._history, Task(self)
        earlier = [RunFolder(path).trials() for path in (run.origin, run.experience) if path]
        start = earlier[0][-1].attempt.base if run.origin else task.reference.trajectory
        self._folder = folder = self._open(task)
        self._masses = folder.summary["extra_mass_kg"]
        announced = Progress(self, folder.path)
        tqdm.write(f"Learning {task.teacher.motion.duration:.1f} s of motion into {folder.path}")
        for source, trials in enumerate(earlier, 1):
            for trial in trials:
                self._learner.tell(replace(trial, source=source))
        for number, trial in enumerate(folder.trials(), 1):
            folder.complete(number, trial)
            self._take(trial, task)

        while not (outcome := reason_to_stop(history, self._settings)):
            number = len(history) + 1
            request = next_request(
                history, start, self._settings, bool(earlier), careful=run.backend == "real"
            )
            if request:
                self._progress.set_description_str(f"planning trial {number}")
                self._learn(folder)
            attempt = self._learner.plan(request, number) if request else unchanged(self._kinematics, start)
            announced.playing(history, attempt)
            self._under_way = attempt, task
            trial = self._play(attempt, number)
            folder.add(number, trial)
            self._take(trial, task)
            announced.judged(history)
            folder.conclude(history, UNFINISHED, self._masses)

        folder.conclude(history, outcome, self._masses)
        self._progress.close()
        print(*closing_lines(folder.summary), sep="\n")
        return 0 if folder.summary["success"] else 1

    def _keep_cut_short(self, folder: RunWriter, attempt: Attempt, task: Task) -> None:
        if readings := self._backend.take_readings():
            trial = Trial(attempt, readings, "fallen" if self._backend.state == "fallen" else "disarmed")
            folder.add(len(self._history) + 1, trial)
            self._judge(trial, task)
            folder.conclude(self._history, UNFINISHED, self._masses)

    def close(self) -> None:
        """Stop the robot, which may be on another machine, and then report on the run however it ended."""
        self._backend.leave()
        self._progress.close()
        if self._folder:
            # A simulated trial that was cut short is played again on resuming, to the same end.
            if self._run.backend == "real" and self._under_way:
                self._keep_cut_short(self._folder, *self._under_way)
            print(f"Open {report_or_folder(self._folder.path)}")


def main() -> None:
    """Run the node."""
    run_node(CoachNode)


if __name__ == "__main__":
    main()

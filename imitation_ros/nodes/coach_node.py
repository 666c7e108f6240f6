"""Runs the course of trials over the backend's and the learners' topics."""

from pathlib import Path

from imitation_ros.activity import Activity
from imitation_ros.control.states import State
from imitation_ros.errors import InputError
from imitation_ros.imitation.coach import CoachSettings
from imitation_ros.imitation.paper.scope import require_suitable
from imitation_ros.imitation.recognition import STANDING, WEIGHING_SAMPLES, standing
from imitation_ros.imitation.trial import Attempt, Trial
from imitation_ros.nodes.backend_client import BackendClient
from imitation_ros.nodes.learner_client import LearnerClient
from imitation_ros.nodes.process import StackNode
from imitation_ros.nodes.progress import Progress
from imitation_ros.nodes.task import Task
from imitation_ros.report.closing import report_or_folder
from imitation_ros.robot.motion import Motion, Readings
from imitation_ros.robot.specimen import Specimen
from imitation_ros.runs.playback.load_check import require_same_weight
from imitation_ros.runs.playback.same_robot import link_of, other_link
from imitation_ros.runs.storage import read_json
from imitation_ros.runs.training import RunSettings, Training
from imitation_ros.runs.writer import RunWriter


class CoachNode(StackNode):
    """Its exit status is the run's: 0 learned, 1 not."""

    leads = True

    def __init__(self) -> None:
        super().__init__()
        self._run, self._settings = self.settings(RunSettings), self.settings(CoachSettings)
        self._manifest = self.parameter("manifest", "")  # a JSON file of the options, which no learner sees
        self._backend, self._learner = BackendClient(self, self.robot), LearnerClient(self)
        self._training: Training | None = None
        self._under_way: Attempt | None = None
        self._activity = Activity("reading the clip and retargeting it", super().say)

    def say(self, text: str) -> None:
        """Print above the status line."""
        self._activity.say(text)

    def work(self) -> int:
        """Try motions until one is accepted, or there is reason to give up."""
        task, options = Task(self), read_json(Path(self._manifest)) if self._manifest else {}
        self._activity.begin("preparing the run")
        self._training = training = Training(
            self._run, self._settings, options, task.teacher, task.reference, self._learner, self.say
        )
        progress, history = Progress(self, training.folder.path), training.course.history
        first = training.folder.trial_count + 1  # above 1 when resuming, perhaps with another load

        def play(attempt: Attempt, number: int) -> Trial:
            progress.playing(history, attempt)
            self._under_way, readings = attempt, None
            while readings is None:  # a trial stopped before its first sample has tried nothing
                self._once_ready(
                    training.folder, f"playing trial {number} of at most {self._settings.trials}"
                )
                if number == first and history and not self._backend.simulated:
                    now = self._backend.weigh(WEIGHING_SAMPLES)
                    require_same_weight(self.robot, history[0][0].readings, now)
                readings, ending = self._backend.play(attempt.motion, str(number))
            self._activity.begin(f"learning from trial {number}")
            return Trial(attempt, readings, ending, self._backend.backed_out_s)

        def stand() -> Readings:
            readings = None
            while readings is None:
                self._once_ready(training.folder, "weighing the robot")
                if not self._backend.simulated:
                    return self._backend.weigh(WEIGHING_SAMPLES)
                readings = self._backend.play(standing(self.robot), STANDING)[0]
            return readings.part(slice(-WEIGHING_SAMPLES, None))

        return 0 if training.run(play, stand, self._rehearse, lambda: progress.judged(history)) else 1

    def _once_ready(self, run: RunWriter, step: str) -> None:
        """Begin `step` when the robot is ready, which may take its operator any time."""
        self._activity.begin("waiting for the robot")
        self._require_same_robot(run)
        self._backend.prepare()
        self._activity.begin(step)

    def _require_same_robot(self, run: RunWriter) -> None:
        """All of a run's trials must be of one robot with one calibration."""
        self._backend.connect()
        if self._settings.method == "paper":  # a coach that was started by hand has had no options checked
            require_suitable(self.robot, self._backend.simulated)
        if self._backend.simulated:
            return
        run.record_link(link_of(self._backend.values))
        if difference := other_link(run, self._backend.values):
            raise InputError(f"{run.path} was begun {difference}; go back to that, or start a new run")

    def _rehearse(self, motion: Motion, weighed: Specimen) -> int:
        from imitation_ros.sim.replays import rehearse  # a physical robot's run never loads the simulator

        self._activity.begin("replaying on flawed specimens")
        return rehearse(self.robot, self._settings.flawed, motion, weighed)

    def close(self) -> None:
        """Stop the robot, which may be on another machine, and then report on the run however it ended."""
        self._backend.leave()
        if not self._training:
            self._activity.close()
            return
        self._activity.begin("writing the report")
        # A simulated trial that was cut short is played again on resuming, to the same end.
        if self._under_way and not self._backend.simulated and (readings := self._backend.take_readings()):
            ending = State.FALLEN if self._backend.state == State.FALLEN else State.DISARMED
            self._training.keep_cut_short(
                Trial(self._under_way, readings, ending, self._backend.backed_out_s)
            )
        report = report_or_folder(self._training.folder.path, self.say)
        self._activity.close()
        self.say(f"Open {report}")

"""Learning without ROS, for benchmarks that vary what the nodes do not expose or need many runs."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from clips import Case, capture

from imitation_ros.balance.reference import make_reference
from imitation_ros.imitation.actions import ActionSpace
from imitation_ros.imitation.coach import CoachSettings, Judged
from imitation_ros.imitation.course import Course, LocalLearner
from imitation_ros.imitation.experience import LearnerSettings
from imitation_ros.imitation.measurement import Measurement
from imitation_ros.imitation.planner import PlannerSettings
from imitation_ros.imitation.teacher import Teacher
from imitation_ros.imitation.trial import Attempt, Trial
from imitation_ros.imitation.verdict import judge
from imitation_ros.mocap.clip import load_motion
from imitation_ros.retarget.reach import Reach
from imitation_ros.retarget.retargeters import retarget
from imitation_ros.robot.description import load_robot
from imitation_ros.robot.kinematics import Kinematics
from imitation_ros.robot.payloads import parse_payloads
from imitation_ros.sim.simulator import Simulator, trial_seed
from imitation_ros.sim.world import Variation


def teacher_of(case: Case) -> Teacher:
    """The teacher of one of `clips.CASES`."""
    return Teacher.of(load_motion(capture(case.file), case.start, case.end))


@dataclass(frozen=True)
class Method:
    """The settings of the three learning nodes."""

    coach: CoachSettings = field(default_factory=CoachSettings)
    learner: LearnerSettings = field(default_factory=LearnerSettings)
    planner: PlannerSettings = field(default_factory=PlannerSettings)


class Task:
    """A teacher, its reference and action space, and a simulated robot to try motions on."""

    def __init__(
        self, case: Case, prior: str = "balanced", retargeter: str = "gpcca", robot: str = "hoap2"
    ) -> None:
        self.robot, self.prior = load_robot(robot), prior
        self.kinematics = Kinematics(self.robot)
        teacher = teacher_of(case)
        self.teacher = human = teacher.motion
        angles = retarget(self.robot, human.points, human.rate, retargeter).angles
        self.reference = make_reference(self.kinematics, human, angles, prior)
        self.reach = Reach(self.kinematics, human)
        self.space = ActionSpace.through(self.reference, human.times, teacher.latent)
        self._payloads, self.specimen = parse_payloads(self.robot, case.payload), 0
        self.simulator = Simulator(self.robot, self._payloads)

    def use_specimen(self, specimen: int) -> None:
        """Make all further trials on the robot with these flaws."""
        self.simulator.device.close()
        self.simulator = Simulator(self.robot, self._payloads, Variation(specimen=specimen))
        self.specimen = specimen

    def execute(self, attempt: Attempt, seed: int, number: int) -> Trial:
        """One counted trial."""
        readings = self.simulator.run(attempt.motion, trial_seed(seed, str(number)))
        return Trial(attempt, readings, self.simulator.loop.state, self.simulator.loop.backed_out_s)

    def play(self, attempt: Attempt, seed: int, number: int) -> Judged:
        """`execute`, and the verdict."""
        trial = self.execute(attempt, seed, number)
        return trial, judge(Measurement(self.kinematics, trial), self.teacher, self.reach)

    def course(self, method: Method, seed: int) -> Course:
        """A run that has made no trial yet."""
        model, planner = (
            replace(method.learner, seed=seed),
            replace(method.planner, seed=seed, prior=self.prior),
        )
        learner = LocalLearner(self.robot, self.space, model, planner)
        return Course(self.robot, self.teacher, self.reference, learner, method.coach, bool(self.specimen))

    def learn(self, method: Method, seed: int) -> Iterator[Judged]:
        """The trials of one run."""
        return self.course(method, seed).run(lambda attempt, number: self.execute(attempt, seed, number))

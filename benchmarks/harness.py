"""Learning without ROS, for benchmarks that vary what the nodes do not expose or need many runs."""

from clips import Case, capture

from imitation_ros.balance.reference import make_reference
from imitation_ros.imitation.actions import ActionSpace
from imitation_ros.imitation.coach import Judged
from imitation_ros.imitation.measurement import Measurement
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


def teacher_of(case: Case) -> Teacher:
    """The teacher of one of `clips.CASES`."""
    return Teacher.of(load_motion(capture(case.file), case.start, case.end))


class Task:
    """A teacher, its reference and action space, and a simulated robot to try motions on."""

    def __init__(self, case: Case, robot: str = "hoap2") -> None:
        self.robot = load_robot(robot)
        self.kinematics = Kinematics(self.robot)
        teacher = teacher_of(case)
        self.teacher = human = teacher.motion
        angles = retarget(self.robot, human.points, human.rate).angles
        self.reference = make_reference(self.kinematics, human, angles, "balanced")
        self.reach = Reach(self.kinematics, human)
        self.space = ActionSpace.through(self.reference, human.times, teacher.latent)
        self.simulator = Simulator(self.robot, parse_payloads(self.robot, case.payload))

    def execute(self, attempt: Attempt, seed: int, number: int) -> Trial:
        """One counted trial."""
        readings = self.simulator.run(attempt.motion, trial_seed(seed, str(number)))
        return Trial(attempt, readings, self.simulator.loop.state, self.simulator.loop.backed_out_s)

    def play(self, attempt: Attempt, seed: int, number: int) -> Judged:
        """`execute`, and the verdict."""
        trial = self.execute(attempt, seed, number)
        return trial, judge(Measurement(self.kinematics, trial), self.teacher, self.reach)

"""The teacher and the reference, which the coach, the planner and the forward model wait for."""

from imitation_ros.imitation.actions import ActionSpace
from imitation_ros.imitation.paper.latent import Latent
from imitation_ros.imitation.reference import Reference
from imitation_ros.imitation.teacher import Teacher
from imitation_ros.nodes.messages import Inbox
from imitation_ros.nodes.process import StackNode
from imitation_ros.robot.humanoid import Robot
from imitation_ros.robot.kinematics import Kinematics


class Task:
    """The teacher, its reference, and the action space that the two span."""

    def __init__(self, node: StackNode) -> None:
        """Runs `node` until they have come."""
        teacher, reference = Inbox(node, "teacher/motion"), Inbox(node, "reference/motion")
        self.teacher = Teacher.from_arrays(teacher.receive())
        self.reference = Reference.from_arrays(reference.receive())
        self.space = ActionSpace.through(
            self.reference.trajectory, self.teacher.motion.times, self.teacher.latent
        )

    def paper_latent(self, robot: Robot) -> Latent:
        """What takes the place of the action space in the paper's method."""
        return Latent(Kinematics(robot), self.reference.trajectory, self.teacher.latent.shape[1])

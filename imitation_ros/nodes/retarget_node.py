"""Turns the teacher into the robot's reference motion."""

from dataclasses import dataclass

from std_msgs.msg import Float64MultiArray

from imitation_ros.balance.reference import make_reference
from imitation_ros.imitation.reference import Reference
from imitation_ros.imitation.teacher import Teacher
from imitation_ros.nodes.messages import LATCHED, Inbox, to_bundle
from imitation_ros.nodes.process import StackNode, run_node
from imitation_ros.retarget.retargeters import retarget
from imitation_ros.robot.description import DEFAULT_ROBOT, load_robot
from imitation_ros.robot.kinematics import Kinematics


@dataclass(frozen=True)
class RetargetSettings:
    """Parameters of the retarget node."""

    robot: str = DEFAULT_ROBOT
    retargeter: str = "gpcca"
    model: str = ""
    prior: str = "balanced"


class RetargetNode(StackNode):
    """The retargeter, then the constraint solver. Publishes once, latched."""

    def __init__(self) -> None:
        super().__init__("retarget")
        self._settings = self.settings(RetargetSettings)
        self._teacher = Inbox(self, "teacher/motion")
        self._reference = self.create_publisher(Float64MultiArray, "reference/motion", LATCHED)

    def work(self) -> int:
        """Wait for the teacher, and publish its reference."""
        settings, robot = self._settings, load_robot(self._settings.robot)
        human = Teacher.from_arrays(self.receive(self._teacher)).motion
        postures = retarget(robot, human.points, human.rate, settings.retargeter, settings.model)
        for note in postures.notes:
            print(note)
        trajectory = make_reference(Kinematics(robot), human, postures.angles, settings.prior)
        self._reference.publish(
            to_bundle(Reference(trajectory, postures.certainty, postures.latent_spaces).to_arrays())
        )
        return super().work()


def main() -> None:
    """Run the node."""
    run_node(RetargetNode)


if __name__ == "__main__":
    main()

"""Turns the teacher into the robot's reference motion."""

from std_msgs.msg import Float64MultiArray

from imitation_ros.imitation.teacher import Teacher
from imitation_ros.nodes.messages import LATCHED, Inbox, to_bundle
from imitation_ros.nodes.process import StackNode, run_node
from imitation_ros.runs.setup import ReferenceSettings, load_reference


class RetargetNode(StackNode):
    """The retargeter, then the constraint solver. Publishes once, latched."""

    def __init__(self) -> None:
        super().__init__("retarget")
        self._settings = self.settings(ReferenceSettings)
        self._teacher = Inbox(self, "teacher/motion")
        self._reference = self.create_publisher(Float64MultiArray, "reference/motion", LATCHED)

    def work(self) -> int:
        """Wait for the teacher, and publish its reference."""
        reference = load_reference(self._settings, Teacher.from_arrays(self.receive(self._teacher)), self.say)
        self._reference.publish(to_bundle(reference.to_arrays()))
        return super().work()


def main() -> None:
    """Run the node."""
    run_node(RetargetNode)


if __name__ == "__main__":
    main()

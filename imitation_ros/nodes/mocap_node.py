"""Reads a window of a clip, and publishes the teacher."""

from std_msgs.msg import Float64MultiArray

from imitation_ros.mocap.clip import ClipOptions
from imitation_ros.nodes.messages import LATCHED, to_bundle
from imitation_ros.nodes.process import StackNode, run_node
from imitation_ros.runs.setup import TeacherSettings, load_teacher


class MocapNode(StackNode):
    """Publishes once, latched."""

    def __init__(self) -> None:
        super().__init__("mocap")
        teacher = load_teacher(self.settings(TeacherSettings), self.settings(ClipOptions), self.say)
        self.create_publisher(Float64MultiArray, "teacher/motion", LATCHED).publish(
            to_bundle(teacher.to_arrays())
        )


def main() -> None:
    """Run the node."""
    run_node(MocapNode)


if __name__ == "__main__":
    main()

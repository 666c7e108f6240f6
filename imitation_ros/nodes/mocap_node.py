"""Reads a window of a clip, and publishes the teacher."""

from dataclasses import dataclass

from std_msgs.msg import Float64MultiArray

from imitation_ros.imitation.teacher import Teacher
from imitation_ros.mocap.clip import ClipOptions, about, load_motion
from imitation_ros.nodes.messages import LATCHED, to_bundle
from imitation_ros.nodes.process import StackNode, run_node


@dataclass(frozen=True)
class MocapSettings:
    """Parameters of the mocap node, beside `ClipOptions`. A negative `start` or `end` is the clip's own."""

    clip: str = ""
    start: float = -1.0
    end: float = -1.0
    latent_dimensions: int = 4


class MocapNode(StackNode):
    """Publishes once, latched."""

    def __init__(self) -> None:
        super().__init__("mocap")
        settings, options = self.settings(MocapSettings), self.settings(ClipOptions)
        start, end = (seconds if seconds >= 0 else None for seconds in (settings.start, settings.end))
        motion = load_motion(settings.clip, start, end, options)
        with about(settings.clip):
            teacher = Teacher.of(motion, settings.latent_dimensions)
        self.create_publisher(Float64MultiArray, "teacher/motion", LATCHED).publish(
            to_bundle(teacher.to_arrays())
        )


def main() -> None:
    """Run the node."""
    run_node(MocapNode)


if __name__ == "__main__":
    main()

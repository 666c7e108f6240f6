"""Plays one stored motion on either backend, and says how it went."""

import math
from dataclasses import dataclass
from pathlib import Path

from nav_msgs.msg import Odometry

from imitation_ros.errors import ImitationError
from imitation_ros.nodes.backend import RobotSettings
from imitation_ros.nodes.backend_client import BackendClient
from imitation_ros.nodes.messages import SAMPLES, from_stamp
from imitation_ros.nodes.process import StackNode, run_node
from imitation_ros.playback.source import load_playable
from imitation_ros.robot.description import load_robot


@dataclass(frozen=True)
class PlayerSettings:
    """Parameters of the player node."""

    source: str = ""


class PlayerNode(StackNode):
    """Exits with 0 if the robot stayed up to the end."""

    leads = True

    def __init__(self) -> None:
        super().__init__("player")
        robot = load_robot(self.settings(RobotSettings).robot)
        self._motion, too_fast = load_playable(Path(self.settings(PlayerSettings).source), robot)
        if too_fast:
            print(f"{too_fast} rows are too fast for the servos; their speed is limited")
        self._places: dict[int, tuple[float, float]] = {}
        self.create_subscription(Odometry, "odom", self._on_odometry, SAMPLES)
        self._backend = BackendClient(self, robot)

    def _on_odometry(self, message: Odometry) -> None:
        position = message.pose.pose.position
        self._places[from_stamp(message.header.stamp)] = position.x, position.y

    def work(self) -> int:
        """Play the motion once."""
        self._backend.prepare()
        self.wait_for(lambda: self._places, "the robot's position", 60.0)
        print(f"playing {self._motion.duration:.1f} s")
        readings, ending = self._backend.play(self._motion, "play")
        if ending != "done":
            reason = self._backend.values["reason"]
            what = "fell" if ending == "fallen" else "was stopped"
            when = f"after {readings.times[-1]:.1f} s" if readings else "before the motion began"
            raise ImitationError(f"the robot {what} {when}{f': {reason}' if reason else ''}")
        first, last = (int(self._backend.values[key]) for key in ("first_stamp", "last_stamp"))
        self.wait_for(lambda: max(self._places) >= last, "the robot's position", 60.0)
        start = self._places[min(stamp for stamp in self._places if stamp >= first)]
        print(f"the robot stayed up, and covered {math.dist(start, self._places[max(self._places)]):.2f} m")
        return 0


def main() -> None:
    """Run the node."""
    run_node(PlayerNode)


if __name__ == "__main__":
    main()

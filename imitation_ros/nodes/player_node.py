"""Plays one stored motion on either backend, and says how it went."""

import json
import math
import time
from pathlib import Path

from nav_msgs.msg import Odometry

from imitation_ros.control.states import Cause, State
from imitation_ros.errors import ImitationError
from imitation_ros.hardware.hoap2.calibration import load_pulse_factors
from imitation_ros.imitation.recognition import WEIGHING_SAMPLES
from imitation_ros.nodes.backend_client import BackendClient
from imitation_ros.nodes.messages import SAMPLES, from_stamp
from imitation_ros.nodes.process import StackNode
from imitation_ros.robot.motion import Motion
from imitation_ros.runs.folder import RunFolder
from imitation_ros.runs.playback.load_check import LoadCheck, load_check
from imitation_ros.runs.playback.same_robot import require_same_link
from imitation_ros.runs.playback.source import read_source, require_safe, run_of, to_playable
from imitation_ros.text import about

_LINGER_S = 1.0


class PlayerNode(StackNode):
    """Exits with 0 if the robot stayed up to the end."""

    leads = True

    def __init__(self) -> None:
        super().__init__()
        self._source = Path(self.parameter("source", ""))
        self._calibration = self.parameter("calibration", "")  # for a vendor file, if the backend has none
        self._options = json.loads(self.parameter("options", "{}"))  # for the command that a refusal suggests
        self._content = read_source(self._source, self.robot)
        self._places: dict[int, tuple[float, float]] = {}
        self.create_subscription(Odometry, "odom", self._on_odometry, SAMPLES)
        self._backend = BackendClient(self, self.robot)

    def _on_odometry(self, message: Odometry) -> None:
        position = message.pose.pose.position
        self._places[from_stamp(message.header.stamp)] = position.x, position.y

    def _motion(self) -> Motion:
        """A vendor file's counts must reach the servos as they are, so the bridge's factors read them."""
        if "pulse_factors" in self._backend.values:
            pulse_factors = json.loads(self._backend.values["pulse_factors"])
        else:
            pulse_factors = load_pulse_factors(self.robot, self._calibration)
        with about(self._source):
            motion, too_fast = to_playable(self._content, self.robot, pulse_factors)
        if too_fast:
            self.say(f"{too_fast} rows are too fast for the servos; their speed is limited")
        return motion

    def _check_physical(self, run: RunFolder | None) -> LoadCheck | None:
        """Refuse what this robot may not play, even if the node was started by hand."""
        options = self._options | {"backend": self._backend.kind}
        require_safe(self._source, self._content, options)
        if run:
            require_same_link(run, self._backend.values, options)
        return load_check(run, self.say, options) if run else None

    def work(self) -> int:
        """Play the motion once."""
        backend, run = self._backend, run_of(self._source)
        backend.connect()
        motion = self._motion()
        load = None if backend.simulated else self._check_physical(run)
        if load and backend.state == State.DISARMED:
            load.before_arming(backend.weigh(WEIGHING_SAMPLES))

        backend.prepare()
        if load:
            load.in_stance(backend.weigh(WEIGHING_SAMPLES))
        self.wait_for(lambda: self._places, "the robot's position", 60.0)
        self.say(f"playing {motion.duration:.1f} s")
        readings, ending = backend.play(motion, "play")
        if ending != State.DONE:
            if not backend.simulated:  # the status ends with the backend, and others must first have read it
                time.sleep(_LINGER_S)
            reason = backend.values["reason"]
            what = "fell" if ending == State.FALLEN else "was stopped"
            when = f"after {readings.times[-1]:.1f} s" if readings else "before the motion began"
            raise ImitationError(f"the robot {what} {when}{f': {reason}' if reason else ''}")
        if math.isfinite(backend.backed_out_s):
            when = f"after {backend.backed_out_s:.1f} s"
            raise ImitationError(f"the robot gave up {when}: {Cause.BACKED_OUT.wording}")
        first, last = (int(self._backend.values[key]) for key in ("first_stamp", "last_stamp"))
        self.wait_for(lambda: max(self._places) >= last, "the robot's position", 60.0)
        start = self._places[min(stamp for stamp in self._places if stamp >= first)]
        distance = math.dist(start, self._places[max(self._places)])
        self.say(f"the robot stayed up, and covered {distance:.2f} m")
        return 0

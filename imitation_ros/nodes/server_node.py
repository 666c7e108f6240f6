"""Plays stored motions by name on request, one at a time, on a robot that stays armed between them."""

import json
import math
import re
import time
from dataclasses import dataclass
from functools import partial

from diagnostic_msgs.msg import DiagnosticStatus
from rclpy.publisher import Publisher
from std_msgs.msg import String
from std_srvs.srv import Trigger

from imitation_ros.control.states import AT_REST, Cause, State, describe
from imitation_ros.errors import ImitationError, InputError, unknown_name
from imitation_ros.imitation.recognition import WEIGHING_SAMPLES
from imitation_ros.nodes.backend_link import SILENCE_S, BackendLink, Order
from imitation_ros.nodes.messages import COMMANDS, HISTORY, LATCHED, NANOSECONDS, to_status
from imitation_ros.nodes.process import StackNode
from imitation_ros.nodes.sample_reader import RecentSamples
from imitation_ros.runs.folder import RunFolder
from imitation_ros.runs.playback.load_check import load_check
from imitation_ros.runs.playback.repertoire import require_servable
from imitation_ros.runs.playback.same_robot import require_same_link
from imitation_ros.runs.playback.source import to_playable

_PROGRESS_S = 0.1
_LONGEST_NAME = 100  # characters of a name that go into a service's name, or into a refusal
_LEVELS = {"aborted": DiagnosticStatus.ERROR} | dict.fromkeys(
    ("rejected", "unavailable"), DiagnosticStatus.WARN
)


@dataclass
class _Request:
    number: int
    name: str
    cancelled: bool = False


def service_names(names: list[str]) -> dict[str, str]:
    """For each motion, its name as ROS allows it. Where two would share one, only an exact name keeps it."""
    tokens = {name: "_".join(re.findall("[A-Za-z0-9]+", name))[:_LONGEST_NAME] for name in names}
    tokens = {name: "_" * token[0].isdigit() + token for name, token in tokens.items() if token}
    taken = list(tokens.values())
    return {name: token for name, token in tokens.items() if token == name or taken.count(token) == 1}


class ServerNode(StackNode):
    """A request is answered at once. Its motion then plays on, whatever becomes of the caller."""

    confines_itself = True

    def __init__(self) -> None:
        super().__init__()
        # Started by hand, it takes only the simulator unless it is told of another backend.
        self._options = json.loads(self.parameter("options", "{}")) | {
            "backend": self.parameter("backend", "sim")
        }
        self._runs = {
            name: RunFolder(path) for name, path in json.loads(self.parameter("motions", "{}")).items()
        }
        for run in self._runs.values():
            run.require_robot(self.robot)
            require_servable(run, self._options)
        self._orders = {
            name: Order(self.robot, to_playable(run.motion(), self.robot)[0])
            for name, run in self._runs.items()
        }
        physical = self._runs if self._options["backend"] != "sim" else {}
        self._loads = {name: load_check(run, self.say, self._options) for name, run in physical.items()}
        self._samples, self._backend = RecentSamples(self, WEIGHING_SAMPLES), BackendLink(self)
        self._cancel = self.create_client(Trigger, "cancel")
        self._requests, self._trial = 0, ""
        self._request: _Request | None = None
        self._shown: object = None
        self._results = self.create_publisher(DiagnosticStatus, "motions/result", HISTORY)
        self._status = self.create_publisher(DiagnosticStatus, "motions/status", LATCHED)

    def _offer(self) -> None:
        self.create_subscription(String, "motions/play", self._on_name, COMMANDS)
        for name, token in service_names(list(self._runs)).items():
            self.offer(f"motions/play/{token}", partial(self._ask_or_raise, name))
        self.offer("motions/cancel", self._on_cancel)
        self.offer("motions/list", lambda: json.dumps(list(self._runs), ensure_ascii=False))
        self.every(_PROGRESS_S, self._report)

    def _unavailable(self) -> str:
        """Why the robot can play nothing now, if it cannot."""
        if self._silent():
            return "the backend has gone silent"
        backend = self._backend
        if backend.state not in AT_REST:
            return describe(backend.state, backend.values["reason"])
        unweighed = any(self._loads.values()) and len(self._samples.newest()) < WEIGHING_SAMPLES
        return "the robot has yet to be weighed; ask again in a second" * unweighed

    def _silent(self) -> bool:
        self._samples.newest()
        return time.monotonic() > self._samples.heard_at + SILENCE_S

    def _require_playable(self, name: str) -> None:
        if name not in self._runs:  # only these are ever opened, so a name is never a path
            raise unknown_name("motion", name[:_LONGEST_NAME], self._runs)
        if self._request:
            raise InputError(f"request {self._request.number} is playing {self._request.name!r}")
        if reason := self._unavailable():
            raise InputError(reason)
        if not self._backend.simulated:
            require_same_link(self._runs[name], self._backend.values, self._options)
        if load := self._loads.get(name):
            load.in_stance(self._samples.readings(self._samples.stamps()[-WEIGHING_SAMPLES:]))

    def _ask(self, name: str) -> str:
        """Take a request. Returns why it is rejected, or nothing."""
        self._requests += 1
        request = _Request(self._requests, name)
        try:
            self._require_playable(name)
        except InputError as error:
            self._conclude(request, "rejected", str(error))
            return str(error)
        self._request = request
        return ""

    def _on_name(self, name: String) -> None:
        self._ask(name.data)

    def _ask_or_raise(self, name: str) -> str:
        if refusal := self._ask(name):
            raise InputError(refusal)
        return str(self._requests)

    def _on_cancel(self) -> str:
        if not self._request:
            raise InputError("no motion is playing")
        self._request.cancelled = True
        return str(self._request.number)

    def _conclude(self, request: _Request, outcome: str, reason: str) -> None:
        values = {"request": request.number, "name": request.name[: _LONGEST_NAME * 3], "reason": reason}
        self._publish(self._results, outcome, values)
        self.say(f"request {request.number}, {values['name']!r}: {outcome}{f' ({reason})' * bool(reason)}")

    def _publish(self, publisher: Publisher, word: str, values: dict[str, object]) -> None:
        publisher.publish(to_status(self.get_name(), word, values, _LEVELS.get(word, DiagnosticStatus.OK)))

    def _report(self) -> None:
        """Publish the status, if it has changed."""
        request, values = self._request, self._backend.values
        if request:
            first = int(values["first_stamp"]) if values["trial"] == self._trial else 0
            elapsed = (max(self._samples.newest(), default=0) - first) / NANOSECONDS if first else 0.0
            duration = self._orders[request.name].duration
            word = "canceling" if request.cancelled else "playing" if first else "starting"
            shown: dict[str, object] = {"request": request.number, "name": request.name}
            shown |= {"elapsed_s": round(max(elapsed, 0.0), 2), "duration_s": round(duration, 2)}
        else:
            shown = {"reason": self._unavailable()}
            word = "unavailable" if shown["reason"] else "idle"
        if (word, shown) != self._shown:
            self._shown = word, shown
            self._publish(self._status, word, shown)

    def _play(self, request: _Request) -> tuple[str, str]:
        """The outcome, and its reason. Raises ImitationError if the backend refuses or does not answer."""
        backend, self._trial = self._backend, self._backend.unique(f"request {request.number}")

        def over() -> bool:
            return bool(backend.values["ending"]) or time.monotonic() > self._samples.heard_at + SILENCE_S

        if not backend.start(self._orders[request.name], self._trial):
            return "aborted", describe(backend.state, backend.values["reason"])
        self.spin_until(lambda: over() or int(backend.values["first_stamp"]) or request.cancelled)
        self._report()
        self.spin_until(lambda: over() or request.cancelled)
        if not over():
            self._cancel.call_async(Trigger.Request())
        self.spin_until(over)
        if backend.values["ending"] != State.DONE:
            return "aborted", self._unavailable() or describe(backend.values["ending"], "")
        if backend.cancelled:
            return "canceled", ""
        if math.isfinite(backend.backed_out_s):
            return "aborted", Cause.BACKED_OUT.wording
        return "succeeded", ""

    def work(self) -> int:
        """Serve until told to end."""
        self._backend.connect()
        self.wait_for(self._cancel.service_is_ready, "the backend", SILENCE_S)
        self._offer()
        self.say(f"Serving {', '.join(self._runs)} in the namespace {self.get_namespace()}")
        if self._backend.state not in AT_REST:
            self.say(f"Waiting for the operator: {self._unavailable()}. `imitate arm` lets it move.")
        while True:
            while not (request := self._request):
                self.spin_once()
            try:
                outcome = self._play(request)
            except ImitationError as error:
                outcome = "aborted", str(error)
            self._request = None
            self._report()
            self._conclude(request, *outcome)

    def close(self) -> None:
        """A bridge that has no commander left brings its robot to a stance, and disarms."""
        self._backend.leave()

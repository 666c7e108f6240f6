"""A client of the motion switcher, the service that starts and ends the robot's built-in controller."""

import json
import time

from imitation_ros.hardware.unitree import idl
from imitation_ros.hardware.unitree.network import REQUESTS, RESPONSES, Network, take

CHECK, RELEASE = 1001, 1003
_DEPTH = 16  # the responses to other clients come on the same topic


class Switcher:
    """No method waits.

    Attributes:
        controller: The name of the built-in controller that runs, or nothing. None until an answer has come.
    """

    def __init__(self, network: Network) -> None:
        self._requests, self._responses = network.writer(REQUESTS), network.reader(RESPONSES, _DEPTH)
        self.controller: str | None = None
        self.forget()

    @property
    def present(self) -> bool:
        """Whether the robot has the service. Simulators do not."""
        return bool(self._responses.get_matched_publications())

    def forget(self) -> None:
        """Count only the answers to requests from now on."""
        self.controller, self._first_id = None, time.monotonic_ns()
        self._last_id = self._first_id

    def request(self, api: int) -> None:
        """Send `CHECK`, which `listen` takes the answer to, or `RELEASE`."""
        self._last_id += 1
        header = idl.RequestHeader(
            idl.Identity(self._last_id, api), idl.Lease(0), idl.RequestPolicy(0, False)
        )
        self._requests.write(idl.Request(header, "{}"))

    def listen(self) -> None:
        """Take the answers. One that reports an error, or cannot be read, counts as none."""
        for response in take(self._responses, _DEPTH):
            identity, code = response.header.identity, response.header.status.code
            if self._first_id < identity.id <= self._last_id and identity.api_id == CHECK and not code:
                try:
                    self.controller = str(json.loads(response.data)["name"])
                except (ValueError, KeyError, TypeError):
                    continue

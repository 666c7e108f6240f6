"""The life of one node process: start-up, parameters, waiting, and how it ends."""

import dataclasses
import gc
import os
import signal
import sys
import time
import traceback
import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, NoReturn, TypeVar

import rclpy
from rcl_interfaces.msg import ParameterDescriptor
from rclpy.exceptions import InvalidParameterTypeException
from rclpy.executors import ExternalShutdownException, SingleThreadedExecutor
from rclpy.node import Node
from rclpy.subscription import Subscription

from imitation_ros.arrays import Array
from imitation_ros.errors import CRASHED, INTERRUPTED, ImitationError, InputError
from imitation_ros.nodes.messages import Inbox

Settings = TypeVar("Settings")
_POLL_S = 0.1
_LEAVING_S = 10


class StackNode(Node):
    """A node with its own single-threaded executor, so that its main job can be written as a plain loop."""

    leads = False  # whether the run's outcome is this node's exit status; the others end quietly when told to

    def __init__(self, name: str, **options: Any) -> None:
        super().__init__(name, **options)
        self._spinner = SingleThreadedExecutor(context=self.context)
        self._spinner.add_node(self)

    def settings(self, kind: type[Settings]) -> Settings:
        """Declare a read-only parameter for each field of the dataclass `kind`, and return their values."""
        values = {}
        for field in dataclasses.fields(kind):  # type: ignore[arg-type]
            try:
                if not self.has_parameter(field.name):
                    self.declare_parameter(field.name, field.default, ParameterDescriptor(read_only=True))
            except InvalidParameterTypeException as error:
                raise InputError(f"{self.get_name()}: {error}") from error
            values[field.name] = self.get_parameter(field.name).value
        return kind(**values)

    def say(self, text: str) -> None:
        """Tell the user, through the node's logger for as long as ROS runs."""
        if self.context.ok():
            self.get_logger().info(text)
        else:
            with suppress(OSError):  # the terminal may have hung up
                print(text)

    def spin_once(self, timeout_s: float = _POLL_S) -> None:
        """Run at most one callback. Raises ExternalShutdownException once the process is told to end."""
        if not self.context.ok():
            raise ExternalShutdownException
        self._spinner.spin_once(timeout_s)

    def wait_for(
        self, condition: Callable[[], object], what: str = "", timeout_s: float = float("inf")
    ) -> None:
        """Run callbacks until `condition()` holds. Raises ImitationError naming `what` after `timeout_s`."""
        deadline = time.monotonic() + timeout_s
        while not condition():
            if time.monotonic() > deadline:
                raise ImitationError(f"waited {timeout_s:g} s in vain for {what}")
            self.spin_once(0.02)

    def receive(self, inbox: Inbox) -> dict[str, Array]:
        """Run callbacks until `inbox` holds a bundle, and return it."""
        while inbox.arrays is None:
            self.spin_once()
        return inbox.arrays

    def call(self, client: Any, timeout_s: float = float("inf")) -> Any:
        """Call a service whose request has no fields, and return its response."""
        self.wait_for(client.service_is_ready, f"the service {client.srv_name}", timeout_s)
        future = client.call_async(client.srv_type.Request())
        self.wait_for(future.done, f"an answer from {client.srv_name}", timeout_s)
        return future.result()

    def work(self) -> int:
        """The node's main job, and its exit status. By default it serves until told to end."""
        while True:
            self.spin_once()

    def close(self) -> None:
        """Called once, however `work` ended. ROS may be shut down by then."""


def take_waiting(subscription: Subscription) -> Iterator[tuple[Any, dict[str, int]]]:
    """The messages that have come, each with the middleware's stamps, without waking the executor."""
    with subscription.handle:
        while taken := subscription.handle.take_message(subscription.msg_type, False):
            yield taken


def request_realtime_priority() -> None:
    """Ready this process for deadlines of milliseconds, once it has started up.

    A full garbage collection would miss them, and so might waiting for a busy core. So every thread, the
    middleware's too, takes the lowest real-time priority, where the user may have that.
    """
    gc.freeze()
    with suppress(OSError, AttributeError):
        for thread in os.listdir("/proc/self/task"):
            os.sched_setscheduler(int(thread), os.SCHED_RR, os.sched_param(1))


def _status_of(step: Callable[[], int | None]) -> int:
    """Run `step`. The line that says why a process ends goes to standard error, not to the logger."""
    try:
        return step() or 0
    except (ImitationError, OSError) as error:
        print(f"imitate: {error}", file=sys.stderr)
        return error.exit_code if isinstance(error, ImitationError) else InputError.exit_code
    except KeyboardInterrupt:
        return INTERRUPTED
    except Exception:
        # Once ROS is shut down, any call into it raises: that is how a busy node learns of a signal.
        if not rclpy.ok():
            return INTERRUPTED
        traceback.print_exc()
        return CRASHED


def run_node(create: Callable[[], StackNode]) -> NoReturn:
    """Run a node as this process. An ImitationError becomes one line and its exit status."""
    # A signal can shut ROS down while the node is half built, and rclpy then fails to clear that half away.
    warnings.filterwarnings("ignore", "Failed to fini rosout publisher", RuntimeWarning)
    sys.unraisablehook = lambda fault: sys.__unraisablehook__(fault) if rclpy.ok() else None
    rclpy.init()
    nodes: list[StackNode] = []

    def work() -> int:
        nodes.append(create())
        return nodes[0].work()

    status = _status_of(work)
    for node in nodes:
        status = _status_of(node.close) or status
        signal.alarm(_LEAVING_S)  # Fast DDS can spin for ever on shared memory that a killed peer has left.
        with suppress(KeyboardInterrupt):
            node.destroy_node()
    with suppress(KeyboardInterrupt):
        rclpy.try_shutdown()
    sys.exit(0 if status == INTERRUPTED and not (nodes and nodes[0].leads) else status)

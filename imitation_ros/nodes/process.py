"""The base of every node: start-up, parameters, waiting, and the exit status."""

import dataclasses
import math
import os
import signal
import sys
import time
import traceback
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any, NoReturn, TypeVar

import rclpy
from rclpy.clock import Clock, ClockType
from rclpy.exceptions import InvalidParameterTypeException, InvalidParameterValueException
from rclpy.executors import ExternalShutdownException, SingleThreadedExecutor
from rclpy.node import Node
from rclpy.subscription import Subscription
from std_srvs.srv import Trigger

from imitation_ros.errors import CRASHED, INTERRUPTED, ImitationError, InputError
from imitation_ros.nodes.bringup.confinement import confined, peers_of_this_process
from imitation_ros.nodes.parameters import descriptor

if TYPE_CHECKING:
    from imitation_ros.robot.humanoid import Robot

T = TypeVar("T")
_POLL_S, _WAIT_POLL_S = 0.1, 0.02
_LEAVING_S = 10


class StackNode(Node):
    """A node with its own single-threaded executor, so that its main job can be written as a plain loop."""

    leads = False  # whether the run's outcome is this node's exit status; the others end quietly when told to
    confines_itself = False  # whether it keeps to this machine and its peers even if it is started by hand
    shared_memory = True  # whether DDS may then use it

    def __init__(self, name: str = "", **options: Any) -> None:
        """By default, the node of the module `sim_node` is named `sim`, and so on."""
        self.role = type(self).__module__.rpartition(".")[2].removesuffix("_node")  # remapping leaves this
        super().__init__(name or self.role, **options)
        self._spinner = SingleThreadedExecutor(context=self.context)
        self._spinner.add_node(self)

    @classmethod
    def prepare_process(cls) -> None:
        """Called before ROS starts in the node's own process."""
        if cls.confines_itself:
            os.environ.update(confined(peers_of_this_process(), cls.shared_memory))

    def parameter(self, name: str, default: T) -> T:
        """Declare a read-only parameter, and return its value. Raises InputError for a wrong one."""
        try:
            if not self.has_parameter(name):
                self.declare_parameter(name, default, descriptor(name, default))
        except (InvalidParameterTypeException, InvalidParameterValueException) as error:
            raise InputError(f"{self.get_name()}: {error}") from error
        return self.get_parameter(name).value

    def settings(self, kind: type[T]) -> T:
        """An instance of the dataclass `kind`, with a parameter for each field."""
        fields = dataclasses.fields(kind)  # type: ignore[arg-type]
        return kind(**{field.name: self.parameter(field.name, field.default) for field in fields})

    @cached_property
    def robot(self) -> "Robot":
        """The robot that the parameter `robot` names."""
        from imitation_ros.robot.description import DEFAULT_ROBOT, load_robot  # `imitate stop` starts sooner

        return load_robot(self.parameter("robot", DEFAULT_ROBOT))

    def say(self, text: str) -> None:
        """Tell the user, through the node's logger for as long as ROS runs."""
        if self.context.ok():
            self.get_logger().info(text)
        else:
            with suppress(OSError):  # the terminal may have hung up
                print(text)

    def every(self, seconds: float, callback: Callable[[], None]) -> None:
        """Call back by this machine's clock, since with `use_sim_time` ROS time may stand still."""
        self.create_timer(seconds, callback, clock=Clock(clock_type=ClockType.STEADY_TIME))

    def offer(self, service: str, action: Callable[[], str | None]) -> None:
        """Serve a `Trigger`. Its message is what `action` returns, or the ImitationError that it raises."""

        def serve(_: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
            try:
                response.message, response.success = action() or "", True
            except ImitationError as error:
                response.message = str(error)
            return response

        self.create_service(Trigger, service, serve)

    def spin_once(self, timeout_s: float = _POLL_S) -> None:
        """Run at most one callback. Raises ExternalShutdownException once the process is told to end."""
        if not self.context.ok():
            raise ExternalShutdownException
        self._spinner.spin_once(timeout_s)

    def spin_until(self, condition: Callable[[], object], timeout_s: float = math.inf) -> bool:
        """Run callbacks until `condition()` holds or the time is up. Returns whether it holds."""
        deadline = time.monotonic() + timeout_s
        while not (holds := bool(condition())) and time.monotonic() <= deadline:
            self.spin_once(_WAIT_POLL_S)
        return holds

    def wait_for(self, condition: Callable[[], object], what: str, timeout_s: float) -> None:
        """Like `spin_until`, but raises ImitationError naming `what` if the time runs out."""
        if not self.spin_until(condition, timeout_s):
            raise ImitationError(f"waited {timeout_s:g} s in vain for {what}")

    def published_type(self, topic: str) -> str:
        """The name of the type that `topic` has, once there is a publisher."""
        while not (publishers := self.get_publishers_info_by_topic(topic)):
            self.spin_once()
        return publishers[0].topic_type

    def call(self, client: Any, timeout_s: float = math.inf) -> Any:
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


def deliver_waiting(*subscriptions: Subscription) -> None:
    """Call each one's callback with every message that has come, without waking the executor."""
    for subscription in subscriptions:
        with subscription.handle:
            while taken := subscription.handle.take_message(subscription.msg_type, False):
                subscription.callback(taken[0])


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

"""The emulator, the backends and `imitate` as processes, and a node in this process that talks to them."""

import csv
import os
import secrets
import subprocess
import sys
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from unittest.mock import patch

import rclpy
from diagnostic_msgs.msg import DiagnosticStatus
from std_srvs.srv import Trigger

from imitation_ros.nodes.bringup.confinement import confined
from imitation_ros.nodes.messages import LATCHED, status_values
from imitation_ros.nodes.process import StackNode

IMITATE = [sys.executable, "-c", "import sys; from imitation_ros.cli import main; sys.exit(main())"]
PATIENCE_S = 90
ROBOT_HOST, OTHER_ROBOT_HOST, WORKSTATION = "192.0.2.10", "192.0.2.11", "192.0.2.20"
STAND_IN = f"""#!{sys.executable} -S
import json, signal, sys
files = [open(name).read() for flag, name in zip(sys.argv, sys.argv[1:]) if flag == "--params-file"]
with open(sys.argv[0] + ".json", "w") as notes:
    json.dump([sys.argv[1:], files], notes)
signal.signal(signal.SIGINT, lambda *_: sys.exit())
"""


def new_namespace():
    return f"/test_{secrets.token_hex(4)}"


@contextmanager
def started(*command, stdin=subprocess.DEVNULL, **options):
    """A process whose output, errors included, is on `stdout`. It is ended on leaving."""
    with subprocess.Popen(
        list(map(str, command)),
        stdin=stdin,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        **options,
    ) as process:
        try:
            yield process
        finally:
            process.terminate()
            with suppress(subprocess.TimeoutExpired):
                process.wait(20)
            process.kill()


def imitate(*arguments, on=(), timeout=PATIENCE_S):
    command = [*on, *IMITATE, *map(str, arguments)]
    return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=timeout)


def write_stand_ins(prefix, *programs, stay=False):
    """Put other packages' programs into an install `prefix`. They only note how they were started.

    Unless they `stay`, they end at once, as when a window is closed.
    """
    (index := prefix / "share/ament_index/resource_index/packages").mkdir(parents=True)
    for program in programs:
        (index / program).touch()
        (path := prefix / "lib" / program / program).parent.mkdir(parents=True)
        path.write_text(STAND_IN + "signal.pause()" * stay)
        path.chmod(0o755)


def read_until(process, *texts):
    """The first line that has any of `texts`."""
    lines = []
    for line in process.stdout:
        lines.append(line)
        if any(text in line for text in texts):
            return line
    raise AssertionError(f"it ended without saying any of {texts}:\n{''.join(lines)}")


def favour(process):
    """Let an emulator run before other processes, where that is allowed. A robot is never short of a core."""
    with suppress(PermissionError):
        os.setpriority(os.PRIO_PROCESS, process.pid, -15)


@contextmanager
def emulator(*options, on=()):
    """Yields the process and its URL. Its clock waits for the bridge, so a busy machine fails no test."""
    with started(*on, *IMITATE, "emulate", "--patient", "--speed", "2", *options) as process:
        favour(process)
        yield process, read_until(process, "--port").split()[-1]


@contextmanager
def network():
    """Yields the command prefixes of new network namespaces at ROBOT_HOST, OTHER_ROBOT_HOST and WORKSTATION.

    One virtual switch joins them, and nothing else: each has its own shared memory too.
    """

    def enter(exits, *unshare):
        idle = "mount -t tmpfs none /dev/shm && ip link set lo up && echo up && exec sleep infinity"
        holder = exits.enter_context(started(*unshare, "--net", "--mount", "sh", "-c", idle))
        if (said := holder.stdout.readline()) != "up\n":
            raise PermissionError(f"cannot make a network namespace: {said}")
        flags = "--user", "--net", "--mount", "--preserve-credentials", f"--wd={Path.cwd()}"
        return holder.pid, ["nsenter", f"--target={holder.pid}", *flags]

    def run(machine, *commands):
        subprocess.run([*machine, "sh", "-c", " && ".join(f"ip {each}" for each in commands)], check=True)

    with ExitStack() as exits:
        _, workstation = enter(exits, "unshare", "--map-root-user")
        run(workstation, "link add switch up type bridge", f"address add {WORKSTATION}/24 dev switch")
        robots = []
        for address in (ROBOT_HOST, OTHER_ROBOT_HOST):
            pid, robot = enter(exits, *workstation, "unshare")
            run(workstation, f"link add to{pid} up master switch type veth peer name cable netns {pid}")
            run(robot, f"address add {address}/24 dev cable", "link set cable up")
            robots.append(robot)
        yield *robots, workstation


def backend(name, namespace, **parameters):
    settings = [word for key, value in parameters.items() for word in ("-p", f"{key}:={value}")]
    node = "imitation_ros.nodes.entry", f"{name}_node"
    return started(sys.executable, "-m", *node, "--ros-args", "-r", f"__ns:={namespace}", *settings)


def servo_writes(log):
    """The rows of an emulator's log that are whole."""
    rows = list(csv.reader(Path(log).read_text().split("\n")[1:-1]))
    return [list(map(int, row)) for row in rows]


class Person(StackNode):
    """Reads the status and calls the services, as an operator does."""

    def __init__(self, namespace, **options):
        context = rclpy.Context()
        # Our profile finds new nodes sooner. The range stays, in case this process has loaded another.
        with patch.dict(os.environ, confined([]), ROS_AUTOMATIC_DISCOVERY_RANGE="LOCALHOST"):
            rclpy.init(args=[], context=context, signal_handler_options=rclpy.SignalHandlerOptions.NO)
            name = f"person_{secrets.token_hex(2)}"
            super().__init__(name, namespace=namespace, context=context, **options)
        self.state, self.values = "", {}
        self._callers = {name: self.create_client(Trigger, name) for name in ("arm", "stop", "reset")}
        self.create_subscription(DiagnosticStatus, "status", self._on_status, LATCHED)

    def _on_status(self, status):
        self.state, self.values = status.message, status_values(status)

    def ask(self, service):
        return self.call(self._callers[service], PATIENCE_S)

    def until(self, condition):
        self.wait_for(condition, "the condition", PATIENCE_S)

    def make_ready(self):
        self.until(lambda: self.state)
        for service in ("stop", "reset", "arm"):
            response = self.ask(service)
            assert response.success, response.message
        self.until(lambda: self.state == "ready")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.destroy_node()
        rclpy.shutdown(context=self.context, uninstall_handlers=False)


@contextmanager
def controllers(*options):
    """Yields the process and the namespace of stand-ins for ros2_control's controllers."""
    namespace = new_namespace()
    with started(
        sys.executable, Path(__file__).with_name("fake_controllers.py"), namespace, *options
    ) as process:
        read_until(process, "serving")
        yield process, namespace


def children(process):
    """The node processes of an `imitate`, by node name."""
    pids = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
    return {Path(f"/proc/{pid}/comm").read_text().strip(): int(pid) for pid in pids}

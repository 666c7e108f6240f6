"""The launch files under upstream launch_ros, in a workspace that colcon has built."""

import json
import os
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

pytest.importorskip("rclpy")

from made_runs import make_run
from manual import LAUNCH, commands
from motion_client import MotionClient
from robot_processes import PATIENCE_S, Person, new_namespace, read_until, started, write_stand_ins
from visualization_msgs.msg import MarkerArray

from imitation_ros.mocap.example import write_example
from imitation_ros.nodes.bringup import mirror_graph, serve_graph, view_graph
from imitation_ros.runs.folder import RunFolder
from imitation_ros.runs.options import ALL_OPTIONS

ROOT = Path(__file__).resolve().parents[2]
UPSTREAM = ROOT.parent / "shared" / "ros2"
pytestmark = pytest.mark.skipif(not UPSTREAM.is_dir(), reason="needs upstream launch_ros in ../shared/ros2")
FOREIGN = "rviz2", "robot_state_publisher", "joint_state_publisher_gui"
OPTIONS = {
    "imitate": ALL_OPTIONS,
    "mirror": (mirror_graph.CLIP, *mirror_graph.MIRROR_OPTIONS),
    "serve": (serve_graph.FOLDER, *serve_graph.SERVE_OPTIONS),
    "view_robot": view_graph.VIEW_OPTIONS,
}
PARENT = """
from launch import LaunchDescription
from launch.actions import DeclareLaunchArgument, IncludeLaunchDescription, OpaqueFunction
from launch.substitutions import LaunchConfiguration

def generate_launch_description():
    passed = {{"use_sim_time": LaunchConfiguration("use_sim_time"), {name!r}: LaunchConfiguration("model")}}
    include = IncludeLaunchDescription({file!r}, launch_arguments=passed.items())
    own = [DeclareLaunchArgument("use_sim_time", default_value="false"), DeclareLaunchArgument("model")]
    return LaunchDescription([*own, OpaqueFunction(function=lambda context: [include])])
"""


class Workspace:
    def __init__(self, folder):
        self.folder, self.share = folder, folder / "install/imitation_ros/share/imitation_ros"
        source = folder / "src" / "imitation_ros"
        for name in ("imitation_ros", "config", "launch", "urdf", "resource"):
            shutil.copytree(ROOT / name, source / name)
        for name in ("setup.py", "setup.cfg", "package.xml"):
            shutil.copy(ROOT / name, source)
        subprocess.run([sys.executable, "-m", "colcon", "build"], cwd=folder, check=True)
        write_stand_ins(folder / "foreign", *FOREIGN, stay=True)
        self.env = os.environ | {
            "PYTHONPATH": os.pathsep.join([str(UPSTREAM), *filter(None, [os.environ.get("PYTHONPATH")])]),
            "AMENT_PREFIX_PATH": str(folder / "foreign"),
            "ROS_LOG_DIR": str(folder / "log"),
        }

    @contextmanager
    def python(self, *arguments):
        sourced = "sh", "-c", '. install/setup.sh && exec "$@"', "sh", sys.executable
        with started(*sourced, *arguments, cwd=self.folder, env=self.env, start_new_session=True) as process:
            try:
                yield process
            finally:  # launch leaves its nodes behind unless it ends by Ctrl-C
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)

    def launch(self, name, **arguments):
        words = (f"{key}:={value}" for key, value in arguments.items())
        return self.python(UPSTREAM / "ros2_launch.py", "imitation_ros", f"{name}.launch.py", *words)

    def finish(self, name, **arguments):
        with self.launch(name, **arguments) as launch:
            said = launch.communicate(timeout=3 * PATIENCE_S)[0]
        assert "Traceback" not in said, said
        return launch.returncode, said

    def started_with(self, program):
        return json.loads((self.folder / "foreign/lib" / program / f"{program}.json").read_text())


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("workspace"))
    write_example(workspace.folder / "wave.bvh", "wave")
    return workspace


@pytest.fixture(scope="module", autouse=True)
def mirrored(workspace):
    """Mirroring mostly waits for the clock, so it runs beside the other tests."""
    with ThreadPoolExecutor() as pool:
        yield pool.submit(workspace.finish, "mirror", clip="wave.bvh", end=2)


def test_the_manuals_launch_learns_a_clip_and_ends(workspace):
    (command,) = commands(LAUNCH)
    words = command.removeprefix("ros2 launch imitation_ros imitate.launch.py").split()
    arguments = dict(word.split(":=") for word in words)
    status, said = workspace.finish("imitate", **arguments)
    assert status == 0 and RunFolder(workspace.folder / arguments["out"]).summary["success"], said


def test_serve_lists_plays_cancels_and_plays_again_on_one_arming(workspace):
    for name in ("one_leg", "wave"):
        make_run(workspace.folder / "show" / name, ["planned"], example=name)
    namespace, robot = new_namespace(), []
    with workspace.launch("serve", folder="show", namespace=namespace), MotionClient(namespace) as client:
        client.listen("status", robot)
        client.until(lambda: robot and robot[-1]["word"] == "ready")
        assert client.names() == ["one_leg", "wave"]
        progress = client.progress(request := client.play("one_leg"), 3.0)
        assert client.call("motions/cancel").success and client.result(request)["word"] == "canceled"
        assert client.result(client.play("wave"))["word"] == "succeeded"
    assert progress["name"] == "one_leg" and float(progress["duration_s"]) > 5.4
    assert {status["word"] for status in robot} == {"ready", "running", "done"}


def test_view_robot_draws_the_robot_and_starts_the_viewers(workspace):
    """No package for this Python has ROS 2's viewers, so stand-ins note how they are started."""
    with workspace.launch("view_robot", robot="op3") as launch:
        namespace, heard = read_until(launch, "namespace: ").split()[-1], []
        with Person(namespace) as viewer:
            viewer.create_subscription(MarkerArray, "scene/status", heard.append, 1)
            viewer.until(lambda: heard)
        launch.send_signal(signal.SIGINT)
        assert launch.wait(PATIENCE_S) == 0
    assert heard[0].markers[0].text == "op3"
    assert all(f"__ns:={namespace}" in workspace.started_with(program)[0] for program in FOREIGN)
    assert workspace.started_with("rviz2")[0][:2] == ["-d", str(workspace.share / "config/imitate.rviz")]
    assert "r_sho_pitch" in workspace.started_with("robot_state_publisher")[1][-1]


@pytest.mark.parametrize("name", OPTIONS)
def test_a_misspelt_argument_is_refused_before_anything_starts(workspace, name):
    with workspace.launch(name, robto="op3") as launch:
        line = read_until(launch, "ERROR", "process started")
        assert "unknown launch argument 'robto'" in line and launch.wait(PATIENCE_S) == 1
    assert line.partition("valid names: ")[2].strip().split(", ") == [o.name for o in OPTIONS[name]]


@pytest.mark.parametrize(("name", "said"), [("robot", "process started"), ("robto", "argument 'robto'")])
def test_a_parent_may_have_arguments_of_its_own_but_not_misspell_ours(workspace, name, said):
    file = str(workspace.share / "launch/view_robot.launch.py")
    (workspace.share / "launch/parent.launch.py").write_text(PARENT.format(file=file, name=name))
    with workspace.launch("parent", model="op3", undeclared=1, namespace=new_namespace()) as launch:
        assert said in read_until(launch, "ERROR", "process started")


def test_each_launch_file_declares_every_option_of_its_command(workspace):
    script = (
        "import json, runpy, sys; "
        "described = (runpy.run_path(file)['generate_launch_description']() for file in sys.argv[1:]); "
        "print(json.dumps([[[a.name, a.description, a.default_value is not None] "
        "for a in each.get_launch_arguments()] for each in described]))"
    )
    with workspace.python("-c", script, *(workspace.share / f"launch/{n}.launch.py" for n in OPTIONS)) as run:
        declared = json.loads(read_until(run, "[[["))
    for arguments, options in zip(declared, OPTIONS.values(), strict=True):
        assert [name for name, *_ in arguments] == [option.name for option in options]
        assert all(description and has_default for _, description, has_default in arguments)


def test_mirror_follows_a_clip_and_ends(mirrored):
    status, said = mirrored.result()
    assert status == 0 and "following" in said and "the robot stayed up" in said, said

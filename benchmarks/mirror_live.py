"""Live mirroring with the general model: how well the simulated robot follows, and how soon it is told to.

    python benchmarks/mirror_live.py [in_step | by_the_clock]

Needs the clips below $MOCAP. The arm error is the mean angle over upper arms and forearms between the robot
and the person at the same instant, from the first frame on, with the heading taken out.
"when lit" leaves the blackout out. "ideal" is the error of a flawless, instant copy that holds through it.

in_step: no ROS, and a simulated clock, so the errors repeat. The time is processor time from a frame to its
command.
by_the_clock: this process is the capture system and `imitate mirror` runs beside it, on an idle machine.
The time runs from the call that publishes a frame until the mirror has published its command and then its
certainty, by the middleware's stamp. A frame that the mirror skipped waits for the next one's answer.
"stolen" is the share of the processors' time that a virtual machine's host took meanwhile.
"""

import os
import secrets
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
sys.path.append(str(Path(__file__).resolve().parents[1] / "test"))

import numpy as np
import rclpy
from clips import capture
from mirror_rig import ARMS, body_of, general_model, limb_errors, mirrored
from nav_msgs.msg import Odometry
from rclpy.serialization import serialize_message
from sensor_msgs.msg import JointState
from visualization_msgs.msg import MarkerArray

from imitation_ros.arrays import Array, resample
from imitation_ros.mocap.clip import load_motion
from imitation_ros.mocap.human import HumanMotion
from imitation_ros.mocap.stream import Stream, open_stream
from imitation_ros.nodes.messages import NANOSECONDS, SAMPLES, from_stamp, to_stamp
from imitation_ros.nodes.mirror_messages import MarkerWriter
from imitation_ros.nodes.process import StackNode
from imitation_ros.robot.description import load_robot
from imitation_ros.robot.kinematics import Kinematics

RUNS = [  # clip, window, share of the points dropped, and seconds of blackout in the middle
    (clip, window, *damage)
    for clip, window in (("13_29.amc", (4, 22)), ("143_35.bvh", (0.6, 4.3)))
    for damage in ((0.0, 0.0), (0.1, 0.0), (0.1, 1.0))
] + [("HDM_bd_05-01_01_120.c3d", (5, 14), 0.0, 0.0)]
AFTERWARDS_S = 5.0  # watched for a fall after the last frame


class Studio(StackNode):
    """Sends frames, and notes when each thing was published.

    A capture system has a machine of its own. So this one serialises its frames before it begins, and reads
    what it has heard once it has ended.
    """

    def __init__(self, namespace: str) -> None:
        super().__init__("studio", namespace=namespace)
        self.markers = self.create_publisher(MarkerArray, "markers", 1)
        self.sent: dict[int, int] = {}
        self.answers: list[tuple[int, int]] = []
        self.angles: dict[int, tuple[int, Array]] = {}
        self.roots: dict[int, list[float]] = {}
        self.create_subscription(JointState, "mirror/certainty", self._on_answer, SAMPLES)
        self.create_subscription(JointState, "joint_states", self._on_angles, SAMPLES)
        self.create_subscription(Odometry, "odom", self._on_root, SAMPLES)

    def _on_answer(self, message: JointState, info: dict[str, int]) -> None:
        self.answers.append((from_stamp(message.header.stamp), info["source_timestamp"]))

    def _on_angles(self, message: JointState, info: dict[str, int]) -> None:
        self.angles[from_stamp(message.header.stamp)] = info["source_timestamp"], np.array(message.position)

    def _on_root(self, message: Odometry, _: dict[str, int]) -> None:
        at, turn = message.pose.pose.position, message.pose.pose.orientation
        self.roots[from_stamp(message.header.stamp)] = [at.x, at.y, at.z, turn.x, turn.y, turn.z, turn.w]

    def play(self, stream: Stream, dark: Array) -> float:
        """Send the frames that are not `dark` by the clock, stamped with their numbers. Returns its start."""
        writer = MarkerWriter(stream.names)
        frames = {
            int(index): serialize_message(writer.write(stream.positions[index], to_stamp(int(index))))
            for index in np.flatnonzero(~dark)
        }
        self.wait_for(self.markers.get_subscription_count, "the mirror", 120)
        began = time.time() + 1
        for index, frame in frames.items():
            time.sleep(max(began + index / stream.rate - time.time(), 0))
            self.sent[index] = time.time_ns()
            self.markers.publish(frame)
        time.sleep(AFTERWARDS_S)
        for subscription in self.subscriptions:
            while taken := subscription.handle.take_message(subscription.msg_type, False):
                subscription.callback(*taken)
        return began


def damaged(clip: str, window: tuple[float, float], dropped: float) -> tuple[Stream, HumanMotion]:
    """The stream with a share of its points lost at random, and what the person really did."""
    stream = open_stream(capture(clip), *window)
    stream.positions[np.random.default_rng(0).random(stream.positions.shape[:2]) < dropped] = np.nan
    return stream, load_motion(capture(clip), *window)


def row(up: bool, shown: Array, human: Array, lit: Array, milliseconds: Array) -> str:
    """The measured columns, from both bodies' joint centres and which frames were outside the blackout."""
    errors = limb_errors(shown, human)
    ideal = limb_errors(human[np.maximum.accumulate(lit * np.arange(len(lit)))], human)
    median, worst = np.percentile(milliseconds, [50, 99], method="higher")
    return (
        f"{'yes' if up else 'NO':>4} {errors[:, ARMS].mean():6.1f} {errors[lit][:, ARMS].mean():9.1f}"
        f" {ideal[:, ARMS].mean():6.1f} {errors[:, -1].mean():6.1f} {median:10.1f} {worst:7.1f}"
    )


def processor_ticks() -> Array:
    """Linux's counts of the time that was stolen, and of all time."""
    ticks = np.array(Path("/proc/stat").read_text().split()[1:9], dtype=float)
    return np.array([ticks[-1], ticks.sum()])


def in_step(clip: str, window: tuple[float, float], dropped: float, blackout_s: float) -> str:
    """Without ROS, on a simulated clock."""
    stream, human = damaged(clip, window, dropped)
    result = mirrored(general_model(), stream, lambda time: abs(time - human.duration / 2) < blackout_s / 2)
    lit = np.abs(result.times - human.duration / 2) >= blackout_s / 2
    return row(not result.fallen, result.points, human.points[: len(lit)], lit, 1e3 * result.seconds[lit])


class Watched(NamedTuple):
    """The robot at `times` from the first frame, and the simulator's `pace` over real time meanwhile."""

    studio: Studio
    up: bool
    times: Array
    points: Array
    heights: Array
    pace: float


def through_nodes(stream: Stream, dark: Array, robot: str, *options: str) -> Watched:
    """Send the frames that are not `dark` to `imitate mirror` with these `options`."""
    studio = Studio(namespace := f"/benchmark_{secrets.token_hex(3)}")
    imitate = Path(sys.executable).with_name("imitate")
    command = [str(imitate), "mirror", "--robot", robot, "--namespace", namespace, "--topic", "markers"]
    with subprocess.Popen(
        [*command, *options], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as process:
        try:
            began = studio.play(stream, dark)
            up = process.poll() is None  # a fall ends the command
        finally:
            process.terminate()
    studio.destroy_node()
    kinematics, stamps = Kinematics(load_robot(robot)), sorted(studio.roots.keys() & studio.angles.keys())
    times = np.array([studio.angles[stamp][0] for stamp in stamps]) / NANOSECONDS - began
    bodies = [body_of(kinematics, studio.roots[stamp], studio.angles[stamp][1]) for stamp in stamps]
    pace = np.polyfit(times[times > 0], np.array(stamps)[times > 0] / NANOSECONDS, 1)[0]
    return Watched(studio, up, times, *map(np.array, zip(*bodies, strict=True)), pace)


def by_the_clock(clip: str, window: tuple[float, float], dropped: float, blackout_s: float) -> str:
    """Through the nodes."""
    stream, human = damaged(clip, window, dropped)
    dark = np.abs(np.arange(len(stream.positions)) / stream.rate - human.duration / 2) < blackout_s / 2
    studio, up, times, points, *_ = through_nodes(stream, dark, "hoap2")
    shown = resample(human.times, times, points)
    lit = np.abs(human.times - human.duration / 2) >= blackout_s / 2
    answered, heard = np.array(studio.answers).T
    frames, sent = np.array(list(studio.sent.items())).T
    latencies = (np.r_[heard, np.inf][np.searchsorted(answered, frames)] - sent) / 1e6
    return row(up, shown, human.points, lit, latencies)


if __name__ == "__main__":
    rclpy.init()
    for table in sys.argv[1:] or ("in_step", "by_the_clock"):
        print(f"\n{table}: degrees and ms; a 120 Hz frame is 8.3 ms; load average {os.getloadavg()[0]:.1f}")
        print("clip         dropped  blackout   up   arms  when lit  ideal  trunk  median ms  99% ms  stolen")
        for clip, window, dropped, blackout_s in RUNS:
            before = processor_ticks()
            measured = {"in_step": in_step, "by_the_clock": by_the_clock}[table](
                clip, window, dropped, blackout_s
            )
            stolen = np.divide(*processor_ticks() - before)
            print(
                f"{Path(clip).name[:12]:12} {dropped:7.0%} {blackout_s:9.0f} {measured} {stolen:7.1%}",
                flush=True,
            )

"""Live mirroring with the general model: how well the simulated robot follows, and how soon it is told to.

    python benchmarks/mirror_live.py [in_step | by_the_clock]

Needs the clips in ../shared. The arm error is the mean angle over upper arms and forearms between the robot
and the person at the same instant, from the first frame on, with the heading taken out.

in_step: no ROS, and a simulated clock, so the errors repeat. The time is processor time for one frame.
by_the_clock: this process is the capture system and `imitate mirror` runs beside it, on an idle machine.
The time runs from publishing a frame until the mirror has published its command, by the middleware's stamp.
A frame that the mirror skipped waits for the next one's answer.
"""

import os
import secrets
import subprocess
import sys
import time
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
sys.path.append(str(Path(__file__).resolve().parents[1] / "test"))

import numpy as np
import rclpy
from mirror_rig import ARMS, general_model, mirrored
from nav_msgs.msg import Odometry
from sensor_msgs.msg import JointState
from visualization_msgs.msg import MarkerArray

from imitation_ros.arrays import Array, resample
from imitation_ros.mirror.stream import Stream, open_stream
from imitation_ros.mocap.clip import load_motion
from imitation_ros.mocap.human import HumanMotion, limb_directions
from imitation_ros.nodes.messages import NANOSECONDS, SAMPLES, from_stamp, to_stamp
from imitation_ros.nodes.mirror_messages import MarkerWriter
from imitation_ros.nodes.process import StackNode
from imitation_ros.retarget.directions import angles_between, turned_toward
from imitation_ros.robot.description import load_robot
from imitation_ros.robot.kinematics import Kinematics

MOCAP = Path(__file__).resolve().parents[2] / "shared" / "mocap"
RUNS = [  # clip, window, share of the points dropped, and seconds of blackout in the middle
    (clip, window, *damage)
    for clip, window in (("cmu/13_29.amc", (4, 22)), ("cmu/143_35.bvh", (0.6, 4.3)))
    for damage in ((0.0, 0.0), (0.1, 0.0), (0.1, 1.0))
] + [("other/c3d/HDM_bd_05-01_01_120.c3d", (5, 14), 0.0, 0.0)]
AFTERWARDS_S = 4.0  # watched for a fall after the last frame


class Studio(StackNode):
    """Sends frames, and notes when each thing was heard."""

    def __init__(self, namespace: str) -> None:
        super().__init__("studio", namespace=namespace)
        self.markers = self.create_publisher(MarkerArray, "markers", 1)
        self.sent: list[int] = []
        self.answers: list[tuple[int, int]] = []
        self.angles: dict[int, tuple[int, Array]] = {}
        self.roots: dict[int, list[float]] = {}
        self.create_subscription(JointState, "mirror/certainty", self._on_answer, SAMPLES)
        self.create_subscription(JointState, "joint_states", self._on_angles, SAMPLES)
        self.create_subscription(Odometry, "odom", self._on_root, SAMPLES)

    def _on_answer(self, message: JointState, info: dict[str, int]) -> None:
        self.answers.append((from_stamp(message.header.stamp), info["source_timestamp"]))

    def _on_angles(self, message: JointState) -> None:
        self.angles[from_stamp(message.header.stamp)] = time.monotonic_ns(), np.array(message.position)

    def _on_root(self, message: Odometry) -> None:
        turn = message.pose.pose.orientation
        self.roots[from_stamp(message.header.stamp)] = [0, 0, 0, turn.x, turn.y, turn.z, turn.w]

    def listen_until(self, seconds: float) -> None:
        """Run callbacks until the monotonic clock reads `seconds`."""
        while (left := seconds - time.monotonic()) > 0:
            self.spin_once(left)

    def play(self, stream: Stream, dark: Array) -> float:
        """Send the frames that are not `dark` by the clock. Returns the time of the first."""
        writer = MarkerWriter(stream.names)
        self.wait_for(self.markers.get_subscription_count, "the mirror", 120)
        began = time.monotonic() + 1
        for index in np.flatnonzero(~dark):
            self.listen_until(began + index / stream.rate)
            self.sent.append(time.time_ns())
            self.markers.publish(writer.write(stream.positions[index], to_stamp(self.sent[-1])))
        self.listen_until(time.monotonic() + AFTERWARDS_S)
        return began


def damaged(clip: str, window: tuple[float, float], dropped: float) -> tuple[Stream, HumanMotion]:
    """The stream with a share of its points lost at random, and what the person really did."""
    stream = open_stream(MOCAP / clip, *window)
    stream.positions[np.random.default_rng(0).random(stream.positions.shape[:2]) < dropped] = np.nan
    return stream, load_motion(MOCAP / clip, *window)


def row(up: bool, errors: Array, lit: Array, milliseconds: Array) -> str:
    """The measured columns, from limb errors (frames, 9) and whether each frame was outside the blackout."""
    return (
        f"{'yes' if up else 'NO':>4} {errors[:, ARMS].mean():6.1f} {errors[lit][:, ARMS].mean():9.1f}"
        f" {errors[:, -1].mean():6.1f} {np.median(milliseconds):10.1f} {np.percentile(milliseconds, 99):7.1f}"
    )


def in_step(clip: str, window: tuple[float, float], dropped: float, blackout_s: float) -> str:
    """Without ROS, on a simulated clock."""
    stream, human = damaged(clip, window, dropped)
    result = mirrored(general_model(), stream, lambda time: abs(time - human.duration / 2) < blackout_s / 2)
    lit = np.abs(result.times - human.duration / 2) >= blackout_s / 2
    return row(
        not result.fallen, result.limb_errors(human.points[: len(lit)]), lit, 1e3 * result.seconds[lit]
    )


def by_the_clock(clip: str, window: tuple[float, float], dropped: float, blackout_s: float) -> str:
    """Through the nodes."""
    stream, human = damaged(clip, window, dropped)
    studio = Studio(namespace := f"/benchmark_{secrets.token_hex(3)}")
    imitate = Path(sys.executable).with_name("imitate")
    command = [str(imitate), "mirror", "--namespace", namespace, "--topic", "markers"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            times = np.arange(len(stream.positions)) / stream.rate
            began = studio.play(stream, np.abs(times - human.duration / 2) < blackout_s / 2)
            up = process.poll() is None  # a fall ends the command
        finally:
            process.terminate()
    studio.destroy_node()

    kinematics, times, points = Kinematics(load_robot()), [], []
    for stamp in sorted(studio.roots.keys() & studio.angles.keys()):
        heard, angles = studio.angles[stamp]
        kinematics.update(np.r_[studio.roots[stamp], angles])
        times.append(heard / NANOSECONDS - began)
        points.append(kinematics.points)
    wanted = limb_directions(human.points)
    shown = limb_directions(resample(human.times, np.array(times), np.array(points)))
    errors = np.degrees(angles_between(turned_toward(shown, wanted), wanted))
    lit = np.abs(human.times - human.duration / 2) >= blackout_s / 2
    answered, heard = np.array(studio.answers).T
    sent = np.array([stamp for stamp in studio.sent if stamp <= answered[-1]])
    latencies = (heard[np.searchsorted(answered, sent)] - sent) / 1e6
    return row(up, errors, lit, latencies)


if __name__ == "__main__":
    rclpy.init()
    for table in sys.argv[1:] or ("in_step", "by_the_clock"):
        print(f"\n{table}: degrees and ms; a 120 Hz frame is 8.3 ms; load average {os.getloadavg()[0]:.1f}")
        print("clip         dropped  blackout   up   arms  when lit  trunk  median ms  99% ms")
        for clip, window, dropped, blackout_s in RUNS:
            measured = {"in_step": in_step, "by_the_clock": by_the_clock}[table](
                clip, window, dropped, blackout_s
            )
            print(f"{Path(clip).name[:12]:12} {dropped:7.0%} {blackout_s:9.0f}", measured, flush=True)

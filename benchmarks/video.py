"""Learning from video: its speed and accuracy, hidden arms, and the latency of a live camera.

    python benchmarks/video.py reading VIDEO[=TRUTH.csv]...
    python benchmarks/video.py hidden VIDEO...
    python benchmarks/video.py live VIDEO...

reading: processor seconds for each second of video, to read it and for all of `imitate inspect`, with that
command's peak memory. A truth is a table in the layout of `inspect --points`. The error is the mean angle
over nine limbs, with one heading for the whole clip. "live" is that of the frames which a camera would send.
hidden: one arm is painted over for 1.2 s, at two times and on each side. The error is that of its two bones
against the fit of the untouched video. The interpolation is in the chest's axes, and is told the true gap.
live: `imitate mirror --camera VIDEO` runs beside this process, on an idle machine. The time runs from a
decoded picture until the mirror has published its command and then its certainty. A camera's delay is extra.
"""

import os
import secrets
import subprocess
import sys
import tempfile
import time
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
sys.path.append(str(Path(__file__).resolve().parents[1] / "test"))

import numpy as np
import rclpy
from sensor_msgs.msg import JointState
from video_rig import clip_error, covered, degrees_between, true_points, write_video

from imitation_ros.arrays import transposed, unit
from imitation_ros.mocap.clip import load_motion, open_clip
from imitation_ros.mocap.filters import bridged
from imitation_ros.mocap.video.decoding import pictures
from imitation_ros.mocap.video.live_body import LiveBody
from imitation_ros.nodes.messages import SAMPLES, from_stamp
from imitation_ros.nodes.process import StackNode
from imitation_ros.retarget.occlusion import with_hidden_limbs_filled
from imitation_ros.robot.directions import chest_rotation

IMITATE = str(Path(sys.executable).with_name("imitate"))
# A small process runs the command, since a child's peak memory begins at its parent's.
_USAGE = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], capture_output=True, check=True)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss)"""
MEASURED = sys.executable, "-c", _USAGE
ARMS, GAPS, GAP_S = ([4, 5, 6], [11, 12, 13]), (0.1, 0.55), 1.2  # gaps begin at these shares of the video
COVER = 0.026  # the radius of the discs, as a share of the picture's longer side


def reading(arguments: list[str]) -> None:
    """Speed, memory and accuracy."""
    print("video                    s  reading  command    MB  error  live")
    load_motion(arguments[0].partition("=")[0], 0, 0.3)  # imports, and the download
    for video, _, truth in (argument.partition("=") for argument in arguments):
        began = time.process_time()
        motion = load_motion(video)
        spent, seconds = time.process_time() - began, len(motion.points) / motion.rate
        whole, kilobytes = map(float, subprocess.check_output([*MEASURED, IMITATE, "inspect", video]).split())
        row = f"{Path(video).name:20} {seconds:5.1f} {spent / seconds:8.2f} {whole / seconds:8.2f}"
        row += f" {kilobytes / 1024:5.0f}"
        if truth:
            body = LiveBody()
            times, live = map(
                np.array, zip(*((t, body.see(t, p)) for t, p in pictures(Path(video))), strict=True)
            )
            for points, at in ((motion.points, motion.times), (live, times)):
                row += f" {clip_error(points, true_points(truth, at)):6.1f}"
        print(row, flush=True)


def _hidden_arm(video: Path, clip, arm: list[int], start: float, scratch: Path) -> list[float]:
    def painted():
        for seconds, picture in pictures(video):
            elbow, wrist = (
                max(picture.size) * clip.footage.pixels[round(seconds * clip.subject.rate), arm[1:]]
            )
            places = [elbow, (elbow + wrist) / 2, wrist] * (start <= seconds < start + GAP_S)
            yield seconds, covered(picture, places, COVER * max(picture.size))

    motion = load_motion(write_video(scratch / "covered.mp4", painted()))
    gap, chest = (motion.times >= start) & (motion.times < start + GAP_S), chest_rotation(motion.points)
    truth, fitted, filled = (
        np.diff(each.points[:, arm], axis=1)
        for each in (clip.window()[0], motion, with_hidden_limbs_filled(motion)[0])
    )
    interpolated = bridged(unit(fitted) @ chest, ~gap) @ transposed(chest)
    return [degrees_between(bones, truth)[gap].mean() for bones in (interpolated, fitted, filled)]


def hidden(videos: list[str]) -> None:
    """GPCCA against interpolation, and against the network's own guess."""
    print("video                interpolated  fitted  GPCCA")
    for video in map(Path, videos):
        clip = open_clip(video)
        starts = [share * clip.window()[0].duration for share in GAPS]
        with tempfile.TemporaryDirectory() as scratch:
            errors = [_hidden_arm(video, clip, arm, start, Path(scratch)) for arm in ARMS for start in starts]
        print("{:20} {:12.1f} {:7.1f} {:6.1f}".format(video.name, *np.mean(errors, axis=0)), flush=True)


def _latencies(video: str) -> list[float]:
    node, found = StackNode("listener", namespace=(namespace := f"/benchmark_{secrets.token_hex(3)}")), []

    def on_answer(message: JointState, info: dict[str, int]) -> None:
        found.append((info["source_timestamp"] - from_stamp(message.header.stamp)) / 1e6)

    node.create_subscription(JointState, "mirror/certainty", on_answer, SAMPLES)
    command = [IMITATE, "mirror", "--namespace", namespace, "--camera", video]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        node.spin_until(lambda: process.poll() is not None)
    node.destroy_node()
    return found


def live(videos: list[str]) -> None:
    """From a picture to its command."""
    rclpy.init()
    print(f"load average {os.getloadavg()[0]:.1f}\nvideo                answered  median ms  95% ms")
    for video in videos:
        milliseconds, count = _latencies(video), sum(1 for _ in pictures(Path(video)))
        median, high = np.percentile(milliseconds, [50, 95])
        print(
            f"{Path(video).name:20} {len(milliseconds) / count:8.0%} {median:10.0f} {high:7.0f}", flush=True
        )


if __name__ == "__main__":
    {"reading": reading, "hidden": hidden, "live": live}[sys.argv[1]](sys.argv[2:])

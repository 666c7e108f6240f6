"""How fast markers are fitted, and how time and memory grow up to a 10-minute capture.

Run as `python benchmarks/marker_ik.py CAPTURE`. The capture is played forwards and backwards until it has
each length, and written as a C3D file. Times are CPU seconds, from that file to the fitted motion.
"""

import os
import resource
import sys
import tempfile
import time
import warnings
from multiprocessing import get_context
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import c3d
import numpy as np

from imitation_ros.mocap.clip import load_motion
from imitation_ros.mocap.formats import read_capture
from imitation_ros.mocap.live import LivePose

LENGTHS_S = (10, 60, 300, 600)
TARGET_SPEED = 5  # times faster than the capture lasts
LINEAR_WITHIN = 1.5  # the cost of a second in the longest capture, over that in a minute's
LIVE_TARGET_MS = 1


def write_looped(source, seconds, path):
    """Write `seconds` of the capture in `source`, played to and fro."""
    capture = read_capture(source)
    there = np.arange(len(capture.positions))
    frames = np.resize(np.concatenate([there, there[::-1]]), round(seconds * capture.rate))
    points = np.pad(np.nan_to_num(capture.positions), [(0, 0), (0, 0), (0, 2)]).astype(np.float32)
    writer = c3d.Writer(point_rate=capture.rate)
    with path.open("wb") as file, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        writer.add_frames([(points[frame], np.zeros((0, 0))) for frame in frames])
        writer.set_point_labels(capture.names)
        writer.write(file)


def measure(path, end):
    """The seconds fitted, the CPU seconds, and the growth of this process's peak memory in MB."""
    before, began = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, time.process_time()
    motion = load_motion(path, 0, end)
    return (
        motion.duration,
        time.process_time() - began,
        (resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before) / 1024,
    )


def live_ms(source):
    """CPU milliseconds for one `LivePose.update`, with a tenth of the points lost. `source` is in mm."""
    capture = read_capture(source)
    frames = capture.positions[:2000] / 1000
    frames[np.random.default_rng(0).random(frames.shape[:2]) < 0.1] = np.nan
    pose, began = LivePose(capture.names), time.process_time()
    for frame in frames:
        pose.update(frame)
    return 1000 * (time.process_time() - began) / len(frames)


def main(source):
    """Print the table; return 0 if every target is met."""
    costs = {}
    print("capture s   fit s   times faster   peak MB   a 5 s window, s")
    with tempfile.TemporaryDirectory() as folder, get_context("spawn").Pool(1, maxtasksperchild=1) as fresh:
        for seconds in LENGTHS_S:
            path = Path(folder, "looped.c3d")
            fresh.apply(write_looped, (source, seconds, path))
            fitted, took, memory = fresh.apply(measure, (path, None))
            window = fresh.apply(measure, (path, 5))[1]
            costs[seconds] = np.array([took, memory]) / fitted
            print(f"{fitted:9.0f} {took:7.1f} {fitted / took:14.1f} {memory:9.0f} {window:17.2f}")
    live = live_ms(source)
    print(f"live pose: {live:.2f} ms a frame")
    fast = all(cost[0] < 1 / TARGET_SPEED for cost in costs.values()) and live < LIVE_TARGET_MS
    linear = (costs[LENGTHS_S[-1]] < LINEAR_WITHIN * costs[60]).all()
    print(f"fast enough: {fast}; linear: {linear}")
    return 0 if fast and linear else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])) if len(sys.argv) == 2 else __doc__)

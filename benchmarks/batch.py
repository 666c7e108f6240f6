"""What a batch costs for each second of motion, and how time and memory grow with a window's length.

Run as `python benchmarks/batch.py [FOLDER [OPTIONS OF THE BATCH]]`. Without a folder of clips, each row is
one generated clip, a one-leg stand, a squat and a wave over and over, learned as a single window.
"""

import argparse
import csv
import os
import subprocess
import sys
import tempfile
from itertools import cycle, islice
from pathlib import Path

from imitation_ros.mocap.example import RATE, write_example

LENGTHS_S, MOST_CORE_S = (15, 30, 60, 120), 2.0


def write_long_clip(path: Path, seconds: int) -> None:
    """Each example ends in the pose that the next begins with."""
    rows = []
    for motion in ("one_leg", "squat", "wave"):
        write_example(path, motion)
        lines = path.read_text().splitlines()
        top = lines.index("MOTION")
        rows += lines[top + 3 :]
    header = [*lines[: top + 1], f"Frames: {seconds * RATE}", lines[top + 2]]
    path.write_text("\n".join([*header, *islice(cycle(rows), seconds * RATE), ""]))


def measured(tree: Path, out: Path, *options: str) -> float:
    """Print a row for one batch. Returns its core-seconds for each second of motion."""
    command = [sys.executable, "-m", "imitation_ros", "batch", tree, "--out", out, *options]
    usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)[2]
    with (out / "batch.csv").open() as file:
        rows = list(csv.DictReader(file))
    whole, accepted = (sum(float(row[name] or 0) for row in rows) for name in ("seconds", "accepted_s"))
    cost = (usage.ru_utime + usage.ru_stime) / whole
    print(f"| {whole:.0f} | {accepted:.0f} | {cost:.2f} | {usage.ru_maxrss / 1e3:.0f} |", flush=True)
    return cost


def main() -> int:
    """The exit status is 1 if a row misses the target."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument(
        "--most", type=float, default=MOST_CORE_S, help="the target, in core-seconds a second"
    )
    (args, options), costs = parser.parse_known_args(), []
    print("| Motion, s | Accepted, s | Core-seconds a second | Peak memory, MB |\n" + "|---" * 4 + "|")
    with tempfile.TemporaryDirectory() as scratch:
        if args.folder:
            return int(measured(args.folder, Path(scratch, "out"), *options) > args.most)
        for seconds in LENGTHS_S:
            (tree := Path(scratch, str(seconds))).mkdir()
            write_long_clip(tree / "long.bvh", seconds)
            costs.append(measured(tree, tree.with_suffix(".out"), "--longest", "120"))
    return int(max(costs) > args.most)


if __name__ == "__main__":
    raise SystemExit(main())

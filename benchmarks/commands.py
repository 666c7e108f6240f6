"""Times each command and each function of the Python API as users call it, on small and large inputs.

Run as `python benchmarks/commands.py [GROUP ...]` on an idle machine; it needs the captures of clips.py.
Each row has the wall time, start-up included, and the peak memory of the largest process. `learn` is timed
with `--flawed 0`, against the duration of the motion that it learns, leads included. The exit status is 1 if
a target is missed.
"""

import argparse
import compileall
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from batch import write_long_clip
from clips import CASES, Case, capture

import imitation_ros

HELP_S, INSPECT_S, GROWTH = 0.2, 1.0, 10
LEARN_SHARE = {"hoap2": 1, "op3": 1}  # of the motion's duration; any other robot may take twice that
SHORT_CLIPS = ("35_01.amc", "124_01.bvh", "02_01.c3d")
LEARNED = ("one_leg", "squat", "kick", "walk", "punches", "pitch")


class Cost(NamedTuple):
    """Of one call."""

    seconds: float
    megabytes: float


class Row(NamedTuple):
    """A figure is a time in seconds, or a ratio. It has a target if `most` is given."""

    what: str
    cost: Cost
    figure: float | None = None
    most: float | None = None


def python(*words: object, repeats: int = 1) -> Cost:
    """The median cost of a Python process. It may end with 1, for a motion that was not learned."""
    costs = []
    for _ in range(repeats):
        began = time.perf_counter()
        process = subprocess.Popen([sys.executable, *map(str, words)], stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        if os.waitstatus_to_exitcode(status) not in (0, 1):
            raise SystemExit(f"failed: {words}")
        costs.append(Cost(time.perf_counter() - began, usage.ru_maxrss / 1e3))
    return Cost(*map(statistics.median, zip(*costs, strict=True)))


def imitate(*words: object, repeats: int = 1) -> Cost:
    """The cost of a command."""
    return python("-m", "imitation_ros", *words, repeats=repeats)


def window(case: Case) -> list[object]:
    """The arguments that name a case's window."""
    return [capture(case.file), "--start", case.start, "--end", case.end]


def learned(what: str, robot: str, *clip: object) -> Row:
    """`imitate learn`, against the duration of its motion."""
    out = Path(tempfile.mkdtemp(dir="."))
    cost = imitate("learn", *clip, "--robot", robot, "--flawed", 0, "--out", out)
    summary = imitation_ros.RunFolder(out).summary
    what = f"learn {what} on {Path(robot).stem}: {summary['duration_s']:.1f} s, {summary['trials']} trials"
    return Row(what, cost, cost.seconds / summary["duration_s"], LEARN_SHARE.get(robot, 2))


def start_up(_: argparse.Namespace) -> Iterator[Row]:
    """What must answer at once."""
    for words in (["--help"], ["learn", "--help"]):
        cost = imitate(*words, repeats=5)
        yield Row(" ".join(words), cost, cost.seconds, HELP_S)
    for name in SHORT_CLIPS:
        cost = imitate("inspect", capture(name), repeats=3)
        yield Row(f"inspect {name}", cost, cost.seconds, INSPECT_S)


def learning(args: argparse.Namespace) -> Iterator[Row]:
    """On robots with no flaws. A maker's robot is described first."""
    robots = list(args.robots)
    for urdf in args.urdf:
        robots.append(f"{urdf.stem}.yaml")
        yield Row(f"describe {urdf.name}", imitate("describe", urdf, "--out", robots[-1]))
    for robot in robots:
        for name in args.cases:
            yield learned(name, robot, *window(CASES[name]))


def others(_: argparse.Namespace) -> Iterator[Row]:
    """The commands and the functions that have no target of their own."""
    walk = "from imitation_ros import *; "
    for line in (
        "example walk.bvh --motion walk",
        "learn walk.bvh --robot op3 --out walk",
        "learn walk.bvh --robot op3 --specimen 1 --out flawed",
        "play walk",
        "check walk --replays 4",
        "join walk walk --out twice",
        "export walk --format tracker --out walk.csv",
        "retarget walk.bvh --robot g1 --out g1.csv",
        "report walk",
        "render walk",
        "calibrate walk.bvh --out walk.npz",
        "calibrate --out general.npz",
        "reach --out reach",
    ):
        yield Row(line, imitate(*line.split()))
    for call in (
        "load_clip('walk.bvh')",
        "retarget_clip('walk.bvh', 'g1')",
        "learn('walk.bvh', 'op3', flawed=0, out='by_api')",
        "play('by_api')",
        "export('by_api', 'by_api.csv', 'tracker')",
        "join('by_api', 'by_api', out='joined')",
    ):
        yield Row(f"Python: {call}", python("-c", walk + call))


def growth(_: argparse.Namespace) -> Iterator[Row]:
    """A generated clip of 12 s, and of 120 s."""
    for seconds in (12, 12 * GROWTH):
        write_long_clip(Path(f"{seconds}.bvh"), seconds)
    for line in (
        "inspect {}.bvh",
        "retarget {}.bvh --robot g1 --out {}.csv",
        "learn {}.bvh --robot op3 --flawed 0 --out {}",
        "report {}",
        "export {} --format tracker --out {}.tracker.csv",
    ):
        short, long = (imitate(*line.replace("{}", str(seconds)).split()) for seconds in (12, 12 * GROWTH))
        most = max(long.seconds / short.seconds, long.megabytes / short.megabytes)
        yield Row(f"{line.split()[0]} of 120 s; of 12 s it takes {short.seconds:.1f} s", long, most, GROWTH)


GROUPS = {group.__name__: group for group in (start_up, learning, others, growth)}


def main() -> int:
    """Print a row for each call."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", help=f"of {', '.join(GROUPS)}; by default all")
    parser.add_argument("--robots", nargs="*", default=["hoap2", "op3", "g1"])
    parser.add_argument("--cases", nargs="*", default=LEARNED, choices=CASES)
    parser.add_argument("--urdf", nargs="*", default=[], type=lambda path: Path(path).resolve())
    args, missed = parser.parse_args(), False
    compileall.compile_dir(Path(imitation_ros.__file__).parent, quiet=1)  # as an installed package is
    print("| Call | Seconds | MB | Figure | At most |\n" + "|---" * 5 + "|")
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        for group in args.groups or GROUPS:
            for what, cost, figure, most in GROUPS[group](args):
                judged = f"{figure:.2f} | {most:g}" if most else " | "
                print(f"| {what} | {cost.seconds:.2f} | {cost.megabytes:.0f} | {judged} |", flush=True)
                missed |= bool(most and figure > most)
    return int(missed)


if __name__ == "__main__":
    raise SystemExit(main())

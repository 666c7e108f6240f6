"""Trials that `--method paper` needs, and what becomes of it with one part changed.

`python benchmarks/paper.py one_leg squat_loaded` prints a row for each case and variant. It needs the
captures of clips.py.
"""

import argparse
import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import statistics
import time
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from clips import CASES, Case, capture

from imitation_ros.imitation.coach import CoachSettings, Outcome
from imitation_ros.imitation.paper.course import PaperCourse, PaperLearner
from imitation_ros.imitation.paper.latent import Latent
from imitation_ros.imitation.paper.settings import PaperSettings
from imitation_ros.imitation.trial import Attempt, Trial
from imitation_ros.mocap.clip import ClipOptions
from imitation_ros.robot.description import load_robot
from imitation_ros.robot.kinematics import Kinematics
from imitation_ros.robot.payloads import parse_payloads
from imitation_ros.runs.setup import ReferenceSettings, TeacherSettings, load_reference, load_teacher
from imitation_ros.sim.simulator import Simulator, trial_seed

ALL_CASES = CASES | {"squat_loaded": CASES["squat"]._replace(payload="rarm_joint_4=1.4")}
VARIANTS = {
    "shipped": PaperSettings(),
    # The components get far more room, since they must then shift the weight by themselves.
    "no_sway": PaperSettings(babbling=(0.3, 0.0), action=(1.0, 0.0), observation=(3.0, 1.0)),
    "shrunk": PaperSettings(shrinkage=None),
    "one_component": PaperSettings(most_components=1),
}


class Result(NamedTuple):
    """One run. `trials` is infinite unless it learned, and `components` are those of its last model."""

    trials: float
    falls: int
    components: int
    longest_planning_s: float


def runs(case: Case, variants: list[PaperSettings], seeds: list[int], budget: int) -> Iterator[list[Result]]:
    """The results of each of `variants`, by seed."""
    robot = load_robot()
    clip = TeacherSettings(str(capture(case.file)), case.start, case.end)
    teacher = load_teacher(clip, ClipOptions(), print)
    copy = load_reference(ReferenceSettings(method="paper"), teacher, print).trajectory
    latent = Latent(Kinematics(robot), copy, teacher.latent.shape[1])
    simulator = Simulator(robot, parse_payloads(robot, case.payload))
    bootstraps: dict[object, list[Trial]] = {}  # variants that babble alike would play the same trials

    def learn(settings: PaperSettings) -> Result:
        course = PaperCourse(
            robot, teacher.motion, copy, PaperLearner(latent, settings), CoachSettings(trials=budget)
        )
        for trial in bootstraps.get(key := (settings.seed, settings.babbling), ()):
            course.add(trial)
        since, planning_s = time.perf_counter(), [0.0]

        def play(attempt: Attempt, number: int) -> Trial:
            planning_s.append(time.perf_counter() - since)
            readings = simulator.run(attempt.motion, trial_seed(settings.seed, str(number)))
            return Trial(attempt, readings, simulator.loop.state)

        for _ in course.run(play):
            since = time.perf_counter()
        trials, model = [trial for trial, _ in course.history], course.knowledge and course.knowledge.dynamics
        bootstraps[key] = trials[: settings.bootstrap]
        needed = len(trials) if course.outcome is Outcome.LEARNED else np.inf
        return Result(needed, sum(t.fell for t in trials), model.size if model else 0, max(planning_s))

    for settings in variants:
        yield [learn(replace(settings, seed=seed)) for seed in seeds]


def main() -> None:
    """Print a row for each case and variant."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="+", choices=ALL_CASES)
    parser.add_argument("--variants", nargs="+", choices=VARIANTS, default=list(VARIANTS))
    parser.add_argument("--seeds", type=int, nargs="+", default=[5, 6, 7, 8, 9])
    parser.add_argument("--budget", type=int, default=35)
    args = parser.parse_args()
    print(
        "| Case | Variant | Trials | Median falls | Components | Longest planning (s) |\n" + "|---" * 6 + "|"
    )
    for name in args.cases:
        results = runs(ALL_CASES[name], [VARIANTS[v] for v in args.variants], args.seeds, args.budget)
        for variant, by_seed in zip(args.variants, results, strict=True):
            trials, falls, components, seconds = zip(*by_seed, strict=True)
            cells = [name, variant, ", ".join(str(n) if n < np.inf else "-" for n in trials)]
            cells += [f"{statistics.median(falls):g}", ", ".join(map(str, components)), f"{max(seconds):.1f}"]
            print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()

"""Trials and falls to the first accepted motion: ours, and black-box search.

Every method gets the same reference, action space, simulated robot and judge. Run it with
`python benchmarks/learning.py search`; it needs the captures of clips.py.
"""

import argparse
import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import statistics
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count

import cma
import numpy as np
from clips import CASES
from harness import Method, Task

from imitation_ros.arrays import Array, resample
from imitation_ros.balance.reference import solve
from imitation_ros.imitation.actions import LEANS, unchanged
from imitation_ros.imitation.coach import Judged
from imitation_ros.imitation.experience import LearnerSettings
from imitation_ros.imitation.identification.identify import identify
from imitation_ros.imitation.measurement import Measurement
from imitation_ros.robot.specimen import Specimen

CONTROL_POINTS = 3  # over the motion: few, since every dimension costs a search trials
LATENT_STEP, LEAN_STEP = 0.05, 0.012  # the first deviations of a search; the lean is in metres
POPULATION = 6
UNWEIGHED = LearnerSettings(weigh=False)


class Search:
    """A task as a black box: control points of the actions in, a cost from the robot's sensors out."""

    def __init__(self, task: Task, seed: int) -> None:
        self._task, self._seed, self._numbers = task, seed, count(1)
        self._specimen, self._base = Specimen.described(task.robot), task.reference
        self._scale = np.repeat([LATENT_STEP, LEAN_STEP], [task.space.latents, LEANS])
        self.start = np.zeros(CONTROL_POINTS * len(self._scale))

    def prepare(self) -> Iterator[Judged]:
        """On a flawed robot our own gentle trial, which gives a search the same model and feedback."""
        task = self._task
        if task.specimen:
            next(self._numbers)
            gentle = next(task.learn(Method(), self._seed))
            self._specimen = identify([Measurement(task.kinematics, gentle[0])])[0]
            kinematics = self._specimen.kinematics(task.robot)
            self._base = solve(kinematics, self._base.targets, task.prior, self._base.configurations)
            yield gentle

    def play(self, point: Array) -> tuple[Judged, float]:
        """One trial, and its cost: the share not balanced, and how far off centre the pressure was."""
        task, kinematics = self._task, self._specimen.kinematics(self._task.robot)
        attempt = unchanged(task.kinematics, task.reference)
        if point.any() or task.specimen:
            shares = np.linspace(0, 1, len(task.reference.configurations))
            points = point.reshape(CONTROL_POINTS, -1) * self._scale
            actions = resample(shares, np.linspace(0, 1, CONTROL_POINTS), points)
            attempt = task.space.realise(kinematics, self._base, actions, "planned", specimen=self._specimen)
        trial, verdict = task.play(attempt, self._seed, next(self._numbers))
        measured = Measurement(task.kinematics, trial)
        off_centre = measured.body.from_support(measured.centre_of_pressure, measured.shares)
        unbalanced = 1 - verdict.balanced_s / attempt.motion.duration
        return (trial, verdict), unbalanced + 10 * float(np.linalg.norm(off_centre, axis=1).mean())


def cma_es(task: Task, seed: int) -> Iterator[Judged]:
    """The reference, then CMA-ES about it."""
    search = Search(task, seed)
    yield from search.prepare()
    yield search.play(search.start)[0]
    strategy = cma.CMAEvolutionStrategy(
        search.start, 1.0, {"seed": seed + 1, "popsize": POPULATION, "verbose": -9}
    )
    while True:
        points, costs = strategy.ask(), []
        for point in points:
            judged, cost = search.play(point)
            costs.append(cost)
            yield judged
        strategy.tell(points, costs)


def random_search(task: Task, seed: int) -> Iterator[Judged]:
    """The reference, then random steps from the best so far."""
    search, rng = Search(task, seed), np.random.default_rng(seed)
    yield from search.prepare()
    best, least, point = search.start, np.inf, search.start
    while True:
        judged, cost = search.play(point)
        yield judged
        if cost < least:
            best, least = point, cost
        point = best + rng.standard_normal(len(best))


def ours(method: Method, task: Task, seed: int) -> Iterator[Judged]:
    """The coach's course of trials."""
    return task.learn(method, seed)


Learner = Callable[[Task, int], Iterator[Judged]]
TABLES: dict[str, tuple[str, list[str], dict[str, Learner]]] = {
    "search": (
        "balanced",
        ["one_leg_loaded"],
        {
            "ours": partial(ours, Method()),
            "ours, not weighing": partial(ours, Method(learner=UNWEIGHED)),
            "CMA-ES": cma_es,
            "random search": random_search,
        },
    ),
}


def outcome(trials: Iterator[Judged], budget: int) -> tuple[float, int, int]:
    """Trials to the first accepted motion, infinite if none within `budget`; falls; trials backed out of."""
    falls = given_up = 0
    for number, (trial, verdict) in zip(range(1, budget + 1), trials, strict=False):
        falls += trial.fell
        given_up += trial.backed_out and not trial.fell
        if verdict.accepted:
            return number, falls, given_up
    return np.inf, falls, given_up


def main() -> None:
    """Print a row for each case and method."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=TABLES)
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--budget", type=int, default=40)
    parser.add_argument("--methods", nargs="+", help="only these")
    args = parser.parse_args()
    prior, names, learners = TABLES[args.table]
    print("| Case | Method | Learned | Trials, by seed | Median trials | Median falls |\n" + "|---" * 6 + "|")
    for name in names:
        task = Task(CASES[name], prior)
        for label in args.methods or learners:
            trials, falls, _ = zip(
                *(outcome(learners[label](task, seed), args.budget) for seed in range(args.seeds)),
                strict=True,
            )
            listed = ", ".join(str(number) if number < np.inf else "-" for number in trials)
            median = statistics.median(trials)
            cells = [name, label, f"{np.isfinite(trials).sum()} of {args.seeds}", listed]
            cells += [
                f"{median:g}" if median < np.inf else "none accepted",
                f"{statistics.median(falls):g}",
            ]
            print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()

"""The tracking error that trials remove: ours, ours with one component, iterative learning control, CMA-ES.

All four get the same gentle trial and first attempt, and are identified anew after each trial. They have the
same controller, actions, limits on those, and budget. Each has one parameter, which `--tune` chooses among
three values on other tasks. The error is the root mean square of the controller's nine, over the teacher's
window, in hundredths of a leg length or a radian. A method is credited with its best completed trial so far.

Run as `python benchmarks/learning.py [--tune]`; it needs the captures of clips.py.
"""

import argparse
import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from abc import ABC, abstractmethod
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import cma
import numpy as np
from clips import CASES
from harness import Task
from oddities import odd_world
from scipy.ndimage import gaussian_filter1d

from imitation_ros.arrays import Array, resample
from imitation_ros.balance.feedforward import SWAY, TASKS
from imitation_ros.control.whole_body import DCM_RATE
from imitation_ros.imitation.experience import Experience, Knowledge, LearnerSettings
from imitation_ros.imitation.inference import JOLT_S, Inferred, bounded
from imitation_ros.imitation.planner import Planner, PlannerSettings, Request
from imitation_ros.imitation.states import STEP_KNOTS, STEP_S, Episode, episode_of
from imitation_ros.imitation.trial import Trial

# A robot, a case, an oddity and a specimen.
TUNING = (("op3", "kick", "tether", 1), ("g1", "kick", "soft floor", 1))
TRYING = (
    ("op3", "walk", "soft floor", 2),
    ("op3", "knee_lifts", "swinging load", 3),
    ("g1", "walk", "tether", 2),
    ("g1", "walk", "swinging load", 3),
)
AFTER = 5  # trials, the gentle one included, that have been learned from in the first comparison
POPULATION, CONTROL_POINTS = 4, 4  # of CMA-ES: few, since every dimension costs it trials
LEAD_STEPS = 1  # by which iterative learning control acts ahead of an error


class Method(ABC):
    """Chooses each trial's actions. `value` is that of its parameter."""

    values: tuple[float, ...]
    tuned: float
    components = LearnerSettings.most_components

    def __init__(self, task: Task, value: float) -> None:
        self.task, self.value = task, value
        self.planner = Planner(task.robot, task.space, PlannerSettings())

    @abstractmethod
    def choose(self, knowledge: Knowledge, last: Trial, episode: Episode, cost: float) -> Array:
        """(steps, size) the next actions, after the trial `last`."""


class Ours(Method):
    """The parameter is the share of the residual that a plan aims to cancel."""

    values, tuned = (0.6, 0.8, 1.0), PlannerSettings.residual_share

    def choose(self, knowledge: Knowledge, last: Trial, episode: Episode, cost: float) -> Array:
        """By belief propagation."""
        planner = Planner(self.task.robot, self.task.space, PlannerSettings(residual_share=self.value))
        inferred = planner.infer(knowledge, last.attempt.base.targets)
        return inferred.actions if inferred else episode.actions


class OneComponent(Ours):
    """The same with a linear model."""

    components = 1


class IterativeLearning(Method):
    """The parameter is the gain. The push gets the derivative term that inverts the DCM's dynamics."""

    values, tuned = (0.3, 0.6, 0.9), 0.9

    def choose(self, knowledge: Knowledge, last: Trial, episode: Episode, cost: float) -> Array:
        """The last actions, and a share of the last errors."""
        errors, seconds = np.nan_to_num(episode.states), last.attempt.motion.pendulum.time_constant
        ahead = np.pad(errors[LEAD_STEPS:], ((0, LEAD_STEPS), (0, 0)))
        ahead[:, SWAY] = DCM_RATE * errors[:, SWAY] + seconds * np.gradient(errors[:, SWAY], STEP_S, axis=0)
        if self.task.robot.motors:  # as ours does
            ahead[:, SWAY] = gaussian_filter1d(ahead[:, SWAY], JOLT_S / STEP_S, axis=0)
        return episode.actions + self.value * gaussian_filter1d(ahead, 1, axis=0)


class CmaEs(Method):
    """The parameter is the first step size. It searches over a few control points of each action."""

    values, tuned = (0.003, 0.01, 0.03), 0.003

    def __init__(self, task: Task, value: float) -> None:
        super().__init__(task, value)
        start = np.zeros(CONTROL_POINTS * (TASKS + task.space.latents))
        self._search = cma.CMAEvolutionStrategy(
            start, value, {"seed": 1, "popsize": POPULATION, "verbose": -9}
        )
        self._points: list[Array] = []
        self._costs: list[float] = []

    def choose(self, knowledge: Knowledge, last: Trial, episode: Episode, cost: float) -> Array:
        """The generation's next member."""
        self._costs += [cost] * bool(self._points)
        if len(self._costs) == len(self._points):
            if self._points:
                self._search.tell(self._points, self._costs)
            self._points, self._costs = self._search.ask(), []
        window = episode.phases[np.isfinite(last.attempt.base.targets.teacher_times[::STEP_KNOTS])]
        points = self._points[len(self._costs)].reshape(CONTROL_POINTS, -1)
        return resample(episode.phases, np.linspace(window[0], window[-1], CONTROL_POINTS), points)


METHODS: dict[str, type[Method]] = {
    "ours": Ours,
    "ours with one component": OneComponent,
    "iterative learning control": IterativeLearning,
    "CMA-ES": CmaEs,
}


def course(task: Task, method: Method, shared: list[Trial], budget: int) -> Array:
    """(budget - 1, 4) for each trial after the gentle one: its error, whether it fell or backed out, and the
    components of the model that was fitted after it."""
    experience, rows = (
        Experience(task.robot, task.space, LearnerSettings(most_components=method.components)),
        [],
    )
    gentle, trial = shared
    experience.add(gentle)
    for number in range(2, budget + 1):
        experience.add(trial)
        knowledge, base = experience.fit(), trial.attempt.base
        episode = episode_of(experience.trials[-1], task.space, knowledge.specimen)
        errors = episode.states[np.isfinite(base.targets.teacher_times[::STEP_KNOTS]), :TASKS]
        error = 100 * float(np.sqrt(np.nanmean(errors**2)))
        size = knowledge.dynamics.size if knowledge.dynamics else 0
        rows.append([error, trial.fell, trial.backed_out and not trial.fell, size])
        if number < budget:
            cost = error + 100 * (np.isnan(errors).mean() + (not trial.completed))
            actions = bounded(method.choose(knowledge, trial, episode, cost), base.targets, task.robot)
            kinematics, inferred = (
                knowledge.specimen.kinematics(task.robot),
                Inferred(actions, actions, actions),
            )
            attempt = method.planner.realise(kinematics, base, knowledge.specimen, inferred)
            trial = task.execute(attempt, 0, number + 1)
    return np.array(rows)


def compare(tune: bool, budget: int, robot: str, case: str, oddity: str, specimen: int) -> list[Array]:
    """The `course` of each method, for each of its values if it is to `tune`."""
    task = Task(CASES[case], robot=robot)
    task.simulator.device.close()
    task.simulator.device.world = odd_world(task.robot, oddity, specimen)
    experience = Experience(task.robot, task.space, LearnerSettings())
    planner, shared = Planner(task.robot, task.space, PlannerSettings()), []
    for number, mode in enumerate(("gentle", "plan"), 1):
        shared.append(
            task.execute(planner.propose(Request(mode, task.reference), experience.fit(), number), 0, number)
        )
        experience.add(shared[-1])
    return [
        course(task, kind(task, value), shared, budget)
        for kind in METHODS.values()
        for value in (kind.values if tune else [kind.tuned])
    ]


def best_until(rows: Array, number: int) -> float:
    """The least error of a completed trial up to that one, or else the first attempt's."""
    errors, mishaps = rows[: number - 1, 0], rows[: number - 1, 1:3].any(axis=1)
    return float(errors[0] if mishaps.all() else errors[~mishaps].min())


def main() -> None:
    """Print a row for each method."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tune", action="store_true")
    parser.add_argument("--budget", type=int, default=2 + 3 * POPULATION)
    parser.add_argument("--jobs", type=int)
    args = parser.parse_args()
    tasks, budget = (TUNING, AFTER + 1) if args.tune else (TRYING, args.budget)
    with ProcessPoolExecutor(args.jobs) as pool:
        results = np.array(list(pool.map(partial(compare, args.tune, budget), *zip(*tasks, strict=True))))
    labels = [
        f"{name}, {v}" for name, kind in METHODS.items() for v in (kind.values if args.tune else [kind.tuned])
    ]
    print("Tasks:", "; ".join(", ".join(map(str, task)) for task in tasks))
    print("First attempts:", ", ".join(f"{error:.2f}" for error in results[:, 0, 0, 0]))
    print(f"| Method | After {AFTER} trials | Mean | After {budget} | Falls | Backed out | Most components |")
    print("|---" * 7 + "|")
    for label, courses in zip(labels, results.swapaxes(0, 1), strict=True):
        early, late = ([best_until(rows, number) for rows in courses] for number in (AFTER + 1, budget))
        falls, backed_out = courses[:, :, 1:3].sum(axis=(0, 1))
        print(
            f"| {label} | {', '.join(f'{error:.2f}' for error in early)} | {np.mean(early):.2f} "
            f"| {np.mean(late):.2f} | {falls:.0f} | {backed_out:.0f} | {courses[..., 3].max():.0f} |"
        )


if __name__ == "__main__":
    main()

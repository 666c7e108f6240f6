"""What each part is worth on flawed specimens in our own simulator: passes, trials and falls without it.

Run as `python benchmarks/ablation.py`; it needs the captures of clips.py.
"""

import argparse
import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np
from clips import CASES
from harness import Method, Task
from learning import Learner, cma_es, ours, outcome, random_search

from imitation_ros.imitation.experience import LearnerSettings
from imitation_ros.imitation.planner import PlannerSettings

TASKS = (  # robot, case and prior
    ("hoap2", "one_leg_loaded", "balanced"),
    ("hoap2", "walk", "balanced"),
    ("hoap2", "kick", "balanced"),
    ("hoap2", "knee_lifts", "balanced"),
    ("op3", "walk", "balanced"),
    ("op3", "one_leg", "copy"),
)
NO_PCA = {"latent_deviation": 0.0, "babbling_latent": 0.0}
METHODS: dict[str, Learner] = {
    "ours": partial(ours, Method()),
    "no feedback": partial(ours, Method(planner=PlannerSettings(stabilise=False))),
    "no identification": partial(ours, Method(learner=LearnerSettings(identify=False))),
    "no GMR and belief propagation": partial(
        ours, Method(planner=PlannerSettings(lean_deviation=0.0, **NO_PCA))
    ),
    "no PCA actions": partial(ours, Method(planner=PlannerSettings(**NO_PCA))),
    "CMA-ES": cma_es,
    "random search": random_search,
}


def outcomes(labels: list[str], specimens: int, budget: int, robot: str, case: str, prior: str) -> np.ndarray:
    """(methods, specimens, 3) the trials, infinite if none was accepted; falls; trials backed out of."""
    task, rows = Task(CASES[case], prior, robot=robot), []
    for specimen in range(1, specimens + 1):
        task.use_specimen(specimen)
        rows.append([outcome(METHODS[label](task, specimen), budget) for label in labels])
    return np.swapaxes(np.array(rows), 0, 1)


def main() -> None:
    """Print a row for each method."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--specimens", type=int, default=2)
    parser.add_argument("--budget", type=int, default=6)
    parser.add_argument("--methods", nargs="+", default=list(METHODS), choices=METHODS)
    args = parser.parse_args()
    with ProcessPoolExecutor() as pool:
        run = partial(outcomes, args.methods, args.specimens, args.budget)
        results = np.stack(list(pool.map(run, *zip(*TASKS, strict=True))), axis=1)
    names = " | ".join(f"{robot} {case}{', copy' * (prior == 'copy')}" for robot, case, prior in TASKS)
    print(f"| Method | Accepted | Falls | Backed out | {names} |\n" + "|---" * (4 + len(TASKS)) + "|")
    for label, result in zip(args.methods, results, strict=True):
        trials, falls, given_up = np.moveaxis(result, -1, 0)
        cells = [", ".join(f"{count:.0f}" if count < np.inf else "-" for count in row) for row in trials]
        accepted = f"{np.isfinite(trials).sum()} of {trials.size}"
        print(f"| {label} | {accepted} | {falls.sum():.0f} | {given_up.sum():.0f} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()

"""How long fitting and planning take at a humanoid's sizes, and how planning grows with the motion.

The system is generated: 13 states and 6 actions, columns of very different scales, and linear but for a
saturation. Run as `python benchmarks/planning_scale.py`. Times are the best of three, in CPU seconds.
"""

import os
import resource
import time
from functools import partial

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np

from imitation_ros.learning.babbling import smooth_noise
from imitation_ros.learning.belief_propagation import infer_actions
from imitation_ros.learning.evidence import Evidence
from imitation_ros.learning.forward_model import ForwardModel

STATES, ACTIONS, USUAL_STEPS = 13, 6, 100
SCALES = np.logspace(-2, 2, STATES)
REFINEMENTS = 5
MEMORY_LIMIT_MB = 1000
LINEAR_WITHIN = 1.5  # The time of a step in the longest motion, over that in the usual one.


def transitions(count):
    """`count` samples of (states, actions, next states) from babbling."""
    rng = np.random.default_rng(0)
    mixing = 0.8 * np.linalg.qr(rng.standard_normal((STATES, STATES)))[0]
    drive = 0.2 * rng.standard_normal((STATES, ACTIONS))
    actions = smooth_noise(rng, count, ACTIONS, 6)
    states = np.zeros((count + 1, STATES))
    for step, action in enumerate(actions):
        linear = mixing @ states[step] + drive @ action
        states[step + 1] = np.clip(linear, -1.0, 1.0) + 0.02 * rng.standard_normal(STATES)
    return states[:-1] * SCALES, actions, states[1:] * SCALES


def fit(samples):
    """The default model of `samples`."""
    return ForwardModel.fit(*samples, np.random.default_rng(0))


def plan(model, steps, refinements=0):
    """Follow a teacher in half of the state, and keep the other half small."""
    teacher = transitions(steps)[0][:, :ACTIONS]
    evidence = [
        Evidence.observations(STATES, range(ACTIONS), teacher, 0.1 * SCALES[:ACTIONS]),
        Evidence.dynamics(STATES, range(ACTIONS, STATES), SCALES[ACTIONS:], steps),
    ]
    prior = np.zeros((steps - 1, ACTIONS))
    return infer_actions(model, np.zeros(STATES), 0.0, prior, 1.0, evidence, refinements=refinements)


def seconds(work):
    """The least CPU time of three calls."""
    times = []
    for _ in range(3):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def main():
    """Print both tables. The exit status is 1 if growth is not linear or memory passes its limit."""
    print(f"samples  components  fit s  plan s  refined plan s   ({USUAL_STEPS} steps)")
    for count in (40, 200, 1000, 3000):
        samples = transitions(count)
        model = fit(samples)
        fitting = seconds(partial(fit, samples))
        plain, refined = (seconds(partial(plan, model, USUAL_STEPS, each)) for each in (0, REFINEMENTS))
        print(f"{count:7}  {model.size:10}  {fitting:5.2f}  {plain:6.2f}  {refined:14.2f}")

    print(f"\nsteps  plan s  ms a step  peak memory MB   ({model.size} components)")
    step_times = []
    for steps in (USUAL_STEPS, 2 * USUAL_STEPS, 5 * USUAL_STEPS, 10 * USUAL_STEPS, 20 * USUAL_STEPS):
        taken = seconds(partial(plan, model, steps))
        step_times.append(taken / steps)
        memory_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        print(f"{steps:5}  {taken:6.2f}  {1000 * step_times[-1]:9.2f}  {memory_mb:14.0f}")
    return int(step_times[-1] > LINEAR_WITHIN * step_times[0] or memory_mb > MEMORY_LIMIT_MB)


if __name__ == "__main__":
    raise SystemExit(main())

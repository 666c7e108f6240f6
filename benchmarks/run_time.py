"""Where a run's time goes: a trial through ROS, and refitting and planning.

Run as `python benchmarks/run_time.py [ROBOT ...]` on an idle machine; it needs the captures of clips.py.
Each figure is the median wall time of a few repeats, the two sides taking turns.
"""

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"

import copy
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from itertools import count

import numpy as np
import rclpy
from clips import CASES
from harness import Task

from imitation_ros.imitation.experience import Experience, LearnerSettings
from imitation_ros.imitation.planner import Planner, PlannerSettings, Request
from imitation_ros.nodes.backend_client import BackendClient
from imitation_ros.nodes.bringup.graph import private_namespace
from imitation_ros.nodes.process import StackNode
from imitation_ros.robot.motion import HOLD_S, Motion
from imitation_ros.sim.bullet import STEP_S
from imitation_ros.sim.device import settling_s
from imitation_ros.sim.world import World

TRIALS = 6  # more than a fit takes
CASE = "one_leg"


def timed(*jobs: Callable[[], object], repeats: int = 5) -> list[float]:
    """The median seconds of each job."""
    seconds: list[list[float]] = [[] for _ in jobs]
    for _ in range(repeats):
        for job, taken in zip(jobs, seconds, strict=True):
            began = time.perf_counter()
            job()
            taken.append(time.perf_counter() - began)
    return [statistics.median(taken) for taken in seconds]


def show(what: str, seconds: float, against: str, other: float, most: float) -> None:
    """Print one comparison."""
    print(
        f"{what} {seconds:.2f} s, {against} {other:.2f} s: {seconds / other:.2f} times (at most {most:g})",
        flush=True,
    )


def bare_trial(world: World, motion: Motion) -> None:
    """Stand, and step the physics for as long as a trial does. No sensors, controller, guard or messages.

    A robot with feedback would fall without its controller, and so it only holds its first pose.
    """
    world.stand(motion.angles[0])
    times = np.arange(-settling_s(world), motion.duration + HOLD_S, STEP_S)
    for target in motion.at(times * (not world.robot.motors and not world.robot.servos)):
        world.step(target)


def through_ros(task: Task) -> None:
    """From the reset call until the last sample is in the commander's hands."""
    namespace, motion, numbers = (
        private_namespace(""),
        task.reference.plan(task.robot),
        count(),
    )
    sim = subprocess.Popen(
        [
            sys.executable,
            "-m",
            "imitation_ros.nodes.entry",
            "sim_node",
            "--ros-args",
            "-r",
            f"__ns:={namespace}",
            "-p",
            f"robot:={task.robot.path}",
        ]
    )
    try:
        rclpy.init()
        backend = BackendClient(StackNode("benchmark", namespace=namespace), task.robot)

        def trial() -> None:
            backend.prepare()
            readings, ending = backend.play(motion, str(next(numbers)))
            assert readings is not None and ending == "done"

        trial()
        simulator = task.simulator
        graph, local, bare = timed(
            trial, lambda: simulator.run(motion), lambda: bare_trial(simulator.world, motion)
        )
    finally:
        sim.terminate()
        sim.wait()
        rclpy.try_shutdown()
    show("a trial through ROS", graph, "in a bare PyBullet loop", bare, 1.15)
    show("the same without ROS", local, "in a bare PyBullet loop", bare, 1.15)


def refit_and_plan(task: Task) -> None:
    """With whole trials that do not fall, which give the most data."""
    experience = Experience(task.robot, task.space, LearnerSettings())
    planner, nothing = Planner(task.robot, task.space, PlannerSettings()), experience.fit()
    for number in range(TRIALS):
        trial = task.play(planner.propose(Request("full", task.reference), nothing, number), 0, number)[0]
        if number < TRIALS - 1:
            experience.add(trial)

    def learn() -> None:
        fresh = copy.copy(experience)
        fresh.trials = list(experience.trials)
        fresh.add(trial)
        planner.propose(Request("plan", task.reference), fresh.fit(), TRIALS)

    (learning,) = timed(learn)
    show(f"refit and plan with {TRIALS} trials", learning, "the motion", trial.attempt.motion.duration, 1)


def main() -> None:
    """Print the comparisons for each robot that is named."""
    for robot in sys.argv[1:] or ["hoap2"]:
        print(robot)
        task = Task(CASES[CASE], robot)
        refit_and_plan(task)
        through_ros(task)


if __name__ == "__main__":
    main()

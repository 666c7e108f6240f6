"""How well a motion holds up on robots that differ a little. No model is fitted to these replays."""

import multiprocessing
import os
import signal
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from typing import TypeVar

import numpy as np

from imitation_ros.balance.plan import Plan
from imitation_ros.processes import end_with_parent
from imitation_ros.robot.humanoid import Robot
from imitation_ros.robot.motion import Motion
from imitation_ros.robot.specimen import Specimen
from imitation_ros.sim.device import Shove
from imitation_ros.sim.simulator import Simulator
from imitation_ros.sim.world import Variation

T = TypeVar("T")
_LEAST_LOAD = 0.01  # of the robot's mass


def variations(count: int, spread: float, seed: int) -> list[Variation]:
    """A Latin hypercube of `count` robots, each factor within `spread` of 1."""
    rng = np.random.default_rng(seed)
    shares = (rng.permuted(np.tile(np.arange(count), (3, 1)), axis=1) + rng.random((3, count))) / count
    return [Variation(*factors) for factors in (1 + spread * (2 * shares.T - 1)).tolist()]


def shoves(count: int, speed: float, motion: Motion, seed: int) -> list[Shove]:
    """From evenly spaced directions, at random moments of `motion`."""
    moments = np.random.default_rng([seed, count]).uniform(0, motion.duration, count).tolist()
    return [Shove(at_s, speed, 2 * np.pi * k / count) for k, at_s in enumerate(moments)]


def mishap(
    robot: Robot,
    motion: Motion,
    payloads: Mapping[str, float],
    variation: Variation,
    shove: Shove | None = None,
) -> str:
    """What goes wrong in a replay, such as `fell at 2.1 s`, or nothing.

    A robot that is shoved may step to save itself and go on. Without a shove, needing that is a mishap.
    """
    return mishap_on(Simulator(robot, payloads, variation), motion, shove)


def mishap_on(simulator: Simulator, motion: Motion, shove: Shove | None) -> str:
    """The same on a new `simulator`, which it closes."""
    if shove and isinstance(motion, Plan):
        motion = replace(motion, resumes=True)
    readings, backed_out_s = simulator.run(motion, shove=shove), simulator.loop.backed_out_s
    simulator.world.close()
    if simulator.fallen:
        return f"fell at {readings.times[-1]:.1f} s"
    return f"backed out at {backed_out_s:.1f} s" if np.isfinite(backed_out_s) else ""


def _as_worker() -> None:
    """Leave Ctrl-C to the parent, and drop any handlers that were forked with it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    end_with_parent()


def mishaps(
    robot: Robot,
    motion: Motion,
    payloads: Mapping[str, float],
    robots: list[Variation],
    shoved: Sequence[Shove] = (),
) -> Iterator[str]:
    """`mishap` for each of `robots`, with its own of any shoves, on all cores."""
    return on_all_cores(partial(mishap, robot, motion, payloads), robots, shoved)


def on_all_cores(replay: Callable[..., T], robots: list[Variation], shoved: Sequence[Shove]) -> Iterator[T]:
    """`replay` of each of `robots` with its own of any shoves, in order."""
    workers = min(os.cpu_count() or 1, len(robots))
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("fork"), _as_worker)
    try:
        yield from pool.map(replay, robots, shoved or [None] * len(robots))
    finally:
        pool.shutdown(cancel_futures=True)


def rehearse(robot: Robot, count: int, motion: Motion, weighed: Specimen) -> int:
    """On how many of the first `count` flawed specimens `motion` holds.

    They carry the load that the trials have `weighed`, so that the true load stays hidden from the learner.
    """
    least = _LEAST_LOAD * weighed.kinematics(robot).mass
    payloads = {
        name: kg for name, kg in zip(robot.joints, weighed.extra_masses[1:], strict=True) if kg > least
    }
    return list(mishaps(robot, motion, payloads, [Variation(specimen=k + 1) for k in range(count)])).count("")


def rehearse_identified(robot: Robot, count: int, motion: Motion, identified: Specimen) -> int:
    """The same for a motion that was planned for one physical robot: the specimens are drawn about that."""
    robots = [Variation(specimen=k + 1, identified=identified) for k in range(count)]
    return list(mishaps(robot, motion, {}, robots)).count("")

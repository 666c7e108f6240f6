"""How well a motion holds up on robots that differ a little. No learner ever sees these replays."""

import multiprocessing
import os
import signal
from collections.abc import Iterator, Mapping
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np

from imitation_ros.robot.description import Robot
from imitation_ros.robot.motion import Motion
from imitation_ros.sim.simulator import Simulator
from imitation_ros.sim.world import Variation


def variations(count: int, spread: float, seed: int) -> list[Variation]:
    """A Latin hypercube of `count` robots, each factor within `spread` of 1."""
    rng = np.random.default_rng(seed)
    shares = (rng.permuted(np.tile(np.arange(count), (3, 1)), axis=1) + rng.random((3, count))) / count
    return [Variation(*factors) for factors in (1 + spread * (2 * shares.T - 1)).tolist()]


def fall_time(
    robot: Robot, motion: Motion, payloads: Mapping[str, float], variation: Variation
) -> float | None:
    """The second at which a replay falls, or None if it stays up."""
    simulator = Simulator(robot, payloads, variation)
    readings = simulator.run(motion)
    simulator.world.close()
    return float(readings.times[-1]) if simulator.fallen else None


def fall_times(
    robot: Robot, motion: Motion, payloads: Mapping[str, float], robots: list[Variation]
) -> Iterator[float | None]:
    """`fall_time` for each of `robots`, on all cores."""
    pool = ProcessPoolExecutor(
        min(os.cpu_count() or 1, len(robots)),
        multiprocessing.get_context("fork"),
        signal.signal,
        (signal.SIGINT, signal.SIG_IGN),
    )
    try:
        yield from pool.map(partial(fall_time, robot, motion, payloads), robots)
    finally:
        pool.shutdown(cancel_futures=True)

"""The largest shove that a standing flawed robot withstands, by direction, and where it then ends.

    python benchmarks/shoves.py g1 op3 hoap2

A shove is a force on the root link for 0.1 s, given as its impulse over the robot's mass. Each robot stands
for a plan of 3 s and is shoved after 1 s, and has been told none of its flaws. Bisection finds the largest
shove to within 0.1 m/s. It assumes that a robot which withstands one also withstands any smaller one.
"""

import os
import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np

from imitation_ros.balance.targets import Targets, knots_in
from imitation_ros.balance.trajectory import Trajectory
from imitation_ros.control.states import Cause
from imitation_ros.robot.description import load_robot
from imitation_ros.robot.kinematics import Kinematics
from imitation_ros.sim.device import Shove
from imitation_ros.sim.simulator import Simulator
from imitation_ros.sim.world import Variation

DEGREES, HARDEST, HALVINGS = range(0, 360, 45), 1.6, 4
TARGETS = {"g1": 1.0, "op3": 0.45, "hoap2": 0.35}  # m/s


def largest(name: str, degrees: int) -> str:
    """One cell of the table."""
    robot, knots = load_robot(name), knots_in(3.0)
    none, pairs = np.zeros(knots), np.zeros((knots, 2))
    postures, attitudes = np.tile(robot.stance, (knots, 1)), np.zeros((knots, 3))
    targets = Targets(none + np.nan, postures, attitudes, pairs + 1, pairs, none, pairs, none)
    plan = Trajectory(targets, np.tile(Kinematics(robot).stance, (knots, 1))).plan(robot)
    simulator, low, high, away = Simulator(robot, None, Variation(specimen=1)), 0.0, HARDEST, 0.0
    start = simulator.world.root_pose()[:2]
    for _ in range(HALVINGS):
        speed = (low + high) / 2
        simulator.run(replace(plan, resumes=True), shove=Shove(1.0, speed, np.radians(degrees)))
        if simulator.loop.cause in (Cause.FINISHED, Cause.BACKED_OUT):
            low, away = speed, float(np.linalg.norm(simulator.world.root_pose()[:2] - start))
        else:
            high = speed
    simulator.device.close()
    return f"{low:.1f} ({100 * away:.0f})"


def main() -> None:
    """Print a Markdown table: m/s, and in brackets the centimetres from its place."""
    print(
        f"| Degrees to the left | {' | '.join(map(str, DEGREES))} | Target |\n{'|---' * (len(DEGREES) + 2)}|"
    )
    with ProcessPoolExecutor() as pool:
        for name in sys.argv[1:] or TARGETS:
            cells = pool.map(partial(largest, name), DEGREES)
            print(f"| {name} | {' | '.join(cells)} | {TARGETS.get(name, '')} |", flush=True)


if __name__ == "__main__":
    main()

"""The live mirror on flawed robots that step: whether they stay up, how alike they are, and how late.

    python benchmarks/mirror_steps.py [--robots g1 op3] [--cases NAME ...] [--specimens 1 2 3] [--nodes]

Needs the clips below $MOCAP. Each is streamed at its own rate to a robot that nothing has identified, unless
`--experience RUN` is given. It is watched until it is back in its stance.

The limb error is the mean angle over nine limbs to the person's at the same instant, from the first frame on
and with the heading taken out. The lag runs from each lift of the person's foot, as the whole clip shows it,
until all of the robot's same foot is 1 cm above the other. The turn is the hips', by the end.

By default there is no ROS, and person and robot share a simulated clock, so the figures repeat. With
`--nodes`, this process is the capture system and `imitate mirror` runs beside it by the real clock. "pace" is
then the simulator's speed over real time; below 1, the robot is in slow motion and its lag is longer.
"""

import argparse

import numpy as np
import rclpy
from clips import CASES, capture
from mirror_live import through_nodes
from mirror_rig import general_model, limb_errors, mirrored

from imitation_ros.arrays import Array, resample, spans
from imitation_ros.mocap.clip import load_motion
from imitation_ros.mocap.human import HumanMotion, heading
from imitation_ros.mocap.stream import Stream, open_stream

LIFTED_M = 0.01
AFTERWARDS_S = 5.0


def lags(human: HumanMotion, times: Array, heights: Array) -> list[float]:
    """For each of the person's lifts, in order; infinite if the robot's foot is never up after it."""
    up = heights - heights[:, ::-1] > LIFTED_M
    lifts = sorted(
        (human.times[first], foot) for foot in (0, 1) for first, _ in spans(~human.contacts[:, foot])
    )
    return [float(times[up[:, foot] & (times >= at)].min(initial=np.inf) - at) for at, foot in lifts]


def row(human: HumanMotion, up: bool, times: Array, points: Array, heights: Array, pace: float) -> str:
    """The measured columns, from the robot's joint centres and its soles' heights at these `times`."""
    error, late = (
        limb_errors(resample(human.times, times, points), human.points).mean(),
        lags(human, times, heights),
    )
    turn, wanted = (
        np.degrees(np.unwrap(heading(body))[[0, -1]] @ [-1, 1]) for body in (points, human.points)
    )
    each = " ".join(f"{lag:.2f}" for lag in late)
    alike = f"{'yes' if up else 'NO':>3} {error:6.1f} {turn:5.0f} of {wanted:4.0f}"
    return f"{alike} {pace:5.2f} {max(late, default=0):9.2f}  {each}"


def measured(robot: str, case: str, specimen: int, nodes: bool, experience: str) -> str:
    """One clip on one specimen."""
    file, start, end, _ = CASES[case]
    stream, human = open_stream(capture(file), start, end), load_motion(capture(file), start, end)
    if nodes:
        options = "--specimen", str(specimen), "--experience", experience
        seen = through_nodes(stream, np.zeros(len(stream.positions), bool), robot, *options)
        return row(human, seen.up, seen.times, seen.points, seen.heights, seen.pace)
    lost = np.full((round(AFTERWARDS_S * stream.rate), *stream.positions.shape[1:]), np.nan)
    stream = Stream(stream.names, np.r_[stream.positions, lost], stream.rate)
    run = mirrored(
        general_model(robot),
        stream,
        lambda time: time > human.duration,
        specimen=specimen,
        experience=experience,
    )
    return row(human, not run.fallen, run.times, run.points, run.heights, 1.0)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--robots", nargs="+", default=["g1", "op3"])
    parser.add_argument(
        "--cases", nargs="+", default=["one_leg", "knee_lifts", "walk_and_turn"], choices=CASES
    )
    parser.add_argument("--specimens", nargs="+", type=int, default=[1, 2, 3])
    parser.add_argument("--experience", default="")
    parser.add_argument("--nodes", action="store_true")
    args = parser.parse_args()
    rclpy.init()
    print("robot case             specimen  up  error   turn, deg  pace worst lag  each lag, s")
    for robot in args.robots:
        for case in args.cases:
            for specimen in args.specimens:
                figures = measured(robot, case, specimen, args.nodes, args.experience)
                print(f"{robot:5} {case:16} {specimen:8} {figures}", flush=True)

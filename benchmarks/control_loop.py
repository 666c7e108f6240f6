"""What one cycle of the control loop costs the host: read, estimate, adjust, solve, guard and write.

Run as `python benchmarks/control_loop.py` on an idle machine. Each device plays the generated walk five times
on a simulated robot, whose physics runs between the cycles and is not counted. Neither is ROS.
The G1 is behind DDS on loopback, so its cycle includes taking and decoding a state, and encoding and sending
a command.
"""

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import gc
import sys
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "test"))

from bus_rig import OP3, BusRig
from device_rigs import Hoap2Rig, Ros2ControlRig
from tasks import ROBOT, teacher
from unitree_rig import G1, running_rig

from imitation_ros.balance.plan import Plan
from imitation_ros.balance.reference import make_reference
from imitation_ros.retarget.direct import DirectRetargeter
from imitation_ros.robot.humanoid import Robot
from imitation_ros.robot.kinematics import Kinematics
from imitation_ros.robot.specimen import Specimen

G1_MS, SERVOS_MS = (1.0, 2.0), (1.0, 1.0)  # the targets at the median, and at the 99th percentile
SHOVE_N, SHOVE_CYCLES = 460, 25  # 0.7 m/s
DEVICES = {
    "HOAP-2 link": (Hoap2Rig, ROBOT),
    "ros2_control": (Ros2ControlRig, ROBOT),
    "Dynamixel bus": (BusRig, OP3),
}


def walk(robot: Robot) -> Plan:
    """The generated one."""
    human = teacher("walk").motion
    angles = DirectRetargeter(robot).retarget(human.points)
    return make_reference(Kinematics(robot), human, angles, "balanced").plan(robot)


def whole_body_times() -> tuple[np.ndarray, np.ndarray]:
    """Milliseconds for each cycle of the G1 on its plan, and for each in the recovery steps after a shove."""
    plan, times = replace(walk(G1), resumes=True), ([], [])
    with running_rig() as rig:
        rig.attended, loop, turn = True, rig.loop, rig.loop.turn
        rig.arm().until(lambda: loop.state == "ready", slowdown=0)

        def timed() -> bool:
            began, stepping = time.perf_counter(), bool(loop.balancer.recovery)
            if turn():
                times[stepping].append(time.perf_counter() - began)
            return False

        loop.turn = timed
        gc.freeze()
        for _ in range(2):
            loop.play(plan)
            rig.until(lambda: not loop.moving, slowdown=0)
            assert loop.state == "done"
        for _ in range(SHOVE_CYCLES):
            rig.emulator.world.push((SHOVE_N, 0, 0))  # for one step of the physics in each cycle
            rig.step()
        rig.until(lambda: times[True] and not loop.balancer.recovery, slowdown=0)
    return 1e3 * np.array(times[False]), 1e3 * np.array(times[True])


def turn_times(kind: type, robot: Robot) -> np.ndarray:
    """Milliseconds for each steered cycle of position servos: all the turns from one sample to the next."""
    plan, rig, times = walk(robot), kind(robot).arm(), [0.0]
    plan = replace(plan, feedback=Specimen.described(robot))
    turn = rig.loop.turn

    def timed() -> bool:
        began = time.perf_counter()
        if sampled := turn():
            turn()  # which finds no sample, and may send the answer
        times[-1] += time.perf_counter() - began
        times.extend([0.0] * sampled)
        return False

    rig.loop.turn = timed
    gc.freeze()  # as the backends do
    for _ in range(5):
        rig.play(plan)
        assert rig.loop.state == "done"
    return 1e3 * np.array(times)


def main() -> None:
    """Print a row for each device."""
    rows = dict(zip(("G1", "G1, stepping"), whole_body_times(), strict=True))
    for name, times in (rows | {name: turn_times(*device) for name, device in DEVICES.items()}).items():
        median, high = np.percentile(times, [50, 99])
        target = G1_MS if name in rows else SERVOS_MS
        print(f"{name}: median {median:.2f} ms, 99th percentile {high:.2f} ms (at most {target})")


if __name__ == "__main__":
    main()

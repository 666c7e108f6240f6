"""What one turn of the control loop costs the host: read, estimate, stabilise, guard and write.

Run as `python benchmarks/control_loop.py` on an idle machine. Each device plays the generated one-leg stand
five times on a simulated robot, whose physics runs between the turns and is not counted. Neither is ROS.
"""

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import gc
import sys
import time
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "test"))

from device_rigs import Hoap2Rig, Ros2ControlRig
from tasks import ROBOT, reference

from imitation_ros.robot.motion import Feedback
from imitation_ros.robot.specimen import Specimen

TARGET_MS = 1.0


def turn_times(kind: type, stabilised: bool) -> np.ndarray:
    """Milliseconds for each sample: its turn, and the next, which finds none and sends the answer."""
    rig, motion, times = kind(ROBOT).arm(), reference().planned_motion(ROBOT), []
    motion = (
        replace(motion, feedback=Feedback(Specimen.described(ROBOT), 0.05, 0.01, 20.0))
        if stabilised
        else motion
    )
    turn = rig.loop.turn

    def timed() -> bool:
        began = time.perf_counter()
        if turn():
            turn()
            times.append(time.perf_counter() - began)
        return False

    rig.loop.turn = timed
    gc.freeze()  # as the backends do
    for _ in range(5):
        rig.play(motion)
        assert rig.loop.state == "done"
    return 1e3 * np.array(times)


def main() -> None:
    """Print a row for each device, without feedback and with it."""
    devices = {"HOAP-2 link": Hoap2Rig, "ros2_control": Ros2ControlRig}
    for stabilised, device in product((False, True), devices):
        name, times = device + ", stabilised" * stabilised, turn_times(devices[device], stabilised)
        median, high = np.percentile(times, [50, 99])
        print(f"{name}: median {median:.2f} ms, 99th percentile {high:.2f} ms (at most {TARGET_MS:g})")


if __name__ == "__main__":
    main()

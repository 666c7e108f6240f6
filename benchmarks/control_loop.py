"""What one turn of the control loop costs the host: read, estimate, guard and write.

Run as `python benchmarks/control_loop.py` on an idle machine. Each device plays the generated one-leg stand
five times on a simulated robot, whose physics runs between the turns and is not counted. Neither is ROS.
"""

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import gc
import sys
import time
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "test"))

from device_rigs import Hoap2Rig, Ros2ControlRig
from tasks import ROBOT, reference

TARGET_MS = 1.0


def turn_times(kind: type) -> np.ndarray:
    """Milliseconds for each sample: its turn, and the next, which finds none and sends the answer."""
    rig, motion, times = kind(ROBOT).arm(), reference().planned_motion(ROBOT), []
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
    """Print a row for each device."""
    for name, kind in (("HOAP-2 link", Hoap2Rig), ("ros2_control", Ros2ControlRig)):
        times = turn_times(kind)
        median, high = np.percentile(times, [50, 99])
        print(f"{name}: median {median:.2f} ms, 99th percentile {high:.2f} ms (at most {TARGET_MS:g})")


if __name__ == "__main__":
    main()

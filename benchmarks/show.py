"""A sequence on a flawed robot, and how soon a served motion starts.

    python benchmarks/show.py FOLDER [ROBOT ...]

Four generated examples are learned on flawed specimen 1 of each robot, into FOLDER/ROBOT, unless they are
there already. They are joined, with one mirrored and one repeated, rehearsed on the identified model, and
played on the specimen itself by `imitate play`.

Then `imitate serve` offers the four and the sequence, and a plain rclpy client asks for each. The time runs
from its call until the backend's status tells it of the motion's first sample.
"""

import os
import secrets
import subprocess
import sys
import time
from contextlib import chdir
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
sys.path.append(str(Path(__file__).resolve().parents[1] / "test"))

from motion_client import MotionClient

import imitation_ros
from imitation_ros.mocap.example import write_example
from imitation_ros.runs.rehearsal import kept_rehearsal
from imitation_ros.runs.sequence import Sequence

IMITATE = str(Path(sys.executable).with_name("imitate"))
MOTIONS = ("wave", "one_leg", "squat", "walk")
SEQUENCE = "[wave, {run: one_leg, mirror: true}, {run: squat, repeat: 2}, walk]"


def sequence(robot: str) -> str:
    """Learn, join and play."""
    for name in (name for name in MOTIONS if not Path(robot, name).exists()):
        write_example(f"{name}.bvh", name)
        imitation_ros.learn(f"{name}.bvh", robot, out=Path(robot, name), specimen=1)
    (file := Path(robot, "show.yaml")).write_text(SEQUENCE)
    result = kept_rehearsal(Sequence([file]), lambda _: None, physical=False).result
    runs = (imitation_ros.RunFolder(Path(robot, name)) for name in (*MOTIONS, "squat"))
    apart_s = sum(run.motion().duration for run in runs)
    played = subprocess.run([IMITATE, "play", file], capture_output=True, text=True)
    return (
        f"{result.trials} rehearsal(s), limb error {result.figures.limb_error_deg:.1f} degrees, "
        f"{result.duration_s:.1f} s where the runs take {apart_s:.1f} s; "
        f"play exits with {played.returncode}: {(played.stdout + played.stderr).splitlines()[-1]}"
    )


def latencies(robot: str) -> str:
    """Each motion is asked for on one arming, and cancelled after three seconds."""
    namespace, states, found = f"/benchmark_{secrets.token_hex(3)}", [], []
    command = [IMITATE, "serve", robot, "--namespace", namespace]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as serve, MotionClient(namespace) as client:
        try:
            client.listen("status", states)
            for name in (names := client.names()):  # DDS takes a while to match a new client
                client.service(f"motions/play/{name}")
            time.sleep(1)
            for name in names:
                asked_at, request = time.monotonic(), client.play(name)
                client.progress(request, 3.0)
                began = next(
                    s for s in states if s["trial"] == f"request {request}" and s["first_stamp"] != "0"
                )
                client.call("motions/cancel")
                found.append(f"{name} {began['at'] - asked_at:.3f} s, {client.result(request)['word']}")
        finally:
            serve.terminate()
    return "; ".join(found)


if __name__ == "__main__":
    Path(sys.argv[1]).mkdir(parents=True, exist_ok=True)
    with chdir(sys.argv[1]):
        for robot in sys.argv[2:] or ("op3", "hoap2", "g1"):
            print(f"{robot}: {sequence(robot)}", flush=True)
            print(f"{robot}: {latencies(robot)}", flush=True)

"""The real backend against the emulator: how fast it stops, and what it learns in real time.

usage: python benchmarks/hardware.py [stops] [squat] [loaded] [killed] [machines] [g1] [--seed N] [--out DIR]

The clips are generated examples, and the coach judges. This script plays the operator.
"""

import argparse
import hashlib
import json
import os
import signal
import subprocess
import sys
import tempfile
import time
import timeit
from contextlib import ExitStack
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT / "test"))

import robot_processes as processes  # noqa: E402
from robot_rig import Rig, there_and_back  # noqa: E402

from imitation_ros.hardware.hoap2.calibration import load_calibration  # noqa: E402
from imitation_ros.mocap.example import write_example  # noqa: E402
from imitation_ros.robot.description import load_robot  # noqa: E402

PAYLOAD = "rarm_joint_4=0.8"


def stops():
    """The worst of ten moments at which a fault meets a shoulder that turns at about 110 degrees a second."""
    robot = load_robot()
    calibration, shoulder = load_calibration(robot), robot.joint_index("rarm_joint_1")
    print("fault    last target (ms)  joint then coasts (degrees)")
    for fault in ("stop", "unplug", "kill", "stall", "freeze", "battery"):
        delays, coasts = [], []
        for phase_ms in range(0, 20, 2):
            rig = Rig(calibration).arm()
            rig.loop.play(there_and_back(robot, 2.0, rarm_joint_1=-70))
            rig.run(0.7 + phase_ms / 1000)
            began, rig.alive = rig.relay.now_ms, fault != "kill"
            if fault == "stop":
                rig.loop.stop()
            elif fault != "kill":
                rig.emulator.inject(fault)
            rig.run(1, lambda rig=rig: not rig.relay.armed)
            angle = rig.world.angles()[shoulder]
            rig.run(0.3)
            delays.append(rig.writes()[0][-1] - began)
            coasts.append(np.degrees(abs(rig.world.angles()[shoulder] - angle)))
        print(f"{fault:8} {max(delays):16} {max(coasts):28.1f}")


def g1():
    """The G1's link in real time: its codec, a state's way to its answer, and the watchdog's takeover."""
    from unitree_rig import G1, free_address

    from imitation_ros.hardware.emulator import Scenario
    from imitation_ros.hardware.unitree import frames
    from imitation_ros.hardware.unitree.emulator import UnitreeEmulator

    state, terms = frames.STATE.encode(frames.STATE.blank()), frames.damping_terms(len(G1.joints))
    for name, call in (
        ("decode a state", lambda: frames.STATE.decode(state)),
        ("encode a command", lambda: frames.encode_command(5, G1.unitree.slots, terms)),
    ):
        print(f"{name:24} {np.median(timeit.repeat(call, number=100, repeat=50)) * 10:.3f} ms, with its CRC")

    def exchange(emulator, patience_s):
        """One period of the robot. Returns the seconds that its state waited for an answer, at most these."""
        state, line = emulator.step(b""), emulator.line
        late, began = line.read(), time.perf_counter()
        line.write(state)
        line.wait(patience_s)
        waited_s = time.perf_counter() - began
        emulator.step(line.read() or late)
        time.sleep(max(began + 0.75 * G1.motors.period - time.perf_counter(), 0))  # the rest is for physics
        return waited_s

    answers, takeovers = [], {}
    for number in (signal.SIGKILL, signal.SIGSTOP) * 3:
        namespace = processes.new_namespace()
        with ExitStack() as exits:
            address = exits.enter_context(free_address())
            emulator = UnitreeEmulator(G1, address, Scenario(say=lambda _: None))
            exits.callback(emulator.line.close)
            node = exits.enter_context(
                processes.backend("unitree", namespace, robot="g1", **address._asdict())
            )
            exits.callback(node.kill)
            exits.enter_context(processes.started(*processes.IMITATE, "arm", "--namespace", namespace))
            while emulator.hoisted:
                exchange(emulator, G1.motors.period)
            answers += [exchange(emulator, 0.05) for _ in range(1000)][500:]  # once it balances
            node.send_signal(number)
            began_ms = emulator.now_ms
            while not np.allclose(emulator.command.stiffness, G1.motors.stiffness):
                exchange(emulator, G1.motors.period / 2)
            takeovers.setdefault(number.name, []).append(emulator.now_ms - began_ms)
    median, tail = 1e3 * np.percentile(answers, [50, 99])
    print(f"{'state to command':24} {median:.2f} ms at the median, {tail:.2f} ms at the 99th percentile")
    for name, times in takeovers.items():
        print(f"{f'takeover after {name}':24} {max(times)} ms of the robot's clock at worst")


def clip(out, motion):
    """Write an example, and return its path."""
    write_example(out / f"{motion}.bvh", motion)
    return out / f"{motion}.bvh"


def emulate(exits, *options, on=()):
    """Start an emulator that waits for no one, and return its URL."""
    emulator = exits.enter_context(processes.started(*on, *processes.IMITATE, "emulate", *options))
    return processes.read_until(emulator, "--port").split()[-1]


def attend(arguments, where, on=(), watch=lambda line, run: None):
    """Run `imitate learn`, doing what it asks of its operator. Returns its exit status."""
    with processes.started(*on, *processes.IMITATE, "learn", "--backend", "real", *arguments, *where) as run:
        for line in run.stdout:
            print(f"  {line}", end="", file=sys.stderr)
            watch(line, run)
            service = "reset" if "imitate reset" in line else "arm" if "imitate arm" in line else ""
            if service:
                time.sleep(1)
                processes.imitate(service, *where, on=on)
        return run.wait()


def show(label, folder):
    """Print how a run ended."""
    summary = json.loads((folder / "summary.json").read_text())
    print(f"{label:9} {summary['trials']} trials, {summary['falls']} falls: {summary['outcome']}")


def squat(out, seed):
    """From the clip alone, on a pseudo-terminal."""
    with ExitStack() as exits:
        arguments = clip(out, "squat"), "--port", emulate(exits, *seed), "--out", out / "squat", *seed
        attend(arguments, ["--namespace", processes.new_namespace()])
    show("squat", out / "squat")


def loaded(out, seed):
    """From an unloaded simulation run, on a loopback port, with a payload that only the emulator knows."""
    unloaded = [*processes.IMITATE, "learn", clip(out, "one_leg"), "--out", out / "unloaded", *seed]
    subprocess.run(list(map(str, unloaded)), check=True, stdout=sys.stderr)
    with ExitStack() as exits:
        port = emulate(exits, "--listen", 0, "--payload", PAYLOAD, *seed)
        arguments = "--from", out / "unloaded", "--port", port, "--out", out / "loaded", *seed
        attend(arguments, ["--namespace", processes.new_namespace()])
    show("loaded", out / "loaded")


def killed(out, seed):
    """Kill the bridge in the second trial's motion, then resume."""
    folder, log = out / "killed", out / "servos.csv"

    def kill_the_bridge(line, run):
        if line.split()[:2] == ["trial", "1"]:
            writes = len(processes.servo_writes(log))
            while len(processes.servo_writes(log)) < writes + 1000 and run.poll() is None:
                time.sleep(0.2)
            for child in Path(f"/proc/{run.pid}/task/{run.pid}/children").read_text().split():
                if "hoap2_bridge" in Path(f"/proc/{child}/comm").read_text():
                    os.kill(int(child), signal.SIGKILL)

    def finished():
        return {path: hashlib.sha256(path.read_bytes()).digest() for path in folder.glob("trials/*.npz")}

    with ExitStack() as exits:
        port, where = emulate(exits, "--log", log, *seed), ["--namespace", processes.new_namespace()]
        attend([clip(out, "squat"), "--port", port, "--out", folder, *seed], where, watch=kill_the_bridge)
        before, (last_target_ms, last_heard_ms, *_) = finished(), processes.servo_writes(log)[-1]
        attend(["--resume", "--out", folder, "--port", port], where)
    kept = sum(finished().get(path) == digest for path, digest in before.items())
    print(f"killed    stopped in {last_target_ms - last_heard_ms} ms; {kept} of {len(before)} trials kept")
    show("resumed", folder)


def machines(out, seed):
    """The emulator and the bridge in one network namespace, the other nodes in another."""
    with ExitStack() as exits:
        robot, _, workstation = exits.enter_context(processes.network())
        bridge = "bridge", "--port", emulate(exits, *seed, on=robot), "--peer", processes.WORKSTATION
        exits.enter_context(processes.started(*robot, *processes.IMITATE, *bridge))
        arguments = clip(out, "squat"), "--machine", "workstation", "--out", out / "machines", *seed
        attend(arguments, ["--peer", processes.ROBOT_HOST], workstation)
    show("machines", out / "machines")


def main():
    """Run the parts that are named, by default all."""
    runs = {run.__name__: run for run in (squat, loaded, killed, machines)}
    timings = {"stops": stops, "g1": g1}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("parts", nargs="*", default=[*timings, *runs])
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, help="where the run folders go (default: a temporary folder)")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        out = (args.out or Path(scratch)).resolve()
        out.mkdir(parents=True, exist_ok=True)
        for part in args.parts:
            timings[part]() if part in timings else runs[part](out, ["--seed", args.seed])


if __name__ == "__main__":
    main()

"""Why a run most likely failed, and what to try next."""

import shlex
from dataclasses import fields
from typing import NamedTuple

import numpy as np

from imitation_ros.imitation.coach import Outcome
from imitation_ros.imitation.measurement import Measurement
from imitation_ros.mocap.clip import ClipOptions
from imitation_ros.robot.humanoid import Robot
from imitation_ros.robot.kinematics import Kinematics
from imitation_ros.runs.blocked_joint import BlockedJoint, blocked_joints
from imitation_ros.runs.command import learn_command, repeat_command, resume_command
from imitation_ros.runs.folder import RunFolder
from imitation_ros.runs.layout import URDF, is_sequence
from imitation_ros.runs.options import WHERE_OPTIONS

_AT_ONCE_S = 0.5  # a fall this early is not caused by the motion
_FEW_TRIALS, _MORE_TRIALS = 5, 10
_BEFORE_S, _SHORTEST_S = 0.3, 0.5  # a shorter window ends this long before the trouble, and lasts this long
_AFRESH = {"from": ""}  # a run with --from cannot change its window or its method
_MOST_JOINTS = 3  # other joints that the advice names
_TO_SIMULATION = dict.fromkeys(("backend", *WHERE_OPTIONS), "")


class Advice(NamedTuple):
    """The likely cause and the next step as sentences, and the step's command."""

    cause: str
    step: str
    command: str


def _cannot_stand(run: RunFolder) -> Advice:
    cause = "The robot lost its balance at once in every trial, so the clip is not the cause."
    if not run.simulated:
        return Advice(
            f"{cause} Its joint zeros, its inertial unit or its load probably differ from its description.",
            "Do not try again before you have checked those. If the clip is learned in simulation, "
            "the fault is in the robot or its calibration:",
            learn_command(run, **_TO_SIMULATION),
        )
    if run.settings.get("payload"):
        return Advice(
            f"{cause} It probably cannot stand under this payload.",
            "Try a lighter payload, one nearer to the trunk, or none:",
            learn_command(run, payload=""),
        )
    return Advice(
        f"{cause} Its stance or its soles are probably wrong, or its servos too soft or too weak.",
        "Have the stance and the soles worked out again, and compare the picture with the robot:",
        shlex.join(["imitate", "describe", str(run.path.resolve() / URDF), "--out", "described.yaml"]),
    )


def _trouble_in_window(run: RunFolder, number: int) -> float:
    """The second of the clip's window at which trial `number` lost its balance, or else tilted most."""
    trial, row = run.trial(number), run.table()[number - 1]
    seconds = float(row["balanced_s"])
    if trial.completed:
        tilts = np.linalg.norm(Measurement(Kinematics(run.robot()), trial).tilts, axis=1)
        seconds = float(trial.readings.times[tilts.argmax()])
    targets = trial.attempt.base.targets
    inside = np.isfinite(targets.teacher_times)
    return float(np.interp(seconds, targets.times[inside], targets.teacher_times[inside]))


def _cannot_balance(run: RunFolder, number: int) -> Advice:
    settings, human = run.settings, run.teacher().motion
    at = human.start + _trouble_in_window(run, number)
    cause = f"The robot cannot keep its balance through what the teacher does at {at:.1f} s of the clip."
    if settings.get("method") == "paper":
        return Advice(
            f"{cause} The paper's method has no model of balance to start from.",
            "Try the default method:",
            learn_command(run, method="", **_AFRESH),
        )
    if settings.get("prior") == "copy":
        return Advice(
            f"{cause} It started from a plain copy, which ignores balance.",
            "Start from the balanced reference:",
            learn_command(run, prior="", **_AFRESH),
        )
    return _another_window(run, cause, at, at)


def _another_window(run: RunFolder, cause: str, at: float, until: float) -> Advice:
    """Advice to leave out the seconds of the clip from `at` to `until`."""
    human = run.teacher().motion
    if at - _BEFORE_S - human.start >= _SHORTEST_S:
        end = f"{at - _BEFORE_S:.1f}"
        return Advice(cause, "Learn the part before that:", learn_command(run, end=end, **_AFRESH))
    if human.start + human.duration - until >= 2 * _SHORTEST_S:
        start = f"{until + _SHORTEST_S:.1f}"
        return Advice(cause, "Learn the part after that:", learn_command(run, start=start, **_AFRESH))
    return Advice(cause, "Look for a calmer part of the clip:", _inspect_command(run))


def _is_guessed(robot: Robot, joint: BlockedJoint) -> bool:
    return joint.name in robot.unknown_limits.get(joint.end, ())


def _source_of_limit(robot: Robot, joint: BlockedJoint) -> str:
    in_urdf = next(own for own in robot.source.joints if own.name == joint.name)
    if np.isclose(joint.limit, in_urdf.soft).any():
        return "is the soft limit in the URDF, not a guess"
    if _is_guessed(robot, joint):
        return "was guessed, since the URDF gives no true range"
    in_file = np.isclose(joint.limit, getattr(in_urdf, joint.end))
    return f"is given in the {'URDF' if in_file else 'description'}, not guessed"


def _out_of_range(run: RunFolder, number: int) -> Advice | None:
    robot, human = run.robot(), run.teacher().motion
    if not (blocked := blocked_joints(robot, human, run.trial(number).attempt.base, run.faults(number))):
        return None
    joint, *others = blocked
    at, until = (human.start + second for second in joint.seconds)
    cause = (
        f"The robot stays up, but {joint.name} stops at its {joint.end} limit of "
        f"{np.degrees(joint.limit):.0f} degrees from {at:.1f} s of the clip, where the teacher's pose "
        f"needs about {np.degrees(joint.needed):.0f}. That limit {_source_of_limit(robot, joint)}."
    )
    if others:
        limits = (
            f"{other.name} ({np.degrees(other.limit):.0f} degrees{', guessed' * _is_guessed(robot, other)})"
            for other in others[:_MOST_JOINTS]
        )
        cause += f" Also at a limit: {', '.join(limits)}."
    if not _is_guessed(robot, joint):
        return _another_window(run, cause, at, until)
    description = run.settings.get("robot", robot.path)
    step = f"Give its true range under `limits` in {description}, and learn again:"
    return Advice(cause, step, learn_command(run, robot=description, experience="", model="", **_AFRESH))


def _inspect_command(run: RunFolder) -> str:
    settings = run.settings
    given = [field.name for field in fields(ClipOptions) if settings.get(field.name)]
    return shlex.join(["imitate", "inspect", settings["clip"], *(f"--{n}={settings[n]}" for n in given)])


def _change_sequence(run: RunFolder, number: int) -> Advice:
    cause = "The robot stays up, but is not enough like the sequence's teacher."
    if run.lost_balance:
        cause = (
            f"The robot cannot keep its balance at {_trouble_in_window(run, number):.1f} s of the sequence."
        )
    step = f"Lower a tempo, move a cut or leave an item out in {run.settings['clip']}, and try again:"
    return Advice(cause, step, repeat_command(run))


def advise(run: RunFolder) -> Advice | None:
    """None if the run has learned its motion."""
    summary, rows, settings = run.summary, run.table(), run.settings
    if summary["success"]:
        return None
    lost = [row for row in rows if row["fell"] == "1" or row["ending"] == "backed_out"]
    if rows and len(lost) == len(rows) and all(float(row["balanced_s"]) < _AT_ONCE_S for row in lost):
        return _cannot_stand(run)
    if run.outcome is Outcome.UNFINISHED and run.rehearsed:
        return Advice("The rehearsal was stopped before its end.", "Begin it again:", repeat_command(run))
    if run.outcome is Outcome.UNFINISHED:
        return Advice("The run was stopped before its end.", "Go on with it:", resume_command(run))
    best = summary["best_trial"]
    sequence = is_sequence(settings.get("clip", ""))  # which has no window, prior or model to change
    if best and not (run.lost_balance or sequence) and (advice := _out_of_range(run, best)):
        return advice
    if not best or (run.outcome is Outcome.BUDGET_SPENT and len(rows) < _FEW_TRIALS and not run.rehearsed):
        more = resume_command(run, "--trials", str(len(rows) + _MORE_TRIALS))
        return Advice("The run was allowed too few trials to learn from.", "Allow it more:", more)
    if sequence:
        return _change_sequence(run, best)
    if run.lost_balance:
        return _cannot_balance(run, best)
    cause = "The robot stays up, but is not enough like the teacher."
    if settings.get("model"):
        return Advice(
            f"{cause} The GPCCA model may not know these poses.",
            "Train one on the clip itself:",
            learn_command(run, model="", **_AFRESH),
        )
    return Advice(
        f"{cause} The motion is probably beyond its joints, or the capture was misread.",
        "Check what was read from the capture, and choose another window:",
        _inspect_command(run),
    )

"""The one command to run after a run, whether it has learned or not."""

import shlex

from imitation_ros.imitation.coach import CoachSettings
from imitation_ros.runs.advice import Advice, advise
from imitation_ros.runs.clearance import Clearance
from imitation_ros.runs.command import link_flags, own_link_flags, repeat_command, resume_command
from imitation_ros.runs.folder import RunFolder


def _fit_to_a_robot(run: RunFolder, path: str) -> Advice:
    """The command runs as it stands, and becomes the one for a physical robot by exchanging one option."""
    other = ["--specimen", str(run.specimen + 1)]
    load = ["--payload", payload] if (payload := run.settings.get("payload")) else []
    return Advice(
        "A physical robot has to learn this motion by trials of its own.",
        f"Try that on a flawed simulated robot. For your own, replace `{shlex.join([*load, *other])}` "
        f"with `{shlex.join(link_flags(run))}`:",
        shlex.join(["imitate", "learn", "--from", path, *load, *other]),
    )


def next_step(run: RunFolder) -> Advice:
    """Why and what, as sentences, and a command that has no placeholder. Code in them is in backticks."""
    if advice := advise(run):
        return advice
    path, clearance = str(run.path.resolve()), run.clearance
    play = ["imitate", "play", path]
    if clearance is Clearance.EDITED:
        return Advice("The edited table has not been tried.", "Play it in the simulator:", shlex.join(play))
    if clearance.safe and not run.simulated:
        command = shlex.join([*play, *own_link_flags(run)])
        return Advice("The motion is ready for that robot.", "Clear the floor, and play it there:", command)
    if clearance.safe:
        step = f"Play it in the simulator. For your robot, add `{shlex.join(link_flags(run))}`:"
        return Advice("The motion is ready.", step, shlex.join(play))
    if clearance is Clearance.UNTESTED and not run.specimen:
        count = CoachSettings.flawed
        return Advice(
            "A physical robot may play the motion if it holds on simulated robots with flaws.",
            f"Replay it on {count} of them:",
            repeat_command(run) if run.rehearsed else resume_command(run, "--flawed", str(count)),
        )
    return _fit_to_a_robot(run, path)
